import type { JobStep } from "../../core/job.ts";
import { Outage } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import { maySend, STOPPED } from "../../loop/contracts/controls.ts";
import { FAILURES_PAGE } from "../../work/contracts/failures.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import type { Letter, Reply } from "./contracts/mailbox.ts";

const UNKNOWN = "Sending was interrupted, and it may have gone out. It is not sent again.";

/** Tells a person of a message that will get no reply unless they act. */
export const noticeUnanswered = ({ notices }: ManagerDeps, { agent, id }: Letter, reason: string): Promise<void> =>
  notices.raise({
    id: `message:${agent}:${id}`,
    kind: "failed",
    title: `${agent} could not answer a message`,
    detail: `${reason}\nThe message is ${id}.`,
    path: FAILURES_PAGE,
  });

export async function abandonReply(services: ManagerDeps, message: Letter, reason: string): Promise<void> {
  await noticeUnanswered(services, message, reason);
  await services.mailboxes.amend(message, { status: "failed", reason });
}

/** Sends a reply that is owed, if the agent's controls allow it at this moment. */
export async function deliver(services: ManagerDeps, message: Letter, { status, text }: Reply): Promise<JobStep> {
  if (status !== "owed" && status !== "sending") return "done";
  const { mailboxes, courier } = services;
  const again = status === "sending";
  const { mode, stopped } = await services.agent(message.agent).controls();
  if (mode === "shadow") {
    if (again) await abandonReply(services, message, UNKNOWN);
    else await mailboxes.amend(message, { status: "stored", reason: null }, "owed");
    return "done";
  }
  if (stopped) {
    await mailboxes.amend(message, { reason: STOPPED });
    return { wait_seconds: null, reason: STOPPED };
  }
  // Recorded first: after a crash the courier is then told that the reply may have gone out.
  if (!(await mailboxes.amend(message, { status: "sending" }, status))) return "again";
  const isAllowed = async (): Promise<boolean> => maySend(await services.agent(message.agent).controls());
  const outcome = await courier.send(message, text, { again, isAllowed }).catch(async (error) => {
    const unsent = !again && error instanceof Outage && !error.maybe_billed;
    await mailboxes.amend(message, { status: unsent ? "owed" : "sending", reason: messageOf(error) });
    throw error;
  });
  if (outcome === "sent") await mailboxes.amend(message, { status: "sent", delivery: "sent", reason: null });
  else if (outcome === "unknown") await abandonReply(services, message, UNKNOWN);
  else {
    const reason = `A local server sends no e-mail. To send this one, open ${outcome.saved_as} in your mail program.`;
    await mailboxes.amend(message, { status: "saved", reason });
  }
  return "done";
}
