import { messageOf } from "../src/shared/core/refusal.ts";
import { type OutboxJob, outboxJob } from "../src/shared/work/contracts/failures.ts";
import type { Jobs } from "../src/shared/work/contracts/jobs.ts";

type Source = "outbox" | "calls";
const SOURCES: Source[] = ["outbox", "calls"];

/** Makes known that an object cannot deliver what it owes D1. */
export interface Trouble {
  /** Neither of these throws. */
  met(source: Source, error: unknown): Promise<void>;
  ended(source: Source): Promise<void>;
  /** Throws the reason, while there is one. */
  check(): void;
}

export function troubleOf(ctx: DurableObjectState, object: OutboxJob["object"], jobs: () => Jobs): Trouble {
  const { kv } = ctx.storage;
  const job = outboxJob({ object, name: ctx.id.name ?? "" });
  const keyOf = (source: Source): string => `trouble:${source}`;
  // D1 may well be down altogether. Then the next failure tells it, or there is nothing left to tell.
  const unheard = (error: unknown): void => console.warn(`The job ${job.id} could not be queued.`, error);
  return {
    async met(source, error) {
      console.warn(`${job.id} could not be delivered; it will be tried again.`, error);
      kv.put(keyOf(source), messageOf(error));
      await jobs().nudge(job).catch(unheard);
    },
    async ended(source) {
      if (kv.get(keyOf(source)) === undefined) return;
      kv.delete(keyOf(source));
      // Run once more, a job that gave up finds nothing wrong, and goes.
      await jobs().add([job]).catch(unheard);
    },
    check() {
      const reason = SOURCES.map((source) => kv.get<string>(keyOf(source))).find((found) => found !== undefined);
      if (reason !== undefined)
        throw new Error(`A change is made, but its record could not be copied to D1. ${reason}`);
    },
  };
}
