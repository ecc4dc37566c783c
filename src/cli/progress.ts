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
