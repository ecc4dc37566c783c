import { stripVTControlCharacters } from "node:util";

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

export const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** A blank line, a heading and its lines; or nothing, when there are no lines. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : ["", heading, ...indent(lines)];

/** Rows as aligned columns. The columns numbered in `right` hold figures. */
export function columns(rows: string[][], right: number[] = []): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const pad = (cell: string, at: number): string => cell[right.includes(at) ? "padStart" : "padEnd"](widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd());
}

export const dollars = (microdollars: number): string => `$${(microdollars / 1_000_000).toFixed(4)}`;
