import { daysBetween } from "../../../core/dates.ts";
import type { DateOrder } from "../../../core/time.ts";
import type { Statement } from "../../contracts/statement.ts";
import type { TextLine } from "../../contracts/text.ts";
import { type Day, endingIn, findDays, nearest, provenOrder } from "./days.ts";
import { asBalance } from "./figures.ts";
import { type Dating, middleOf, periodOf } from "./head.ts";
import type { Draft } from "./part.ts";
import type { Settled } from "./settle.ts";

/** A card purchase is dated when it was made, which can be well before the period in which it posts. */
const DAYS_BEFORE = 45;
const DAYS_AFTER = 5;

export function isOutside(date: string, period: Statement["period"]): boolean {
  return period !== null && (daysBetween(date, period.from) > DAYS_BEFORE || daysBetween(period.to, date) > DAYS_AFTER);
}

/** No total catches a misread date, but the period and the table of daily balances often do. */
export function misreadDate(
  { part, amounts }: Settled,
  dateOf: (day: Day) => string,
  statement: Statement,
): string | null {
  const { period, account_type } = statement;
  const card = account_type === "card";
  const posted = part.drafts.map(({ days }) => days.map(dateOf).sort().at(-1) ?? "");
  const stray = part.drafts.find(({ days }, at) => {
    const date = posted[at] ?? "";
    return period && (!card || days.length > 1) && (daysBetween(date, period.from) > DAYS_AFTER || date > period.to);
  });
  if (stray) return `Line ${stray.line + 1} is dated outside the statement's period.`;
  const { opening } = part;
  const off = part.daily.slice(0, 366).find(({ day, balance }) => {
    const date = dateOf(day);
    const moved = amounts.reduce((sum, cents, at) => ((posted[at] ?? "") <= date ? sum + cents : sum), 0);
    return opening && asBalance(opening, card) + moved !== asBalance(balance, card);
  });
  if (off) return `The rows up to ${off.day.text} do not give the daily balance on line ${off.line + 1}.`;
  const listed = new Set(part.daily.map(({ day }) => dateOf(day)));
  const unlisted = listed.size > 1 ? part.drafts.find((_, at) => !listed.has(posted[at] ?? "")) : undefined;
  return unlisted ? `Line ${unlisted.line + 1} is dated on a day that has no daily balance.` : null;
}

/**
 * A date that OCR could not confirm, unless the statement does: by a table of daily balances, which `misreadDate`
 * tries it against, or by the same date on the rows above and below it.
 */
export function faintDate({ part }: Settled, lines: TextLine[]): string | null {
  if (part.opening && part.daily.length > 1) return null;
  const printed = (draft: Draft | undefined): string | undefined => draft?.days.map(({ text }) => text).join();
  const isSure = ({ line }: Draft): boolean => !lines[line]?.unsure;
  const faint = part.drafts.find((draft, at) => {
    const beside = [part.drafts[at - 1], part.drafts[at + 1]];
    return !isSure(draft) && !beside.every((other) => other && isSure(other) && printed(other) === printed(draft));
  });
  return faint ? `The date on line ${faint.line + 1} is hard to make out.` : null;
}

/** Rows with no year take the statement's, so one faint digit in its date would move them all. */
export function faintYear(days: Day[], dating: Dating, lines: TextLine[]): string | null {
  const own = dating.range?.[1] ?? dating.issued;
  if (!own?.year || days.every(({ year }) => year !== null)) return null;
  const isSure = lines.some(({ text, unsure }) => !unsure && findDays(text).some(({ year }) => year === own.year));
  const faint = isSure ? -1 : lines.findIndex(({ text, unsure }) => unsure && text.includes(own.text));
  return faint < 0
    ? null
    : `The statement's date on line ${faint + 1}, which gives the rows their year, is hard to make out.`;
}

/** The order that the statement itself settles: by a day past the 12th, or by which way its rows fit its period. */
export function ownOrder(days: Day[], dating: Dating): DateOrder | null {
  const proven = provenOrder(days) ?? provenOrder([...(dating.range ?? []), ...(dating.issued ? [dating.issued] : [])]);
  if (proven) return proven;
  const fitting = (["MDY", "DMY"] as const).filter((order) => {
    const period = periodOf(dating, order);
    return period && days.every((day) => !isOutside(nearest(day, order, period.to) ?? period.to, period));
  });
  return fitting.length === 1 ? (fitting[0] ?? null) : null;
}

/** The date of each day, null for one that does not exist; or null for all when nothing gives a year. */
export function datesOf(
  days: Day[],
  dating: Dating,
  order: DateOrder,
  year: number | undefined,
): Map<Day, string | null> | null {
  if (days.length === 0) return new Map();
  const middle = year === undefined ? middleOf(dating, order) : null;
  if (middle) return new Map(days.map((day) => [day, nearest(day, order, middle)]));
  const last = days.findLast((day) => day.year !== null);
  const known = year ?? last?.year;
  if (!known) return null;
  const dates = endingIn(days, order, known);
  return new Map(days.map((day, at) => [day, dates[at] ?? null]));
}
