import type { WorkDeps } from "../contracts/deps.ts";
import { backoffSeconds } from "../contracts/lease.ts";
import type { DeliveryStep, Notifier, Outgoing } from "../contracts/notices.ts";

/** With the backoff, about a day. */
const MAX_SENDS = 35;
/** The longest that a queue delays a message. */
const MAX_WAIT_SECONDS = 12 * 3_600;

export const NOT_CONFIGURED = "Notices are sent nowhere: MAZDA_NOTIFY_URL is not set.";

async function attempt(notifier: Notifier | null, outgoing: Outgoing): Promise<DeliveryStep> {
  if (!notifier) return { status: "not_configured", reason: NOT_CONFIGURED };
  const { closed_at, delivery } = outgoing.notice;
  if (closed_at && delivery.attempts > 1) return { status: "skipped", reason: "It was closed before it got through." };
  const result = await notifier.send(outgoing);
  if (result.sent) return { status: "sent", reason: null };
  const { final, reason } = result;
  if (final || delivery.attempts >= MAX_SENDS) return { status: "failed", reason };
  const wait = Math.max(result.wait_seconds ?? 0, backoffSeconds(delivery.attempts));
  return { status: "owed", reason, wait_seconds: Math.min(wait, MAX_WAIT_SECONDS) };
}

export async function sendNotices({ notices, notifier }: WorkDeps, messageIds: string[]): Promise<void> {
  const claimed = await notices.claim(messageIds);
  await Promise.all(
    claimed.map(async (outgoing) => notices.settle(outgoing.message_id, await attempt(notifier, outgoing))),
  );
}
