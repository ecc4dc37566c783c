// Every amount and date on a document, with the words that it stands beside.

import { distance } from "fastest-levenshtein";
import { oncePer } from "../../memo.ts";
import { type Line, withoutCurrency } from "../lines.ts";
import { type PrintedDate, printedDates } from "../purchase-date.ts";
import { cellsOf } from "../total/entries.ts";
import { labelKey } from "../total/labels.ts";

type Span = { start: number; end: number };

interface Labelled {
  row: number;
  line: Line;
  /** The words before it, after it or above it, likeliest first. */
  labels: string[];
  /** The words under a figure that stands alone. They more often introduce the next one. */
  under: string;
}
export type PrintedAmount = Labelled & { cents: number; column: number };
export type LabelledDate = Labelled & { date: PrintedDate };

const MAX_WORDS = 6;
const REACH = 120;
/** From this length on, a label is still known with one letter misread. */
const FORGIVING_LETTERS = 8;
/** These change from one bill to the next. */
const CALENDAR =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|[ap]m)$/;

/** The runs of words between a text's numbers. A digit inside a word is a misread letter. */
function runsOf(text: string): string[][] {
  return withoutCurrency(text)
    .toLowerCase()
    .replace(/(?<=\p{L})[01](?=\p{L})/gu, (digit) => (digit === "0" ? "o" : "l"))
    .split(/(?<!\S)[^\s\d]*\d\S*/)
    .map((run) => (run.match(/\p{L}+/gu) ?? []).filter((word) => !CALENDAR.test(word)))
    .filter((words) => words.join("").length > 1);
}

const lastWords = (text: string): string => runsOf(text.slice(-REACH)).at(-1)?.slice(-MAX_WORDS).join(" ") ?? "";
const firstWords = (text: string): string => runsOf(text.slice(0, REACH))[0]?.slice(0, MAX_WORDS).join(" ") ?? "";

/** The labels of each of a line's figures. `isBare` says whether another row is free of such figures. */
function labelsOn(lines: Line[], row: number, spans: Span[], isBare: (row: number) => boolean): Labelled[] {
  const line = lines[row] as Line;
  const [above, below] = [row - 1, row + 1].map((other) => (isBare(other) ? lines[other] : undefined));
  const [cells, headings] = [cellsOf(line), above ? cellsOf(above) : []];
  return spans.map(({ start, end }, at) => {
    const isLast = at === spans.length - 1;
    const before = lastWords(line.text.slice(spans[at - 1]?.end ?? 0, start));
    const after = isLast ? firstWords(line.text.slice(end)) : "";
    // An address or a note in the column beside a label is no part of it.
    const ownBefore = cells.map(lastWords).findLast((words) => words && before.endsWith(` ${words}`));
    const ownAfter = cells.map(firstWords).find((words) => words && after.startsWith(`${words} `));
    const figure = line.text.slice(start, end);
    const column =
      headings.length === spans.length
        ? at
        : headings.length === cells.length
          ? cells.findLastIndex((cell) => cell.includes(figure))
          : -1;
    const heading = lastWords(headings[column] ?? (isLast ? headings.at(-1) : undefined) ?? "");
    const isAlone = !before && !after;
    const isTabled = headings.length > 2 && headings.length === cells.length;
    const labels = [(isAlone || isTabled) && heading, ownBefore, before, ownAfter, after];
    const under = isAlone && spans.length === 1 && below ? firstWords(below.text) : "";
    return { row, line, labels: labels.filter((label): label is string => Boolean(label)), under };
  });
}

export const printedAmounts = oncePer((lines: Line[]): PrintedAmount[] =>
  lines.flatMap(({ amounts }, row) =>
    amounts.length === 0
      ? []
      : labelsOn(lines, row, amounts, (other) => lines[other]?.amounts.length === 0).map((labelled, column) => ({
          ...labelled,
          column,
          cents: amounts[column]?.cents ?? 0,
        })),
  ),
);

export const labelledDates = oncePer((lines: Line[]): LabelledDate[] => {
  const byLine = Map.groupBy(printedDates(lines), ({ line }) => line);
  const isBare = (row: number): boolean => lines[row]?.amounts.length === 0 && !byLine.has(lines[row]);
  return lines.flatMap((line, row) => {
    const dates = byLine.get(line);
    if (!dates) return [];
    return labelsOn(lines, row, dates, isBare).map((labelled, at) => ({ ...labelled, date: dates[at] as PrintedDate }));
  });
});

/** The figures beside a label. It must be the whole of their own: "Total" is not beside the amount of "Tax total". */
export function besideLabel<Figure extends Labelled>(figures: Figure[], label: string, ocr: boolean): Figure[] {
  const key = labelKey(label);
  const isSame = (words: string): boolean => labelKey(words) === key;
  const isNear = (words: string): boolean =>
    ocr && key.length >= FORGIVING_LETTERS && distance(labelKey(words), key) === 1;
  const searches = [
    ({ labels }: Figure) => labels.some(isSame),
    ({ labels }: Figure) => labels.some(isNear),
    ({ under }: Figure) => isSame(under) || isNear(under),
  ];
  for (const search of searches) {
    const found = figures.filter(search);
    if (found.length > 0) return found;
  }
  return [];
}
