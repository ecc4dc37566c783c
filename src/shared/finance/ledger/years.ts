import { parseDate } from "../../core/dates.ts";
import type { DateOrder } from "../../core/time.ts";
import { type Day, endingIn, inYear, MONTH, nearest } from "../statement/printed/days.ts";
import type { LedgerLine } from "./entry.ts";

const HEADING = new RegExp(
  `(?:(${MONTH}),? (?:\\d\\d?,? )?)?(?<![\\d#]|(?:acct|account|ending|no\\.?) )(20[0-4]\\d)(?!\\d)`,
  "gi",
);

/** Days under a heading that gives only the year are all in it, except across a new year, where most of them are. */
function withinYear(days: Day[], order: DateOrder, year: number): (string | null)[] {
  const months = days.map((day) => Number(day.readings[order]?.slice(0, 2)));
  const turn = months.findIndex((month, at) => month <= 2 && (months[at - 1] ?? 0) >= 11);
  const first = turn > 0 && turn * 2 <= days.length ? year - 1 : year;
  return days.map((day, at) => inYear(day, order, day.year ?? (turn > 0 && at >= turn ? first + 1 : first)));
}

/** The date of each entry's day. One with no year takes it from the answer, the heading above it, or a dated neighbour. */
export function entryDates(
  lines: LedgerLine[],
  order: DateOrder,
  answered: number | undefined,
): Map<Day, string | null> {
  const runs: { heading: RegExpExecArray | undefined; days: Day[] }[] = [{ heading: undefined, days: [] }];
  for (const line of lines) {
    const heading = line.kind === "note" && !answered ? [...line.text.matchAll(HEADING)].at(-1) : undefined;
    if (heading) runs.push({ heading, days: [] });
    if (line.kind === "entry" && line.day) runs.at(-1)?.days.push(line.day);
  }
  const dates = new Map<Day, string | null>();
  for (const { heading = runs[1]?.heading, days } of runs) {
    const known = answered ?? days.findLast((day) => day.year !== null)?.year;
    const middle = heading?.[1] ? parseDate(`${heading[1]} 15, ${heading[2]}`, order) : null;
    let found: (string | null)[] = [];
    if (known) found = endingIn(days, order, known);
    else if (middle) found = days.map((day) => nearest(day, order, middle));
    else if (heading) found = withinYear(days, order, Number(heading[2]));
    for (const [at, day] of days.entries()) dates.set(day, found[at] ?? null);
  }
  return dates;
}
