import type { Cell, TextLine } from "../../finance/contracts/text.ts";

/** A piece of text on a page, in the page's own units, with y growing downward. */
export type Run = { text: string; x: number; baseline: number; width: number; size: number };
export type PageFrame = { page: number; width: number; height: number };

/** All in font sizes. */
const SAME_ROW = 0.45;
const WORD_GAP = 0.15;
const COLUMN_GAP = 1;
const ASCENT = 0.85;
const DESCENT = 0.2;

function groupRows(runs: Run[]): Run[][] {
  const rows: Run[][] = [];
  for (const run of runs.toSorted((a, b) => a.baseline - b.baseline)) {
    const row = rows.at(-1);
    const top = row?.[0];
    // The smaller size decides, or a large heading would swallow the rows of an address beside it.
    if (row && top && run.baseline - top.baseline <= SAME_ROW * Math.min(top.size, run.size)) row.push(run);
    else rows.push([run]);
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}

/** The pieces of a row that stand apart, in the page's own units. */
function cellsOf(row: Run[]): Cell[] {
  const cells: Cell[] = [];
  let previous: Run | undefined;
  for (const run of row) {
    // Some writers make bold by printing twice, a hair apart; 5 must not become 55.
    if (run.text === previous?.text && run.x - previous.x < Math.min(run.width / 3, run.size * WORD_GAP)) continue;
    const gap = previous ? (run.x - previous.x - previous.width) / Math.min(run.size, previous.size) : Infinity;
    const cell = cells.at(-1);
    const right = run.x + run.width;
    // Columns that overlap are still two columns: glued, a name's last digit would join the amount.
    if (!cell || gap > COLUMN_GAP || gap < -0.5) cells.push({ text: run.text, left: run.x, right });
    else Object.assign(cell, { text: `${cell.text}${gap > WORD_GAP ? " " : ""}${run.text}`, right });
    previous = run;
  }
  return cells;
}

const fraction = (value: number, whole: number): number => Math.min(1, Math.max(0, value / whole));

/** Lines as the eye reads them, whatever order the file drew its pieces in. */
export function linesFromRuns(runs: Run[], frame: PageFrame): TextLine[] {
  return groupRows(runs).map((row) => {
    const least = (edge: (run: Run) => number): number => row.reduce((min, run) => Math.min(min, edge(run)), Infinity);
    const x = fraction(
      least((run) => run.x),
      frame.width,
    );
    const y = fraction(
      least((run) => run.baseline - run.size * ASCENT),
      frame.height,
    );
    const right = fraction(-least((run) => -run.x - run.width), frame.width);
    const bottom = fraction(-least((run) => -run.baseline - run.size * DESCENT), frame.height);
    const across = (edge: number): number => Math.round(fraction(edge, frame.width) * 1e4) / 1e4;
    const cells = cellsOf(row).map((cell) => ({
      text: cell.text.trim(),
      left: across(cell.left),
      right: across(cell.right),
    }));
    const text = cells.map((cell) => cell.text).join("  ");
    return { text, page: frame.page, box: { x, y, width: right - x, height: bottom - y }, cells };
  });
}
