import { eq } from "drizzle-orm";
import { type Keyed, keyReused } from "../../src/shared/core/idempotency.ts";
import { dbOf } from "./query.ts";
import { keyedReplies } from "./tables.ts";

/** Call inside the work's transaction, so that the key is kept exactly when the work is. */
export function once<Result>(sql: SqlStorage, keyed: Keyed | null | undefined, work: () => Result): Result {
  if (!keyed) return work();
  const db = dbOf(sql);
  const earlier = db.select().from(keyedReplies).where(eq(keyedReplies.key, keyed.key)).get();
  if (earlier && earlier.request !== keyed.request) throw keyReused();
  if (earlier) return earlier.reply as Result;
  const reply = work();
  db.insert(keyedReplies)
    .values({ ...keyed, reply })
    .run();
  return reply;
}
