// The searches among what exact matching left open. Each has an index of its own, which holds nothing else.

import QuickLRU from "quick-lru";
import { z } from "zod";
import { descriptorNames, initialsOf } from "../../../src/shared/finance/descriptor/names.ts";
import { type Claim, dateOf, dayOf, invoiceNumbersOf, type Side } from "../../../src/shared/finance/matching/claims.ts";
import { daysOf, SAME_VISIT, type Window } from "../../../src/shared/finance/matching/windows.ts";
import {
  asEdited,
  type Bill,
  CASHED,
  dayPaid,
  INVOICED,
  keysOf,
  type Payment,
  PROMPT,
  payWindow,
  REPAID,
  SHIPMENTS,
  statedAmounts,
  stemsOf,
} from "../../../src/shared/finance/settlement/items.ts";
import { canRepay, payeeOf } from "../../../src/shared/finance/settlement/repayments.ts";
import { hasUsualTip, invitesTip, mayBeTipped, withLargestTip } from "../../../src/shared/finance/settlement/tips.ts";
import { likeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Evidence, evidenceBy, selectEach } from "../evidence.ts";
import { asJson, exists, jsonBatches, only, pick, type RowOf, select, selectColumn } from "../query.ts";
import { evidence } from "../tables.ts";
import { dateRanges, type Span } from "./neighbourhood.ts";

/** The evidence in the books that these bills could be paid by, or that these payments could pay. */
export type Reach = (sql: SqlStorage, bills: Bill[], payments: Payment[]) => Evidence[];

const OPEN = "settled is not 'exact'";

const ARREARS: Window = [-100, 100];

const after = ({ party }: Bill, [from, to]: Window): Span => [(party.day ?? 0) + from, (party.day ?? 0) + to];
const before = (payment: Payment, [from, to]: Window): Span => [dayPaid(payment) - to, dayPaid(payment) - from];

export const hasOpenBills = (sql: SqlStorage): boolean =>
  exists(sql, `from evidence indexed by evidence_open where side in ('purchase', 'invoice') and ${OPEN}`);

type Search<Seed> = { seeds: Seed[]; sides: Side[]; span(seed: Seed): Span; only?: string };

/** One column of JSON, because the cursor's price is by the column. */
const GLANCES = asJson(
  "json_group_array(json_array(evidence.id, payee, vendor, vendor_key))",
  z.array(z.tuple([z.string(), z.string(), z.string().nullable(), z.string().nullable()])),
);

const alike = new QuickLRU<string, boolean>({ maxSize: 10_000 });

function namesAgree(one: string, other: string): boolean {
  const key = `${one}\n${other}`;
  const known = alike.get(key);
  if (known !== undefined) return known;
  const agree =
    likeVendor(one, other) || descriptorNames(one, other) === "yes" || descriptorNames(other, one) === "yes";
  alike.set(key, agree);
  return agree;
}

const claimsOf = (seed: Bill | Payment): Claim[] =>
  [seed.party, ...("entry" in seed && seed.entry ? [seed.entry] : [])].flatMap(({ claims }) => claims);

/** Many payees share their first letters. Taken up, their items would lead to others, and on through all of the books. */
function ofTheirPayees<Seed extends Bill | Payment>(
  sql: SqlStorage,
  { seeds, sides, span, only: condition = "true" }: Search<Seed>,
): string[] {
  const byKey = Map.groupBy(
    seeds.flatMap((seed) => keysOf(seed).map((key) => ({ key, seed }))),
    ({ key }) => key,
  );
  const ranges = [...byKey].flatMap(([key, own]) =>
    dateRanges(own.map(({ seed }) => span(seed))).flatMap((range) => sides.map((side) => [side, key, ...range])),
  );
  const query = `from json_each(?) cross join evidence indexed by evidence_open
    on side = value ->> 0 and payee = value ->> 1 and date between value ->> 2 and value ->> 3 and ${OPEN} and ${condition}`;
  const glances = [...jsonBatches(ranges)].flatMap((batch) => only(selectColumn(sql, GLANCES, query, batch)));
  return [...Map.groupBy(glances, ([, key]) => key)].flatMap(([key, found]) => {
    const claims = byKey.get(key)?.flatMap(({ seed }) => claimsOf(seed)) ?? [];
    const vendors = new Set(claims.flatMap(({ vendor_key }) => vendor_key ?? []));
    const spellings = (vendor: string | null, vendor_key: string | null): string[] =>
      [vendor ?? [], vendor_key?.replaceAll("_", " ") ?? []].flat();
    const names = [...new Set(claims.flatMap(({ vendor, vendor_key }) => spellings(vendor, vendor_key)))];
    return found.flatMap(([id, , vendor, vendor_key]) =>
      vendors.has(vendor_key ?? "") ||
      spellings(vendor, vendor_key).some((one) => names.some((name) => namesAgree(one, name)))
        ? id
        : [],
    );
  });
}

/** A row's text is that of its expense, which has an index of words. */
const ROWS_BY_WORD = `from _expense_words cross join expenses on expenses.seq = _expense_words.rowid
  cross join evidence on expense_id = expenses.id
  where _expense_words match ? and +side in ('debit', 'check') and ${OPEN} and +evidence.date between ? and ?`;
const ROWS_BY_AMOUNT = `from json_each(?) cross join evidence indexed by evidence_by_amount
  on side = value ->> 0 and amount_cents = value ->> 1 and date between ? and ? and ${OPEN}`;
const ANY_ROW = `from evidence indexed by evidence_by_day where side in ('debit', 'check') and date between ? and ?`;

const idsOf = (sql: SqlStorage, query: string, ...values: string[]): string[] =>
  selectColumn(sql, evidence.id, query, ...values);

function rowsByAmount(sql: SqlStorage, amounts: number[], days: string[]): string[] {
  const wanted = amounts.flatMap((cents) => ["debit", "check"].map((side) => [side, cents]));
  return wanted.length > 0 ? idsOf(sql, ROWS_BY_AMOUNT, JSON.stringify(wanted), ...days) : [];
}

const ROWS_ABOVE = `from evidence indexed by evidence_by_day
  where side = 'debit' and date between ? and ? and amount_cents between ? and ? and ${OPEN}`;

function rowsWithTip(sql: SqlStorage, bill: Bill): string[] {
  const billed = bill.party.amount_cents;
  const days = after(bill, SAME_VISIT).map(dateOf);
  return select(sql, pick(evidence, "id", "amount_cents"), ROWS_ABOVE, ...days, billed, withLargestTip(billed)).flatMap(
    ({ id, amount_cents }) => (hasUsualTip(billed, amount_cents) ? id : []),
  );
}

/** The rows that have a word of a bill's seller anywhere in their text, or an amount that the bill states. */
function rowsByClue(sql: SqlStorage, bill: Bill): string[] {
  const [days = ["", ""]] = dateRanges([after(bill, payWindow(bill.invoiced, bill.terms))]);
  if (!exists(sql, ANY_ROW, ...days)) return [];
  const stems = bill.party.claims.flatMap(({ vendor }) => stemsOf(vendor));
  const stated = [...statedAmounts(bill.terms, bill.party.amount_cents), ...bill.receipted.map(({ cents }) => cents)];
  return [
    ...(stems.length > 0 ? idsOf(sql, ROWS_BY_WORD, stems.map((stem) => `"${stem}"*`).join(" OR "), ...days) : []),
    ...rowsByAmount(sql, stated, days),
    ...(mayBeTipped(bill) ? rowsWithTip(sql, bill) : []),
  ];
}

const OPEN_BILL = pick(evidence, "id", "kind", "date", "vendor", "category", "description", "amount_cents", "marks");

/** The same from the rows' side. A statement has thousands of words, so here the open bills are gone through instead. */
function billsByClue(sql: SqlStorage, payments: Payment[]): string[] {
  const ranges = (side: Side, window: Window): unknown[] =>
    dateRanges(payments.map((payment) => before(payment, window))).map((range) => [side, ...range]);
  const open =
    payments.length === 0
      ? []
      : select(
          sql,
          OPEN_BILL,
          `from json_each(?) cross join evidence indexed by evidence_by_day
     on side = value ->> 0 and date between value ->> 1 and value ->> 2 and ${OPEN}`,
          JSON.stringify([...ranges("invoice", INVOICED), ...ranges("purchase", SHIPMENTS)]),
        );
  if (open.length === 0) return [];
  const stems = new Set(
    payments.flatMap(({ party }) => party.claims.flatMap(({ description }) => stemsOf(description))),
  );
  const keys = new Set(payments.flatMap(keysOf));
  const amounts = new Set(payments.map((payment) => payment.open));
  const paidOn = Map.groupBy(payments, dayPaid);
  const isTipped = ({ date, amount_cents }: RowOf<typeof OPEN_BILL>): boolean =>
    daysOf(SAME_VISIT).some((days) =>
      paidOn.get(dayOf(date) + days)?.some(({ open }) => hasUsualTip(amount_cents, open)),
    );
  return open.flatMap((bill) => {
    const { id, kind, vendor, amount_cents, marks } = bill;
    const mayBePart = kind === "receipt" && (marks.on_account || invoiceNumbersOf({ marks }).length > 0);
    const isLinked =
      (mayBePart && amounts.has(amount_cents)) ||
      keys.has(initialsOf(vendor) ?? "") ||
      stemsOf(vendor).some((stem) => stems.has(stem)) ||
      statedAmounts(marks.payment ?? {}, amount_cents).some((cents) => amounts.has(cents)) ||
      (invitesTip(bill) && isTipped(bill));
    return isLinked ? id : [];
  });
}

const EDITED_BILLS = `from evidence indexed by evidence_edited
  where side in ('purchase', 'invoice') and ${OPEN} and coalesce(decided ->> 'date', decided ->> 'amount_cents') is not null
  and coalesce(decided ->> 'amount_cents', amount_cents) in (select value from json_each(?))`;

/** The rows that fit these bills as a person has edited them, and the edited bills that may fit these payments. */
function byEdits(sql: SqlStorage, bills: Bill[], payments: Payment[]): string[] {
  const rows = bills
    .flatMap((bill) => asEdited(bill) ?? [])
    .flatMap(({ cents, days }) => rowsByAmount(sql, [cents], days.map(dateOf)));
  const amounts = [...new Set(payments.map(({ open }) => open))];
  return amounts.length > 0 ? [...rows, ...idsOf(sql, EDITED_BILLS, JSON.stringify(amounts))] : rows;
}

export const byPayee: Reach = (sql, bills, payments) => {
  const paid = (side: Side, window: Window, only?: string): string[] =>
    ofTheirPayees(sql, { seeds: payments, sides: [side], span: (payment) => before(payment, window), only });
  const span = (bill: Bill): Span => after(bill, payWindow(bill.invoiced, bill.terms));
  const ids = [
    ...ofTheirPayees(sql, { seeds: bills, sides: ["debit", "check", "ledger"], span }),
    // One of them may have the other's total in its amount due.
    ...ofTheirPayees(sql, {
      seeds: bills.filter(({ invoiced }) => invoiced),
      sides: ["invoice"],
      span: (bill) => after(bill, ARREARS),
    }),
    ...bills.flatMap((bill) => rowsByClue(sql, bill)),
    ...billsByClue(sql, payments),
    ...byEdits(sql, bills, payments),
    ...paid("invoice", INVOICED),
    ...paid("purchase", PROMPT),
    ...paid("purchase", SHIPMENTS, "json_array_length(marks, '$.payment.charges') > 1"),
  ];
  return evidenceBy(sql, "id", new Set(ids));
};

export const forRepayment: Reach = (sql, bills, payments) => {
  const between = "date between value ->> 0 and value ->> 1 and settled is null";
  const repaying = payments.filter(canRepay);
  return [
    ...selectEach(
      sql,
      `indexed by evidence_repaying on ${between} and may_repay`,
      dateRanges(bills.map((bill) => after(bill, CASHED))),
    ),
    ...selectEach(
      sql,
      `indexed by evidence_unpaid on ${between} and side in ('purchase', 'invoice')`,
      dateRanges(repaying.map((payment) => before(payment, payeeOf(payment) === undefined ? CASHED : REPAID))),
    ),
  ];
};
