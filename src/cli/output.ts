import { stripVTControlCharacters } from "node:util";
import type { Changed } from "../shared/books/contracts/editing.ts";
import type { Learned } from "../shared/books/contracts/lessons.ts";
import { formatCents } from "../shared/core/money.ts";
import type { ServerOptions } from "./options.ts";

/** A document's text must not be able to move the cursor, retitle the terminal or reverse what is shown. */
export const printable = (line: string): string =>
  stripVTControlCharacters(line)
    .replace(/[\t\n\r\p{Zl}\p{Zp}]/gu, " ")
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, "");

const joined = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join("");

export function say(...lines: string[]): void {
  process.stdout.write(joined(lines));
}

export function warn(...lines: string[]): void {
  process.stderr.write(joined(lines));
}

/** Prints a command's result: the value itself under --json, or else the lines. */
export function show({ json }: { json?: boolean }, value: unknown, lines: string[]): void {
  process.stdout.write(json ? `${JSON.stringify(value, null, 2)}\n` : joined(lines));
}

/** Prints a list: `{ items }` under --json, or else the lines, or the sentence for none. */
export function showList(options: { json?: boolean }, items: unknown[], lines: string[], none: string): void {
  show(options, { items }, items.length > 0 ? lines : [none]);
}

export function learnedLines({ entity }: ServerOptions, { lessons = [] }: Partial<Learned>): string[] {
  const books = entity ? ` --entity ${entity}` : "";
  return lessons.flatMap(({ id, says, outcome, changed, would_change }) => [
    outcome === "exception" ? `Taken as an exception. The lesson stands: ${says}` : `From now on: ${says}`,
    ...(changed > 0 ? [`${changed} earlier followed.`] : []),
    ...(would_change > 0 ? [`To change ${would_change} earlier too: mazda apply-lesson ${id}${books}`] : []),
  ]);
}

/** Prints the result of an edit, what it taught, and how to take it back. */
export function showChange(options: ServerOptions, result: Changed & Partial<Learned>, lines: string[]): void {
  const entity = options.entity ? ` --entity ${options.entity}` : "";
  const last = result.change_id ? `To take it back: mazda undo ${result.change_id}${entity}` : "Nothing had to change.";
  show(options, result, [...lines, ...learnedLines(options, result), last]);
}

export const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** A blank line, a heading and its lines; or nothing, when there are no lines. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : ["", heading, ...indent(lines)];

/** The same, with a line or several for each item. */
export const listed = <Item>(heading: string, items: Item[], describe: (item: Item) => string | string[]): string[] =>
  section(heading, items.flatMap(describe));

/** Rows as aligned columns. The columns numbered in `right` hold figures. */
export function columns(rows: string[][], right: number[] = []): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const pad = (cell: string, at: number): string => cell[right.includes(at) ? "padStart" : "padEnd"](widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd());
}

export const money = ({ amount_cents, currency }: { amount_cents: number; currency: string }): string =>
  `${formatCents(amount_cents)} ${currency}`;

export const dollars = (microdollars: number): string => `$${(microdollars / 1_000_000).toFixed(4)}`;
