import type { JobStep } from "../../core/job.ts";
import { DAY_MS } from "../../core/time.ts";
import { counted } from "../../core/wording.ts";
import type { Tool } from "../contracts/agent-package.ts";
import type { RevisionRecord } from "../contracts/agent-state.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { RunQuery, Watch, WatchedRun, Watches } from "../contracts/watch.ts";
import { isCase } from "../experiment/gates.ts";
import { baselineRate, type Cusum, cusum, WATCHED_RUNS } from "./cusum.ts";
import { reportBrokenInvariant } from "./withdrawal.ts";

/** A person's labels outrank the judge: a reading that it failed and they confirmed was right. */
export function hasFailed(runtime: Pick<Runtime, "package" | "evaluation">, run: WatchedRun): boolean {
  const { output, expected, judgement } = run;
  if (expected === null || output === null) return judgement.verdict === "fail";
  const { learning } = runtime.package;
  if (learning?.overturned) return learning.overturned(output, expected, judgement);
  // A model judge's score is its verdict, which knows nothing of a case that was made after the run.
  if (runtime.package.profile.evaluation === "model_judge" && run.subject === run.id && expected !== "") {
    return JSON.stringify(output) !== JSON.stringify(expected);
  }
  // A run may pass with less than a full score. Labels that came after it outrank the score.
  if (judgement.score !== undefined && judgement.labelled) return judgement.verdict === "fail";
  const { right, labelled } = runtime.evaluation.score(output, expected, { ...judgement, score: undefined });
  return right < labelled;
}

/** Nothing vouches for a run that has no labels, and in which the judge could check nothing. */
export const isChecked = ({ expected, judgement }: WatchedRun): boolean =>
  expected !== null ||
  judgement.verdict !== "needs_review" ||
  judgement.scorecard.some(({ result }) => result === "pass");

/** Written apart from the dispatcher and from intake, so that a fault in either is not repeated here. */
export function brokenInvariant(tools: Tool[], { tool_calls, posted, judgement }: WatchedRun): string | null {
  const irreversible = new Set(tools.filter((tool) => tool.class === "EXTERNAL_IRREVERSIBLE").map(({ name }) => name));
  const forbidden = tool_calls.find(({ name, decision }) => decision === "ran" && irreversible.has(name));
  if (forbidden) return `The tool ${forbidden.name} cannot be undone, and ran with no approval.`;
  if (posted && (judgement.hold !== null || judgement.verdict === "fail")) {
    return `A reading was posted although the verifiers did not allow it. ${judgement.hold ?? ""}`.trim();
  }
  return null;
}

/** Three hundred tasks can arrive in a minute, and their corrections over the following weeks. */
const CORRECTIONS_MS = 30 * DAY_MS;

type Probation = Pick<RevisionRecord, "revision_id" | "proposal_id"> & { parent_id: string };

/** With fewer checked live runs than this, and than the experiment has, the experiment's count too. */
const ENOUGH_LIVE_RUNS = 30;

/** The runs that the agent itself answers for. */
async function ownRuns(
  runtime: Runtime,
  watches: Watches,
  revisionId: string,
  which: Pick<RunQuery, "end" | "labelled">,
): Promise<WatchedRun[]> {
  const { name, serves } = runtime.package;
  const runs = await watches.runs(name, revisionId, { ...which, limit: WATCHED_RUNS, leader: serves?.leader });
  return serves ? runs.flatMap((run) => serves.partOf(run) ?? []) : runs;
}

async function experimentRuns(
  { persistence, package: agent }: Runtime,
  watches: Watches,
  proposalId: string | null,
): Promise<WatchedRun[]> {
  const pairs = (proposalId ? await persistence.proposals.pairs(proposalId) : []).filter(isCase).slice(0, WATCHED_RUNS);
  const runs = await watches.runsById(pairs.map(({ baseline }) => baseline.run_id));
  // A borrowed case is not stored under this agent's name.
  const borrowed = await persistence.cases.get(
    agent.name,
    runs.flatMap((run) => (run.expected === null ? run.subject : [])),
  );
  const labels = new Map(borrowed.map(({ id, expected }) => [id, expected]));
  return runs.map((run) => ({ ...run, expected: run.expected ?? labels.get(run.subject) ?? null }));
}

/** Leaves out a run that is only a guess, and one that failed only through a member of its team. */
const answeredFor = (runtime: Runtime, runs: WatchedRun[]): WatchedRun[] =>
  runs.filter(
    (run) =>
      !runtime.package.learning?.onlyGuesses?.(run.output) &&
      !(hasFailed(runtime, run) && runtime.package.leads?.inherited(run)),
  );

const outcomesOf = (runtime: Runtime, runs: WatchedRun[]): boolean[] =>
  answeredFor(runtime, runs).map((run) => hasFailed(runtime, run));

function baselineOf(revision_id: string, live: boolean[], experiment: boolean[]): Watch["baseline"] {
  const thin = live.length === 0 || live.length < Math.min(ENOUGH_LIVE_RUNS, experiment.length);
  const outcomes = thin ? [...live, ...experiment] : live;
  const [runs, failures] = [outcomes.length, outcomes.filter(Boolean).length];
  return { revision_id, source: thin ? "experiment" : "live", runs, failures, rate: baselineRate(failures, runs) };
}

type Comparison = Cusum & Pick<Watch, "baseline"> & { runs: WatchedRun[]; failures: WatchedRun[] };

/** Each kind of learned guess, by its allowance. The corrections of one identity are one exception, and count once. */
function guessesIn(
  { package: agent }: Runtime,
  runs: WatchedRun[],
): Map<number, { run: WatchedRun; wrong: boolean; allowance: number }[]> {
  const excepted = new Set<string>();
  const guesses = runs.flatMap((run) => {
    const guess = agent.learning?.guessIn?.(run.output, run.expected, run.judgement);
    const identity = run.identity ?? run.id;
    if (!guess || (guess.wrong && excepted.has(identity))) return [];
    if (guess.wrong) excepted.add(identity);
    return { run, ...guess };
  });
  return Map.groupBy(guesses, ({ allowance }) => allowance);
}

/** Guesses are held to their allowance, or to the previous revision's own where those did worse. */
function compareGuesses(runtime: Runtime, parent_id: string, before: WatchedRun[], runs: WatchedRun[]): Comparison[] {
  const earlier = guessesIn(runtime, before);
  return [...guessesIn(runtime, runs)].map(([allowance, guesses]) => {
    const measured = baselineOf(parent_id, earlier.get(allowance)?.map(({ wrong }) => wrong) ?? [], []);
    const isWorse = measured.runs >= ENOUGH_LIVE_RUNS && measured.rate > allowance;
    const baseline: Watch["baseline"] = isWorse ? measured : { ...measured, source: "allowance", rate: allowance };
    const failed = guesses.map(({ wrong }) => wrong);
    const failures = guesses.flatMap(({ run, wrong }) => (wrong ? run : []));
    return { baseline, runs: guesses.map(({ run }) => run), failures, ...cusum(failed, baseline.rate) };
  });
}

/**
 * Labels find faults that a judge cannot, so runs that came with labels are held only to labelled ones, and the rest
 * to every run that was checked at all. An unchecked run is no success in a baseline. It does count among the rest,
 * as not known to have failed: people correct what is wrong, and those runs alone would condemn any revision.
 * All is measured again each time, since the previous revision's runs are corrected late too.
 */
async function compare(
  runtime: Runtime,
  watches: Watches,
  probation: Probation,
): Promise<{ comparisons: Comparison[]; windows: WatchedRun[][] }> {
  const { revision_id, parent_id, proposal_id } = probation;
  const [experiment, labelledBefore, restBefore, labelled, rest] = await Promise.all([
    experimentRuns(runtime, watches, proposal_id),
    ownRuns(runtime, watches, parent_id, { end: "last", labelled: true }),
    ownRuns(runtime, watches, parent_id, { end: "last", labelled: false }),
    ownRuns(runtime, watches, revision_id, { end: "first", labelled: true }),
    ownRuns(runtime, watches, revision_id, { end: "first", labelled: false }),
  ]);
  function held(runs: WatchedRun[], comparable: (run: WatchedRun) => boolean): Comparison {
    const before = [...labelledBefore, ...restBefore].filter(comparable);
    const baseline = baselineOf(
      parent_id,
      outcomesOf(runtime, before),
      outcomesOf(runtime, experiment.filter(isChecked)),
    );
    const own = answeredFor(runtime, runs);
    const failed = own.map((run) => hasFailed(runtime, run));
    return { baseline, runs: own, failures: own.filter((_, at) => failed[at]), ...cusum(failed, baseline.rate) };
  }
  const comparisons = [
    held(rest, isChecked),
    held(
      labelled.filter(isChecked),
      (run) => isChecked(run) && (run.judgement.labelled === true || run.expected !== null),
    ),
    ...compareGuesses(runtime, parent_id, restBefore, rest),
  ];
  return { comparisons, windows: [rest, labelled.filter(isChecked)] };
}

function reasonFor({ runs, failures, baseline }: Watch): string {
  const before =
    baseline.source === "allowance"
      ? `an allowance of ${Math.round(baseline.rate * 100)}% for what its rules guess`
      : `${baseline.failures} of ${counted(baseline.runs, `${baseline.source} run`)} of ${baseline.revision_id}`;
  return `${failures} of its first ${counted(runs, "live run")} failed or were corrected, against ${before}.`;
}

async function examine(runtime: Runtime, watches: Watches, probation: Probation): Promise<Watch> {
  const { name: agent, tools, serves } = runtime.package;
  const { revision_id } = probation;
  const { comparisons, windows } = await compare(runtime, watches, probation);
  // The one that is nearest to an alarm speaks for all.
  const { baseline, peak, alarm_after } = comparisons.reduce((a, b) =>
    (b.peak - a.peak || b.runs.length - a.runs.length) > 0 ? b : a,
  );
  const runs = windows.flat();
  const count = (which: "runs" | "failures"): number => new Set(comparisons.flatMap((each) => each[which])).size;
  const last = windows.map((window) => window[WATCHED_RUNS - 1]).find(Boolean);
  const passes_at = last ? new Date(Date.parse(last.started_at) + CORRECTIONS_MS).toISOString() : null;
  const counts = { runs: count("runs"), failures: count("failures"), cusum: peak };
  const watch: Watch = {
    agent,
    revision_id,
    leader: serves?.leader,
    status: "watching",
    baseline,
    ...counts,
    passes_at,
  };

  for (const run of runs) {
    const detail = brokenInvariant(tools, run);
    if (detail && (await reportBrokenInvariant(runtime, { revision_id, run_id: run.id, detail }))) {
      return { ...watch, status: "rolled_back" };
    }
  }
  if (alarm_after !== null) {
    const evidence = `The rise was plain by run ${alarm_after}.`;
    const withdrawn = await runtime.persistence.state.withdraw({
      agent,
      revision_id,
      reason: reasonFor(watch),
      evidence,
    });
    return { ...watch, status: withdrawn ? "rolled_back" : "replaced" };
  }
  return passes_at && passes_at <= runtime.clock.now().toISOString() ? { ...watch, status: "passed" } : watch;
}

async function endingOf({ persistence }: Runtime, revisionId: string): Promise<Watch["status"]> {
  const revision = (await persistence.state.revisions()).find(({ revision_id }) => revision_id === revisionId);
  const proposal = revision?.proposal_id ? await persistence.proposals.get(revision.proposal_id) : null;
  return proposal?.approvals.some(({ decision }) => decision === "rolled_back") ? "rolled_back" : "replaced";
}

/** Works the agent's watch out afresh from the stored runs and corrections, so it may be run any number of times. */
export async function keepWatch(runtime: Runtime, watches: Watches): Promise<JobStep> {
  const agent = runtime.package.name;
  // Read before the runs, so that one which is stored meanwhile is looked at next time.
  const [seen, known, active] = await Promise.all([
    watches.seen(runtime.package.serves?.leader ?? agent),
    watches.list(agent),
    runtime.persistence.state.probation(),
  ]);
  for (const watch of known) {
    if (watch.status !== "watching" || watch.revision_id === active?.revision_id) continue;
    await watches.put({ ...watch, status: await endingOf(runtime, watch.revision_id) }, seen);
  }
  if (!active?.parent_id) return "done";
  if (known.some(({ revision_id, status }) => revision_id === active.revision_id && status === "passed")) return "done";
  await watches.put(await examine(runtime, watches, { ...active, parent_id: active.parent_id }), seen);
  // A run that was stored before the watch was first written found no watch to queue.
  return (await watches.behind()).some((behind) => behind.agent === agent) ? "again" : "done";
}
