import { isDeepStrictEqual } from "node:util";
import type { ArchiveCall, Head, ObjectArchive } from "../../src/shared/backup/contracts/backup.ts";
import { COPIES, copying, dropping } from "../../src/shared/backup/moment.ts";
import { type Query, readRows, readTables } from "../../src/shared/backup/rows.ts";
import type { Shape } from "../../src/shared/backup/shapes.ts";
import { MIGRATIONS } from "../migrate.ts";
import { dropStaged, load, rebuild, rewind, shapesIn, stage } from "./load.ts";

/** What an object keeps out of a backup. */
export interface Withheld {
  tables: string[];
  values(all: Head["values"]): Head["values"];
}

const NOTHING: Withheld = { tables: [], values: (all) => all };
const REHEARSED = new Error("A rehearsal is rolled back.");
/** If the restore is cut off just as it ends, the alarm still delivers what the object owes. */
const WAKE_MS = 10_000;

/** SQLite counts changes from 0 each time that an object starts, so a stamp says which start it was. */
const starts = new WeakMap<DurableObjectState, string>();

function stampOf(ctx: DurableObjectState): string {
  if (!starts.has(ctx)) starts.set(ctx, crypto.randomUUID());
  return `${starts.get(ctx)}:${ctx.storage.sql.exec("select total_changes() as n").one().n}`;
}

/** Storage takes dates, maps and bytes too. One of those must stop a backup, and not come back as something else. */
function asJson(key: string, value: unknown): unknown {
  const plain = (each: unknown): unknown =>
    each?.constructor === Object
      ? Object.fromEntries(
          Object.entries(each).flatMap(([name, part]) => (part === undefined ? [] : [[name, plain(part)]])),
        )
      : Array.isArray(each)
        ? each.map(plain)
        : each;
  const json = JSON.parse(JSON.stringify(value) ?? "null");
  if (!isDeepStrictEqual(json, plain(value))) throw new Error(`The stored value ${key} is not JSON.`);
  return json;
}

function archiveOf(ctx: DurableObjectState, steps: readonly string[], withheld: Withheld): ObjectArchive {
  const { storage } = ctx;
  const { sql, kv } = storage;
  const query: Query = (...statement) => [...sql.exec(...statement).raw()];
  const shapes = (): Shape[] => shapesIn(sql).filter(({ name }) => !withheld.tables.includes(name));

  async function head(): Promise<Head> {
    const stored = [...kv.list()].filter(([key]) => key !== MIGRATIONS);
    const kept = Object.entries(withheld.values(Object.fromEntries(stored)));
    const values = Object.fromEntries(kept.map(([key, value]) => [key, asJson(key, value)]));
    return { schema: kv.get<number>(MIGRATIONS) ?? 0, ...(await readTables(query, shapes())), values };
  }

  return {
    head,

    async keep({ moment, held }) {
      // An error that left the block would reset the object.
      const failure = await ctx.blockConcurrencyWhile(async () => {
        try {
          const now = await head();
          const filled = shapes().filter(({ name }) => now.tables.some((table) => table.name === name));
          storage.transactionSync(() => {
            for (const statement of filled.flatMap((shape) => copying(moment, shape))) sql.exec(statement);
          });
          await held(now);
          return null;
        } catch (error) {
          return { error };
        }
      });
      if (failure) throw failure.error;
    },

    async drop(moment) {
      for (const statement of dropping(moment, [...sql.exec(COPIES).raw()])) sql.exec(statement);
    },

    async rows(wanted) {
      const stamp = stampOf(ctx);
      return stamp === wanted.stamp ? null : { ...(await readRows(query, shapes(), wanted)), stamp };
    },

    async check(plan) {
      try {
        storage.transactionSync(() => {
          rewind(storage, steps, plan);
          throw REHEARSED;
        });
      } catch (error) {
        if (error !== REHEARSED) throw error;
      }
    },

    async wipe() {
      storage.transactionSync(() => {
        dropStaged(sql);
        rebuild(storage, steps);
      });
    },

    stage: async (page) => storage.transactionSync(() => stage(sql, page)),

    async load(plan) {
      storage.transactionSync(() => load(storage, steps, plan));
      await storage.setAlarm(Date.now() + WAKE_MS);
    },

    async restart() {
      await storage.sync();
      ctx.abort("It was restored, and starts afresh.");
    },

    wake: () => storage.setAlarm(Date.now()),
  };
}

/** Backs up and restores any object that keeps its schema with `migrate`. */
export function serveArchive(
  ctx: DurableObjectState,
  steps: readonly string[],
  { name, argument }: ArchiveCall,
  withheld = NOTHING,
): Promise<unknown> {
  return archiveOf(ctx, steps, withheld)[name](argument as never);
}
