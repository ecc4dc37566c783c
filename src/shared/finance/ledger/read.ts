import { parseDate } from "../../core/dates.ts";
import type { DateOrder } from "../../core/time.ts";
import {
  type LedgerEntry,
  type LedgerReading,
  MAX_STATEMENT_ROWS,
  type StatementOptions,
  type StatementQuestion,
} from "../contracts/statement.ts";
import type { DocumentText } from "../contracts/text.ts";
import { countryOrder } from "../country.ts";
import { isTwoWay } from "../date-order.ts";
import { describeDifference } from "../statement/outcome.ts";
import { type Day, endingIn, inYear, MONTH, nearest, provenOrder, settleDays } from "../statement/printed/days.ts";
import { type LedgerLine, readLines, type Written } from "./lines.ts";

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

type Entry = Written & { line: number };

const NO_ENTRIES = 'No checks were found. Give one a line, as in "1042 3/4/2025 Acme Plumbing 125.00".';

/** Sorts entries by what the running balance did: rose by their amount, or moved by something else. */
function byBalance(lines: LedgerLine[]): { deposits: Set<Entry>; off: Entry[] } {
  const found = { deposits: new Set<Entry>(), off: [] as Entry[] };
  let balance: number | null = null;
  for (const line of lines) {
    if (line.kind === "note") continue;
    const next = line.kind === "unread" ? null : line.balance;
    if (line.kind === "entry" && balance !== null && next !== null) {
      if (next === balance + line.cents && line.check_number === null) found.deposits.add(line);
      else if (next !== balance - line.cents) found.off.push(line);
    }
    balance = next;
  }
  return found;
}

/** The first total that is the sum neither of the checks since the last one nor of all so far, and how far off it is. */
function missedTotal(lines: LedgerLine[]): { line: number; difference: number } | null {
  let [all, recent] = [0, 0];
  const whole = lines.reduce((sum, line) => sum + (line.kind === "entry" ? line.cents : 0), 0);
  for (const line of lines) {
    if (line.kind === "entry") [all, recent] = [all + line.cents, recent + line.cents];
    if (line.kind !== "passed") continue;
    // Below a deposit, a void check or a balance carried over, a total may count it or not.
    if (line.total === undefined) return null;
    if (all > 0 && ![all, recent, whole].includes(line.total))
      return { line: line.line, difference: line.total - (recent || all) };
    recent = 0;
  }
  return null;
}

/** Reads a typed check register. Deposits and void checks are no entries. */
export function readLedger(text: DocumentText, options: StatementOptions): LedgerReading {
  if (text.lines.length > MAX_STATEMENT_ROWS) {
    return { outcome: "unreadable", reason: `It has over ${MAX_STATEMENT_ROWS} lines. Send fewer pages at a time.` };
  }
  const { answer } = options;
  const skipped = new Set(answer.skip_lines);
  const lines = readLines(text, Number(options.today.slice(0, 4)), answer.columns).filter(
    ({ line }) => !skipped.has(line + 1),
  );
  const { deposits, off } = byBalance(lines);
  const written = lines.filter((line): line is Entry => line.kind === "entry" && !deposits.has(line));
  const days = written.flatMap(({ day }) => day ?? []);
  // Further down, a note may name any place that money went to.
  const notes = lines.flatMap((line) => (line.kind === "note" && line.line < (written[0]?.line ?? 0) ? line.text : []));
  const shown = provenOrder(days) ?? (days.some(isTwoWay) ? countryOrder(notes.join("\n")) : null);
  const { order, finding: dating, doubt: unordered } = settleDays(days, shown, options);
  const dates = entryDates(lines, order, answer.year);
  const entries = written.map(({ check_number, day, payee, cents, memo, line }): LedgerEntry => {
    return { check_number, date: (day && dates.get(day)) ?? null, payee, amount_cents: cents, memo, line };
  });

  const quote = (line: number): string =>
    `Line ${line + 1} ("${text.lines[line]?.text.replace(/\s+/g, " ").slice(0, 100)}")`;
  const hold = (question: StatementQuestion, reason: string): LedgerReading => ({
    outcome: "held",
    entries,
    question,
    reason,
    dating,
  });
  const unread = lines.find((line) =>
    line.kind === "entry" ? line.day !== null && line.day.readings[order] === null : line.kind === "unread",
  );
  if (unread) {
    const mend =
      "Correct it and send the page again. If it is no check, leave the line out. A program answers skip_lines.";
    return hold("skip_lines", `${quote(unread.line)} cannot be read as a check. ${mend}`);
  }
  if (entries.length === 0) return { outcome: "unreadable", reason: NO_ENTRIES };
  if (unordered) return hold(unordered.question, unordered.reason);
  if (answer.accept) return { outcome: "read", entries, dating };
  const missed = deposits.size === 0 ? missedTotal(lines) : null;
  if (missed)
    return hold(
      "accept",
      `${quote(missed.line)} is ${describeDifference(missed.difference)} away from the sum of the checks. Correct the page, or answer accept.`,
    );
  const balances = lines.filter((line) => "balance" in line && line.balance !== null).length;
  const titled = text.lines.slice(0, 20).some((line) => /\bbal(?:ance)?\b/i.test(line.text));
  const twice =
    !titled && (balances < 2 || off.length * 2 >= balances)
      ? written.find(({ balance }) => balance !== null)
      : undefined;
  if (twice)
    return hold(
      "accept",
      `${quote(twice.line)} has two amounts. Accept it if the first is the check's, or correct it.`,
    );
  // A slip in a balance is the writer's arithmetic, and leaves the check as written.
  return { outcome: "read", entries, dating };
}
