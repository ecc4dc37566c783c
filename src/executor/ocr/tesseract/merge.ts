import { findDates } from "../../../shared/core/dates.ts";
import { findAmounts } from "../../../shared/core/money.ts";
import type { TextLine } from "../../../shared/finance/contracts/text.ts";

export type PassLine = {
  line: TextLine & { confidence: number };
  /** The confidence of its least sure word with a digit. */
  digits: number;
  /** Fractions of the levelled print, so that passes at any scale compare. */
  top: number;
  bottom: number;
  /** Reads this row alone, magnified by `zoom`. */
  reread(zoom: number): Promise<PassLine>;
};

const ZOOMS = [1.4, 0.8, 1.9];
const SURE = 0.85;

const middle = ({ top, bottom }: PassLine): number => (top + bottom) / 2;

const sameRow = (a: PassLine, b: PassLine): boolean =>
  Math.abs(middle(a) - middle(b)) < Math.min(a.bottom - a.top, b.bottom - b.top) / 2;

const datesOf = ({ line }: PassLine): string =>
  findDates(line.text)
    .map((date) => date.readings.DMY)
    .join();

/** A faint decimal point is the first thing to go, and Tesseract is no less sure of 1200 than of 12.00. */
const merit = ({ line }: PassLine): number => findAmounts(line.text).length + line.confidence;

/** The other reading's date among the better reading's words: behind a garbled label the judge would discount it. */
function rival(better: PassLine, other: PassLine): PassLine {
  const [ours, ...more] = findDates(better.line.text);
  const [theirs, ...others] = findDates(other.line.text);
  if (!ours || !theirs || more.length + others.length > 0) return other;
  const date = other.line.text.slice(theirs.start, theirs.end);
  const text = better.line.text.slice(0, ours.start) + date + better.line.text.slice(ours.end);
  return { ...other, line: { ...other.line, text } };
}

/** No arithmetic catches a misread date. With both readings in the text, the judge sees two dates and holds. */
async function settle(readings: PassLine[]): Promise<PassLine[]> {
  const ranked = readings.toSorted((a, b) => merit(b) - merit(a));
  let [dated, witness] = ranked.filter((reading) => datesOf(reading) !== "");
  if (!dated) return ranked.slice(0, 1);
  for (const zoom of ZOOMS) {
    if (witness) break;
    const again = await dated.reread(zoom);
    if (datesOf(again) !== "") witness = again;
  }
  if (witness && datesOf(witness) !== datesOf(dated)) return [dated, rival(dated, witness)];
  if (witness && Math.max(dated.digits, witness.digits) >= SURE) return [dated];
  return [{ ...dated, line: { ...dated.line, unsure: true } }];
}

/** One text from two passes over a page: for each row the better reading, and both where they give different dates. */
export async function mergePasses(first: PassLine[], second: PassLine[]): Promise<TextLine[]> {
  const unmatched = new Set(second);
  const rows = first.map((line): [PassLine, ...PassLine[]] => {
    const twin = unmatched.values().find((other) => sameRow(line, other));
    return twin && unmatched.delete(twin) ? [line, twin] : [line];
  });
  for (const line of unmatched) {
    // A line that overlaps one of the first pass is the same print cut differently, and would count an item twice.
    const isNew = !first.some((other) => middle(line) > other.top && middle(line) < other.bottom);
    if (isNew || datesOf(line) !== "") rows.push([line]);
  }
  const lines: TextLine[] = [];
  for (const row of rows.sort((a, b) => middle(a[0]) - middle(b[0]))) {
    lines.push(...(await settle(row)).map(({ line }) => line));
  }
  return lines;
}
