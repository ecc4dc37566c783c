import { Cron } from "croner";
import { messageOf } from "../shared/core/refusal.ts";
import { readNote, writeNote } from "./data-folder.ts";
import type { Instance } from "./local/instance.ts";
import { warn } from "./output.ts";

/** For each cron, the time up to which it has been dealt with. */
type Marks = Record<string, string>;

/** The crons that came due since their marks. One with no mark has never been scheduled, so it missed nothing. */
export function dueCrons(crons: string[], marks: Marks, now: Date): string[] {
  return crons.filter((cron) => {
    const mark = marks[cron];
    const next = mark ? new Cron(cron, { timezone: "UTC" }).nextRun(new Date(mark)) : null;
    return next !== null && next <= now;
  });
}

/**
 * Fires the instance's crons in UTC, as Cloudflare would. Each minute it asks what came due, so a night on which the
 * laptop was off or asleep is made up once. Gives the function that ends it.
 */
export function startCrons({ crons, fire }: Instance, data: string): () => void {
  const kept: Marks = JSON.parse(readNote(data, "crons.json") ?? "{}");
  const marks: Marks = Object.fromEntries(crons.map((cron) => [cron, kept[cron] ?? new Date().toISOString()]));
  function save(): void {
    try {
      writeNote(data, "crons.json", JSON.stringify(marks));
    } catch (error) {
      // They are written again after the next firing. At worst, a restart fires a cron once more.
      warn(`The times of the scheduled work could not be saved: ${messageOf(error)}`);
    }
  }
  const running = new Set<string>();
  let stopped = false;

  async function run(cron: string, now: Date): Promise<void> {
    if (running.has(cron)) return;
    running.add(cron);
    await fire(cron).catch((error: unknown) => stopped || warn(messageOf(error)));
    running.delete(cron);
    // A run that the server's stop cut short stays due.
    if (stopped) return;
    marks[cron] = now.toISOString();
    save();
  }

  function tick(): void {
    const now = new Date();
    for (const cron of dueCrons(crons, marks, now)) void run(cron, now);
  }

  save();
  tick();
  const minutes = new Cron("* * * * *", tick);
  return () => {
    stopped = true;
    minutes.stop();
  };
}
