import pLimit, { type LimitFunction } from "p-limit";
import { interruptionOf, Outage, type Turns } from "../contracts/model.ts";
import type { KernelRuntime } from "./kernel.ts";

/** These judge without a model, so the agent's own calls are the only ones to share the limit. */
const RULED = ["exact", "json_fields", "finance"];

/** One task's place at the model. */
export interface Place {
  turns: Turns;
  waited_ms: number;
  /** Its call was never made, because the pace was halted first. */
  dropped: boolean;
}

/** How fast an experiment's tasks are begun. */
export interface Pace {
  /** As many tasks wait with their money reserved as are calling, so the model never waits for our bookkeeping. */
  runsAhead: boolean;
  tasks: LimitFunction;
  /** Once set, no task and no call is begun. */
  halted: boolean;
  place(): Place;
}

export function createPace({ package: { profile, conduct }, settings, clock }: KernelRuntime): Pace {
  const runsAhead = profile.llm === "model" && !conduct && RULED.includes(profile.evaluation);
  const calls = pLimit(settings.concurrency);

  async function take<Result>(place: Place, asked: number, call: () => Promise<Result>): Promise<Result> {
    place.waited_ms += clock.now().getTime() - asked;
    if (pace.halted) {
      place.dropped = true;
      throw new Outage({ reason: "The experiment stopped before this call's turn.", retry_after_seconds: 0 });
    }
    return call().catch((error) => {
      // Before the turn passes on, or the next call would go to a service that has just asked for a pause.
      if (interruptionOf(error)) pace.halted = true;
      throw error;
    });
  }

  const pace: Pace = {
    runsAhead,
    tasks: pLimit(settings.concurrency * (runsAhead ? 2 : 1)),
    halted: false,
    place() {
      const turns: Turns = (call) => {
        const asked = clock.now().getTime();
        return calls(() => take(place, asked, call));
      };
      const place: Place = { turns, waited_ms: 0, dropped: false };
      return place;
    },
  };
  return pace;
}
