/// <reference lib="es2026.typedarrays" />
import { asOutage } from "../../../core/outage.ts";
import { fileKey } from "../../../documents/contracts/documents.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import type { CloneOrder, Workshop } from "../contracts/workshop.ts";
import { REPRODUCER, ROUTER, STATIC_ANALYSIS } from "../specialists.ts";
import { workshopOf } from "../workshop-tools.ts";
import { consult, treeOf, writeReport } from "./consult.ts";
import { type Change, changeOf, factsOf, whyNoFailure, whyReturned, whyTainted } from "./proof.ts";
import {
  cloneOf,
  type Desk,
  envelopeOf,
  failed,
  type HuntState,
  type HuntTask,
  type Move,
  type Plan,
  passed,
  runTrial,
} from "./stage.ts";

const OUR_PATH = /^\/v1\/documents\/([^/?#]+)/;

/** The document that met the defect. Our own copy comes first, since nobody can have changed it. */
async function originalOf(services: SuzukiDeps, { run_id, metadata }: HuntTask): Promise<CloneOrder["document"]> {
  const path = typeof metadata.document_path === "string" ? metadata.document_path.trim() : "";
  const ours = OUR_PATH.exec(path)?.[1];
  const [run] = run_id ? await services.traces.get([run_id]) : [];
  for (const id of [run?.subject, metadata.document_id, ours]) {
    const document = typeof id === "string" ? await services.documents.get(id) : null;
    const bytes = document && (await services.files.bytes(fileKey(document.sha256)));
    if (document && bytes) return { name: document.name, base64: bytes.toBase64() };
  }
  return path && !ours ? { path } : undefined;
}

export const failingCommandOf = ({ metadata: { failing_command } }: Pick<HuntTask, "metadata">): string | null =>
  (typeof failing_command === "string" && failing_command.trim()) || null;

export const mayRun = async (workshop: Workshop, task: HuntTask, command: string): Promise<boolean> =>
  command === task.approved_command?.trim() || workshop.allows(task.repo_path, command);

/** Why the hunt goes no further. */
export function whyEnded(state: HuntState): string | null {
  const failure = state.hunt.stages.find(({ status }) => status === "failed");
  if (failure) return `The stage ${failure.stage} failed.`;
  return whyReturned(state) && "The defect was returned as outcome B.";
}

export function reproductionOf({ state }: Desk): Change {
  const change = changeOf(state, "reproduce");
  if (!change) throw new Error("The defect was not reproduced.");
  return change;
}

/** What the stages so far have found, for the next one's prompt. */
export function findingsOf({ state }: Desk): Record<string, unknown> {
  const { before } = factsOf(state);
  return {
    failing: before && { command: before.command, exit_code: before.exit_code, output: before.output },
    analysis: envelopeOf(state, "localize")?.artifacts.analysis,
    report: state.hunt.report ?? undefined,
  };
}

export const TRIAGE: Plan = {
  name: "triage",
  agent: ROUTER.name,
  skip: () => null,
  steps: {
    async start({ context: { services, id, task }, state }) {
      const { repo_path, commit } = task;
      const document = await originalOf(services, task).catch(asOutage);
      const approved_command = task.approved_command ?? undefined;
      state.clone = await workshopOf(services).open({ id, repo_path, commit, document, approved_command });
      return { next: "route" };
    },
    async route(desk) {
      const { base } = cloneOf(desk);
      const { outcome, summary } = await consult(desk, ROUTER, { commit: base, facts: {} });
      Object.assign(desk.envelope.artifacts, { outcome, base });
      return passed(summary);
    },
  },
};

function judged({ envelope }: Desk): Move {
  const run = envelope.evidence.at(-1);
  const fault = run ? whyNoFailure(run) : "No command was seen to fail.";
  return fault ? failed(fault) : passed(`\`${run?.command}\` fails with exit code ${run?.exit_code}.`);
}

export const REPRODUCE: Plan = {
  name: "reproduce",
  agent: REPRODUCER.name,
  skip: whyEnded,
  steps: {
    async start(desk) {
      const { services, task } = desk.context;
      const { base } = cloneOf(desk);
      const command = failingCommandOf(task);
      Object.assign(desk.envelope.artifacts, { commit: base, files: [] });
      if (command && (await mayRun(workshopOf(services), task, command))) await runTrial(desk, base, { command });
      return { next: "write" };
    },

    async write(desk) {
      const { context, envelope } = desk;
      const workshop = workshopOf(context.services);
      const { id, base } = cloneOf(desk);
      const [reported] = envelope.evidence;
      const answer = await consult(desk, REPRODUCER, { commit: base, facts: { reported_command: reported } });
      envelope.artifacts.said = answer.summary;
      const commit = await workshop.commit(treeOf(desk), `Reproduce ${context.task.bug_id}`);
      const { files } = await workshop.diff(id, base, commit);
      const tainted = whyTainted(files);

      // A reported command that fails is the one to make pass: the reproducer cannot put an easier one in its place.
      const shown = reported && whyNoFailure(reported) === null;
      if (shown && (tainted || files.length === 0)) return judged(desk);
      if (tainted) return failed(tainted);
      const command = shown ? reported.command : answer.command;
      if (!command) return failed(`The reproducer found no command that fails. ${answer.summary}`);
      if (!shown && !(await mayRun(workshop, context.task, command))) {
        return failed(`\`${command}\` is not one of the repository's own commands, and was not run.`);
      }
      Object.assign(envelope.artifacts, { commit, files, command });
      return { next: "run" };
    },

    async run(desk) {
      await runTrial(desk, reproductionOf(desk).commit, { command: String(desk.envelope.artifacts.command) });
      return judged(desk);
    },
  },
};

export const LOCALIZE: Plan = {
  name: "localize",
  agent: STATIC_ANALYSIS.name,
  skip: whyEnded,
  steps: {
    async start(desk) {
      const question = { commit: reproductionOf(desk).commit, facts: findingsOf(desk) };
      const analysis = await consult(desk, STATIC_ANALYSIS, question);
      desk.envelope.artifacts.analysis = analysis;
      desk.envelope.summary = analysis.summary;
      return { next: "report" };
    },
    async report(desk) {
      const question = { commit: reproductionOf(desk).commit, facts: findingsOf(desk) };
      desk.state.hunt.report = await writeReport(desk, question);
      return passed(desk.envelope.summary);
    },
  },
};
