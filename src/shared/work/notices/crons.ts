import type { WorkDeps } from "../contracts/deps.ts";
import type { StandingNotice } from "../contracts/notices.ts";
import type { CronState, Firing } from "../contracts/upkeep.ts";
import { NIGHTLY, SWEEP } from "../contracts/upkeep.ts";

export const cronStates = (firings: Firing[], now: Date): CronState[] =>
  [SWEEP, NIGHTLY].map(({ name, cron, period_ms, grace_ms }) => {
    const last = firings.find((row) => row.cron === cron)?.last_at;
    if (!last) return { name, cron, last_at: null, late: false };
    return { name, cron, last_at: new Date(last).toISOString(), late: now.getTime() - last > period_ms + grace_ms };
  });

/** The digest reports missed crons, but the nightly cron sends the digest. So the sweep says when that one stops. */
export async function noticeLateNight({ crons, notices, now }: WorkDeps): Promise<void> {
  const [sweep, night] = cronStates(await crons.firings(), now());
  // A laptop that has just woken is about to make up its night.
  if (!night?.last_at || !sweep?.last_at || sweep.late) return;
  const late: StandingNotice = {
    id: "cron:nightly",
    kind: "upkeep",
    title: "The nightly work has not started",
    detail: `Its cron last fired at ${night.last_at}. Check the scheduler's triggers.`,
    path: null,
    mark: 0,
  };
  await notices.stand(late.id, night.late ? [late] : []);
}
