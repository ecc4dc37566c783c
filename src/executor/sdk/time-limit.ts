export interface TimeLimit extends Disposable {
  /** The clock stands still until `waiting` is over. */
  excusing<Result>(waiting: Promise<Result>): Promise<Result>;
}

/** Counts a run's own time. If a wait for its caller counted, a Tunnel that is down would pass for a slow task. */
export function startTimeLimit(seconds: number, onLate: () => void): TimeLimit {
  let leftMs = seconds * 1_000;
  let since = performance.now();
  let timer = setTimeout(onLate, leftMs);
  let waits = 0;

  function pause(): void {
    if (waits++ > 0) return;
    clearTimeout(timer);
    leftMs -= performance.now() - since;
  }

  function resume(): void {
    if (--waits > 0) return;
    since = performance.now();
    timer = setTimeout(onLate, Math.max(leftMs, 0));
  }

  return {
    excusing(waiting) {
      pause();
      return waiting.finally(resume);
    },
    [Symbol.dispose]: pause,
  };
}
