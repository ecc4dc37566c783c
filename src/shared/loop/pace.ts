import pLimit, { type LimitFunction } from "p-limit";
import { interruptionOf, Outage, type Turns } from "../contracts/model.ts";
import { sleep } from "../contracts/time.ts";
import type { KernelRuntime } from "./kernel.ts";

/** These judge without a model, so the agent's own calls are the only ones to share the limit. */
const RULED = ["exact", "json_fields", "finance"];

/** How long bookkeeping waits for company while enough calls are ready, and so can afford to. */
const GATHER_MS = 25;
/** Tasks under way for each call allowed at once: one calling, one ready, and one being settled or reserved. */
const TASKS_AHEAD = 3;

/** One task's place at the model. */
export interface Place {
  turns: Turns;
  waited_ms: number;
  /** Its call was never made, because the pace was halted first. */
  dropped: boolean;
}

/** How fast an experiment's tasks are begun. */
export interface Pace {
  /** Tasks wait with their money reserved, so the model never waits for our bookkeeping. */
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

  const gathering = new Map<string, { items: unknown[]; results: Promise<unknown[]> }>();
  async function gather<Item, Result>(
    kind: string,
    item: Item,
    send: (items: Item[]) => Promise<Result[]>,
  ): Promise<Result> {
    let group = gathering.get(kind);
    if (!group) {
      const items: Item[] = [];
      const results = sleep(calls.pendingCount >= settings.concurrency / 2 ? GATHER_MS : 0).then(() => {
        gathering.delete(kind);
        return send(items);
      });
      group = { items, results };
      gathering.set(kind, group);
    }
    const position = group.items.push(item) - 1;
    return (await group.results)[position] as Result;
  }

  const pace: Pace = {
    runsAhead,
    tasks: pLimit(settings.concurrency * (runsAhead ? TASKS_AHEAD : 1)),
    halted: false,
    place() {
      const turns: Turns = {
        gather,
        take(call) {
          const asked = clock.now().getTime();
          return calls(() => take(place, asked, call));
        },
      };
      const place: Place = { turns, waited_ms: 0, dropped: false };
      return place;
    },
  };
  return pace;
}
