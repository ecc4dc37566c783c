import pLimit, { type LimitFunction } from "p-limit";
import { interruptionOf, Outage } from "../../core/outage.ts";
import { sleep } from "../../core/time.ts";
import type { Turns } from "../contracts/model.ts";
import type { Llm, TurnRequest } from "../contracts/runtime.ts";
import type { KernelRuntime } from "../kernel.ts";

/** How long bookkeeping waits for company while enough calls are ready, and so can afford to. */
const GATHER_MS = 25;
/** Tasks under way for each call allowed at once: one calling, one ready, and one being settled or reserved. */
const TASKS_AHEAD = 3;

/** One task's place at the model. */
export interface Place extends Turns {
  waited_ms: number;
  /** Its call was never made, because the pace was halted first. */
  dropped: boolean;
  onBegun(): void;
}

/** How fast an experiment's tasks are begun. */
export interface Pace {
  runsAhead: boolean;
  /** The runtime to run them on. Where the pace runs ahead, it takes any number of tasks, each with its place. */
  paced: KernelRuntime;
  /** Once set, no task and no call is begun. */
  halted: boolean;
  place(onBegun: () => void): Place;
}

/**
 * Whether tasks wait with their money reserved, so that the model never waits for our bookkeeping. The agent's own
 * calls must be the only ones to share the limit.
 */
export const runsAhead = ({ package: { profile, conduct } }: KernelRuntime): boolean =>
  profile.llm === "model" && !conduct && profile.evaluation !== "model_judge";

export function createPace(runtime: KernelRuntime): Pace {
  const { settings, clock, llm } = runtime;
  const [tasks, calls] = [pLimit(settings.concurrency * TASKS_AHEAD), pLimit(settings.concurrency)];

  function inTurn<Result>(line: LimitFunction, place: Place, work: () => Promise<Result>): Promise<Result> {
    const asked = clock.now().getTime();
    return line(async () => {
      place.waited_ms += clock.now().getTime() - asked;
      if (pace.halted) {
        place.dropped = true;
        throw new Outage({ reason: "The experiment stopped before this call's turn.", retry_after_seconds: 0 });
      }
      return work().catch((error) => {
        // Before the turn passes on, or the next call would go to a service that has just asked for a pause.
        if (interruptionOf(error)) pace.halted = true;
        throw error;
      });
    });
  }

  function turn(request: TurnRequest): ReturnType<Llm["turn"]> {
    const place = request.task.turns as Place;
    return inTurn(tasks, place, () => {
      place.onBegun();
      place.onBegun = () => {};
      return llm.turn(request);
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

  const ahead = { ...runtime, settings: { ...settings, concurrency: Number.POSITIVE_INFINITY }, llm: { ...llm, turn } };
  const pace: Pace = {
    runsAhead: runsAhead(runtime),
    paced: runsAhead(runtime) ? ahead : runtime,
    halted: false,
    place(onBegun) {
      const place: Place = {
        gather,
        take: (call) => inTurn(calls, place, call),
        waited_ms: 0,
        dropped: false,
        onBegun,
      };
      return place;
    },
  };
  return pace;
}
