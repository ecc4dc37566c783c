import type { RevisionRecord } from "../../contracts/agent-state.ts";
import type { JobStep } from "../../contracts/jobs.ts";
import type { Runtime } from "../../contracts/runtime.ts";
import { DAY_MS } from "../../contracts/time.ts";
import type { Watch, WatchedRun, Watches } from "../../contracts/watch.ts";
import { counted } from "../../contracts/wording.ts";
import { baselineRate, cusum, WATCHED_RUNS } from "./cusum.ts";
import { reportBrokenInvariant } from "./invariant.ts";
import { brokenInvariant, hasFailed } from "./runs.ts";

/** Three hundred receipts can arrive in a minute, and their corrections over the following weeks. */
const CORRECTIONS_MS = 30 * DAY_MS;

type Probation = Pick<RevisionRecord, "revision_id" | "proposal_id"> & { parent_id: string };

async function experimentRuns(runtime: Runtime, watches: Watches, proposalId: string | null): Promise<WatchedRun[]> {
  const pairs = proposalId ? await runtime.persistence.proposals.pairs(proposalId) : [];
  const cases = pairs.filter(({ source }) => source === "train" || source === "holdout");
  return watches.runsById(cases.slice(0, WATCHED_RUNS).map(({ baseline }) => baseline.run_id));
}

/** Measured again each time, since the previous revision's runs are corrected late too. */
async function baselineOf(runtime: Runtime, watches: Watches, probation: Probation): Promise<Watch["baseline"]> {
  const { parent_id: revision_id, proposal_id } = probation;
  const live = await watches.runs(runtime.package.name, revision_id, { end: "last", limit: WATCHED_RUNS });
  const runs = live.length > 0 ? live : await experimentRuns(runtime, watches, proposal_id);
  const failures = runs.filter((run) => hasFailed(runtime, run)).length;
  const source = live.length > 0 ? "live" : "experiment";
  return { revision_id, source, runs: runs.length, failures, rate: baselineRate(failures, runs.length) };
}

function reasonFor({ runs, failures, baseline }: Watch): string {
  const before = `${baseline.failures} of ${counted(baseline.runs, `${baseline.source} run`)} of ${baseline.revision_id}`;
  return `${failures} of its first ${counted(runs, "live run")} failed or were corrected, against ${before}.`;
}

async function examine(runtime: Runtime, watches: Watches, probation: Probation): Promise<Watch> {
  const { name: agent, tools } = runtime.package;
  const { revision_id } = probation;
  const [baseline, runs] = await Promise.all([
    baselineOf(runtime, watches, probation),
    watches.runs(agent, revision_id, { end: "first", limit: WATCHED_RUNS }),
  ]);
  const failed = runs.map((run) => hasFailed(runtime, run));
  const { peak, alarm_after } = cusum(failed, baseline.rate);
  const last = runs[WATCHED_RUNS - 1];
  const passes_at = last ? new Date(Date.parse(last.started_at) + CORRECTIONS_MS).toISOString() : null;
  const counts = { runs: runs.length, failures: failed.filter(Boolean).length, cusum: peak };
  const watch: Watch = { agent, revision_id, status: "watching", baseline, ...counts, passes_at };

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
    watches.seen(agent),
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
