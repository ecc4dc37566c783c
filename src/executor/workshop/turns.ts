type Work<Result> = () => Promise<Result>;

export interface Turns {
  /** After all earlier work under this key, and before any later. */
  alone<Result>(key: string, work: Work<Result>): Promise<Result>;
  /** At the same time as other such work, but not as work that is `alone`. */
  together<Result>(key: string, work: Work<Result>): Promise<Result>;
  idle(): Promise<unknown>;
}

export function createTurns(): Turns {
  const queues = new Map<string, { alone: Promise<unknown>; all: Promise<unknown> }>();

  function take<Result>(key: string, work: Work<Result>, alone: boolean): Promise<Result> {
    const before = queues.get(key) ?? { alone: Promise.resolve(), all: Promise.resolve() };
    const result = (alone ? before.all : before.alone).then(work);
    const all = Promise.allSettled([before.all, result]).then(() => {
      if (queues.get(key)?.all === all) queues.delete(key);
    });
    queues.set(key, { alone: alone ? all : before.alone, all });
    return result;
  }

  return {
    alone: (key, work) => take(key, work, true),
    together: (key, work) => take(key, work, false),
    idle: () => Promise.all([...queues.values()].map(({ all }) => all)),
  };
}
