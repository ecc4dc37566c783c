import type { Stage } from "../../../loop/contracts/runtime.ts";
import { addUsage, noWork } from "../../../loop/index.ts";
import { REFACTOR_ROLES, type SevenPointReport } from "../contracts/hunt.ts";
import { PATCHER, REGRESSION, TEST_RUNNER } from "../specialists.ts";
import { workshopOf } from "../workshop-tools.ts";
import { consult, treeOf } from "./consult.ts";
import { findingsOf, LOCALIZE, REPRODUCE, reproductionOf, TRIAGE, whyEnded } from "./diagnosis.ts";
import { changeOf, factsOf, firstUnverified, isNewTest, proofOf, resultOf, whyNoDocument } from "./proof.ts";
import { advanceRefactor } from "./refactor.ts";
import {
  cloneOf,
  type Desk,
  envelopeOf,
  failed,
  type HuntContext,
  type HuntState,
  type Move,
  type Plan,
  passed,
  runTrial,
  stageOf,
} from "./stage.ts";

function patchOf({ state }: Desk): string {
  const change = changeOf(state, "patch");
  if (!change) throw new Error("There is no patch.");
  return change.commit;
}

function commandOf({ state }: Desk): string {
  const { before } = factsOf(state);
  if (!before) throw new Error("No command was seen to fail.");
  return before.command;
}

async function recordPatch(desk: Desk, commit: string, summary: string): Promise<Move> {
  const workshop = workshopOf(desk.context.services);
  const { id, base } = cloneOf(desk);
  const { files } = await workshop.diff(id, reproductionOf(desk).commit, commit);
  desk.state.hunt.diff = await workshop.diff(id, base, commit);
  Object.assign(desk.envelope.artifacts, { commit, files });
  return files.length > 0 ? passed(summary) : failed(`No file was changed, though it said: ${summary}`);
}

async function secondHop(desk: Desk, report: SevenPointReport): Promise<Move> {
  const { context, state, envelope } = desk;
  const order = { clone: cloneOf(desk), from: reproductionOf(desk).commit, report, failing_command: commandOf(desk) };
  const record = await advanceRefactor(context, order, state.hunt.refactor, state.work);
  state.hunt.refactor.push(record);
  addUsage(envelope.usage, record.usage);
  if (record.status === "failed" || !record.commit) return failed(`The ${record.role} failed. ${record.summary}`);
  if (state.hunt.refactor.length < REFACTOR_ROLES.length) return { next: "start" };
  return recordPatch(desk, record.commit, `The six roles of the refactor made it. The last said: ${record.summary}`);
}

const PATCH: Plan = {
  name: "patch",
  agent: PATCHER.name,
  skip: whyEnded,
  steps: {
    async start(desk) {
      const { context, state, envelope } = desk;
      if (state.hunt.report?.split.second_hop) return secondHop(desk, state.hunt.report);
      const { first_try } = envelope.artifacts;
      const setback = first_try && { first_try, its_diff: state.hunt.diff?.text, its_runs: envelope.evidence };
      const facts = { ...findingsOf(desk), undone: setback };
      const { summary } = await consult(desk, PATCHER, { commit: reproductionOf(desk).commit, facts });
      const commit = await workshopOf(context.services).commit(treeOf(desk), `Fix ${context.task.bug_id}`);
      return recordPatch(desk, commit, summary);
    },
  },
};

/** Gives the patch specialist one more try, and moves what this stage found and spent into that one's envelope. */
function retry({ state, envelope }: Desk, fault: string): Move | null {
  const patch = envelopeOf(state, "patch");
  if (!patch || patch.artifacts.first_try || state.hunt.refactor.length > 0) return null;
  patch.artifacts = { first_try: { commit: patch.artifacts.commit, fault, diagnosis: envelope.artifacts.said } };
  Object.assign(patch, { status: "running", finished_at: null, evidence: envelope.evidence });
  addUsage(patch.usage, envelope.usage);
  state.hunt.stages = state.hunt.stages.filter((other) => other !== envelope);
  return { back: "patch" };
}

const VERIFY: Plan = {
  name: "verify",
  agent: TEST_RUNNER.name,
  skip: whyEnded,
  steps: {
    async start(desk) {
      // A runner also fails when it finds no test, and then any new one would pass for a fix.
      const added = changeOf(desk.state, "patch")
        ?.files.filter(isNewTest)
        .map(({ path }) => path);
      await runTrial(desk, patchOf(desk), { command: commandOf(desk) }, added);
      return { next: "suite" };
    },
    async suite(desk) {
      await runTrial(desk, patchOf(desk), "suite");
      return { next: "explain" };
    },
    async explain(desk) {
      const { state, envelope } = desk;
      const fault = firstUnverified(proofOf(factsOf(state)))?.detail;
      const facts = { ...findingsOf(desk), diff: state.hunt.diff?.text, runs: envelope.evidence, fault };
      envelope.artifacts.said = (await consult(desk, TEST_RUNNER, { commit: patchOf(desk), facts })).summary;
      if (fault) return retry(desk, fault) ?? failed(fault);
      return passed("The failing command and the suite pass, and the tests are intact.");
    },
  },
};

const REGRESSION_CHECK: Plan = {
  name: "regression_check",
  agent: REGRESSION.name,
  skip: whyEnded,
  steps: {
    async start(desk) {
      if (whyNoDocument(desk.state.clone) === null) await runTrial(desk, patchOf(desk), "reprocess");
      return { next: "learn" };
    },
    async learn(desk) {
      const { state, envelope } = desk;
      const facts = { ...findingsOf(desk), diff: state.hunt.diff?.text, document_reprocessed: envelope.evidence[0] };
      const { summary, wrapper_lesson } = await consult(desk, REGRESSION, { commit: patchOf(desk), facts });
      Object.assign(envelope.artifacts, { said: summary, wrapper_lesson });
      const refuted = proofOf(factsOf(state)).find(({ holds, run }) => !holds && run !== null);
      return refuted ? failed(refuted.detail) : passed(summary);
    },
  },
};

export const firstState = (id: string): HuntState => ({
  hunt: { id, stages: [], report: null, refactor: [], diff: null, result: null },
  clone: null,
  work: noWork(),
});

/** Names a branch for a live hunt's verified fix, and clears away the rest. */
async function close({ services, id, setting, show }: HuntContext, before: HuntState): Promise<HuntState> {
  const state = structuredClone(before);
  const workshop = workshopOf(services);
  const [patch, last] = [changeOf(state, "patch"), envelopeOf(state, "regression_check")];
  const wanted = setting.mode === "live" && resultOf(state).fix_verified;
  if (wanted && patch && last) last.artifacts.branch = await workshop.publish(id, `suzuki/${id}`, patch.commit);
  if (state.clone) await workshop.tidy(id, { all: !wanted });
  state.hunt.result = resultOf(state);
  await show(state.hunt);
  return state;
}

/** The first six stages. When they are done, `hunt.result` is set. */
export function repairStages(context: HuntContext): Stage<HuntState>[] {
  const last = stageOf(context, REGRESSION_CHECK);
  // Closing is a step of its own, because no step could be taken again once the clone is gone.
  const closing: Stage<HuntState> = {
    name: last.name,
    step: async (state) =>
      envelopeOf(state, "regression_check")?.finished_at
        ? { envelope: await close(context, state) }
        : { ...(await last.step(state)), goto: last.name },
  };
  return [...[TRIAGE, REPRODUCE, LOCALIZE, PATCH, VERIFY].map((plan) => stageOf(context, plan)), closing];
}
