// An edit of a receipt's expense once replaced what the receipt says. The history still has that.

import { and, desc, eq } from "drizzle-orm";
import type { Evidence } from "../evidence.ts";
import { dbOf } from "../query.ts";
import { history } from "../tables.ts";

const EDITED = "expense.changed";

/** Gives the document its own date and total again, with the edit lying over them. */
export function withEditsOverlaid(sql: SqlStorage, evidence: Evidence): Evidence {
  const { id, kind, vouched } = evidence;
  if ((kind !== "receipt" && kind !== "invoice") || !(vouched.date || vouched.amount_cents)) return evidence;
  const past = dbOf(sql)
    .select()
    .from(history)
    .where(and(eq(history.subject_id, id), eq(history.subject_table, "evidence")))
    .orderBy(desc(history.seq))
    .all() as { action: string; before: Evidence | null; after: Evidence | null }[];
  const result = { ...evidence, decided: { ...evidence.decided } };
  for (const field of ["date", "amount_cents"] as const) {
    const changes = past.filter(({ before, after }) => before?.[field] !== after?.[field]);
    const read = changes.find(({ action }) => action !== EDITED && action !== "change.undone")?.after?.[field];
    if (!vouched[field] || read === undefined || read === evidence[field]) continue;
    Object.assign(result, { [field]: read, decided: { [field]: evidence[field], ...result.decided } });
  }
  return result;
}
