/**
 * D1 drops a query now and then, and a write whose reply is lost may have been applied. So each write stores an id of
 * its own in the same transaction. A repeat of one that was applied fails on that id, and changes nothing.
 */
import { messageOf } from "../refusal.ts";
import { sleep } from "../time.ts";

/** D1's errors have no codes. These are the words that its documentation says to retry on; an overload is not among them. */
const TRANSIENT =
  /Network connection lost|caused object to be reset|reset because its code was updated|transient issue|Replica disconnected/;
const WAITS_MS = [50, 100, 200, 400, 800];

const READ = /^\s*(?:select|pragma|with(?!.*\b(?:insert|update|delete)\s))\b/is;
const RETURNING = /\breturning\b/i;

/** The write is stored, once. The rows that it gave are not known. */
export class ReplyLost extends Error {
  override readonly name = "ReplyLost";
  override readonly message = "The database made the change, but its reply was lost.";
}

async function persist<Result>(send: (isRepeat: boolean) => Promise<Result>): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await send(attempt > 0);
    } catch (error) {
      const wait = WAITS_MS[attempt];
      if (wait === undefined || !TRANSIENT.test(messageOf(error))) throw error;
      await sleep(wait * (1 + Math.random()));
    }
  }
}

function sendAll(db: D1Database, statements: Statement[]): Promise<D1Result[]> {
  const bound = statements.map((statement) => statement.bound);
  if (statements.every(({ sql }) => READ.test(sql))) return persist(() => db.batch(bound));
  const at = Date.now();
  const id = `${at}-${crypto.randomUUID()}`;
  // Last, so that a deletion from a full database has made room for it.
  const mark = db.prepare("insert into writes (id, at) values (?, ?)").bind(id, at);
  return persist(async (isRepeat) => {
    try {
      return (await db.batch([...bound, mark])).slice(0, -1);
    } catch (error) {
      if (!isRepeat || !(await db.prepare("select 1 from writes where id = ?").bind(id).first())) throw error;
      if (statements.some(({ sql }) => READ.test(sql) || RETURNING.test(sql))) throw new ReplyLost();
      return statements.map(() => ({ success: true, results: [], meta: { changes: 0 } }) as unknown as D1Result);
    }
  });
}

/** As much of a prepared statement as drizzle and our stores use. */
class Statement {
  readonly #db: D1Database;
  readonly sql: string;
  readonly bound: D1PreparedStatement;

  constructor(db: D1Database, sql: string, bound = db.prepare(sql)) {
    this.#db = db;
    this.sql = sql;
    this.bound = bound;
  }

  bind(...values: unknown[]): Statement {
    return new Statement(this.#db, this.sql, this.bound.bind(...values));
  }

  async all(): Promise<D1Result> {
    return (await sendAll(this.#db, [this]))[0] as D1Result;
  }

  run(): Promise<D1Result> {
    return this.all();
  }

  async first(): Promise<unknown> {
    return (await this.all()).results[0] ?? null;
  }

  async raw(): Promise<unknown[][]> {
    // A batch gives rows by their columns' names, which a join may repeat.
    if (READ.test(this.sql)) return persist(() => this.bound.raw());
    return (await this.all()).results.map((row) => Object.values(row as object));
  }
}

/** The database, with every query sent again after a transient error, and no write applied twice. */
export const retrying = (db: D1Database): D1Database =>
  ({
    prepare: (sql: string) => new Statement(db, sql),
    batch: (statements: Statement[]) => sendAll(db, statements),
  }) as unknown as D1Database;
