import { sweepActions } from "../../src/shared/agents/manager/actions/post.ts";
import { queuePolls } from "../../src/shared/agents/manager/channels/poll.ts";
import { snapshotJob } from "../../src/shared/agents/manager/snapshot.ts";
import { sweepEscalations } from "../../src/shared/agents/suzuki/escalation/again.ts";
import { wakeTrainer } from "../../src/shared/agents/trainer/review.ts";
import { auditJob } from "../../src/shared/documents/exchange/audit.ts";
import { queueRounds } from "../../src/shared/fleet/check.ts";
import { improveJob } from "../../src/shared/loop/contracts/proposal.ts";
import { regressionJob } from "../../src/shared/loop/contracts/regression.ts";
import { TRAINER_JOB } from "../../src/shared/loop/contracts/reviews.ts";
import { watchJob } from "../../src/shared/loop/contracts/watch.ts";
import { digestJob } from "../../src/shared/loop/watch/digest.ts";
import { strandedWatches } from "../../src/shared/loop/watch/prompting.ts";
import { agentNames } from "../../src/shared/runtime.ts";
import type { Services } from "../../src/shared/services.ts";
import { PRUNE_JOB } from "../../src/shared/work/contracts/retention.ts";
import { NIGHTLY, noticeLateNight, SWEEP } from "../../src/shared/work/notices/crons.ts";
import { noticeDocuments, noticeFailedJobs } from "../../src/shared/work/notices/standing.ts";
import { runSteps, type Steps } from "./steps.ts";

const sweep = (restarted: boolean): Steps => ({
  "queue overdue documents": ({ documents }) => documents.sweep({ restarted }),
  "queue overdue jobs": ({ jobs }) => jobs.sweep({ restarted }),
  "wake the Trainer": wakeTrainer,
  "queue approved actions": sweepActions,
  "queue overdue notices": ({ notices }) => notices.sweep(),
  "queue the watches": async (services) => services.jobs.add((await strandedWatches(services)).map(watchJob)),
});

const MINUTELY: Steps = {
  "queue the channels' polls": queuePolls,
  ...sweep(false),
  "check that the nightly work runs": noticeLateNight,
  "record its firing": ({ upkeep }) => upkeep.recordFiring(SWEEP.cron, SWEEP.period_ms),
  "look for documents that need a person": noticeDocuments,
  "look for jobs that gave up": noticeFailedJobs,
  "queue the escalations": sweepEscalations,
  "queue the fleet's check": (services) => queueRounds(services),
};

async function refreshQuickBooks(services: Services, entities: string[]): Promise<void> {
  const errors: unknown[] = [];
  for (const entity of entities) {
    const company = services.quickbooks(entity);
    try {
      const { status } = await company.connection();
      if (status === "connected") await company.refresh();
    } catch (error) {
      errors.push(error);
    }
  }
  rethrow(errors);
}

/** As it starts, an object encrypts tokens that are in the clear, and checks the others against the configured key. */
const openQuickBooks = async (services: Services): Promise<unknown> =>
  Promise.all((await services.entities.list()).map(({ key }) => services.quickbooks(key).connection()));

function nightly(): Steps {
  let listed: Promise<string[]> | undefined;
  const entities = ({ documents }: Services): Promise<string[]> => {
    listed ??= documents.entities();
    return listed;
  };
  return {
    "record its firing": ({ upkeep }) => upkeep.recordFiring(NIGHTLY.cron, NIGHTLY.period_ms),
    async "queue the snapshots and audits"(services) {
      const keys = await entities(services);
      await services.jobs.add([...keys.map(snapshotJob), ...keys.map(auditJob)]);
    },
    async "queue the regression runs and studies"(services) {
      const agents = await agentNames(services);
      await services.jobs.add([...agents.map(regressionJob), ...agents.map(improveJob)]);
    },
    "queue the pruning, the Trainer and the digest": ({ jobs, now }) =>
      jobs.add([PRUNE_JOB, TRAINER_JOB, digestJob(now())]),
    "queue the fleet's check": (services) => queueRounds(services, { always: true }),
    "refresh from QuickBooks": async (services) => refreshQuickBooks(services, await entities(services)),
  };
}

/** Once all has been tried, so that Cloudflare too records the firing as failed. */
function rethrow(errors: unknown[]): void {
  if (errors.length > 0) throw errors[0];
}

/** By the expressions in wrangler.toml. `mazda serve` fires those with an `@` as it starts; Cloudflare never does. */
export const crons: Record<string, (services: Services) => Promise<unknown>> = {
  // A server that would not start could not show what is wrong.
  "@reboot": (services) =>
    runSteps(services, "sweep", { ...sweep(true), "check the QuickBooks tokens": openQuickBooks }),
  "@tokens": openQuickBooks,
  [SWEEP.cron]: (services) => runSteps(services, "sweep", MINUTELY).then(rethrow),
  [NIGHTLY.cron]: (services) => runSteps(services, "night", nightly()).then(rethrow),
};
