import { jobHandlerFor, type Schedule, type Steps } from "../core/job.ts";
import { utcDay } from "../core/time.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import { activatedJob, experimentJob, improveJob } from "./contracts/proposal.ts";
import { checkJob, regressionJob } from "./contracts/regression.ts";
import { watchJob, withdrawnJob } from "./contracts/watch.ts";
import { eraseAgent, eraseJob } from "./deletion.ts";
import { finishTrace, spansJob } from "./otlp/record.ts";
import { resumeRun, runJobOf } from "./runs.ts";
import { advanceDigest, digestJob } from "./watch/digest.ts";
import { advanceRegression } from "./watch/regression.ts";
import { keepWatch } from "./watch/watch.ts";
import { announceWithdrawal } from "./watch/withdrawal.ts";

const sweep: Steps<LoopDeps> = {
  // One is behind and has no job if a Worker stopped between storing a run and queueing it.
  async "queue the watches"({ watches, jobs }) {
    await jobs.add((await watches.behind()).flatMap(({ agent, job }) => (job === null ? watchJob(agent) : [])));
  },
  async "close the alerts of budgets that have been renewed"({ notices, now }) {
    const { items } = await notices.list({ limit: 1_000, open: true });
    const today = utcDay(now().toISOString());
    const past = items.filter(({ kind, raised_at }) => kind === "budget" && utcDay(raised_at) < today);
    if (past.length > 0) await notices.close(past.map(({ id }) => id));
  },
};

const handle = jobHandlerFor<LoopDeps>();

export const schedule: Schedule<LoopDeps> = {
  jobs: [
    handle(runJobOf, async (deps, run) => resumeRun(await deps.runtimeOf(run.agent), run)),
    handle(eraseJob, eraseAgent),
    handle(spansJob, async (deps, traceId) => finishTrace(deps, traceId)),
    handle(improveJob, async (deps, { agent, calls, request }) =>
      (await deps.runtimeOf(agent)).improvement.study(calls, request),
    ),
    handle(experimentJob, async (deps, { agent }) => (await deps.runtimeOf(agent)).improvement.advance()),
    handle(activatedJob, async (deps, { agent }) => {
      await deps.onActivated(agent);
      await (await deps.runtimeOf(agent)).package.intake?.onActivated?.();
      return "done";
    }),
    handle(watchJob, async (deps, { agent }) => keepWatch(await deps.runtimeOf(agent), deps.watches)),
    handle(withdrawnJob, (deps, withdrawn) => announceWithdrawal(deps, withdrawn).then(() => "done")),
    handle(regressionJob, async (deps, { agent }) => advanceRegression(await deps.runtimeOf(agent), deps.regressions)),
    handle(checkJob, async (deps, { agent }) => advanceRegression(await deps.runtimeOf(agent), null)),
    handle(digestJob, async (deps, { asked_at }) => advanceDigest(deps, await deps.agentNames(), asked_at)),
  ],
  start: sweep,
  minutely: sweep,
  nightly: {
    async "queue the regression runs and studies"(deps) {
      const agents = await deps.agentNames();
      await deps.jobs.add([...agents.map(regressionJob), ...agents.map((agent) => improveJob(agent))]);
    },
    "queue the digest": ({ jobs, now }) => jobs.add([digestJob(now())]),
  },
};
