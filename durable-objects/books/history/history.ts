import { count, eq } from "drizzle-orm";
import { z } from "zod";
import type { HistoryEntry, HistoryQuery } from "../../../src/shared/books/contracts/editing.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { type Page, toPage } from "../../../src/shared/core/page.ts";
import { type Change, hasChanged, INTAKE } from "../change.ts";
import type { Serving } from "../methods.ts";
import { asJson, asNumber, columnsOf, dbOf, insert, only, orNull, pick, select } from "../query.ts";
import { noteTouches } from "../review/touches.ts";
import { noteUnsorted } from "../review/unsorted.ts";
import { changes, history } from "../tables.ts";
import { journaled } from "./journal.ts";

const ROWS_SHOWN = 20;

export type ChangeRow = typeof changes.$inferSelect;

const Described = z.object({
  description: z.string(),
  date: z.string(),
  amount_cents: z.number(),
  currency: z.string(),
});

export const describeExpense = ({ description, date, amount_cents, currency }: z.infer<typeof Described>): string =>
  `${description}, ${date}, ${formatCents(amount_cents)} ${currency}`;

/** With `max`, SQLite takes `after` from the last row. */
const LAST = {
  touched: asNumber("count(distinct subject_id)"),
  after: orNull(asJson(history.after, Described)),
  seq: orNull(asNumber("max(seq)")),
};

/** For a change that gave no sentence of its own: "purchase.posted" becomes "Purchase posted: ...". */
function summarise({ sql, id, action }: Change): string {
  const { touched, after } = only(
    select(sql, LAST, "from history where change_id = ? and subject_table = 'expenses'", id),
  );
  const what = action.charAt(0).toUpperCase() + action.slice(1).replace(/[._]/g, " ");
  if (touched > 1) return `${what}: ${touched} expenses.`;
  return after ? `${what}: ${describeExpense(after)}.` : `${what}.`;
}

/** Does the work of a change and enters it in the history. Intake is not journaled: it is never undone row by row. */
export function recorded<Result>(change: Change, work: (change: Change) => Result): Result {
  const { sql, id, at, actor, action, entity } = change;
  const result = actor === INTAKE ? work(change) : journaled(sql, id, () => work(change));
  noteUnsorted(change);
  if (!hasChanged(change)) return result;
  const row = { id, at, actor, action, summary: change.summary ?? summarise(change), undoes: change.undoes ?? null };
  const { seq } = insert(sql, changes, row, { suffix: "returning seq" }).one();
  if (actor !== INTAKE) noteTouches(sql);
  if (seq === 1 && entity) change.owe({ type: "entity", key: entity });
  return result;
}

export const getChange = (sql: SqlStorage, id: string | null): ChangeRow | undefined =>
  id === null ? undefined : dbOf(sql).select().from(changes).where(eq(changes.id, id)).get();

/** The expense, those merged into it, and the evidence that is now its own. */
const SUBJECTS = `with recursive family (id) as (
    select ?1 union select expenses.id from expenses join family on merged_into = family.id
  )
  select id from family union select id from evidence where expense_id = ?1`;

function toEntry(sql: SqlStorage, { seq: _, undoes: __, ...change }: ChangeRow, expense_id?: string): HistoryEntry {
  const rows = select(
    sql,
    { table: history.subject_table, id: history.subject_id, ...pick(history, "before", "after") },
    `from history
     where ${expense_id ? `+change_id = ?2 and subject_id in (${SUBJECTS})` : "change_id = ?2"} order by seq limit ?3`,
    expense_id ?? null,
    change.id,
    expense_id ? -1 : ROWS_SHOWN,
  );
  const counted = dbOf(sql).select({ rows: count() }).from(history).where(eq(history.change_id, change.id)).get();
  return { ...change, rows, row_count: counted?.rows ?? 0 };
}

export function listHistory(sql: SqlStorage, { limit, cursor, expense_id }: HistoryQuery): Page<HistoryEntry> {
  const about = expense_id ? `and id in (select change_id from history where subject_id in (${SUBJECTS}))` : "";
  const rows = select(
    sql,
    columnsOf(changes),
    `from changes where seq < ?2 ${about} order by seq desc limit ?3`,
    expense_id ?? null,
    Number(cursor ?? Number.MAX_SAFE_INTEGER),
    limit + 1,
  );
  return toPage(rows, limit, (row) => toEntry(sql, row, expense_id));
}

export const historyOperations = {
  listHistory: ({ sql }, query) => listHistory(sql, query),
} satisfies Serving;
