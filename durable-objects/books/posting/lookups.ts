import type { DuplicateQuery } from "../../../src/shared/books/contracts/books.ts";
import { daysBetween } from "../../../src/shared/core/dates.ts";
import type { DuplicateFinding } from "../../../src/shared/finance/contracts/marks.ts";
import { descriptorNames } from "../../../src/shared/finance/descriptor/names.ts";
import { reduceDescriptor } from "../../../src/shared/finance/descriptor/reduce.ts";
import { contradicts, NEAR_DAYS } from "../../../src/shared/finance/duplicates.ts";
import { likeVendor, normalizeVendor, vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { evidenceOf } from "../evidence.ts";
import { asText, orNull, pick, type RowOf, select } from "../query.ts";
import { expenses } from "../tables.ts";

const NEAR = {
  ...pick(expenses, "id", "date", "currency", "description", "vendor"),
  payee_key: expenses.vendor_key,
  // A payee that the books made proves nothing, either way.
  vendor_key: orNull(
    asText(
      "(select expenses.vendor_key from evidence where expense_id = expenses.id and evidence.vendor_key is not null)",
    ),
  ),
};
type Row = RowOf<typeof NEAR>;

/** The nearest first. */
function expensesNear(sql: SqlStorage, cents: number, date: string, days: number): Row[] {
  const query = `from expenses
    where amount_cents = ?1 and date between date(?2, -?3 || ' days') and date(?2, ?3 || ' days')
      and merged_into is null and voided = 0
    order by abs(julianday(date) - julianday(?2)), seq`;
  return select(sql, NEAR, query, cents, date, days);
}

const namesOf = (text: string | null): string[] => (text ? [text, reduceDescriptor(text) ?? text] : []);
const namesIn = (row: Row): string[] => [row.vendor, row.description].flatMap(namesOf);

function isSameVendor(row: Row, { vendor_key, name }: DuplicateQuery): boolean {
  if (vendor_key && row.vendor_key) return vendor_key === row.vendor_key;
  const wanted = namesOf(name).map(normalizeVendor);
  return namesIn(row).some((known) => wanted.includes(normalizeVendor(known)));
}

function isLikeVendor(row: Row, query: DuplicateQuery): boolean {
  const { vendor_key, name } = query;
  if (vendor_key && row.vendor_key) return vendor_key === row.vendor_key;
  // With no name to tell them apart, the amount and the date are reason enough for a look.
  if (name === null || isSameVendor(row, query)) return true;
  return namesIn(row).some((known) => likeVendor(known, name) || descriptorNames(name, known) === "yes");
}

function isRuledOut(sql: SqlStorage, row: Row, { currency, number, time, date }: DuplicateQuery): boolean {
  if (currency && currency !== row.currency) return true;
  if (!number && !time) return false;
  // An invoice and its receipt each have marks of their own, and the purchase may be described by either.
  const marked = evidenceOf(sql, row.id).filter(({ marks }) => marks.numbers.length + marks.times.length > 0);
  const days = Math.abs(daysBetween(row.date, date));
  return marked.length > 0 && marked.every(({ marks }) => contradicts(marks, number, time, days));
}

/** An `id_light` has no sign, so it is a refund only when the amount says so. */
function byHandle(sql: SqlStorage, query: DuplicateQuery): Row | undefined {
  const { handle, amount_cents } = query;
  if (!handle) return undefined;
  const rows = expensesNear(sql, amount_cents < 0 ? -handle.amount_cents : handle.amount_cents, handle.date, 0);
  return rows.find(
    (row) =>
      (row.vendor_key ? [row.vendor_key] : [row.payee_key, ...namesIn(row).map(vendorKeyOf)]).includes(
        handle.vendor_key,
      ) && !isRuledOut(sql, row, query),
  );
}

/** For a purchase that is only described. With no receipt number or time, date, amount and vendor are all there is. */
export function lookUpDuplicates(sql: SqlStorage, query: DuplicateQuery): DuplicateFinding {
  const near = expensesNear(sql, query.amount_cents, query.date, NEAR_DAYS).filter(
    (row) => !isRuledOut(sql, row, query),
  );
  const currency = query.currency ?? query.home_currency;
  const exact =
    byHandle(sql, query) ??
    near.find((row) => row.date === query.date && row.currency === currency && isSameVendor(row, query));
  const fuzzy = exact ? undefined : near.find((row) => isLikeVendor(row, query));
  return { exact_duplicate_expense_id: exact?.id ?? null, fuzzy_duplicate_expense_id: fuzzy?.id ?? null };
}
