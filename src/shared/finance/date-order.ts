import { daysBetween } from "../core/dates.ts";
import { DateOrder } from "../core/time.ts";
import { type Issuer, issuerKey, type KnownOrders } from "./contracts/readings.ts";
import type { OrderFinding, TwoWayDate } from "./contracts/receipt.ts";

/** One document's evidence of an order. */
export type Witness = Issuer & { shown: DateOrder; answered: boolean };

export interface OrderSources {
  known: KnownOrders | undefined;
  /** The answer that was given for a statement's layout. */
  remembered?: DateOrder | undefined;
  setting: DateOrder | null;
  rule: DateOrder | null;
}

const agreed = (witnesses: Witness[]): DateOrder | undefined =>
  witnesses.every(({ shown }) => shown === witnesses[0]?.shown) ? witnesses[0]?.shown : undefined;

/** Where a person has answered about an issuer whose documents differ, the latest word stands. */
const ofIssuer = (witnesses: Witness[]): DateOrder | undefined =>
  witnesses.some(({ answered }) => answered) ? witnesses.at(-1)?.shown : agreed(witnesses);

/** An answer about one vendor settles what the documents leave open, but does not overrule all of them. */
function ofBooks(witnesses: Witness[]): DateOrder | undefined {
  const answers = witnesses.filter(({ answered }) => answered);
  return agreed(agreed(witnesses.filter(({ answered }) => !answered)) ? witnesses : answers);
}

/** What the witnesses, oldest first, settle. A majority settles nothing. */
export function knownOrders(witnesses: Witness[]): KnownOrders {
  const settle = (groups: Map<string, Witness[]>, rule: typeof agreed): Record<string, DateOrder> =>
    Object.fromEntries([...groups].map(([key, own]) => [key, rule(own)]).filter(([, order]) => order));
  const named = witnesses.filter(({ source }) => source !== null);
  return {
    issuers: settle(Map.groupBy(named, issuerKey), ofIssuer),
    currencies: settle(
      Map.groupBy(witnesses, ({ currency }) => currency),
      ofBooks,
    ),
  };
}

/** The order for a document that shows none by itself, from the first source that has one. Null means: ask. */
export const booksOrder = (issuer: Issuer, { known, remembered, setting, rule }: OrderSources): DateOrder | null =>
  known?.issuers[issuerKey(issuer)] ?? remembered ?? setting ?? known?.currencies[issuer.currency] ?? rule;

/** A pending row, or one booked over a weekend, is dated a few days ahead. */
const DAYS_AHEAD = 7;

/** A date as written, and what it is under each order: `YYYY-MM-DD`, `MM-DD` with no year, or null for no day. */
export type WrittenDate = { text: string; readings: Record<DateOrder, string | null> };

interface OrderClues {
  /** The dates that would go into the books. */
  dates: WrittenDate[];
  /** What the document proves by a day past the 12th. Not even an answer changes it. */
  proven?: DateOrder | null;
  /** A person's answer about this very document. */
  answered?: DateOrder;
  /** What the document shows in other ways: by its headings, its period or its country. */
  shown?: DateOrder | null;
  /** What the books know: see `booksOrder`. */
  outside: DateOrder | null;
  today: string;
}

export interface SettledOrder {
  /** Where `doubt` is set this is only a stand-in, so that the rest of the document can be read. */
  order: DateOrder;
  finding: OrderFinding;
  doubt: { question: "date_order"; reason: string } | null;
}

export const isTwoWay = (date: WrittenDate): date is TwoWayDate =>
  date.readings.MDY !== null && date.readings.DMY !== null && date.readings.MDY !== date.readings.DMY;

/** The one order under which no date lies in the future, if the other has such a date. */
export function pastOrder(dates: WrittenDate[], today: string): DateOrder | null {
  const possible = DateOrder.options.filter((order) =>
    dates.every(({ readings: { [order]: date } }) => date?.length !== 10 || daysBetween(today, date) <= DAYS_AHEAD),
  );
  return possible.length === 1 ? (possible[0] ?? null) : null;
}

/** With the month's name, as in "4 March 2025", which reads alike to everyone. */
export function spellDate(date: string): string {
  const dated = date.length === 10;
  const style = { day: "numeric", month: "long", year: dated ? "numeric" : undefined, timeZone: "UTC" } as const;
  return new Date(dated ? date : `2000-${date}`).toLocaleDateString("en-GB", style);
}

export const describeTwoWay = ({ text, readings }: TwoWayDate): string =>
  `The date "${text}" may be ${spellDate(readings.MDY)} or ${spellDate(readings.DMY)}, and nothing shows which.`;

/** The order in which to read a file of rows, or the question to ask when it matters and nothing settles it. */
export function settleOrder({ dates, proven, answered, shown, outside, today }: OrderClues): SettledOrder {
  const example = dates.find(isTwoWay);
  const own = proven ?? answered ?? shown ?? pastOrder(dates, today);
  const finding: OrderFinding = {
    shown: proven ?? answered ?? shown ?? null,
    assumed: example && !own ? outside : null,
    open: Boolean(example && !own && !outside),
    example: example ? { text: example.text, readings: example.readings } : null,
  };
  const reason = example && `${describeTwoWay(example)} Say whether the month comes first or the day.`;
  const doubt = finding.open && reason ? { question: "date_order" as const, reason } : null;
  return { order: own ?? outside ?? "MDY", finding, doubt };
}
