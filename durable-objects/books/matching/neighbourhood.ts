// Finds the evidence whose place a change could alter: what it could match, what that could match, and so on.

import { dateOf, dayOf, invoiceNumbersOf, type Side, sideOf } from "../../../src/shared/finance/matching/claims.ts";
import { mayBeReturn } from "../../../src/shared/finance/matching/flows.ts";
import { payeeKey } from "../../../src/shared/finance/matching/payees.ts";
import {
  before,
  CREDITED,
  LATE,
  REACH,
  RETURNED,
  type Window,
  within,
} from "../../../src/shared/finance/matching/windows.ts";
import { likeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Evidence, evidenceBy, selectEach } from "../evidence.ts";
import { numberClue } from "../posting/clues.ts";
import { asText, jsonBatches, pick, select, selectColumn } from "../query.ts";
import { evidence } from "../tables.ts";
import type { Workspace } from "./workspace.ts";

export type Span = [from: number, to: number];

/** The same days in as few ranges of dates as can be. */
export function dateRanges(spans: Span[]): [from: string, to: string][] {
  const joined: Span[] = [];
  for (const [from, to] of spans.sort(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined.map(([from, to]) => (to === Infinity ? ["", "9"] : [dateOf(from), dateOf(to)]));
}

const around = ({ date }: Evidence, [from, to]: Window): Span => [dayOf(date) + from, dayOf(date) + to];

function ofEqualAmount(sql: SqlStorage, bySide: Map<Side, Evidence[]>, present: Set<Side>): Evidence[] {
  const wanted = new Map<string, { side: Side; amount: number; spans: Span[] }>();
  const want = (from: Side, side: Side, [early, late]: Span, sign: number): void => {
    for (const { date, amount_cents } of (present.has(side) && bySide.get(from)) || []) {
      const amount = sign * amount_cents;
      if (side === "credit" && amount >= 0) continue;
      const place = wanted.get(`${side} ${amount}`) ?? { side, amount, spans: [] };
      wanted.set(`${side} ${amount}`, place);
      // A ledger entry may have no date.
      place.spans.push(
        date === "" || side === "ledger" ? [-Infinity, Infinity] : [dayOf(date) + early, dayOf(date) + late],
      );
    }
  };
  for (const [first, second, [from, to], sign] of REACH) {
    want(first, second, [from, to], sign);
    want(second, first, [-to, -from], sign);
  }
  return selectEach(
    sql,
    `indexed by evidence_by_amount
     on side = value ->> 0 and amount_cents = value ->> 1 and date between value ->> 2 and value ->> 3`,
    wanted.values().flatMap(({ side, amount, spans }) => dateRanges(spans).map((range) => [side, amount, ...range])),
  );
}

/** A check may clear for another amount than the ledger's. */
function ofEqualNumber(sql: SqlStorage, bySide: Map<Side, Evidence[]>): Evidence[] {
  const wanted = (from: Side, side: Side): [string, Side][] =>
    (bySide.get(from) ?? []).flatMap(({ check_number }) => (check_number ? [[check_number, side]] : []));
  return selectEach(sql, "on check_number = value ->> 0 and +side = value ->> 1", [
    ...wanted("ledger", "check"),
    ...wanted("check", "ledger"),
  ]);
}

/** An invoice, and the receipts for its parts. */
function ofEqualInvoice(sql: SqlStorage, bySide: Map<Side, Evidence[]>, present: Set<Side>): Evidence[] {
  const wanted = (from: Side, side: Side): [string, Side][] =>
    ((present.has(side) && bySide.get(from)) || [])
      .flatMap(invoiceNumbersOf)
      .map((number) => [numberClue(number), side]);
  const query = `from json_each(?) cross join evidence_clues indexed by evidence_clues_by_number
    on clue = value ->> 0 and clue glob 'number *' cross join evidence on evidence.id = evidence_id and +side = value ->> 1`;
  const ids = [...jsonBatches([...wanted("invoice", "purchase"), ...wanted("purchase", "invoice")])].flatMap((batch) =>
    selectColumn(sql, evidence.id, query, batch),
  );
  return evidenceBy(sql, "id", ids);
}

const DEBIT = pick(evidence, "id", "payee", "vendor", "date", "amount_cents", "currency");

/** The payments that show a credit to be a return. One is enough, so a daily shop does not bring in its whole year. */
function paidBefore({ sql, has }: Workspace, credits: Evidence[]): Evidence[] {
  if (credits.length === 0) return [];
  const query = `from json_each(?) cross join evidence indexed by evidence_by_day
    on side = 'debit' and date between value ->> 0 and value ->> 1 and worded_flow = 'purchase'
    and payee in (select value from json_each(?))`;
  const [ranges, keys] = [dateRanges(credits.map((credit) => around(credit, before(RETURNED)))), credits.map(payeeKey)];

  const debits = Map.groupBy(
    select(sql, DEBIT, query, JSON.stringify(ranges), JSON.stringify([...new Set(keys)])),
    ({ payee }) => payee,
  );
  const ids = credits.flatMap(
    (credit, at) =>
      debits
        .get(keys[at] ?? "")
        ?.find(
          ({ id, vendor, date, amount_cents, currency }) =>
            !has(id) &&
            currency === credit.currency &&
            amount_cents > -credit.amount_cents &&
            within(dayOf(credit.date) - dayOf(date), RETURNED) &&
            likeVendor(vendor ?? "", credit.vendor ?? ""),
        )?.id ?? [],
  );
  return evidenceBy(sql, "id", new Set(ids));
}

/** The few kinds that meet by payee whatever their amounts: money that came back, and receipts that list no goods. */
function ofEqualPayee(workspace: Workspace, bySide: Map<Side, Evidence[]>, present: Set<Side>): Evidence[] {
  function search(from: Evidence[] | undefined, side: Side, window: Window, index: string, only: string): Evidence[] {
    const byKey = Map.groupBy((present.has(side) && from) || [], payeeKey);
    return selectEach(
      workspace.sql,
      `indexed by ${index} on side = '${side}' and payee = value ->> 0 and date between value ->> 1 and value ->> 2 and ${only}`,
      [...byKey].flatMap(([key, own]) =>
        dateRanges(own.map((each) => around(each, window))).map((range) => [key, ...range]),
      ),
    );
  }
  const moneyBack = (from: Evidence[] | undefined, side: Side, window: Window, only = "true"): Evidence[] =>
    search(from, side, window, "evidence_money_back", `amount_cents < 0 and ${only}`);
  const [receipts = [], invoices = [], credits = []] = (["purchase", "invoice", "credit"] as const).map((side) =>
    bySide.get(side),
  );
  const refunds = [...receipts, ...invoices].filter(({ amount_cents }) => amount_cents < 0);
  return [
    ...moneyBack(refunds, "credit", CREDITED),
    ...moneyBack(credits, "purchase", before(CREDITED)),
    ...moneyBack(credits, "invoice", before(CREDITED)),
    ...moneyBack(
      bySide.get("debit"),
      "credit",
      RETURNED,
      "vendor_key is null and worded_flow in ('deposit', 'unsorted')",
    ).filter(mayBeReturn),
    ...paidBefore(workspace, credits.filter(mayBeReturn)),
    ...search(invoices, "purchase", LATE, "evidence_on_account", "marks ->> 'on_account'"),
    ...search(
      receipts.filter(({ marks }) => marks.on_account),
      "invoice",
      before(LATE),
      "evidence_open",
      "settled is not 'exact'",
    ),
  ];
}

function sidesPresent(sql: SqlStorage): Set<Side> {
  const sides = new Set(REACH.flatMap((reach) => [reach[0], reach[1]]));
  const query = "from json_each(?) where exists (select 1 from evidence where side = value)";
  const present = selectColumn(sql, asText("value"), query, JSON.stringify([...sides]));
  return sides.intersection(new Set(present));
}

/**
 * All that exact matching must decide again with `from`, which is not in the result. The search keeps to equal amounts and numbers,
 * but for a few rare kinds, and so stays small however full the books are.
 */
export function exactNeighbours(workspace: Workspace, from: Evidence[]): Evidence[] {
  const { sql } = workspace;
  const present = sidesPresent(sql);
  const found: Evidence[][] = [];
  for (let last = from; last.length > 0; found.push(last)) {
    const bySide = Map.groupBy(last, sideOf);
    last = workspace.take([
      ...ofEqualAmount(sql, bySide, present),
      ...ofEqualNumber(sql, bySide),
      ...ofEqualInvoice(sql, bySide, present),
      ...ofEqualPayee(workspace, bySide, present),
    ]);
  }
  return found.flat();
}
