// The books as flat tables for the manager. Nothing here writes.

import type {
  BookTable,
  Grouping,
  Row,
  TableQuery,
  TableResult,
} from "../../../src/shared/books/contracts/warehouse.ts";
import { spanOf } from "../../../src/shared/books/contracts/warehouse.ts";
import { readingOf } from "../../../src/shared/books/table-reading.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Directory } from "../../../src/shared/finance/contracts/directory.ts";
import { readTree } from "../directory/categories.ts";
import { countableWhere, STANDING } from "../editing/line-items.ts";
import { closedMonthKeys } from "../editing/locks.ts";
import { WITHOUT_PAYMENT, WITHOUT_RECEIPT } from "./lacks.ts";
import { rowsOfFlow } from "./other-rows.ts";

const lines = (condition: string): string =>
  `select id, date, amount_cents, currency, description, vendor, vendor_key, category, parent_id
   from (${countableWhere(`${STANDING} and ${condition}`)})`;

const SPENDING = {
  expenses: lines("true"),
  vendors: lines("true"),
  categories: lines("true"),
  months: lines("true"),
  uncategorised: `${lines("true")} where category is null`,
  unreconciled: lines(WITHOUT_PAYMENT),
  missing_receipt: lines(WITHOUT_RECEIPT),
};

/** Each has a `date`. */
export const SOURCES: Record<BookTable, string> = {
  ...SPENDING,
  deposits: rowsOfFlow("deposit"),
  transfers: rowsOfFlow("transfer"),
  unsorted: rowsOfFlow("unsorted"),
  statements: `select document_id, coalesce(account, 'default') as account, currency,
    coalesce(period_from, first_date) as first_date, coalesce(period_to, last_date, '') as date, opening_cents, closing_cents
    from statements`,
  review_notes: "select id, substr(created_at, 1, 10) as date, kind, detail from review_notes where status = 'open'",
};

const GROUPED: Partial<Record<BookTable, Grouping>> = { vendors: "vendor", categories: "category", months: "month" };

/** The keys at and under what a person means by a key or a name, whole or else in part. Null is no category. */
function categoriesMeant(sql: SqlStorage, label: string): Set<unknown> {
  const wanted = label.toLowerCase();
  if (/^(uncategori[sz]ed|none)$/.test(wanted)) return new Set([null]);
  const tree = readTree(sql);
  const whole = tree.filter(({ key, name }) => key === wanted || name.toLowerCase() === wanted);
  const meant =
    whole.length > 0 ? whole : tree.filter(({ key, name }) => `${key} ${name}`.toLowerCase().includes(wanted));
  if (meant.length === 0) {
    throw new Refusal(422, `There is no category "${label}". There are: ${tree.map(({ key }) => key).join(", ")}.`);
  }
  const keys = new Set(meant.map(({ key }) => key));
  // A heading comes before all that is under it.
  for (const { key, parent } of tree) if (parent && keys.has(parent)) keys.add(key);
  return keys;
}

/** What the books know of each vendor, category or month, beside its sums. */
function particulars(sql: SqlStorage, { vendors, categories }: Directory, by: Grouping): Map<unknown, Row> {
  if (by === "vendor") {
    return new Map(vendors.map(({ name, vendor_key, category }) => [name, { vendor_key, usual_category: category }]));
  }
  if (by === "category") return new Map(categories.map(({ key, parent: _, ...rest }) => [key, rest]));
  return new Map(closedMonthKeys(sql).map((month) => [month, { closed: true }]));
}

export function readTable(sql: SqlStorage, directory: Directory, table: BookTable, query: TableQuery): TableResult {
  const own = GROUPED[table];
  const group_by = query.group_by ?? own;
  const isSpending = table in SPENDING;
  const meant = isSpending && query.category ? categoriesMeant(sql, query.category) : null;
  const reading = readingOf({ ...query, group_by, ...(meant && { category: undefined }) });
  const names = new Map<unknown, string>(directory.vendors.map(({ vendor_key, name }) => [vendor_key, name]));
  const classes = new Map<unknown, string>(directory.categories.map((each) => [each.key, each.functional_class]));
  const { first, last } = spanOf(query);
  // Walking the date index for the whole of the books is slower than reading the table.
  const span = first === "" && last === "~" ? [] : [first, last];
  const source = span.length > 0 ? `select * from (${SOURCES[table]}) where date between ? and ?` : SOURCES[table];
  const rows: Iterable<Row> = sql.exec(source, ...span);
  for (const row of rows) {
    if (meant && !meant.has(row.category)) continue;
    if (isSpending) row.vendor = names.get(row.vendor_key) ?? row.vendor;
    if (isSpending && group_by === "functional_class") row.functional_class = classes.get(row.category) ?? null;
    reading.add(row);
  }
  if (!own || own !== group_by) return reading.result();

  return reading.result((groups) => {
    const known = particulars(sql, directory, own);
    const used = new Set(groups.map((group) => group[own]));
    const listsAll = own !== "month" && !query.vendor && !query.category && !query.search;
    const unused = listsAll ? [...known.keys()].filter((key) => !used.has(key)) : [];
    const all: Row[] = [...groups, ...unused.map((key) => ({ [own]: key, count: 0 }))];
    return all.map((group) => ({ ...group, ...known.get(group[own]) }));
  });
}
