import { pollMattermost } from "../../src/shared/agents/channels/poll.ts";
import { checkMerge } from "../../src/shared/agents/escalation/again.ts";
import { advanceAction } from "../../src/shared/agents/manager/actions/post.ts";
import { answerMessage } from "../../src/shared/agents/manager/answer.ts";
import { takeSnapshot } from "../../src/shared/agents/manager/snapshot.ts";
import { advanceAudit } from "../../src/shared/agents/mazda/exchange/audit.ts";
import { MAZDA } from "../../src/shared/agents/mazda/task.ts";
import { keepVoided } from "../../src/shared/agents/mazda/void.ts";
import { advanceHunt } from "../../src/shared/agents/suzuki/live.ts";
import { advanceReviews } from "../../src/shared/agents/trainer/review.ts";
import { OutboxJob } from "../../src/shared/contracts/failures.ts";
import { type JobStep, MAX_ATTEMPTS } from "../../src/shared/contracts/jobs.ts";
import type { Address } from "../../src/shared/contracts/mailbox.ts";
import { interruptionOf } from "../../src/shared/contracts/model.ts";
import { AgentJob } from "../../src/shared/contracts/proposal.ts";
import { messageOf } from "../../src/shared/contracts/refusal.ts";
import type { Runtime } from "../../src/shared/contracts/runtime.ts";
import type { Services } from "../../src/shared/contracts/services.ts";
import { Withdrawn } from "../../src/shared/contracts/watch.ts";
import { advanceRounds } from "../../src/shared/loop/fleet/check.ts";
import { advancePush, queuePush } from "../../src/shared/loop/fleet/push.ts";
import { advanceRegression } from "../../src/shared/loop/nightly/regression.ts";
import { advanceDigest } from "../../src/shared/loop/notices/digest.ts";
import { advancePruning } from "../../src/shared/loop/retention.ts";
import { type RunJob, resumeRun } from "../../src/shared/loop/runs.ts";
import { finishTrace } from "../../src/shared/loop/spans/record.ts";
import { announceWithdrawal } from "../../src/shared/loop/watch/announce.ts";
import { keepWatch } from "../../src/shared/loop/watch/watch.ts";
import { agentNames, createRecorder, createRoster, createRuntime } from "../../src/shared/runtime.ts";

type Handler = (services: Services, payload: unknown, attempts: number) => Promise<JobStep>;

const runtimeFor = (services: Services, payload: unknown): Promise<Runtime> =>
  createRuntime(services, AgentJob.parse(payload).agent);

const handlers: Record<string, Handler> = {
  answer: async (services, payload, attempts) =>
    answerMessage(services, await runtimeFor(services, payload), payload as Address, attempts),
  audit: advanceAudit,
  prune: advancePruning,
  void: keepVoided,
  async outbox(services, payload) {
    const { object, name } = OutboxJob.parse(payload);
    await services[object](name).deliverOwed();
    return "done";
  },
  snapshot: takeSnapshot,
  action: advanceAction,
  mattermost: (services, payload) => pollMattermost(services, AgentJob.parse(payload).agent),
  merge_check: checkMerge,
  quickbooks: (services, entity) => services.quickbooks(String(entity)).advanceRefresh(),
  watch: async (services, payload) => keepWatch(await runtimeFor(services, payload), services.watches),
  withdrawn: (services, payload) => announceWithdrawal(services, Withdrawn.parse(payload)).then(() => "done"),
  regression: async (services, payload) => advanceRegression(await runtimeFor(services, payload), services.regressions),
  digest: async (services, payload) => advanceDigest(services, await agentNames(services), payload),
  spans: async (services, traceId) => finishTrace(await createRecorder(services), String(traceId)),
  run: async (services, payload) => resumeRun(await runtimeFor(services, payload), payload as RunJob),
  trainer: async (services, _, attempts) => advanceReviews(services, await createRuntime(services, MAZDA), attempts),
  hunt: (services, payload) => advanceHunt(services, (name) => createRuntime(services, name), payload),
  improve: async (services, payload) => (await runtimeFor(services, payload)).improvement.study(),
  experiment: async (services, payload) => (await runtimeFor(services, payload)).improvement.advance(),
  fleet_rounds: (services) => advanceRounds(createRoster(services)),
  fleet_push: async (services, payload) => advancePush(services, (await runtimeFor(services, payload)).package),
  async activated(services, payload) {
    await queuePush(services, AgentJob.parse(payload).agent);
    await (await runtimeFor(services, payload)).package.onActivated();
    return "done";
  },
};

/** Advances a job by one recorded step. */
export async function runJob(services: Services, id: string): Promise<void> {
  const job = await services.jobs.claim(id);
  if (!job) return;
  try {
    // A step that kills its Worker never reaches the catch below, and would otherwise be tried for ever.
    if (job.attempts > MAX_ATTEMPTS) throw new Error("It was interrupted each time that it ran.");
    const handler = handlers[job.kind];
    if (!handler) throw new Error(`No job is called ${job.kind}.`);
    await services.jobs.settle(job, await handler(services, job.payload, job.attempts));
  } catch (error) {
    const down = interruptionOf(error);
    if (down) return services.jobs.settle(job, { wait_seconds: down.retry_after_seconds, reason: down.reason });
    console.error(`Job ${job.id} failed.`, error);
    await services.jobs.fail(job, messageOf(error));
  }
}
