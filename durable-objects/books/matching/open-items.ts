// The searches among what exact matching left open. Each has an index of its own, which holds nothing else.

import QuickLRU from "quick-lru";
import { z } from "zod";
import { descriptorNames } from "../../../src/shared/finance/descriptor/names.ts";
import { type Claim, dateOf, type Side } from "../../../src/shared/finance/matching/claims.ts";
import type { Window } from "../../../src/shared/finance/matching/windows.ts";
import {
  asEdited,
  type Bill,
  CASHED,
  INVOICED,
  keysOf,
  type Payment,
  PROMPT,
  payWindow,
  REPAID,
  SHIPMENTS,
} from "../../../src/shared/finance/settlement/items.ts";
import { canRepay, payeeOf } from "../../../src/shared/finance/settlement/repayments.ts";
import { likeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Evidence, evidenceBy, selectEach } from "../evidence.ts";
import { asJson, exists, jsonBatches, only, selectColumn } from "../query.ts";
import { after, before, billsByClue, idsOf, OPEN, rowsByAmount, rowsByClue } from "./by-clue.ts";
import { dateRanges, type Span } from "./neighbourhood.ts";

/** The evidence in the books that these bills could be paid by, or that these payments could pay. */
export type Reach = (sql: SqlStorage, bills: Bill[], payments: Payment[]) => Evidence[];

const ARREARS: Window = [-100, 100];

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

const UNSETTLED = "date between value ->> 0 and value ->> 1 and settled is null";
const REPAYING = `indexed by evidence_repaying on ${UNSETTLED} and may_repay`;
const daysToRepay = (bills: Bill[]): unknown[] => dateRanges(bills.map((bill) => after(bill, CASHED)));

/** False only where `forRepayment` would find nothing. */
export const mayMeetRepayment = (sql: SqlStorage, bills: Bill[], payments: Payment[]): boolean =>
  payments.some(canRepay) ||
  exists(sql, `from json_each(?) cross join evidence ${REPAYING}`, JSON.stringify(daysToRepay(bills)));

export const forRepayment: Reach = (sql, bills, payments) => {
  const repaying = payments.filter(canRepay);
  return [
    ...selectEach(sql, REPAYING, daysToRepay(bills)),
    ...selectEach(
      sql,
      `indexed by evidence_unpaid on ${UNSETTLED} and side in ('purchase', 'invoice')`,
      dateRanges(repaying.map((payment) => before(payment, payeeOf(payment) === undefined ? CASHED : REPAID))),
    ),
  ];
};
