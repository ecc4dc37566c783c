import { z } from "zod";
import { type Interruption, interruptionOf, Outage } from "../../core/outage.ts";
import { PARKED_SECONDS } from "../../work/contracts/lease.ts";
import { sizeOf } from "../cases.ts";
import { frozenWorldOf, type Study } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import { type Command, Draft } from "../contracts/command.ts";
import { MAX_TIMEOUTS } from "../contracts/model.ts";
import type { Stage } from "../contracts/runtime.ts";
import type { Revision } from "../contracts/wrapper.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { closeStudy, noteStudy } from "./close.ts";
import { rejections } from "./history.ts";
import { failed, lessonsOf, type Run, runCases, scored, studiedIds } from "./lessons.ts";
import { pastOf, reflect, tidy } from "./propose.ts";

const ENOUGH_FAILURES = 12;
const MAX_RUNS = 100;
const CASES_PER_STEP = 6;
const MAX_REFLECTIONS = 3;
const MAX_CANDIDATES = 3;

const Envelope = z.object({
  revision_id: z.string(),
  waiting: z.array(z.string()),
  ran: z.array(z.object({ case_id: z.string(), run_id: z.string(), failed: z.boolean() })),
  reflections: z.int(),
  drafts: z.array(Draft),
  remarks: z.array(z.string()),
  /** Steps in a row that timed out. */
  timeouts: z.int().default(0),
});
type Envelope = z.infer<typeof Envelope>;

const FIRST: Envelope = { revision_id: "", waiting: [], ran: [], reflections: 0, drafts: [], remarks: [], timeouts: 0 };

interface Desk {
  runtime: LoopRuntime;
  revision: Revision;
  heads: CaseHead[];
  /** Set by a step that met an outage, and still has work to record. */
  outage: Interruption | null;
}

type Step = (desk: Desk, envelope: Envelope) => ReturnType<Stage<Envelope>["step"]>;

/** New cases, then those that the last study did not reach, so that a few hard cases do not fill every study. */
const begin: Step = async ({ revision, heads }, last) => {
  const ids = new Set(studiedIds(heads).reverse());
  const old = new Set([...last.waiting, ...last.ran.map(({ case_id }) => case_id)].filter((id) => ids.has(id)));
  const waiting = [...[...ids].filter((id) => !old.has(id)), ...old];
  return { envelope: { ...FIRST, revision_id: revision.id, waiting } };
};

const run: Step = async (desk, envelope) => {
  const { runtime, revision } = desk;
  const ids = envelope.waiting.slice(0, Math.min(CASES_PER_STEP, MAX_RUNS - envelope.ran.length));
  if (ids.length === 0 || envelope.ran.filter((run) => run.failed).length >= ENOUGH_FAILURES) return { envelope };
  const all = await runCases(runtime, revision, await frozenWorldOf(runtime.package), ids);
  const runs = all.filter(({ trace }) => !trace.outage);
  const slow = all.filter(({ trace }) => trace.outage?.timeouts);
  const timeouts = slow.length > 0 ? envelope.timeouts + 1 : 0;
  const dropped = timeouts < MAX_TIMEOUTS ? [] : slow;
  const owed = all.filter((run) => run.trace.outage && !dropped.includes(run));
  desk.outage = owed[0]?.trace.outage ?? null;
  await runtime.persistence.traces.add(runs.map(({ trace }) => trace));
  const ran = runs.map((run) => ({ case_id: run.case.id, run_id: run.trace.id, failed: failed(run) }));
  const waiting = [...owed.map((run) => run.case.id), ...envelope.waiting.slice(ids.length)];
  const remarks =
    dropped.length > 0 ? ["Cases on which the model kept failing or timing out were left out."] : envelope.remarks;
  const next = { waiting, ran: [...envelope.ran, ...ran], remarks, timeouts: timeouts % MAX_TIMEOUTS };
  return { envelope: { ...envelope, ...next }, goto: "run" };
};

async function storedRuns({ runtime }: Desk, { ran }: Envelope): Promise<Run[]> {
  const { persistence, package: agent } = runtime;
  const [cases, traces] = await Promise.all([
    persistence.cases.get(
      agent.name,
      ran.map(({ case_id }) => case_id),
    ),
    persistence.traces.get(ran.map(({ run_id }) => run_id)),
  ]);
  return scored(runtime, cases, traces).reverse();
}

async function seenBy(desk: Desk, envelope: Envelope): Promise<Study> {
  const { runtime, revision, heads } = desk;
  const [world, runs, rejected] = await Promise.all([
    frozenWorldOf(runtime.package),
    storedRuns(desk, envelope),
    rejections(runtime, sizeOf(heads, "train")),
  ]);
  return { wrapper: revision.wrapper, world, runs, rejected: rejected.map(({ commands }) => commands) };
}

/** The agent's own search and the drafts that code can write go first, since they cost no call. */
const search: Step = async (desk, envelope) => {
  const { runtime, revision, heads } = desk;
  const [seen, past] = await Promise.all([
    seenBy(desk, envelope),
    pastOf(runtime, revision.wrapper, sizeOf(heads, "train")),
  ]);
  const drafts = seen.runs.some(failed) ? (runtime.package.rules?.propose?.(seen) ?? []) : [];
  return { envelope: { ...envelope, ...tidy({ drafts, remarks: envelope.remarks }, past) } };
};

/** A candidate that does well spends a try, so one is left for a later study to combine the best of these. */
async function candidatesAllowed({ runtime, heads }: Desk, { drafts, reflections }: Envelope): Promise<number> {
  const { left } = await runtime.persistence.state.tries(sizeOf(heads, "holdout"));
  const room = Math.min(left - 1, MAX_CANDIDATES) - drafts.length;
  // The model is always asked once, or a draft that the agent's own search finds each night would shut it out.
  return reflections === 0 ? Math.max(room, 1) : room;
}

/** The proposer's prompt is the longest of all, so a slow model may answer every case and never this. */
function afterTimeout(desk: Desk, envelope: Envelope): Awaited<ReturnType<Step>> {
  const timeouts = envelope.timeouts + 1;
  if (timeouts < MAX_TIMEOUTS) return { envelope: { ...envelope, timeouts }, goto: "reflect" };
  desk.outage = null;
  const remark = "The model kept failing or timing out on the proposer's request; MAZDA_MODEL_TIMEOUT gives it longer.";
  return { envelope: { ...envelope, remarks: [...envelope.remarks, remark] } };
}

const reflectOnce: Step = async (desk, envelope) => {
  const { runtime, revision, heads } = desk;
  const { reflections, drafts } = envelope;
  const room = await candidatesAllowed(desk, envelope);
  if (room <= 0 || reflections === MAX_REFLECTIONS) return { envelope };
  const { onModel } = runtime.package;
  const sendable = (await storedRuns(desk, envelope)).filter(({ trace }) => onModel?.admits(trace.input) ?? true);
  const lesson = lessonsOf(sendable)[reflections];
  if (!lesson || (lesson.again && drafts.length > 0)) return { envelope };
  const past = await pastOf(runtime, revision.wrapper, sizeOf(heads, "train"));
  const harvest = await reflect(runtime, envelope, past, lesson).catch((error) => {
    desk.outage = interruptionOf(error);
    if (!desk.outage?.timeouts) throw error;
  });
  if (!harvest) return afterTimeout(desk, envelope);
  const kept = harvest.drafts.slice(0, drafts.length + room);
  const surplus =
    kept.length < harvest.drafts.length ? ["Further drafts were dropped, to spare the holdout's tries."] : [];
  const remarks = [...harvest.remarks, ...surplus];
  return {
    envelope: { ...envelope, drafts: kept, remarks, reflections: reflections + 1, timeouts: 0 },
    goto: "reflect",
  };
};

const close: Step = async (desk, envelope) => {
  await closeStudy(desk.runtime, { ...desk, ...envelope, seen: await seenBy(desk, envelope) });
  return { envelope };
};

const STEPS = { begin, run, search, reflect: reflectOnce, close };

/** One recorded step of a study on a model, so that a crash or an outage pays for no finished step again. */
export async function advanceStudy(
  runtime: LoopRuntime,
  revision: Revision,
  heads: CaseHead[],
): Promise<"again" | "done"> {
  const desk: Desk = { runtime, revision, heads, outage: null };
  const stages = Object.entries(STEPS).map(
    ([name, step]): Stage<Envelope> => ({
      name,
      // Failures of a wrapper that is no longer active teach nothing about the one that is.
      step: async (envelope) =>
        name === "begin" || envelope.revision_id === revision.id ? step(desk, envelope) : { envelope, goto: "begin" },
    }),
  );
  const next = await runtime.workflow.advance(`study:${runtime.package.name}`, {
    envelope: Envelope,
    first: FIRST,
    stages,
  });
  if (desk.outage) throw new Outage(desk.outage);
  return next;
}

const CASES_PER_BATCH = 100;

const ideaOf = (commands: Command[]): string => String(commands.map((command) => JSON.stringify(command)).sort());

/** Rules cost nothing to run again, so their study is one step. */
async function studyRules(runtime: LoopRuntime, revision: Revision, heads: CaseHead[]): Promise<"again" | "done"> {
  const { package: agent, persistence } = runtime;
  const rejected = (await rejections(runtime, sizeOf(heads, "train"))).map(({ commands }) => commands);
  const world = await frozenWorldOf(agent);
  const ids = studiedIds(heads);
  const runs: Run[] = [];
  for (let start = 0; start < ids.length; start += CASES_PER_BATCH) {
    runs.push(...(await runCases(runtime, revision, world, ids.slice(start, start + CASES_PER_BATCH))));
  }
  const outage = runs.find(({ trace }) => trace.outage)?.trace.outage;
  if (outage) throw new Outage(outage);

  const seen = { wrapper: revision.wrapper, world, runs: runs.reverse(), rejected };
  const found = runs.length > 0 ? (agent.rules?.propose?.(seen) ?? []) : [];
  if ((await persistence.activeRevision()).id !== revision.id) return "again";
  const known = new Set(rejected.map(ideaOf));
  const drafts = found.filter((draft) => !known.has(ideaOf(draft.commands)));
  await closeStudy(runtime, { revision, heads, seen, drafts, remarks: [] });
  return "done";
}

function obstacle({ settings, hasModel, package: { profile } }: LoopRuntime): string | null {
  if (!settings.automation) return "Automation is off for this agent, so nothing was studied or proposed.";
  return profile.llm !== "rules" && !hasModel
    ? "No model is configured, so nothing was studied or proposed. Set MAZDA_MODEL_URL and MAZDA_MODEL."
    : null;
}

/** Runs the active wrapper afresh on train, files what the proposer makes of it, and notes the outcome. */
export async function study(runtime: LoopRuntime): Promise<"again" | "done"> {
  const { package: agent, persistence } = runtime;
  if (agent.learning?.study && runtime.settings.automation) return agent.learning.study().then(() => "done");
  const stopped = obstacle(runtime);
  if (stopped) {
    await noteStudy(runtime, stopped);
    return "done";
  }
  const revision = await persistence.activeRevision();
  const heads = await persistence.cases.heads(agent.name);
  try {
    return await (agent.profile.llm === "rules" ? studyRules : advanceStudy)(runtime, revision, heads);
  } catch (error) {
    const down = interruptionOf(error);
    // Callers take a new outcome for the study's end, so a short wait passes in silence.
    if (down && (down.retry_after_seconds ?? PARKED_SECONDS) > PARKED_SECONDS / 2) {
      await noteStudy(runtime, `The study is waiting, and will carry on where it stopped. ${down.reason}`);
    }
    throw error;
  }
}
