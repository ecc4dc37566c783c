// A bank's export as lines, within limits that keep its reading inside a Worker's 128 MB.

import { MAX_STATEMENT_ROWS } from "../../finance/contracts/statement.ts";
import type { TextLine } from "../../finance/contracts/text.ts";
import { type Unreadable, unreadable } from "../contracts/executor.ts";

/** OFX spends up to ten lines on a row. */
const MAX_LINES = 1_000_000;
/** Titles, totals and pending rows are filled lines too. */
const MAX_FILLED_LINES = 2 * MAX_STATEMENT_ROWS;
const MAX_FILLED_CELLS = 2_000_000;
/** One character outside Latin-1 doubles the whole text in memory, which leaves a long one less room for its lines. */
const WIDE = { characters: 16_000_000, lines: 150_000 };
const LINES_REMEMBERED = 1_000;

const tooMuch = (what: string): Unreadable => unreadable(`The file has over ${what}. Download it in shorter periods.`);
const written = (count: number): string => count.toLocaleString("en-US");

function* eachLine(text: string): Generator<string> {
  let start = 0;
  for (const { 0: end, index } of text.matchAll(/\r\n?|\n/g)) {
    yield text.slice(start, index);
    start = index + end.length;
  }
  yield text.slice(start);
}

function filledCells(line: string): number {
  const cell = /[\p{L}\d][^,;\t|]*/gu;
  let count = 0;
  while (cell.test(line)) count++;
  return count;
}

/** Empty lines and leading tabs are kept: without them, columns shift and line numbers are not the file's. */
export function exportLines(whole: string, { isTable }: { isTable: boolean }): TextLine[] | Unreadable {
  const lines: TextLine[] = [];
  const isWide = whole.length > WIDE.characters && /[\u0100-\uffff]/.test(whole);
  const filled = { lines: 0, cells: 0 };
  // Half of an OFX file's lines are the same few tags, and they share one object.
  const recent = new Map<string, TextLine>();
  for (const text of eachLine(whole.replaceAll("\u001a", "").replaceAll("\0", ""))) {
    const cells = isTable ? filledCells(text) : 0;
    const line = (cells === 0 && recent.get(text)) || { text, page: 1 };
    if (recent.size >= LINES_REMEMBERED) recent.clear();
    if (cells === 0) recent.set(text, line);
    else filled.lines++;
    filled.cells += cells;
    if (lines.push(line) > MAX_LINES) return tooMuch("a million lines");
    if (isWide && lines.length > WIDE.lines) {
      return tooMuch(`${written(WIDE.lines)} lines and 16 million characters, some of them outside Latin-1`);
    }
    if (filled.cells > MAX_FILLED_CELLS) return tooMuch(`${written(MAX_FILLED_CELLS)} filled cells`);
    if (filled.lines > MAX_FILLED_LINES) {
      return tooMuch(
        `${written(MAX_FILLED_LINES)} filled lines, and a statement may have ${written(MAX_STATEMENT_ROWS)} rows`,
      );
    }
  }
  return lines;
}
