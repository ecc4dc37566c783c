import type {
  CategorySource,
  Expense,
  ExpenseQuery,
  Payment,
  ReferenceField,
  SupportingDocument,
} from "../../src/shared/books/contracts/expenses.ts";
import { fileUrl } from "../../src/shared/books/contracts/postings.ts";
import { parseAmount } from "../../src/shared/core/money.ts";
import { type Page, toPage } from "../../src/shared/core/page.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { GuessReason } from "../../src/shared/finance/contracts/guess.ts";
import type { DocumentKind } from "../../src/shared/finance/contracts/kinds.ts";
import { wordReason } from "../../src/shared/finance/guess/guess.ts";
import { isRow } from "../../src/shared/finance/matching/claims.ts";
import { idLight } from "../../src/shared/finance/vendors.ts";
import type { Change } from "./change.ts";
import { guardExpenses } from "./editing/guard.ts";
import { BY_PERSON, itemisedAmong, parentOfLine, withLineItems } from "./editing/line-items.ts";
import { type Evidence, evidenceShownOn } from "./evidence.ts";
import { byWording, ranked } from "./matching/derive.ts";
import { type Part, partsBy } from "./matching/parts.ts";
import { columnsOf, given, jsonBatches, select, upsert } from "./query.ts";
import { LACKING } from "./reports/lacks.ts";
import { expenses } from "./tables.ts";

export type ExpenseRow = typeof expenses.$inferSelect;
export type StoredExpense = Omit<ExpenseRow, "seq">;
export type ExpenseWrite = { before: StoredExpense | null; after: StoredExpense };

const COLUMNS = columnsOf(expenses);

const STORED = Object.keys(columnsOf(expenses, "seq")) as (keyof StoredExpense)[];

const KIND_OF_FIELD: Record<ReferenceField, DocumentKind> = {
  receipt_url: "receipt",
  document_url: "other",
  scanned_statement_url: "scanned_statement",
  moms_ledger: "moms_ledger",
};

export const expenseRows = (sql: SqlStorage, ids: Iterable<string>): ExpenseRow[] =>
  [...jsonBatches(ids)].flatMap((batch) =>
    select(sql, COLUMNS, "from json_each(?) cross join expenses on expenses.id = value", batch),
  );

/** The row of the expense that this id is now. Refuses an unknown id. */
export function currentRow(sql: SqlStorage, id: string): ExpenseRow {
  let [row] = expenseRows(sql, [id]);
  while (row?.merged_into && row.merged_into !== row.id) [row] = expenseRows(sql, [row.merged_into]);
  if (!row || row.merged_into) throw new Refusal(404, `There is no expense ${id} in these books.`);
  return row;
}

function documentsOf(linked: Evidence[]): SupportingDocument[] {
  const documents = new Map<string, SupportingDocument>();
  for (const { document_id, kind, field, line } of ranked(linked)) {
    if (document_id === null || kind === "entry" || documents.has(document_id)) continue;
    const shown = kind === "reference" ? KIND_OF_FIELD[field ?? "document_url"] : kind;
    documents.set(document_id, { document_id, kind: shown, url: fileUrl(document_id), line });
  }
  return [...documents.values()];
}

function paymentsOf(linked: Evidence[], parts: Part[]): Payment[] {
  return Array.from(
    Map.groupBy(linked.filter(isRow), ({ unit_id }) => unit_id),
    ([unit_id, unit]) => {
      const [row] = byWording(unit) as [Evidence];
      const own = parts.filter((part) => part.unit_id === unit_id);
      return {
        row_id: row.id,
        date: unit.map(({ date }) => date).sort()[0] ?? row.date,
        account: unit.find(({ account }) => account)?.account ?? null,
        amount_cents: own.length > 0 ? own.reduce((sum, part) => sum + part.amount_cents, 0) : row.amount_cents,
      };
    },
  ).sort((a, b) => a.date.localeCompare(b.date));
}

export function sourceOf(
  by: ExpenseRow["category_by"],
  lesson_id: string | null,
  json: string | null,
): CategorySource | null {
  if (by === null) return null;
  if (by === "person") return BY_PERSON;
  if (by === "lesson") return { by, lesson_id, reason: null, why: "A lesson put it there." };
  const reason: GuessReason | null = json === null ? null : JSON.parse(json);
  return {
    by,
    lesson_id,
    reason,
    why: reason ? `Guessed because ${wordReason(reason)}.` : "Guessed from its document.",
  };
}

function toExpense(
  { seq: _, merged_into: __, unbanked_cents: ___, category_by, lesson_id, guess_reason, ...row }: ExpenseRow,
  linked: Evidence[],
  parts: Part[],
): Expense {
  return {
    ...row,
    category_source: sourceOf(category_by, lesson_id, guess_reason),
    voided: row.voided === 1,
    parent_id: null,
    id_light: row.vendor_key && idLight(row.vendor_key, row.date, row.amount_cents),
    payments: paymentsOf(linked, parts),
    documents: documentsOf(linked),
  };
}

export function getExpense(sql: SqlStorage, id: string): Expense {
  const row = currentRow(sql, parentOfLine(sql, id) ?? id);
  const expense = toExpense(
    row,
    evidenceShownOn(sql, [row.id]).get(row.id) ?? [],
    partsBy(sql, "expense_id", [row.id]),
  );
  const family = withLineItems(sql, expense);
  return family.find((each) => each.id === id) ?? family[0] ?? expense;
}

/** An itemised expense is also found, with all its lines, by the category of any of them. */
const OF_CATEGORY = `seq in (with wanted (key) as (select ?)
  select seq from wanted cross join expenses on category = key union all
  select parent.seq from wanted cross join line_items on line_items.category = key
  cross join expenses as parent on parent.id = parent_id)`;

const FOUND = `seq in (with asked (sought) as (select ?)
  select rowid from _expense_words where _expense_words match (select sought ->> 'match' from asked) union all
  select seq from asked cross join expenses on amount_cents in (sought ->> 'cents', -(sought ->> 'cents')) union all
  select parent.seq from asked cross join line_items as line cross join expenses as parent on parent.id = parent_id
  where abs(line.amount_cents) = abs(sought ->> 'cents') or not exists (select 1 from json_each(sought, '$.words')
    where value = '' or not instr(lower(' ' || coalesce(line.description, '') || ' ' || parent.description), ' ' || lower(value))))`;

/** Each word is a quoted prefix, so that nothing a person types is search syntax. */
function searchFor(text: string): string {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [""];
  const match = words.map((word) => `"${word}"*`).join(" ");
  return JSON.stringify({ words, match, cents: parseAmount(text, "typed") });
}

/** The cursor holds the date itself: if it were looked up, an edit of that one expense would move the whole next page. */
const cursorAt = ({ date, seq }: ExpenseRow): string => `${date.replaceAll("-", "")}${seq}`;
const placeOf = (cursor: string): string =>
  JSON.stringify([`${cursor.slice(0, 4)}-${cursor.slice(4, 6)}-${cursor.slice(6, 8)}`, Number(cursor.slice(8))]);

export function listExpenses(sql: SqlStorage, query: ExpenseQuery): Page<Expense> {
  const { limit, cursor, status, month, q, vendor_key, category, category_by, fund, voided, order } = query;
  const filters = given({
    "status = ?": status,
    ...(order
      ? {
          "date > ?": month,
          "date < ? || '-99'": month,
          "(date, seq) < (select value ->> 0, value ->> 1 from (select ? as value))": cursor && placeOf(cursor),
        }
      : { "substr(date, 1, 7) = ?": month, "seq > ?": Number(cursor ?? 0) }),
    "vendor_key = ?": vendor_key,
    [OF_CATEGORY]: category,
    "category_by = ?": category_by,
    "id in (with wanted (key) as (select ?) select id from wanted cross join expenses on fund = key union select parent_id from wanted cross join line_items on fund = key)":
      fund,
    // The plus makes SQLite walk the date index and stop at a full page, and not sort every match.
    [`${order ? "+" : ""}${FOUND}`]: q ? searchFor(q) : undefined,
  });
  const rows = select(
    sql,
    COLUMNS,
    `from expenses where merged_into is null and voided = ${voided === "true" ? 1 : 0}
       ${query.lacks ? `and ${LACKING[query.lacks]}` : ""}
       ${filters.map(([condition]) => `and ${condition}`).join(" ")} order by ${order ? "date desc, seq desc" : "seq"} limit ?`,
    ...filters.map(([, value]) => value),
    limit + 1,
  );
  const { items, next_cursor } = toPage(rows, limit, (row) => row);
  const last = items.at(-1);
  return {
    items: withTheirLines(sql, items),
    next_cursor: order && next_cursor && last ? cursorAt(last) : next_cursor,
  };
}

/** Each expense, followed by its lines. */
function withTheirLines(sql: SqlStorage, rows: ExpenseRow[]): Expense[] {
  const ids = rows.map(({ id }) => id);
  const linked = evidenceShownOn(sql, ids);
  const parts = Map.groupBy(partsBy(sql, "expense_id", ids), ({ expense_id }) => expense_id);
  const itemised = itemisedAmong(sql, ids);
  return rows.flatMap((row) => {
    const expense = toExpense(row, linked.get(row.id) ?? [], parts.get(row.id) ?? []);
    return itemised.has(row.id) ? withLineItems(sql, expense) : [{ ...expense, role: "STANDALONE" }];
  });
}

export const differs = ({ before, after }: ExpenseWrite): boolean =>
  !before || STORED.some((column) => before[column] !== after[column]);

/** For attachments.ts alone, which gives only rows that really change. */
export function saveExpenses(change: Change, writes: ExpenseWrite[]): void {
  guardExpenses(change, writes);
  for (const { before, after } of writes) change.watch?.(after.id, before?.merged_into ? null : before);
  // The survivors first, since the others refer to them.
  const rows = writes.map(({ after }) => after).sort((a, b) => Number(!!a.merged_into) - Number(!!b.merged_into));
  upsert(change.sql, expenses, rows);
}
