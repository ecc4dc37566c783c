import { type Line, withoutCurrency } from "../lines.ts";
import { labelKey, type Vocabulary } from "./labels.ts";
import { type Meaning, meaningOf } from "./roles.ts";

const ITEM_HEADING = /descr|qty|quantity|price|item|product|^rate|^unit/;

/** A line's columns, which a PDF, a web page and OCR all set apart by two spaces or more. */
export const cellsOf = ({ printed }: Line): string[] => printed.replaceAll("\u00a0", " ").split(/\s{2,}|\t/);

/** An address or a note may stand in a column beside the sums, and is no part of their labels. */
export function ownMeaning(label: string, line: Line, totals: Vocabulary): Meaning {
  const whole = meaningOf(label, totals);
  const cells = cellsOf(line).filter((cell) => /\p{L}{3}/u.test(withoutCurrency(cell)));
  if (cells.length < 2 || whole.role === "note" || whole.role === "discount") return whole;
  const [beside = "", last = ""] = cells.slice(-2);
  const own = meaningOf(withoutCurrency(last), totals);
  const isApart = /\S\s+\S|:$/.test(beside) && !["total", "tax"].includes(meaningOf(beside, totals).role);
  const isLast = labelKey(label).endsWith(labelKey(withoutCurrency(last)));
  return isApart && isLast && (own.plain || (own.role !== "other" && last.endsWith(":"))) ? own : whole;
}

/** The labels of a row of amounts that has none of its own, from the headings above it. A table of several rows has none. */
export function headingsOf(lines: Line[], row: number, totals: Vocabulary): Meaning[] | undefined {
  const [above, line, below] = [lines[row - 1], lines[row], lines[row + 1]];
  if (!above || !line || line.amounts.length === 0 || above.amounts.length > 0) return undefined;
  const cells = cellsOf(above).map((cell) => meaningOf(withoutCurrency(cell), totals));
  if (cells.length < 2 || cells.some(({ key }) => ITEM_HEADING.test(key))) return undefined;
  const isRow = ({ amounts }: Line): boolean =>
    amounts.length === line.amounts.length && amounts.every(({ label }) => meaningOf(label, totals).role === "other");
  const headings = cells.filter(
    ({ role, key }) => (role !== "other" || key.endsWith("charges")) && !/date|method|(?:id|no|number)$/.test(key),
  );
  const goesOn = below && line.amounts.length > 1 && isRow(below);
  if (headings.length !== line.amounts.length || !isRow(line) || goesOn) return undefined;
  const [first] = headings;
  if (first?.key === "charges" && headings.length === 1) return [{ ...first, role: "total" }];
  return headings.some(({ role, plain }) => role === "total" && plain) ? headings : undefined;
}
