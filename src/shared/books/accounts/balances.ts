// An account's balance on a day, from the balances that its statements print or a person typed.

import { byText, dateOf, dayOf } from "../../finance/matching/claims.ts";
import type { Account, Days } from "../contracts/accounts.ts";

export const shift = (date: string, days: number): string => dateOf(dayOf(date) + days);

export type Balanced = Days & {
  document_id: string;
  opening_cents: number | null;
  closing_cents: number | null;
  /** Without one, its days are only those from its first row to its last. */
  has_period: boolean;
  /** It shows nothing that happened after this day. */
  received_on: string | null;
};

export interface Figures {
  statements: Balanced[];
  typed: Account["typed_balances"];
  /** The account's rows after one day and up to another, each counted once. With a document, only those that it shows. */
  between(after: string, through: string, document_id?: string): { count: number; cents: number };
}

/** The balance at the end of `date`. An `open` one is a download's last, and no row is known to have followed. */
export type Anchor = {
  date: string;
  cents: number;
  source: "opening" | "closing" | "open" | "typed";
  document_id?: string;
};

/** A statement that ends on the month's last working day is the month's. */
const WEEKEND_DAYS = 3;
/** A file that starts later than this after a month may follow a whole month that was never sent in. */
const NEXT_FILE_DAYS = 27;

export function anchorsOf({ statements, typed }: Figures): Anchor[] {
  const printed = statements.flatMap(
    ({ from, to, opening_cents, closing_cents, has_period, document_id }): Anchor[] => [
      ...(opening_cents === null
        ? []
        : [{ date: shift(from, -1), cents: opening_cents, source: "opening" as const, document_id }]),
      ...(closing_cents === null
        ? []
        : [
            {
              date: to,
              cents: closing_cents,
              source: has_period ? ("closing" as const) : ("open" as const),
              document_id,
            },
          ]),
    ],
  );
  const own = typed.map(({ date, balance_cents }): Anchor => ({ date, cents: balance_cents, source: "typed" }));
  return [...printed, ...own].sort((a, b) => byText(a.date, b.date));
}

/** The known balance from which to work out that of `date`: the last by then, or else the first there is. */
export function anchorFor(figures: Figures, date: string): Anchor | undefined {
  const anchors = anchorsOf(figures);
  return anchors.findLast((anchor) => anchor.date <= date) ?? anchors[0];
}

/** What was typed for the end of `date`, else the running balance of a statement that covers `covered`. */
function stated({ statements, typed, between }: Figures, date: string, covered: string): number | undefined {
  const said = typed.find((each) => each.date === date);
  if (said) return said.balance_cents;
  const [statement] = statements
    .filter(({ from, to, opening_cents }) => opening_cents !== null && from <= covered && to >= covered)
    .sort((a, b) => Number(b.has_period) - Number(a.has_period) || byText(b.from, a.from));
  if (!statement) return undefined;
  const { from, to, opening_cents, closing_cents, document_id } = statement;
  if (date === to && closing_cents !== null) return closing_cents;
  return (opening_cents ?? 0) + between(shift(from, -1), date, document_id).cents;
}

const carried = ({ between }: Figures, { date, cents }: Anchor, to: string): number =>
  date <= to ? cents + between(date, to).cents : cents - between(to, date).cents;

export function latestBalance(figures: Figures, last_day: string): { cents: number; on: string } | null {
  const anchor = anchorsOf(figures).at(-1);
  if (!anchor) return null;
  const after = figures.between(anchor.date, "9999-01-01");
  return { cents: anchor.cents + after.cents, on: last_day > anchor.date ? last_day : anchor.date };
}

export interface MonthBalances {
  opening_cents: number | null;
  closing_cents: number | null;
  /** The day of the closing balance, where it is known to stop short of the month's end. */
  only_until: string | null;
}

/** A download is taken to stop short where a month of its pace would end so quietly less often than this. */
const LEAST_CHANCE = 1e-4;

/** Whether a download with no period, whose last row is on `last`, was made before the month ended. */
function stopsShort({ statements, between }: Figures, month: Days, last: string): boolean {
  const downloads = statements.filter(({ to }) => to === last);
  if (downloads.every(({ received_on }) => received_on !== null && received_on < month.to)) return true;
  if (shift(last, WEEKEND_DAYS) >= month.to) return false;
  const eve = shift(month.from, -1);
  const share = (dayOf(last) - dayOf(eve)) / (dayOf(month.to) - dayOf(eve));
  return share ** between(eve, last).count < LEAST_CHANCE;
}

export function monthBalances(figures: Figures, month: Days): MonthBalances {
  const eve = shift(month.from, -1);
  const anchors = anchorsOf(figures);
  const isQuiet = (after: string, through: string): boolean => figures.between(after, through).count === 0;

  const statedOpening = stated(figures, eve, month.from);
  const first = anchors.find(({ date, source }) => date > eve && date < month.to && source === "opening");
  const start =
    statedOpening !== undefined
      ? { date: eve, cents: statedOpening, source: "opening" as const }
      : first && isQuiet(eve, first.date)
        ? first
        : (anchors.findLast(({ date }) => date <= eve) ?? anchors[0]);
  const opening_cents = start ? carried(figures, start, eve) : null;

  const statedClosing = stated(figures, month.to, month.to);
  // Two balances that come from one figure would agree whatever the rows were.
  const later = anchors.filter(({ date }) => date > eve && date > (start?.date ?? ""));
  if (statedClosing !== undefined) {
    return { opening_cents: later.length > 0 ? opening_cents : null, closing_cents: statedClosing, only_until: null };
  }
  const last = later.findLast(({ date }) => date < month.to);
  const next = later.find(({ date }) => date >= month.to);
  // The days after a download's last row are quiet ones if the next file opens at its balance.
  const follows = next?.source === "opening" && next.date < shift(month.to, NEXT_FILE_DAYS);
  const isCutShort =
    last && (follows ? carried(figures, next, last.date) !== last.cents : stopsShort(figures, month, last.date));
  const isWhole =
    last &&
    isQuiet(last.date, month.to) &&
    (last.source === "open" ? !isCutShort : shift(last.date, WEEKEND_DAYS) >= month.to);
  const end = isWhole ? last : (next ?? last);
  if (!end) return { opening_cents, closing_cents: null, only_until: null };
  return {
    opening_cents,
    closing_cents: carried(figures, end, month.to),
    only_until: isWhole || next ? null : end.date,
  };
}

/** Runs of days. Downloads that print no period run on across the quiet days between them. */
export function periodsOf(statements: Balanced[]): Days[] {
  const periods: Days[] = [];
  let previous: Balanced | undefined;
  for (const statement of statements.toSorted((a, b) => byText(a.from, b.from))) {
    const { from, to, opening_cents } = statement;
    const last = periods.at(-1);
    const isCarried = opening_cents !== null && opening_cents === previous?.closing_cents;
    if (!last || !(isCarried || from <= shift(last.to, 1))) periods.push({ from, to });
    else if (to > last.to) last.to = to;
    if (!previous || to >= previous.to) previous = statement;
  }
  return periods;
}
