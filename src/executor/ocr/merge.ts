import type { TextLine } from "../../shared/contracts/text.ts";
import { findDates } from "../../shared/finance/dates.ts";

/** A line from one pass. `top` and `bottom` are fractions of the levelled print, so passes at any scale compare. */
export type PassLine = { line: TextLine & { confidence: number }; top: number; bottom: number };

const middle = ({ top, bottom }: PassLine): number => (top + bottom) / 2;

const sameRow = (a: PassLine, b: PassLine): boolean =>
  Math.abs(middle(a) - middle(b)) < Math.min(a.bottom - a.top, b.bottom - b.top) / 2;

const datesOf = ({ line }: PassLine): string =>
  findDates(line.text)
    .filter((date) => date.form !== "compact")
    .map((date) => date.readings.DMY)
    .join();

function choose(a: PassLine, b: PassLine): PassLine[] {
  const [better, worse] = a.line.confidence >= b.line.confidence ? [a, b] : [b, a];
  if (datesOf(worse) === "" || datesOf(worse) === datesOf(better)) return [better];
  // No arithmetic catches a misread date. With both readings in the text, the judge sees two dates and holds.
  return datesOf(better) === "" ? [worse] : [better, worse];
}

/** One text from two passes over a page: for each row the surer reading, and both where they give different dates. */
export function mergePasses(first: PassLine[], second: PassLine[]): TextLine[] {
  const unmatched = new Set(second);
  const rows = first.map((line) => {
    const twin = unmatched.values().find((other) => sameRow(line, other));
    if (twin) unmatched.delete(twin);
    return { at: middle(line), lines: twin ? choose(line, twin) : [line] };
  });
  for (const line of unmatched) {
    // A line that overlaps one of the first pass is the same print cut differently, and would count an item twice.
    const isNew = !first.some((other) => middle(line) > other.top && middle(line) < other.bottom);
    if (isNew || datesOf(line) !== "") rows.push({ at: middle(line), lines: [line] });
  }
  return rows.sort((a, b) => a.at - b.at).flatMap((row) => row.lines.map(({ line }) => line));
}
