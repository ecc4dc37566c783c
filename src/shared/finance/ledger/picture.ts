// Reads a picture of a ledger or of checks. OCR misreads handwriting, so nothing here is taken on trust: an entry
// waits for the bank's row with its number and amount, or for a person to type it.

import type { DateOrder } from "../../core/time.ts";
import type { Check } from "../check/read.ts";
import type { ReadEntry } from "../contracts/entries.ts";
import type { StatementOptions } from "../contracts/statement.ts";
import type { DocumentText } from "../contracts/text.ts";
import { countryOrder } from "../country.ts";
import { isTwoWay } from "../date-order.ts";
import { checkDigits } from "../matching/claims.ts";
import { type Day, inYear, provenOrder, settleDays } from "../statement/printed/days.ts";
import { type MendedLine, mendLines } from "./handwriting.ts";
import { type LedgerLine, NUMBERED, readHeadings, readLines } from "./lines.ts";
import { entryDates } from "./read.ts";

type Page = { lines: LedgerLine[]; mended: MendedLine[] };

/** Clean print has about 0.9 from Tesseract and more from PP-OCR. */
const LEGIBLE = 0.7;
const OTHER_PAPER = /\b(?:statement|invoice|receipt|sub ?total|cashier|bill to)\b/i;
const BANK_WORDS = /^(?:check|cheque|pos|ach|debit)\b/i;

function readPage(text: DocumentText, year: number): Page {
  const mended = mendLines(text.lines);
  const lines = text.lines.map(({ page }, at) => ({ page, text: mended[at]?.text ?? "" }));
  return { mended, lines: readLines({ source: text.source, lines }, year) };
}

/** A void or an unreadable line has a number too, and it tells which numbers its neighbours should have. */
function numberOf(line: LedgerLine, { mended }: Page): string | null {
  if (line.kind === "entry") return line.check_number;
  const text = line.kind === "note" ? "" : (mended[line.line]?.text ?? "");
  return checkDigits((NUMBERED.exec(text) ?? /^(?:\S*[/-]\S* +)?(\d{3,6})(?: |$)/.exec(text))?.[1] ?? null);
}

const follows = (numbers: number[], at: number): boolean =>
  [-2, -1, 1, 2].some((step) => Math.abs((numbers[at + step] ?? Number.NaN) - (numbers[at] ?? 0)) === Math.abs(step));

const isConsecutive = (numbers: number[]): boolean =>
  numbers.filter((_, at) => follows(numbers, at)).length * 2 > numbers.length;

/**
 * The lines whose number breaks the page's sequence. The same sum is often paid every week, so one misread digit
 * could make an entry the twin of another check.
 */
function outOfSequence(page: Page): Set<number> {
  const numbered = page.lines.filter((line) => numberOf(line, page) !== null);
  const numbers = numbered.map((line) => Number(numberOf(line, page)));
  const [consecutive, alike] = [isConsecutive(numbers), Map.groupBy(numbers, (number) => number)];
  const strays = numbered.filter((_, at) => {
    const [before = Number.NaN, number = 0, after = Number.NaN] = [numbers[at - 1], numbers[at], numbers[at + 1]];
    const between = (number - before) * (after - number) > 0;
    if ((alike.get(number)?.length ?? 0) > 1) return !(between && follows(numbers, at));
    return consecutive && !between && !follows(numbers, at);
  });
  return new Set(strays.map(({ line }) => line));
}

/** An open order holds nothing up, since the bank's row dates the expense: a date that needs it is left empty. */
function orderOf(days: Day[], text: DocumentText, options: StatementOptions): { order: DateOrder; open: boolean } {
  const shown = provenOrder(days) ?? countryOrder(text.lines.map((line) => line.text).join("\n"));
  const { order, doubt } = settleDays(days, shown, options);
  return { order, open: doubt !== null };
}

/** Whether a picture with no title is a ledger: mostly numbered checks in sequence, with payees, and dates or a register's headings. */
export function isPicturedLedger(text: DocumentText): boolean {
  if (text.source !== "ocr" || text.lines.some((line) => OTHER_PAPER.test(line.text))) return false;
  const entries = readPage(text, Number.NaN).lines.filter((line) => line.kind === "entry");
  const checks = entries.filter(({ check_number, payee }) => check_number && payee && !BANK_WORDS.test(payee));
  const dated = checks.filter(({ day }) => day !== null).length;
  const ruled = text.lines.some((line) => readHeadings(line.text.split(/ +/))?.balance !== undefined);
  const numbers = checks.map(({ check_number }) => Number(check_number));
  return checks.length * 3 >= entries.length && (ruled || dated * 3 >= checks.length) && isConsecutive(numbers);
}

export function ledgerEntries(text: DocumentText, options: StatementOptions): ReadEntry[] {
  const page = readPage(text, Number(options.today.slice(0, 4)));
  const days = page.lines.flatMap((line) => (line.kind === "entry" && line.day) || []);
  const { order, open } = orderOf(days, text, options);
  const dates = entryDates(page.lines, order, options.answer.year);
  const strays = outOfSequence(page);
  const first = page.lines.find(({ kind }) => kind === "entry" || kind === "unread")?.line ?? -1;
  return page.lines.flatMap((read): ReadEntry[] => {
    const { line } = read;
    const { text: as_read = "", confidence = 1 } = text.lines[line] ?? {};
    const { amounts = [] } = page.mended[line] ?? {};
    const faint = confidence < LEGIBLE;
    const isScrawl = read.kind === "note" && line > first && faint && as_read.length > 12;
    const place = { id: String(line + 1), line, as_read, check_number: numberOf(read, page) };
    if (read.kind === "unread" || isScrawl) {
      const payee = /\p{L}[\p{L} .&']{2,60}/u.exec(as_read)?.[0].split("  ")[0]?.trim() ?? null;
      return [{ ...place, status: "illegible", date: null, payee, memo: null, amounts }];
    }
    if (read.kind !== "entry") return [];
    const { day, payee, memo, cents } = read;
    const date = day && !(open && isTwoWay(day)) ? (dates.get(day) ?? null) : null;
    const status = faint || strays.has(line) ? "illegible" : "unconfirmed";
    return [{ ...place, status, date, payee, memo, amounts: amounts[0] === cents ? amounts : [cents] }];
  });
}

/** The entries that the checks written by the organisation make. */
export function checkEntries(checks: Check[], text: DocumentText, options: StatementOptions): ReadEntry[] {
  const written = checks.filter(({ kind }) => kind === "written");
  const days = written.flatMap(({ day }) => day ?? []);
  const { order, open } = orderOf(days, text, options);
  return written.map(({ kind: _, day, agreed, ...check }) => ({
    ...check,
    status: agreed ? "agreed" : check.check_number && check.amounts.length > 0 ? "unconfirmed" : "illegible",
    date: day?.year && !(open && isTwoWay(day)) ? inYear(day, order, day.year) : null,
    as_read: null,
  }));
}
