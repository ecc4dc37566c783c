import pLimit from "p-limit";
import { sha256 } from "../shared/core/digest.ts";

type WorkLimits<T> = {
  concurrency: number;
  maxPending: number;
  maxResults: number;
  /** Such a result waits for a caller that is between two polls, and the request after that starts the work again. */
  isGivenOnce?(result: T): boolean;
};

export type WorkQueue<T> = {
  /** Starts the work for these bytes, or joins it, and waits up to `holdMs` for its result. */
  submit(bytes: Uint8Array<ArrayBuffer>, holdMs: number): Promise<T | "running" | "full">;
  /** Drops the results kept so far. */
  forget(): void;
};

/** Work is named by its input's hash, so a caller polls by asking again and keeps no job id that a restart would lose. */
export function createWorkQueue<T>(run: (bytes: Uint8Array) => Promise<T>, limits: WorkLimits<T>): WorkQueue<T> {
  const limit = pLimit(limits.concurrency);
  const pending = new Map<string, Promise<T>>();
  const results = new Map<string, T>();

  // A failure is not kept: it is the executor's, not the file's, and the next request tries again.
  async function start(key: string, bytes: Uint8Array): Promise<T> {
    try {
      const result = await limit(run, bytes);
      results.set(key, result);
      const [oldest] = results.keys();
      if (results.size > limits.maxResults && oldest) results.delete(oldest);
      return result;
    } finally {
      pending.delete(key);
    }
  }

  function give(key: string, result: T): T {
    if (limits.isGivenOnce?.(result)) results.delete(key);
    return result;
  }

  return {
    forget: () => results.clear(),
    async submit(bytes: Uint8Array<ArrayBuffer>, holdMs: number): Promise<T | "running" | "full"> {
      const key = await sha256(bytes);
      const known = results.get(key);
      if (known !== undefined) return give(key, known);
      if (!pending.has(key) && pending.size >= limits.maxPending) return "full";
      const work = pending.get(key) ?? start(key, bytes);
      pending.set(key, work);
      const held = Promise.withResolvers<"running">();
      const timer = setTimeout(held.resolve, holdMs, "running");
      const result = await Promise.race([work, held.promise]).finally(() => clearTimeout(timer));
      return result === "running" ? result : give(key, result);
    },
  };
}
