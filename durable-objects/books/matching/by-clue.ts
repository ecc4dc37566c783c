// What leads from an open bill to a row, and back, when they share no payee: a word, a stated amount or a usual tip.

import { z } from "zod";
import { initialsOf } from "../../../src/shared/finance/descriptor/names.ts";
import { dateOf, dayOf, invoiceNumbersOf, type Side } from "../../../src/shared/finance/matching/claims.ts";
import { daysOf, SAME_VISIT, type Window } from "../../../src/shared/finance/matching/windows.ts";
import {
  type Bill,
  dayPaid,
  INVOICED,
  keysOf,
  type Payment,
  PROMPT,
  payWindow,
  SHIPMENTS,
  statedAmounts,
  stemsOf,
} from "../../../src/shared/finance/settlement/items.ts";
import { hasUsualTip, invitesTip, mayBeTipped, withLargestTip } from "../../../src/shared/finance/settlement/tips.ts";
import { type Evidence, evidenceBy } from "../evidence.ts";
import { asJson, jsonBatches, pick, type RowOf, select, selectColumn } from "../query.ts";
import { evidence } from "../tables.ts";
import { dateRanges, type Span } from "./neighbourhood.ts";

export const OPEN = "settled is not 'exact'";

export const after = ({ party }: Bill, [from, to]: Window): Span => [(party.day ?? 0) + from, (party.day ?? 0) + to];
export const before = (payment: Payment, [from, to]: Window): Span => [dayPaid(payment) - to, dayPaid(payment) - from];

const ROWS_BY_WORD = `from _open_row_words cross join evidence on seq = _open_row_words.rowid
  where _open_row_words match +? and +date between +? and +?`;
/** The index of words does not fold every letter and apostrophe as `stemsOf` does, so the few rows with any are read. */
const ODDLY_SPELLED = `from evidence indexed by evidence_oddly_spelled
  where side in ('debit', 'check') and ${OPEN} and description glob '*[^ -_a-~]*' and date between +? and +?`;
const ROWS_BY_AMOUNT = `from json_each(?) cross join evidence indexed by evidence_by_amount
  on side = value ->> 0 and amount_cents = value ->> 1 and date between ? and ? and ${OPEN}`;

export const idsOf = (sql: SqlStorage, query: string, ...values: string[]): string[] =>
  selectColumn(sql, evidence.id, query, ...values);

const WORDING = pick(evidence, "id", "description");

function rowsByWord(sql: SqlStorage, stems: string[], days: string[]): string[] {
  if (stems.length === 0) return [];
  return [
    ...idsOf(sql, ROWS_BY_WORD, stems.map((stem) => `"${stem}"*`).join(" OR "), ...days),
    ...select(sql, WORDING, ODDLY_SPELLED, ...days).flatMap(({ id, description }) =>
      stemsOf(description).some((stem) => stems.includes(stem)) ? id : [],
    ),
  ];
}

export function rowsByAmount(sql: SqlStorage, amounts: number[], days: string[]): string[] {
  const wanted = amounts.flatMap((cents) => ["debit", "check"].map((side) => [side, cents]));
  return wanted.length > 0 ? idsOf(sql, ROWS_BY_AMOUNT, JSON.stringify(wanted), ...days) : [];
}

const ROWS_ABOVE = `from json_each(?) cross join evidence indexed by evidence_by_day
  on side = 'debit' and date = value and amount_cents between ? and ? and ${OPEN}`;
const AMOUNT = pick(evidence, "id", "date", "amount_cents");

function rowsWithTip(sql: SqlStorage, bill: Bill): string[] {
  const billed = bill.party.amount_cents;
  const days = JSON.stringify(daysOf(after(bill, SAME_VISIT)).map(dateOf));
  return select(sql, AMOUNT, ROWS_ABOVE, days, billed, withLargestTip(billed)).flatMap(({ id, amount_cents }) =>
    hasUsualTip(billed, amount_cents) ? id : [],
  );
}

/** The rows that have a word of a bill's seller anywhere in their text, or an amount that the bill states. */
export function rowsByClue(sql: SqlStorage, bill: Bill): string[] {
  const [days = ["", ""]] = dateRanges([after(bill, payWindow(bill.invoiced, bill.terms))]);
  const stems = bill.party.claims.flatMap(({ vendor }) => stemsOf(vendor));
  const stated = [...statedAmounts(bill.terms, bill.party.amount_cents), ...bill.receipted.map(({ cents }) => cents)];
  return [
    ...rowsByWord(sql, stems, days),
    ...rowsByAmount(sql, stated, days),
    ...(mayBeTipped(bill) ? rowsWithTip(sql, bill) : []),
  ];
}

const OPEN_ON_DAYS = `from json_each(?) cross join evidence indexed by evidence_by_day
  on side = value ->> 0 and date between value ->> 1 and value ->> 2 and ${OPEN}`;

const daysBefore = (payments: Payment[], side: Side, window: Window): unknown[] =>
  dateRanges(payments.map((payment) => before(payment, window))).map((range) => [side, ...range]);

function billsWithTip(sql: SqlStorage, payments: Payment[]): string[] {
  const paidOn = Map.groupBy(payments, dayPaid);
  const ids = select(sql, AMOUNT, OPEN_ON_DAYS, JSON.stringify(daysBefore(payments, "purchase", SAME_VISIT)))
    .filter(({ date, amount_cents }) =>
      daysOf(SAME_VISIT).some((days) =>
        paidOn.get(dayOf(date) + days)?.some(({ open }) => hasUsualTip(amount_cents, open)),
      ),
    )
    .map(({ id }) => id);
  return evidenceBy(sql, "id", ids).flatMap((bill) => (invitesTip(bill) ? bill.id : []));
}

const TERMS = pick(evidence, "id", "vendor", "amount_cents", "marks");

/** Each seller's bills as one row, since a few sellers have most of them. */
const SELLER = { vendor: evidence.vendor, ids: asJson("json_group_array(evidence.id)", z.array(z.string())) };
const WITH_TERMS = `from json_each(?) cross join evidence indexed by evidence_with_terms
  on side = value ->> 0 and date between value ->> 1 and value ->> 2
  and flow is null and ${OPEN} and json_remove(marks -> 'payment', '$.card', '$.cash_cents', '$.credit_cents') != '{}'`;
const OF_AMOUNT = `from json_each(?) cross join evidence indexed by evidence_by_amount
  on side = 'purchase' and amount_cents = value ->> 0 and date between value ->> 1 and value ->> 2 and ${OPEN}`;

/** The receipts for a part of an invoice that these payments may pay. */
function partsPaid(sql: SqlStorage, payments: Payment[]): string[] {
  const wanted = [...Map.groupBy(payments, ({ open }) => open)].flatMap(([cents, own]) =>
    dateRanges(own.map((payment) => before(payment, SHIPMENTS))).map((range) => [cents, ...range]),
  );
  return [...jsonBatches(wanted)]
    .flatMap((batch) => select(sql, TERMS, OF_AMOUNT, batch))
    .flatMap(({ id, marks }) => (marks.on_account || invoiceNumbersOf({ marks }).length > 0 ? id : []));
}

/** The same from the rows' side. A statement has thousands of words, so here the open bills are gone through instead. */
export function billsByClue(sql: SqlStorage, payments: Payment[]): string[] {
  if (payments.length === 0) return [];
  const within = (window: Window): string =>
    JSON.stringify([...daysBefore(payments, "invoice", INVOICED), ...daysBefore(payments, "purchase", window)]);
  const sellers = select(sql, SELLER, `${OPEN_ON_DAYS} group by vendor`, within(PROMPT));
  // Only a receipt that states its charges or another amount due waits longer for its rows.
  const withTerms = select(sql, TERMS, WITH_TERMS, within(SHIPMENTS));
  const parts = partsPaid(sql, payments);
  if (sellers.length === 0 && withTerms.length === 0) return parts;

  const stems = new Set(
    payments.flatMap(({ party }) => party.claims.flatMap(({ description }) => stemsOf(description))),
  );
  const keys = new Set(payments.flatMap(keysOf));
  const amounts = new Set(payments.map((payment) => payment.open));
  const isNamed = ({ vendor }: Pick<Evidence, "vendor">): boolean =>
    keys.has(initialsOf(vendor) ?? "") || stemsOf(vendor).some((stem) => stems.has(stem));
  const statesAmount = ({ amount_cents, marks }: RowOf<typeof TERMS>): boolean =>
    statedAmounts(marks.payment ?? {}, amount_cents).some((cents) => amounts.has(cents));
  return [
    ...sellers.filter(isNamed).flatMap(({ ids }) => ids),
    ...withTerms.filter((bill) => statesAmount(bill) || isNamed(bill)).map(({ id }) => id),
    ...parts,
    ...billsWithTip(sql, payments),
  ];
}
