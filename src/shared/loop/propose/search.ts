// Answers a climb's questions one recorded step at a time, so that a crash or an outage pays for no finished step again.
import { z } from "zod";
import { type Interruption, interruptionOf, Outage } from "../../core/outage.ts";
import { counted } from "../../core/wording.ts";
import { sizeOf } from "../cases.ts";
import { frozenWorldOf, type Study } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import { MAX_TIMEOUTS } from "../contracts/model.ts";
import type { SearchProgress } from "../contracts/proposal.ts";
import type { Flow, Stage } from "../contracts/runtime.ts";
import type { Revision } from "../contracts/wrapper.ts";
import { keepSearchRuns } from "../experiment/search-runs.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { scoreOf, sum } from "../sign-test.ts";
import { budgetOf, callsOf, callsPerRun, mostTokens } from "./budget.ts";
import { climb, type Summit } from "./climb.ts";
import { closeStudy } from "./close.ts";
import { bundled, withEdits } from "./edits.ts";
import { rejections, whyNotFile } from "./history.ts";
import { lessonOf, type Run, runCases, scored, studiedIds } from "./lessons.ts";
import { type Foothold, type Harvest, recallEdits, reflect } from "./propose.ts";
import { Plan, type Question, Reply, type Result } from "./questions.ts";

/** A job's step answers questions for this long, and then other jobs get their turn. */
const STEP_MS = 4_000;
/** Each may call the judge twice, and Cloudflare allows one delivery 32 calls to other Workers. */
const QUESTIONS_PER_STEP = 12;

const NO_REPLY: Reply = { calls: 0, results: [], edits: [] };

const Envelope = z.object({
  revision_id: z.string(),
  plan: Plan,
  replies: z.array(Reply),
  /** As much of the next reply as was had before an outage, and the cases that it settles. */
  part: Reply.extend({ settled: z.array(z.string()) }),
  /** Steps in a row that timed out. */
  timeouts: z.int(),
  most_tokens: z.int(),
  remarks: z.array(z.string()),
  /** Made on revisions that have since been replaced. The plan's budget is what they left. */
  earlier_calls: z.int().default(0),
  /** The request that it answered, once it has ended. */
  answered: z.string().nullable().default(null),
});
type Envelope = z.infer<typeof Envelope>;

const FIRST: Envelope = {
  revision_id: "",
  plan: { cases: [], critical: [], budget: 0, calls_per_run: 1 },
  replies: [],
  part: { ...NO_REPLY, settled: [] },
  timeouts: 0,
  most_tokens: 0,
  remarks: [],
  earlier_calls: 0,
  answered: null,
};

interface Desk {
  runtime: LoopRuntime;
  revision: Revision;
  heads: CaseHead[];
  /** The budget that was asked for. */
  calls?: number;
  request?: string;
  /** Set by a step that met an outage, and still has work to record. */
  outage: Interruption | null;
}

type Asked<Kind extends Question["kind"]> = Extract<Question, { kind: Kind }>;

function replayed({ plan, replies }: Envelope): IteratorResult<Question, Summit> {
  const climbing = climb(plan);
  return replies.reduce((_, reply) => climbing.next(reply), climbing.next());
}

const remarking = (envelope: Envelope, remarks: string[]): Envelope => ({
  ...envelope,
  remarks: [...new Set([...envelope.remarks, ...remarks])],
});

const replying = (envelope: Envelope, { calls, results, edits }: Reply): Envelope => ({
  ...envelope,
  replies: [...envelope.replies, { calls, results, edits }],
  part: FIRST.part,
  timeouts: 0,
});

/** New cases first, then those that the last search did not reach, so that a small budget meets them all in time. */
function begin({ runtime, revision, heads, calls }: Desk, last: Envelope): Envelope {
  const met = new Set(last.replies.flatMap(({ results }) => results.map(({ case_id }) => case_id)));
  const ids = studiedIds(heads).reverse();
  const studied = new Set(ids);
  const old = new Set([...last.plan.cases.filter((id) => !met.has(id)), ...met].filter((id) => studied.has(id)));
  const plan = {
    cases: [...ids.filter((id) => !old.has(id)), ...old],
    critical: heads.flatMap(({ id, critical }) => (critical && studied.has(id) ? id : [])),
    budget: budgetOf(runtime, revision.wrapper, heads, calls).search_calls,
    calls_per_run: callsPerRun(runtime, revision.wrapper),
  };
  return { ...FIRST, revision_id: revision.id, plan };
}

const callsMade = ({ earlier_calls, replies, part }: Envelope): number =>
  earlier_calls + sum([...replies, part].map(({ calls }) => calls));

const statedBudget = ({ earlier_calls, plan }: Envelope): number => earlier_calls + plan.budget;

/** Failures of a wrapper that is no longer active teach nothing about the one that is, but their calls are spent. */
function beginAgain(desk: Desk, last: Envelope): Envelope {
  const { plan, ...fresh } = begin(desk, last);
  const earlier_calls = callsMade(last);
  return { ...fresh, earlier_calls, plan: { ...plan, budget: statedBudget(last) - earlier_calls } };
}

async function answerRun(desk: Desk, envelope: Envelope, { edits, cases }: Asked<"run">): Promise<Envelope> {
  const { runtime, revision } = desk;
  const { part } = envelope;
  const { wrapper } = withEdits(revision.wrapper, edits);
  const tried = edits.length > 0 ? { ...revision, id: `${revision.id}+search`, wrapper } : revision;
  const ids = cases.filter((id) => !part.settled.includes(id));
  const all = await runCases(runtime, tried, await frozenWorldOf(runtime.package), ids);
  const runs = all.filter(({ trace }) => !trace.outage);
  await runtime.persistence.traces.add(runs.map(({ trace }) => trace));

  const slow = all.filter(({ trace }) => trace.outage?.timeouts);
  const timeouts = slow.length > 0 ? envelope.timeouts + 1 : 0;
  const dropped = timeouts < MAX_TIMEOUTS ? [] : slow;
  const owed = all.filter((run) => run.trace.outage && !dropped.includes(run));
  const results = runs.flatMap(({ case: { id }, trace, score }) =>
    score.labelled > 0 ? { case_id: id, run_id: trace.id, score: scoreOf(score) } : [],
  );
  // A case that the model refused, or kept failing on, has no run and was called for all the same.
  const unanswered = ids.length - runs.length - owed.length;
  const reply = {
    calls: part.calls + unanswered + sum(runs.map(({ trace }) => callsOf(runtime, wrapper, trace))),
    results: [...part.results, ...results],
    edits: [],
  };
  const left = "Cases on which the model kept failing or timing out were left out.";
  const noted = remarking(envelope, dropped.length > 0 ? [left] : []);
  desk.outage = owed[0]?.trace.outage ?? null;
  if (owed.length === 0) return replying(noted, reply);
  const settled = cases.filter((id) => !owed.some((run) => run.case.id === id));
  return { ...noted, part: { ...reply, settled }, timeouts: timeouts % MAX_TIMEOUTS };
}

/** In the order given. */
async function storedRuns({ runtime }: Desk, results: Result[]): Promise<Run[]> {
  const { persistence, package: agent } = runtime;
  const ids = results.map(({ case_id }) => case_id);
  const [cases, traces] = await Promise.all([
    persistence.cases.get(agent.name, ids),
    persistence.traces.get(results.map(({ run_id }) => run_id)),
  ]);
  return scored(runtime, cases, traces).sort((a, b) => ids.indexOf(a.case.id) - ids.indexOf(b.case.id));
}

async function seenBy(desk: Desk, results: Result[]): Promise<Study> {
  const { runtime, revision, heads } = desk;
  const [world, runs, rejected] = await Promise.all([
    frozenWorldOf(runtime.package),
    storedRuns(desk, results),
    rejections(runtime, sizeOf(heads, "train")),
  ]);
  return { wrapper: revision.wrapper, world, runs, rejected: rejected.map(({ commands }) => commands) };
}

const footholdOf = ({ revision, heads }: Desk, envelope: Envelope, { edits }: Question, first: Result[]): Foothold => ({
  baseline: revision.wrapper,
  edits,
  heads,
  cases: [...new Set([...first.map(({ case_id }) => case_id), ...envelope.plan.cases])],
  most_tokens: envelope.most_tokens,
  prefix: `new_${envelope.replies.length}`,
});

async function answerRecall(desk: Desk, last: Envelope, question: Asked<"recall">): Promise<Envelope> {
  const { runtime, revision } = desk;
  const seen = await seenBy(desk, question.results);
  const traces = seen.runs.map(({ trace }) => trace);
  const envelope = { ...last, most_tokens: await mostTokens(runtime, revision.wrapper, traces) };
  const failures = question.results.filter(({ score }) => score < 1);
  if (failures.length === 0) return replying(envelope, NO_REPLY);
  const { edits } = await recallEdits(runtime, footholdOf(desk, envelope, question, failures), seen);
  return replying(envelope, { ...NO_REPLY, edits });
}

async function answerReflect(desk: Desk, envelope: Envelope, question: Asked<"reflect">): Promise<Envelope> {
  const { runtime } = desk;
  const { failures, passes, dropped } = question;
  const runs = await storedRuns(desk, [...failures, ...passes]);
  const lesson = lessonOf(runs.filter(({ trace }) => runtime.package.onModel?.admits(trace.input) ?? true));
  if (lesson.failures.length === 0) return replying(envelope, NO_REPLY);
  let harvest: Harvest;
  try {
    harvest = await reflect(runtime, footholdOf(desk, envelope, question, failures), lesson, dropped);
  } catch (error) {
    const outage = interruptionOf(error);
    if (!outage?.timeouts) throw error;
    // The proposer's prompt is the longest of all, so a slow model may answer every case and never this.
    if (envelope.timeouts + 1 < MAX_TIMEOUTS) {
      desk.outage = outage;
      return { ...envelope, timeouts: envelope.timeouts + 1 };
    }
    const slow = "The model kept failing or timing out on the proposer's request; MAZDA_MODEL_TIMEOUT gives it longer.";
    harvest = { edits: null, remarks: [slow] };
  }
  return replying(remarking(envelope, harvest.remarks), { calls: 1, results: [], edits: harvest.edits });
}

function answer(desk: Desk, envelope: Envelope, question: Question): Promise<Envelope> {
  if (question.kind === "run") return answerRun(desk, envelope, question);
  return question.kind === "recall" ? answerRecall(desk, envelope, question) : answerReflect(desk, envelope, question);
}

function account({ tried, kept, rounds, out_of_calls }: Summit, envelope: Envelope): string[] {
  if (rounds + tried === 0 && !out_of_calls) return [];
  const spent = `The search made ${callsMade(envelope)} of ${statedBudget(envelope)} model calls, tried ${counted(tried, "edit")} and kept ${kept.length}.`;
  return out_of_calls ? [spent, "Its budget ended it; a larger one may find more."] : [spent];
}

async function close(desk: Desk, envelope: Envelope, summit: Summit): Promise<void> {
  const { runtime, revision, heads } = desk;
  const draft = bundled(revision.wrapper, summit.kept);
  const barred = draft && (await whyNotFile(runtime, draft.commands, heads));
  const remarks = [...account(summit, envelope), ...(barred ? [barred] : []), ...envelope.remarks];
  const seen = await seenBy(desk, summit.first);
  if (draft && !barred) {
    const { wrapper } = withEdits(revision.wrapper, [draft]);
    await keepSearchRuns(runtime, { wrapper, world: seen.world, runs: await storedRuns(desk, summit.final) }, heads);
  }
  await closeStudy(runtime, { revision, heads, seen, drafts: draft && !barred ? [draft] : [], remarks });
}

const flowId = ({ package: agent }: LoopRuntime): string => `search:${agent.name}`;

function flowOf(desk: Desk): Flow<Envelope> {
  // A job runs once more if its last step is woken, or is cut off after its last record.
  const isAnswered = ({ answered }: Envelope): boolean => answered === desk.request;
  const step: Stage<Envelope>["step"] = async (envelope) => {
    if (envelope.answered !== null) return isAnswered(envelope) ? { envelope } : { envelope, goto: "begin" };
    if (envelope.revision_id !== desk.revision.id) return { envelope: beginAgain(desk, envelope), goto: "climb" };
    const next = replayed(envelope);
    if (!next.done) return { envelope: await answer(desk, envelope, next.value), goto: "climb" };
    await close(desk, envelope, next.value);
    return { envelope: { ...envelope, answered: desk.request ?? null } };
  };
  const stages = [
    { name: "begin", step: async (last: Envelope) => ({ envelope: isAnswered(last) ? last : begin(desk, last) }) },
    { name: "climb", step },
  ];
  return { envelope: Envelope, first: FIRST, stages };
}

export async function advanceSearch(given: Omit<Desk, "outage">): Promise<"again" | "done"> {
  const desk: Desk = { ...given, outage: null };
  const { workflow, clock } = desk.runtime;
  const deadline = clock.now().getTime() + STEP_MS;
  for (let asked = 0; asked < QUESTIONS_PER_STEP && clock.now().getTime() < deadline; asked++) {
    if ((await workflow.advance(flowId(desk.runtime), flowOf(desk))) === "done") return "done";
    if (desk.outage) throw new Outage(desk.outage);
  }
  return "again";
}

/** Null unless a search is under way. */
export async function progressOf(runtime: LoopRuntime): Promise<SearchProgress | null> {
  const envelope = await runtime.workflow.underWay(flowId(runtime), Envelope);
  return envelope && { calls: callsMade(envelope), budget: statedBudget(envelope) };
}
