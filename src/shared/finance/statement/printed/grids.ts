import { type Day, findDays, isDay } from "./days.ts";
import { type Figure, findFigures } from "./figures.ts";

export type GridCell = { day: Day; figure: Figure; number: string | null };

/**
 * A line of a table that runs in several columns across: dates with balances, or dates with check numbers and amounts.
 * Null when the line has words in it, or anything is left over.
 */
export function readGrid(line: string): GridCell[] | null {
  const cells: GridCell[] = [];
  let from = 0;
  for (const figure of findFigures(line)) {
    const text = line.slice(from, figure.start);
    const day = findDays(text).findLast(isDay);
    if (!day) return null;
    const rest = `${text.slice(0, day.start)} ${text.slice(day.start + day.text.length)}`;
    const match = /^(?:0*(\d{1,10})(?: ?[a-z]\b)?(?: \d{6,})?)?$/i.exec(rest.replace(/[\s*^#]+/g, " ").trim());
    if (!match) return null;
    cells.push({ day, figure, number: match[1] ?? null });
    from = figure.end;
  }
  return cells.length > 0 && !/\w/.test(line.slice(from)) ? cells : null;
}
