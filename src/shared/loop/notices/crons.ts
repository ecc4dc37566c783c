import type { StandingNotice } from "../../contracts/notices.ts";
import type { Evidence } from "../../contracts/services.ts";

export const SWEEP = { cron: "* * * * *", period_ms: 60_000 };
export const NIGHTLY = { cron: "0 8 * * *", period_ms: 86_400_000 };

const GRACE_MS = 2 * 3_600_000;

/** The digest reports missed crons, but the nightly cron sends the digest. So the sweep says when that one stops. */
export async function noticeLateNight({ upkeep, notices, now }: Evidence): Promise<void> {
  const firings = await upkeep.firings();
  const lastAt = ({ cron }: typeof SWEEP): number | undefined => firings.find((row) => row.cron === cron)?.last_at;
  const [swept, night] = [lastAt(SWEEP), lastAt(NIGHTLY)];
  // A laptop that has just woken is about to make up its night.
  if (!night || !swept || now().getTime() - swept > 5 * SWEEP.period_ms) return;
  const late: StandingNotice = {
    id: "cron:nightly",
    kind: "upkeep",
    title: "The nightly work has not started",
    detail: `Its cron last fired at ${new Date(night).toISOString()}. Check the scheduler's triggers.`,
    path: null,
    mark: 0,
  };
  await notices.stand(late.id, now().getTime() - night > NIGHTLY.period_ms + GRACE_MS ? [late] : []);
}
