import type { JobStep } from "../../core/job.ts";
import type { Interruption } from "../../core/outage.ts";
import type { World } from "../contracts/agent-package.ts";
import { frozenWorldOf } from "../contracts/agent-package.ts";
import { MAX_TIMEOUTS } from "../contracts/model.ts";
import { Check, checkKey, type LostCase, type Regressions, type Result } from "../contracts/regression.ts";
import type { Runtime, Stage } from "../contracts/runtime.ts";
import type { Trace } from "../contracts/trace.ts";
import { runTasks, wasRefused } from "../kernel.ts";
import { type Before, lostCases, Night, NO_NIGHT, plan, reportOn, scoresOf } from "./night.ts";
import { reportBrokenInvariant } from "./withdrawal.ts";

const CASES_PER_STEP = 32;

const UNSCORED = { right: 0, labelled: 0 };

/** What one step works with. It sets `down` when it met an outage. */
interface Shift {
  runtime: Runtime;
  /** Null in a check, which is compared with nothing. */
  regressions: Regressions | null;
  down: Interruption | null;
}

type Step = Awaited<ReturnType<Stage<Night>["step"]>>;

const worldKey = ({ runtime, regressions }: Shift): string =>
  `regressions/${runtime.package.name}/${regressions ? "world" : "check-world"}.json`;

async function begin(shift: Shift): Promise<Step> {
  const { runtime } = shift;
  const { package: agent, persistence, clock } = runtime;
  const [revision, heads, value] = await Promise.all([
    persistence.activeRevision(),
    persistence.cases.heads(agent.name),
    frozenWorldOf(agent),
  ]);
  await persistence.files.putJson(worldKey(shift), { value });
  const planned = plan(heads, agent.learning?.nightly_cases);
  const opening = { id: clock.newId("reg"), revision_id: revision.id, started_at: clock.now().toISOString() };
  return { envelope: { ...NO_NIGHT, ...opening, planned, cases_left_out: heads.length - planned.length } };
}

/** On a revision's first night, its critical cases are held to what they scored in its experiment. */
async function scoresBefore({ runtime, regressions }: Shift, { id, revision_id }: Night): Promise<Before> {
  if (!regressions) return { id: null, results: [] };
  const previous = await regressions.previous(runtime.package.name, revision_id, id);
  if (previous) return previous;
  const { state, proposals } = runtime.persistence;
  const proposalId = (await state.revisions()).find((revision) => revision.revision_id === revision_id)?.proposal_id;
  const critical = (proposalId ? await proposals.pairs(proposalId) : []).filter((pair) => pair.critical);
  const results = critical.map(({ subject, version, candidate }) => ({
    case_id: subject,
    version,
    right: candidate.right,
  }));
  return { id: null, results };
}

/** Each timeout is paid for, so a case that keeps failing while the service is up is left out of the night. */
function afterTimeouts(shift: Shift, night: Night, traces: Trace[]): Night {
  const slow = new Set(traces.flatMap(({ subject, outage }) => (outage?.timeouts ? subject : [])));
  if (slow.size === 0) return { ...night, timeouts: 0 };
  if (night.timeouts + 1 < MAX_TIMEOUTS) return { ...night, timeouts: night.timeouts + 1 };
  shift.down = null;
  const kept = ({ case_id }: Result): boolean => !slow.has(case_id);
  const planned = night.planned.filter(({ id }) => !slow.has(id));
  const cases_left_out = night.cases_left_out + slow.size;
  return {
    ...night,
    planned,
    results: night.results.filter(kept),
    cases_left_out,
    timed_out: night.timed_out + slow.size,
    timeouts: 0,
  };
}

/** Runs the next batch of `wanted` into `night[into]`. A case that met an outage stays wanted. */
async function runBatch(shift: Shift, night: Night, into: "results" | "reruns", wanted: string[]): Promise<Step> {
  const { runtime } = shift;
  const { persistence, evaluation, package: agent } = runtime;
  const done = new Set(night[into].map(({ case_id }) => case_id));
  const ids = wanted.filter((id) => !done.has(id)).slice(0, CASES_PER_STEP);
  if (ids.length === 0) return { envelope: night };
  const revision = await persistence.activeRevision();
  if (revision.id !== night.revision_id) return { envelope: night, goto: "begin" };

  const [cases, frozen, before] = await Promise.all([
    persistence.cases.get(agent.name, ids),
    persistence.files.json<{ value: World }>(worldKey(shift)),
    scoresBefore(shift, night),
  ]);
  if (!frozen || cases.length < ids.length) return { envelope: night, goto: "begin" };
  const tasks = cases.map(({ id, input, expected }) => ({ subject: id, input, expected, occasion: "nightly" }));
  const traces = await runTasks(runtime, { revision, mode: "experiment", world: frozen.value, tasks });
  shift.down = traces.find(({ outage }) => outage)?.outage ?? null;

  // Read after the cases: one that was labelled again meanwhile then has a new version, and is not compared.
  const versions = new Map((await persistence.cases.heads(agent.name)).map(({ id, version }) => [id, version]));
  const results = traces.flatMap(({ id, subject, output, judgement, outage }, index): Result[] => {
    if (outage) return [];
    const { right, labelled } = wasRefused({ judgement })
      ? UNSCORED
      : evaluation.score(output, tasks[index]?.expected, judgement);
    const passed = judgement.score === undefined ? undefined : judgement.verdict === "pass";
    return [{ case_id: subject, version: versions.get(subject) ?? 0, right, labelled, passed, run_id: id }];
  });
  // Only the runs that a report points to are kept, or the evidence would grow by every case each night.
  const lost = new Set(lostCases({ ...night, results }, before).map(({ run_id }) => run_id));
  await persistence.traces.add(traces.filter(({ id }) => lost.has(id)));
  const cost_microdollars = traces.reduce((sum, { usage }) => sum + usage.cost_microdollars, night.cost_microdollars);
  const next = { ...night, [into]: [...night[into], ...results], cost_microdollars };
  return { envelope: afterTimeouts(shift, next, traces), goto: into };
}

function runCases(shift: Shift, night: Night): Promise<Step> {
  const wanted = night.planned.map(({ id }) => id);
  return runBatch(shift, night, "results", wanted);
}

async function rerunCritical(shift: Shift, night: Night): Promise<Step> {
  const lost = lostCases(night, await scoresBefore(shift, night));
  const wanted = lost.filter(({ critical }) => critical).map(({ case_id }) => case_id);
  return runBatch(shift, night, "reruns", wanted);
}

/** A case that was lost through a member of its team is not its leader's to answer for. */
async function ownLosses({ persistence, package: agent }: Runtime, lost: LostCase[]): Promise<LostCase[]> {
  const own: LostCase[] = [];
  for (const loss of lost) {
    const [[run], [labelled]] = await Promise.all([
      persistence.traces.get([loss.run_id]),
      persistence.cases.get(agent.name, [loss.case_id]),
    ]);
    if (!(run && labelled && agent.leads?.inherited({ ...run, expected: labelled.expected }))) own.push(loss);
  }
  return own;
}

async function conclude(shift: Shift, night: Night): Promise<Step> {
  const { runtime, regressions } = shift;
  if (!regressions) {
    await runtime.persistence.files.putJson(
      checkKey(runtime.package.name),
      Check.parse({ ...night, scores: scoresOf(night) }),
    );
    return { envelope: NO_NIGHT };
  }
  // An empty night would be all that the next is compared with.
  if (night.results.length === 0) return { envelope: NO_NIGHT };
  const agent = runtime.package.name;
  const finished_at = runtime.clock.now().toISOString();
  const [before, reference] = await Promise.all([
    scoresBefore(shift, night),
    regressions.reference(agent, night.revision_id, night.id),
  ]);
  const report = reportOn(night, { before, reference }, { agent, finished_at });
  // The rerun stands for the next night, or one slip would excuse the case's loss for good.
  const reruns = new Map(night.reruns.map((rerun) => [rerun.case_id, rerun]));
  const standing = night.results.map((result) => reruns.get(result.case_id) ?? result);
  await regressions.add(report, standing);
  if (report.outcome === "worse") {
    await runtime.persistence.notices.raise({
      id: `regression:${report.id}`,
      kind: "regression",
      title: `${agent} did worse on its stored cases`,
      detail: `${report.summary}\nThe wrapper is the same, so look at the model, the tools and the settings.`,
      path: `/v1/regressions/${report.id}/report`,
    });
  }
  const [broken] = await ownLosses(
    runtime,
    report.lost_cases.filter(({ lost_again }) => lost_again),
  );
  if (broken) {
    const detail = `The critical case ${broken.case_id} was lost in the regression run, and again on a rerun.`;
    await reportBrokenInvariant(runtime, { revision_id: night.revision_id, run_id: broken.run_id, detail });
  }
  return { envelope: NO_NIGHT };
}

/** One recorded step of rerunning the stored cases on the active wrapper. Without `regressions` it is a check. */
export async function advanceRegression(runtime: Runtime, regressions: Regressions | null): Promise<JobStep> {
  const agent = runtime.package.name;
  if ((await runtime.persistence.cases.list(agent, { limit: 1 })).items.length === 0) return "done";
  const shift: Shift = { runtime, regressions, down: null };
  const stages = Object.entries({ begin, results: runCases, reruns: rerunCritical, conclude }).map(
    ([name, step]): Stage<Night> => ({ name, step: (night) => step(shift, night) }),
  );
  const flow = `${regressions ? "regression" : "check"}:${agent}`;
  const step = await runtime.workflow.advance(flow, { envelope: Night, first: NO_NIGHT, stages });
  return shift.down ? { wait_seconds: shift.down.retry_after_seconds, reason: shift.down.reason } : step;
}
