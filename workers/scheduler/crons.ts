import { queuePolls } from "../../src/shared/agents/channels/poll.ts";
import { sweepEscalations } from "../../src/shared/agents/escalation/again.ts";
import { sweepActions } from "../../src/shared/agents/manager/actions/post.ts";
import { snapshotJob } from "../../src/shared/agents/manager/snapshot.ts";
import { auditJob } from "../../src/shared/agents/mazda/exchange/audit.ts";
import { wakeTrainer } from "../../src/shared/agents/trainer/review.ts";
import { improveJob } from "../../src/shared/contracts/proposal.ts";
import { regressionJob } from "../../src/shared/contracts/regression.ts";
import type { Services } from "../../src/shared/contracts/services.ts";
import { watchJob } from "../../src/shared/contracts/watch.ts";
import { queueRounds } from "../../src/shared/loop/fleet/check.ts";
import { NIGHTLY, noticeLateNight, SWEEP } from "../../src/shared/loop/notices/crons.ts";
import { digestJob } from "../../src/shared/loop/notices/digest.ts";
import { noticeDocuments, noticeFailedJobs } from "../../src/shared/loop/notices/standing.ts";
import { strandedWatches } from "../../src/shared/loop/watch/prompting.ts";
import { agentNames } from "../../src/shared/runtime.ts";

async function sweep(services: Services, restarted: boolean): Promise<void> {
  const { documents, jobs, notices } = services;
  await documents.sweep({ restarted });
  await jobs.sweep({ restarted });
  await wakeTrainer(services);
  await sweepActions(services);
  await notices.sweep();
  await jobs.add((await strandedWatches(services)).map(watchJob));
}

async function minutely(services: Services): Promise<void> {
  await queuePolls(services);
  await sweep(services, false);
  await noticeLateNight(services);
  await services.upkeep.recordFiring(SWEEP.cron, SWEEP.period_ms);
  await noticeDocuments(services);
  await noticeFailedJobs(services);
  await sweepEscalations(services);
  await queueRounds(services);
}

async function refreshQuickBooks(services: Services): Promise<void> {
  for (const { key } of await services.entities.list()) {
    const company = services.quickbooks(key);
    if ((await company.connection()).status === "connected") await company.refresh();
  }
}

async function nightly(services: Services): Promise<void> {
  await services.upkeep.recordFiring(NIGHTLY.cron, NIGHTLY.period_ms);
  const [agents, entities] = await Promise.all([agentNames(services), services.documents.entities()]);
  const work = [...agents.map(regressionJob), ...agents.map(improveJob), ...entities.map(auditJob)];
  const snapshots = (await services.entities.list()).map(({ key }) => snapshotJob(key));
  await services.jobs.add([...snapshots, ...work, digestJob(services.now())]);
  await queueRounds(services, { always: true });
  await refreshQuickBooks(services);
}

/** By the expressions in wrangler.toml. `mazda serve` fires `@reboot` as it starts; Cloudflare never does. */
export const crons: Record<string, (services: Services) => Promise<void>> = {
  "@reboot": (services) => sweep(services, true),
  [SWEEP.cron]: minutely,
  [NIGHTLY.cron]: nightly,
};
