import { SingleBar } from "cli-progress";
import pLimit from "p-limit";

/** Also bounds memory: each task may hold one file of up to 25 MB. */
const AT_ONCE = 8;

/** Maps a few items at a time, with a progress bar on stderr when that is a terminal. */
export async function mapWithProgress<Item, Result>(
  label: string,
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  // Left to itself the bar turns line wrapping off, and an interrupt would leave the terminal that way.
  const bar = new SingleBar({ format: `${label} [{bar}] {value}/{total}`, clearOnComplete: true, linewrap: true });
  const limit = pLimit(AT_ONCE);
  bar.start(items.length, 0);
  try {
    return await limit.map(items, async (item) => {
      const result = await work(item);
      bar.increment();
      return result;
    });
  } finally {
    limit.clearQueue();
    bar.stop();
  }
}

/** The same for work that is not a list. With no total it shows a count alone. */
export function counter(label: string, total?: number): Disposable & { add(amount: number): void } {
  const format = total === undefined ? `${label} {value}` : `${label} [{bar}] {value}/{total}`;
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true });
  bar.start(total ?? Number.MAX_SAFE_INTEGER, 0);
  return { add: (amount) => bar.increment(amount), [Symbol.dispose]: () => bar.stop() };
}
