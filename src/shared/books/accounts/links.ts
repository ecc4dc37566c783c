// What two statements show of each other: that they are of one account, or of two. The answer is the same either way
// round, so the accounts do not depend on the order of arrival.
import { dayOf } from "../../finance/matching/claims.ts";
import {
  covers,
  POSTING_DAYS,
  pairRows,
  type Sheet,
  type Sighting,
  suspectRows,
} from "../../finance/matching/same-rows.ts";

/**
 * `rows`: they overlap and agree. `balance`: one opens as the other closed. `sequel`: it only looks like the next.
 * `doubt`: they show the same payment, and too little else to join them by.
 */
export type Basis = "rows" | "balance" | "sequel" | "apart" | "doubt";
/** Of two links of one basis, the stronger is followed first. */
export type Link = { basis: Basis; strength: number };

export interface Outline extends Omit<Sheet<unknown>, "rows"> {
  currency: string;
  account_type: string | null;
  layout: string | null;
  opening_cents: number | null;
  closing_cents: number | null;
}

/** Rows are signed as evidence is, money out being positive. `start_cents` is the balance before the first of them. */
export type Excerpt = Outline & { rows: Sighting[]; start_cents: number | null };

/** A download that prints no period may be silent for weeks at either end. */
export const SEQUEL_DAYS = 45;
/** A bank charges each of a customer's accounts alike, on the same day. */
const CHARGED_ALIKE = /\b(?:fees?|service charge|maintenance|interest|dividend)\b/i;
/** Above this, such words are more likely a school's fees or a gardener's maintenance. */
const LARGEST_CHARGE_CENTS = 5_000;

const THROUGH_A_WALLET = /\b(?:paypal|venmo|(?:transfer)?wise|cash app)\b|^pp ?\*/i;

/** A bank's download shows the payments that it funded through a wallet, under the wallet's name. */
const funds = (bank: Excerpt, wallet: Excerpt, shared: Sighting[]): boolean =>
  wallet.account_type === "wallet" &&
  bank.account_type !== "wallet" &&
  bank.kind === "statement" &&
  2 * shared.filter(({ description }) => THROUGH_A_WALLET.test(description)).length > shared.length;

const daysInCommon = (a: Outline, b: Outline): number =>
  Math.min(dayOf(a.last_date), dayOf(b.last_date)) - Math.max(dayOf(a.first_date), dayOf(b.first_date)) + 1;

function dailyBalances({ rows, start_cents }: Excerpt, days: number[]): number[] {
  const spent = new Map<number, number>();
  for (const { date, posted_date, amount_cents } of rows) {
    const day = dayOf(posted_date ?? date);
    spent.set(day, (spent.get(day) ?? 0) + amount_cents);
  }
  const latestFirst = [...spent].sort(([a], [b]) => b - a);
  let balance = start_cents ?? 0;
  return days.map((day) => {
    while ((latestFirst.at(-1)?.[0] ?? Infinity) <= day) balance -= latestFirst.pop()?.[1] ?? 0;
    return balance;
  });
}

/** How many different balances the two agree on, or null where one has none. */
function balancesAgreed(a: Excerpt, b: Excerpt, shared_cents: number): number | null {
  if (a.start_cents === null || b.start_cents === null) return null;
  const eve = Math.max(dayOf(a.first_date), dayOf(b.first_date)) - 1;
  const days = Array.from({ length: Math.max(0, daysInCommon(a, b) + 1) }, (_, at) => eve + at);
  const theirs = dailyBalances(b, days);
  const agreed = new Set<number | null>(dailyBalances(a, days).filter((cents, at) => cents === theirs[at]));
  if (a.closing_cents !== null && a.closing_cents === b.closing_cents) agreed.add(a.closing_cents);
  // Two downloads may each be cut in the middle of a day.
  const joins = (early: Excerpt, late: Excerpt): boolean =>
    early.closing_cents !== null && early.closing_cents + shared_cents === late.opening_cents;
  return Math.max(agreed.size, Number(joins(a, b) || joins(b, a)));
}

/** Those of its unpaired rows that the other should show. The other may have been cut short on its first or last day. */
function lacking(own: Excerpt, other: Excerpt, unpaired: Sighting[]): number {
  const isCut = ({ date }: Sighting): boolean =>
    (date === other.last_date && own.last_date > date) || (date === other.first_date && own.first_date < date);
  return unpaired.filter((row) => covers(other, row) && !isCut(row)).length;
}

/** Whether it would be a coincidence for two accounts to have this row. */
export const isRare = ({ description, amount_cents }: Sighting): boolean =>
  Math.abs(amount_cents) > (CHARGED_ALIKE.test(description) ? LARGEST_CHARGE_CENTS : 0);

export function linkByRows(a: Excerpt, b: Excerpt): Link | null {
  if (b.rows.length === 0) return null;
  const pairs = pairRows(a, b, { known: 0, allowed: () => true });
  const seen = new Set([...pairs].flat());
  const unseen = ({ rows }: Excerpt): Sighting[] => rows.filter((row) => !seen.has(row));
  const pending = suspectRows({ ...a, rows: unseen(a) }, { ...b, rows: unseen(b) }, { overlap: false });
  for (const { ours, theirs } of pending) seen.add(ours).add(theirs);

  const shared = [...pairs.keys(), ...pending.map(({ ours }) => ours)];
  if (funds(a, b, shared) || funds(b, a, [...pairs.values(), ...pending.map(({ theirs }) => theirs)])) return null;
  const telling = shared.filter(({ description }) => !CHARGED_ALIKE.test(description)).length;
  const lacks = [lacking(a, b, unseen(a)), lacking(b, a, unseen(b))];
  const [fewer, more] = [Math.min(...lacks), Math.max(...lacks)];
  const agreed = balancesAgreed(
    a,
    b,
    shared.reduce((sum, row) => sum + row.amount_cents, 0),
  );
  const link: Link = { basis: "rows", strength: shared.length };
  if (agreed !== null && agreed > 1) return link;
  // Rows that the other lacks prove no second account, since a download may be filtered. Balances that differ too do.
  const doubt: Link | null =
    pairs.keys().some(isRare) && (agreed !== 0 || fewer === 0) ? { basis: "doubt", strength: 0 } : null;
  // A file's balance may be that of the day of its download, so rows that plainly agree outweigh it.
  if (agreed === 0) return telling > 1 && shared.length > 2 * more ? link : doubt;
  if (telling === 0) return shared.length > 2 * more ? link : doubt;
  return shared.length > fewer || shared.length >= more ? link : doubt;
}

/** For two that share no rows. `likeness` gives the part of their payees that they have in common. */
export function linkByOutline(a: Outline, b: Outline, likeness: () => number): Link | null {
  const [early, late] = a.first_date + a.last_date <= b.first_date + b.last_date ? [a, b] : [b, a];
  const common = daysInCommon(a, b);
  const follows = late.last_date > early.last_date && late.first_date > early.first_date && common <= 2 * POSTING_DAYS;
  if (a.currency !== b.currency) return null;
  const carried = early.closing_cents === null || late.opening_cents === null ? null : late.opening_cents;
  const isCarried = carried !== null && carried === early.closing_cents;
  // Any number of accounts stand at nothing.
  if (isCarried && carried !== 0 && (follows || common <= 1)) return { basis: "balance", strength: -Math.abs(common) };
  if (!follows) return { basis: "apart", strength: 0 };
  const types = new Set([a.account_type, b.account_type].filter((type) => type !== null));
  const looksAlike = a.kind === b.kind && a.layout === b.layout && types.size < 2;
  if (!looksAlike || -common > SEQUEL_DAYS || (carried !== null && !isCarried)) return null;
  return { basis: "sequel", strength: likeness() };
}
