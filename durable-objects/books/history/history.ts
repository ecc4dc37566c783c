import { count, eq } from "drizzle-orm";
import type { HistoryEntry, HistoryQuery } from "../../../src/shared/books/contracts/editing.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { type Page, toPage } from "../../../src/shared/core/page.ts";
import { type Change, hasChanged, INTAKE } from "../change.ts";
import type { Serving } from "../methods.ts";
import { dbOf } from "../tables/db.ts";
import { changes, history } from "../tables/history.ts";
import type { Stored } from "../tables/stored.ts";
import { journaled } from "./journal.ts";

const ROWS_SHOWN = 20;

export type ChangeRow = typeof changes.$inferSelect;
type HistoryRow = Stored<typeof history, "before" | "after"> & Record<"table" | "id", string>;
type Described = { description: string; date: string; amount_cents: number; currency: string };

export const describeExpense = ({ description, date, amount_cents, currency }: Described): string =>
  `${description}, ${date}, ${formatCents(amount_cents)} ${currency}`;

/** For a change that gave no sentence of its own: "purchase.posted" becomes "Purchase posted: ...". */
function summarise({ sql, id, action }: Change): string {
  const { touched, after } = sql
    .exec<Stored<typeof history, "after"> & { touched: number }>(
      `select count(distinct subject_id) as touched, after, max(seq) from history
       where change_id = ? and subject_table = 'expenses'`,
      id,
    )
    .one();
  const what = action.charAt(0).toUpperCase() + action.slice(1).replace(/[._]/g, " ");
  if (touched > 1) return `${what}: ${touched} expenses.`;
  return after ? `${what}: ${describeExpense(JSON.parse(after))}.` : `${what}.`;
}

/** Does the work of a change and enters it in the history. Intake is not journaled: it is never undone row by row. */
export function recorded<Result>(change: Change, work: (change: Change) => Result): Result {
  const { sql, id, at, actor, action, entity } = change;
  const result = actor === INTAKE ? work(change) : journaled(sql, id, () => work(change));
  if (!hasChanged(change)) return result;
  const { seq } = sql
    .exec<Pick<ChangeRow, "seq">>(
      "insert into changes (id, at, actor, action, summary, undoes) values (?, ?, ?, ?, ?, ?) returning seq",
      ...[id, at, actor, action, change.summary ?? summarise(change), change.undoes ?? null],
    )
    .one();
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
  const rows = sql.exec<HistoryRow>(
    `select subject_table as "table", subject_id as id, before, after from history
     where ${expense_id ? `+change_id = ?2 and subject_id in (${SUBJECTS})` : "change_id = ?2"} order by seq limit ?3`,
    expense_id ?? null,
    change.id,
    expense_id ? -1 : ROWS_SHOWN,
  );
  const counted = dbOf(sql).select({ rows: count() }).from(history).where(eq(history.change_id, change.id)).get();
  return {
    ...change,
    rows: rows
      .toArray()
      .map((row) => ({ ...row, before: JSON.parse(row.before ?? "null"), after: JSON.parse(row.after ?? "null") })),
    row_count: counted?.rows ?? 0,
  };
}

export function listHistory(sql: SqlStorage, { limit, cursor, expense_id }: HistoryQuery): Page<HistoryEntry> {
  const about = expense_id ? `and id in (select change_id from history where subject_id in (${SUBJECTS}))` : "";
  const rows = sql.exec<ChangeRow>(
    `select * from changes where seq < ?2 ${about} order by seq desc limit ?3`,
    expense_id ?? null,
    Number(cursor ?? Number.MAX_SAFE_INTEGER),
    limit + 1,
  );
  return toPage(rows.toArray(), limit, (row) => toEntry(sql, row, expense_id));
}

export const historyOperations = {
  listHistory: ({ sql }, query) => listHistory(sql, query),
} satisfies Serving;
