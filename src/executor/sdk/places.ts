import pLimit from "p-limit";
import { Refusal } from "../../shared/core/refusal.ts";
import type { SdkSettings } from "../config.ts";

/** Waits for one of the places in which a run may go on. It is held until it is disposed of. */
export type TakePlace = (signal: AbortSignal) => Promise<Disposable>;

export function createPlaces({ concurrency, max_waiting, timeout_seconds }: SdkSettings): TakePlace {
  const limit = pLimit(concurrency);
  let present = 0;
  return async (signal) => {
    signal.throwIfAborted();
    if (present >= concurrency + max_waiting) throw new Refusal(429, "Too many SDK runs are waiting.", 10);
    present += 1;
    const [turn, done] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    void limit(() => {
      turn.resolve();
      return done.promise;
    });
    function leave(): void {
      present -= 1;
      done.resolve();
    }
    const late = new Refusal(429, `No place for an SDK run came free in ${timeout_seconds} s.`, 10);
    const timer = setTimeout(turn.reject, timeout_seconds * 1_000, late);
    signal.addEventListener("abort", () => turn.reject(signal.reason));
    try {
      await turn.promise;
      return { [Symbol.dispose]: leave };
    } catch (error) {
      leave();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  };
}
