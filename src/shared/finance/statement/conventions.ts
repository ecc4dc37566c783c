import { daysBetween, findDates, parseDate } from "../../core/dates.ts";
import { type DecimalMark, provenDecimal } from "../../core/money.ts";
import type { DateOrder } from "../../core/time.ts";
import type { OrderFinding } from "../contracts/receipt.ts";
import type { StatementAnswer, StatementOptions } from "../contracts/statement.ts";
import { countryOrder, isDotted } from "../country.ts";
import { settleOrder } from "../date-order.ts";
import { type DateReader, looseAmount, sortedOrder, withYears } from "./cells.ts";
import type { Head } from "./columns.ts";
import { cellAt, type Dialect, type Sorted } from "./entries.ts";
import { plain } from "./headings.ts";
import { type Doubt, lineDoubt, quoted } from "./outcome.ts";
import { periodOf, readDating, titleYear } from "./printed/head.ts";
import type { TableRow } from "./table.ts";

/**
 * The headings, the spelling of the date and the labels above the table. Without headings, the kind of each cell of
 * a row, where a number and an empty cell are alike because debit and credit take turns.
 */
export function layoutOf(rows: TableRow[], head: Head, readDate: DateReader): string {
  const first =
    rows.slice(head.start, head.start + 100).find(({ cells }) => cells.some((cell) => readDate(cell)))?.cells ?? [];
  const date = first.find((cell) => readDate(cell)) ?? "";
  const spelling = date
    .replace(/\p{L}+/gu, "a")
    .replace(/\d{4}/, "y")
    .replace(/\d+/g, "n")
    .slice(0, 5);
  const kinds = first.map((cell) =>
    readDate(cell)
      ? "date"
      : /\p{L}{2}/u.test(cell)
        ? "text"
        : cell === "" || looseAmount(cell) !== null
          ? "number"
          : "mark",
  );
  const labels = rows
    .slice(0, Math.max(0, head.start - 1))
    .filter(({ cells }) => cells.filter(Boolean).length > 1)
    .map(({ cells }) => plain(cells[0] ?? "").replace(/[\d ].*/, ""));
  const columns =
    head.headings.length > 0
      ? head.headings
          .map(plain)
          .join(",")
          .replace(/(?<!,),+$/, "")
      : kinds.join(",");
  return `table:${spelling}:${labels.slice(0, 5).join(",")}:${columns}`.slice(0, 1_000);
}

/** `money` are the columns that hold amounts. */
export function settleDecimal(
  rows: TableRow[],
  money: number[],
  given: DecimalMark | undefined,
): { decimal: DecimalMark; doubt: Doubt | null } {
  const votes = { ".": 0, ",": 0 };
  let unclear: Doubt | null = null;
  for (const { cells, line } of rows) {
    for (const cell of money.map((column) => cellAt(cells, column)).filter((value) => value.length <= 40)) {
      const mark = provenDecimal(cell);
      if (mark) votes[mark]++;
      // Money has no third decimal, so only 1.000 and 1,250 could be either; and "$1,250" is never one and a quarter.
      else if (/\d[.,]\d\d0(?!\d)/.test(cell) && !/[$£].*,/.test(cell)) {
        const reason = `Line ${line + 1} has ${quoted(cell)}, where the mark may be for thousands or for decimals. Say which mark is for decimals. A program answers decimal with "." or ",".`;
        unclear ??= { question: "decimal", reason };
      }
    }
  }
  if (votes["."] !== votes[","]) return { decimal: votes["."] > votes[","] ? "." : ",", doubt: null };
  const dotted = rows.some(({ cells }) => money.some((column) => /\d\.\d{3}(?!\d)/.test(cellAt(cells, column))));
  return { decimal: given ?? (dotted && votes["."] === 0 ? "," : "."), doubt: given ? null : unclear };
}

/** The year of the latest of `days`, which have none, by the period, the month or the year in a title. */
function titledYear(notes: TableRow[], days: string[], order: DateOrder): number | undefined {
  const lines = notes.slice(0, 40).map(({ cells }) => cells.join(" ").trim().slice(0, 500));
  const dating = readDating(lines);
  const end = periodOf(dating, order)?.to ?? dating.month ?? parseDate(dating.issued?.text ?? "", order);
  if (!end) return titleYear(lines);
  const year = Number(end.slice(0, 4));
  const latest = withYears(days, year).sort().at(-1) ?? end;
  // December's rows under a title that ends in January.
  return daysBetween(end, latest) > 62 ? year - 1 : year;
}

type DatedLine = { line: number; text: string };

export function mixedOrders(monthFirst: DatedLine, dayFirst: DatedLine): Doubt {
  const [one, other] = [monthFirst, dayFirst].map(({ line, text }) => `line ${line + 1} (${quoted(text)})`);
  return {
    question: "date_order",
    reason: `The month comes first on ${one}, and the day on ${other}. Say which comes first in the dates that could be either. A program answers date_order with MDY or DMY.`,
  };
}

/** Each entry's day, and the order that it was read in. `answer` includes what was remembered for the layout. */
export function settleDates(
  { entries, notes }: Sorted,
  dialect: Dialect,
  answer: StatementAnswer,
  options: StatementOptions,
  iban: string | null,
): { days: string[]; order: DateOrder; dating: OrderFinding; doubt: Doubt | null } {
  const { columns, readDate, head } = dialect;
  const proof = (order: DateOrder): TableRow | undefined =>
    entries.find(
      ({ date, cells }) => date.proves === order || readDate(cellAt(cells, columns.posted))?.proves === order,
    );
  const [monthFirst, dayFirst] = [proof("MDY"), proof("DMY")];
  const noted = notes
    .slice(0, 100)
    .flatMap(({ cells }) => findDates(cells.join("  ").slice(0, 500)))
    .filter((date) => date.form !== "compact");
  const dates = entries.map(({ date: { readings, yearless }, cells }) => ({
    text: cellAt(cells, columns.date),
    readings: yearless ? { MDY: readings.MDY.slice(5), DMY: readings.DMY.slice(5) } : readings,
  }));
  const units = new Set(
    entries.slice(0, 100).map(({ cells }) => cellAt(cells, columns.currency ?? columns.amount ?? columns.debit)),
  );
  const ownWords = [
    ...notes.slice(0, 100).map(({ cells }) => cells.join("  ")),
    ...head.headings,
    ...units,
    iban ?? "",
  ];
  const heading = cellAt(head.headings, columns.date);
  const settled = settleOrder({
    dates,
    proven: monthFirst && dayFirst ? (answer.date_order ?? "MDY") : monthFirst ? "MDY" : dayFirst ? "DMY" : null,
    answered: options.answer.date_order,
    shown:
      noted.find((date) => date.proves)?.proves ??
      (/\bdd\W?mm/i.test(heading) ? "DMY" : /\bmm\W?dd/i.test(heading) ? "MDY" : null) ??
      sortedOrder(entries.map((entry) => entry.date)) ??
      countryOrder(ownWords.join("\n"), isDotted(dates[0]?.text ?? "") || dialect.decimal === ","),
    outside: answer.date_order ?? options.date_order,
    today: options.today,
  });
  const { order, finding: dating } = settled;
  let days = entries.map((entry) => entry.date.readings[order]);
  let doubt: Doubt | null = settled.doubt;
  if (monthFirst && dayFirst && !answer.date_order) {
    const written = ({ line, cells }: TableRow): DatedLine => ({ line, text: cellAt(cells, columns.date) });
    doubt = mixedOrders(written(monthFirst), written(dayFirst));
  }
  const yearless = entries.find((entry) => entry.date.yearless);
  if (yearless) {
    const written = quoted(cellAt(yearless.cells, columns.date));
    const latest = entries.findLast((entry) => !entry.date.yearless);
    const bare = days.map((day) => `2000${day.slice(4)}`);
    const year = answer.year ?? titledYear(notes, bare, order);
    if (year) {
      const filled = withYears(bare, year);
      days = latest ? days.map((day, index) => (entries[index]?.date.yearless ? (filled[index] ?? day) : day)) : filled;
      const lost = entries.find((_, index) => parseDate(days[index] ?? "", order) === null);
      if (lost) doubt ??= lineDoubt(lost.line, "has 29 February in a year without one");
    } else {
      doubt ??= {
        question: "year",
        reason: `Line ${yearless.line + 1} has ${written}, a date with no year. Give the year of the latest row.`,
      };
    }
  }
  return { days, order, dating, doubt };
}
