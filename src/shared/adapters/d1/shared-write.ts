/**
 * D1 runs one query at a time, and a row costs far less than a round trip. So a request that arrives while another is
 * writing waits for that write, and then one of the waiting requests writes for all of them.
 */

/** A request that is cancelled takes its I/O with it and never reports back, so nobody relies on another for longer. */
const PATIENCE_MS = 2_000;
const MOST_AT_ONCE = 100;

/** Gives one result for each item, in order. It must be safe to write an item twice. */
export type Write<Item, Result> = (items: Item[]) => Promise<Result[]>;

type Word<Result> = { result: Result } | "lead" | "alone";
type Waiter<Item, Result> = { item: Item; tell(word: Word<Result>): void };

/** Keep one for each isolate. Each caller brings its own `write`, since I/O belongs to the request that began it. */
export function sharedWrite<Item, Result>(): (item: Item, write: Write<Item, Result>) => Promise<Result> {
  let waiting: Waiter<Item, Result>[] = [];
  let leader: { since: number } | null = null;

  async function wait(item: Item): Promise<Word<Result>> {
    const { promise, resolve } = Promise.withResolvers<Word<Result>>();
    const waiter = { item, tell: resolve };
    waiting.push(waiter);
    const timer = setTimeout(() => {
      waiting = waiting.filter((other) => other !== waiter);
      resolve("alone");
    }, PATIENCE_MS);
    return promise.finally(() => clearTimeout(timer));
  }

  const alone = async (item: Item, write: Write<Item, Result>): Promise<Result> => (await write([item]))[0] as Result;

  async function lead(item: Item, write: Write<Item, Result>): Promise<Result> {
    const turn = { since: Date.now() };
    leader = turn;
    const others = waiting.splice(0, MOST_AT_ONCE - 1);
    try {
      const [own, ...results] = await write([item, ...others.map((other) => other.item)]);
      for (const [at, other] of others.entries()) other.tell({ result: results[at] as Result });
      return own as Result;
    } catch (error) {
      if (others.length === 0) throw error;
      // The fault may lie with one item, which must not fail the rest.
      for (const other of others) other.tell("alone");
      return await alone(item, write);
    } finally {
      if (leader === turn) {
        const next = waiting.shift();
        leader = next ? { since: Date.now() } : null;
        next?.tell("lead");
      }
    }
  }

  return async (item, write) => {
    const word = leader && Date.now() - leader.since < PATIENCE_MS ? await wait(item) : "lead";
    if (word === "lead") return lead(item, write);
    return word === "alone" ? alone(item, write) : word.result;
  };
}
