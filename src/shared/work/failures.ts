// One way to retry work of any kind.

import { retry as retryAction } from "../agents/manager/actions/decide.ts";
import { answerJob } from "../agents/manager/contracts/mailbox.ts";
import { subjectOf } from "../agents/manager/task.ts";
import type { App } from "../app.ts";
import { Refusal } from "../core/refusal.ts";
import { audit } from "../loop/agents.ts";
import { trainerJob } from "../loop/contracts/reviews.ts";
import { runIdOf } from "../loop/runs.ts";
import { FailureKind } from "./contracts/failures.ts";
import { retryJob } from "./notices/actions.ts";

/** An agent's name has no colon. The rest may. */
function split(id: string): [string, string] {
  const [head = "", ...rest] = id.split(":");
  return [head, rest.join(":")];
}

async function retryMessage({ failures, mailboxes, jobs, notices }: App, name: string): Promise<boolean> {
  const [agent, id] = split(name);
  const owed =
    (await failures.answerAgain(agent, id, await runIdOf(agent, subjectOf(id)))) ||
    // Not `owed`: it may have gone out, so the courier must look before it sends, or else not send.
    (await mailboxes.amend({ agent, id }, { status: "sending" }, "failed"));
  if (!owed) return false;
  await notices.close([`message:${agent}:${id}`]);
  await jobs.add([answerJob({ agent, id })]);
  return true;
}

async function retryReview({ failures, jobs }: App, id: string): Promise<boolean> {
  const owed = await failures.reviewAgain(id);
  if (owed) await jobs.add([trainerJob()]);
  return owed;
}

/** Reading a document again would also undo its voiding, which a stale list must not do. */
async function retryDocument({ documents }: App, id: string): Promise<boolean> {
  const document = await documents.get(id);
  if (document?.status !== "failed" || document.reason_code === "voided") return false;
  return (await documents.reread({ id })) > 0;
}

const RETRIES: Record<FailureKind, (services: App, id: string) => Promise<boolean>> = {
  job: (services, id) => retryJob(services, id).then(() => true),
  action: (services, id) => retryAction(services, id).then(() => true),
  message: retryMessage,
  review: retryReview,
  notice: ({ failures }, id) => failures.resendNotice(id),
  document: retryDocument,
};

export async function retryFailure(services: App, id: string, actor: string): Promise<void> {
  const [head, own] = split(id);
  const kind = FailureKind.safeParse(head).data;
  if (!kind || !(await RETRIES[kind](services, own))) {
    throw new Refusal(404, `${id} is not among the failures. It may have been retried already.`);
  }
  await audit(services, actor, "failure.retried", id, null);
}
