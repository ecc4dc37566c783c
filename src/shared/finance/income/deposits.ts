// Which deposit a paper is about.

import { daysBetween } from "../../core/dates.ts";
import { addUp } from "../../core/money.ts";
import type { Gift, IncomePaperKind, IncomePaperReading } from "../contracts/income.ts";
import { isSameGiver } from "./givers.ts";

export interface Deposit {
  unit_id: string;
  date: string;
  /** Whom its own row names. */
  giver: string | null;
  /** It may be cash and checks that somebody took to the bank. */
  byHand: boolean;
}

/** Days from the paper to its deposit: the earliest, the latest that is usual, and the latest of all. */
const WINDOWS: Record<IncomePaperKind, [number, number, number]> = {
  deposit_slip: [-1, 5, 10],
  count_sheet: [0, 6, 21],
  gift_notice: [-5, 10, 45],
};
export const MAX_DAYS_TO_DEPOSIT = 45;

/** `deposits` are of the paper's amount and currency. With no `match`, a person chooses among `candidates`. */
export function findDeposit(
  { kind, dates, gifts }: Pick<IncomePaperReading, "kind" | "dates" | "gifts">,
  deposits: Deposit[],
): { match: Deposit | null; candidates: Deposit[] } {
  const [earliest, usual, latest] = WINDOWS[kind];
  const giver = kind === "gift_notice" && gifts.length === 1 ? gifts[0]?.giver : null;
  const within = (last: number) => (deposit: Deposit) =>
    dates.some((date) => daysBetween(date, deposit.date) >= earliest && daysBetween(date, deposit.date) <= last);
  const isNamed = (deposit: Deposit): boolean => Boolean(giver && deposit.giver && isSameGiver(giver, deposit.giver));
  const possible = deposits
    .filter((deposit) => (kind === "gift_notice" ? !giver || !deposit.giver || isNamed(deposit) : deposit.byHand))
    .filter((deposit) => dates.length === 0 || within(latest)(deposit));
  const named = possible.filter(isNamed);
  const likely = named.length > 0 ? named : possible;
  const soon = likely.filter(within(usual));
  const candidates = soon.length > 0 ? soon : likely;
  // Without a name it takes a usual date: a lone deposit long after may be another, whose own paper has not come.
  const isShown = named.length > 0 || soon.length > 0;
  return { match: isShown && candidates.length === 1 ? (candidates[0] ?? null) : null, candidates };
}

const detail = (gifts: Gift[]): number =>
  gifts.filter(({ giver }) => giver).length +
  gifts.filter(({ fund }) => fund).length +
  Number(gifts.some(({ category }) => category)) / 2;

/** The gifts that split a deposit: its most telling paper's, or those of several that it banks together. */
export function giftsOf(papers: Pick<IncomePaperReading, "gifts" | "net_cents">[], cents: number): Gift[] {
  const lists = papers.map(({ gifts, net_cents }) =>
    gifts.length === 1 && net_cents === cents ? gifts.map((gift) => ({ ...gift, amount_cents: cents })) : gifts,
  );
  const whole = [...lists, lists.flat()].filter((gifts) => addUp(gifts.map((gift) => gift.amount_cents)) === cents);
  return whole.sort((a, b) => detail(b) - detail(a))[0] ?? [];
}
