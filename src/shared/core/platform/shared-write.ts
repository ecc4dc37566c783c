/**
 * D1 runs one query at a time, and a row costs far less than a round trip. So a request that arrives while another is
 * writing waits for that write, and then one of the waiting requests writes for all of them.
 */
import { sleep } from "../time.ts";

/** A request that is cancelled takes its I/O with it and never reports back, so nobody relies on another for longer. */
const PATIENCE_MS = 2_000;
const MOST_AT_ONCE = 100;

/** Gives one result for each item, in order. It must be safe to write an item twice. */
export type Write<Item, Result> = (items: Item[]) => Promise<Result[]>;

/** `overdue`: the item is in a write that has not ended, and this is what its writer may yet say. */
type Word<Result> = { result: Result } | { overdue: Promise<Word<Result>> } | "lead" | "alone";
type Waiter<Item, Result> = { item: Item; tell(word: Word<Result>): void };

/**
 * Keep one for each isolate. Each caller brings its own `write`, since I/O belongs to the request that began it.
 * `isRepeat` knows the result of writing an item a second time.
 */
export function sharedWrite<Item, Result>(
  isRepeat: (result: Result) => boolean = () => false,
): (item: Item, write: Write<Item, Result>) => Promise<Result> {
  let waiting: Waiter<Item, Result>[] = [];
  let leader: { since: number } | null = null;

  async function wait(item: Item): Promise<Word<Result>> {
    const { promise, resolve } = Promise.withResolvers<Word<Result>>();
    const waiter = { item, tell: resolve };
    waiting.push(waiter);
    const timer = setTimeout(() => {
      const later = Promise.withResolvers<Word<Result>>();
      waiter.tell = later.resolve;
      resolve(waiting.includes(waiter) ? "alone" : { overdue: later.promise });
      waiting = waiting.filter((other) => other !== waiter);
    }, PATIENCE_MS);
    return promise.finally(() => clearTimeout(timer));
  }

  const alone = async (item: Item, write: Write<Item, Result>): Promise<Result> => (await write([item]))[0] as Result;

  /** A slow writer may have got there first, and then its result is the true one. */
  async function again(item: Item, write: Write<Item, Result>, overdue: Promise<Word<Result>>): Promise<Result> {
    const own = await alone(item, write);
    const word = isRepeat(own) && (await Promise.race([overdue, sleep(PATIENCE_MS)]));
    return typeof word === "object" && "result" in word ? word.result : own;
  }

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
    if (word === "alone") return alone(item, write);
    return "result" in word ? word.result : again(item, write, word.overdue);
  };
}
