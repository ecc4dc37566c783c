import { messageOf } from "../../src/shared/core/refusal.ts";
import type { Services } from "../../src/shared/services.ts";
import type { StandingNotice } from "../../src/shared/work/contracts/notices.ts";

/** By what each does, in words that follow "could not". */
export type Steps = Record<string, (services: Services) => Promise<unknown>>;

/** Runs every step, whatever becomes of those before it. One that throws is a notice until it next succeeds. */
export async function runSteps(services: Services, cron: "sweep" | "night", steps: Steps): Promise<unknown[]> {
  const errors: unknown[] = [];
  const notices: StandingNotice[] = [];
  for (const [name, step] of Object.entries(steps)) {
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
