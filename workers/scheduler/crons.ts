import type { App } from "../../src/shared/app.ts";
import { messageOf } from "../../src/shared/core/refusal.ts";
import { openQuickBooks } from "../../src/shared/quickbooks/schedule.ts";
import { SCHEDULES } from "../../src/shared/schedules.ts";
import type { StandingNotice } from "../../src/shared/work/contracts/notices.ts";
import { NIGHTLY, SWEEP } from "../../src/shared/work/contracts/upkeep.ts";

/** Runs every step, whatever becomes of those before it. One that throws is a notice until it next succeeds. */
async function runSteps(services: App, when: "start" | "minutely" | "nightly"): Promise<unknown[]> {
  const cron = when === "nightly" ? "night" : "sweep";
  const errors: unknown[] = [];
  const notices: StandingNotice[] = [];
  for (const [name, step] of SCHEDULES.flatMap((schedule) => Object.entries(schedule[when] ?? {}))) {
    try {
      await step(services);
    } catch (error) {
      const title = `The ${cron === "night" ? "nightly work" : "sweep"} could not ${name}`;
      console.error(`${title}.`, error);
      errors.push(error);
      notices.push({
        id: `step:${cron}:${name}`,
        kind: "upkeep",
        title,
        detail: messageOf(error),
        path: null,
        mark: 0,
      });
    }
  }
  await services.notices.stand(`step:${cron}:`, notices);
  return errors;
}

/** Once all has been tried, so that Cloudflare too records the firing as failed. */
function rethrow(errors: unknown[]): void {
  if (errors.length > 0) throw errors[0];
}

/** By the expressions in wrangler.toml. `mazda serve` fires those with an `@` as it starts; Cloudflare never does. */
export const crons: Record<string, (services: App) => Promise<unknown>> = {
  // A server that would not start could not show what is wrong.
  "@reboot": (services) => runSteps(services, "start"),
  "@tokens": openQuickBooks,
  [SWEEP.cron]: (services) => runSteps(services, "minutely").then(rethrow),
  [NIGHTLY.cron]: (services) => runSteps(services, "nightly").then(rethrow),
};
