import { z } from "zod";
import type { JobStep } from "../../core/job.ts";
import { job } from "../../core/job.ts";
import { DAY_MS, utcDay } from "../../core/time.ts";
import { counted, someOf } from "../../core/wording.ts";
import type { Tally } from "../../work/contracts/upkeep.ts";
import { NIGHTLY, SWEEP } from "../../work/contracts/upkeep.ts";
import type { LoopDeps } from "../contracts/deps.ts";

/** Nightly work that an outage drags out must not keep the news of that outage back all day. */
const PATIENCE_MS = 3 * 3_600_000;
const LISTED = { limit: 1_000 };

const listed = (heading: string, parts: string[]): string => `${heading}: ${parts.join("; ") || "none"}.`;

export const digestJob = job("digest", z.object({ asked_at: z.iso.datetime() }), (now: Date) => [
  "digest",
  { asked_at: now.toISOString() },
]);

async function waitingWork({ upkeep, proposals, jobs }: LoopDeps, agents: string[]): Promise<string[]> {
  const open = await Promise.all(
    agents.map((agent) => proposals.list(agent, { ...LISTED, statuses: ["awaiting_approval", "inconclusive"] })),
  );
  const statuses = open.flatMap(({ items }) => items.map(({ status }) => status));
  const counts: Tally[] = [
    ...(await upkeep.waiting()),
    [statuses.filter((status) => status === "awaiting_approval").length, "proposal to decide", "proposals to decide"],
    [statuses.filter((status) => status === "inconclusive").length, "inconclusive proposal"],
    [(await jobs.list({ ...LISTED, status: "failed" })).items.length, "failed job"],
  ];
  return counts.filter(([count]) => count > 0).map((entry) => counted(...entry));
}

async function spending(services: LoopDeps, agents: string[], day: string): Promise<string[]> {
  const spent = await Promise.all(agents.map(async (name) => ({ name, ...(await services.agent(name).spend(day)) })));
  return spent
    .filter(({ calls }) => calls > 0)
    .map(
      ({ name, calls, total_microdollars }) =>
        `${name} ${(total_microdollars / 1e6).toFixed(2)} USD in ${counted(calls, "call")}`,
    );
}

async function outages({ notices }: LoopDeps, since: string): Promise<string[]> {
  const { items } = await notices.list({ ...LISTED, open: false });
  const recent = items.filter(({ kind, closed_at }) => kind === "outage" && (closed_at === null || closed_at > since));
  const titles = recent.map(({ title, closed_at }) => `${title} (${closed_at ? "closed" : "open"})`);
  return titles.length > 0 ? [someOf([...new Set(titles)])] : [];
}

async function missedCrons({ crons }: LoopDeps): Promise<string[]> {
  const firings = await crons.firings();
  return [SWEEP, NIGHTLY].flatMap(({ name, cron }) => {
    const firing = firings.find((row) => row.cron === cron);
    if (!firing) return [`no ${name} has ever fired`];
    return firing.missed > 0 ? [counted(firing.missed, name)] : [];
  });
}

/** Raises the day's digest once the other jobs are done. It closes the digest before it. */
export async function advanceDigest(services: LoopDeps, agents: string[], askedAt: string): Promise<JobStep> {
  const now = services.now().getTime();
  const id = `digest:${utcDay(now)}`;
  if (await services.notices.latest(id)) return "done";
  const waited = now - Date.parse(askedAt);
  const others = (await services.jobs.pending()) - 1;
  if (others > 0 && waited < PATIENCE_MS) {
    return { wait_seconds: Math.min(Math.ceil((waited + 1) / 10_000), 60), reason: "It follows the nightly work." };
  }
  const yesterday = utcDay(now - DAY_MS);
  const detail = [
    listed("Waiting", await waitingWork(services, agents)),
    listed(`Spent on ${yesterday}`, await spending(services, agents, yesterday)),
    listed("Spent so far today", await spending(services, agents, utcDay(now))),
    listed("Outages in the last day", await outages(services, new Date(now - DAY_MS).toISOString())),
    listed("Missed crons", await missedCrons(services)),
  ].join("\n");
  const title = `Digest for ${utcDay(now)}`;
  await services.notices.stand("digest:", [{ id, kind: "digest", title, detail, path: "/", mark: 0 }]);
  await services.crons.forgetMissed();
  return "done";
}
