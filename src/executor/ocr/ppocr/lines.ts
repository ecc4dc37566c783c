import type { Box, Cell, TextLine } from "../../../shared/finance/contracts/text.ts";
import { fraction, type Grey } from "../picture.ts";
import { typicalHeight } from "./detect.ts";
import { type Letter, meanConfidence, textOf } from "./recognise.ts";
import { toRows } from "./rows.ts";
import { pointOn, type Strip } from "./strip.ts";

/** A strip and what was read on it. */
export type Phrase = { strip: Strip; letters: Letter[] };
export type Choice = (phrase: Phrase) => Letter[];
/** Its strip turned upright. */
type Placed = Strip & { phrase: Phrase };

/** In strip heights: a wider gap between letters parts two columns. */
const COLUMN_GAP = 1.1;

function boxOf(row: Placed[], picture: Grey): Box {
  const corners = row.flatMap(({ phrase: { strip } }) =>
    [-0.5, 0.5].flatMap((end) => [-0.4, 0.4].map((side) => pointOn(strip, end * strip.length, side * strip.height))),
  );
  const xs = corners.map(({ x }) => fraction(x / picture.width));
  const ys = corners.map(({ y }) => fraction(y / picture.height));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: fraction(Math.max(...xs) - x), height: fraction(Math.max(...ys) - y) };
}

/** In pixels. The detector both parts words and joins columns, so the letters' own places decide. */
function cellsOf(row: Placed[], lettersOf: Choice): Cell[] {
  const cells: Cell[] = [];
  for (const { x, length, height, phrase } of row) {
    const letters = lettersOf(phrase);
    const half = Math.min(height / 4, length / letters.length / 2);
    let space = " ";
    for (const letter of letters) {
      if (letter.text.trim() === "") {
        space = " ";
        continue;
      }
      const [centre, text, last] = [x + (letter.at - 0.5) * length, textOf([letter]), cells.at(-1)];
      if (last && (space === "" || centre - half - last.right < COLUMN_GAP * height)) {
        last.text += space + text;
        last.right = centre + half;
      } else cells.push({ text, left: centre - half, right: centre + half });
      space = "";
    }
  }
  return cells;
}

/** The phrases of a page whose lines run along `angle`, row by row. */
export function arrange(phrases: Phrase[], angle: number): Placed[][] {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const placed = phrases.map((phrase) => {
    const { x, y, angle: own } = phrase.strip;
    return { ...phrase.strip, x: x * cos + y * sin, y: y * cos - x * sin, angle: own - angle, phrase };
  });
  return toRows(placed, typicalHeight(placed));
}

/** `lettersOf` gives the reading to use for each phrase. */
export function toLines(
  rows: Placed[][],
  picture: Grey,
  page: number,
  lettersOf: Choice,
  unsure: Set<Phrase>,
): TextLine[] {
  const all = rows.flat();
  const left = Math.min(...all.map(({ x, length }) => x - length / 2));
  const width = Math.max(...all.map(({ x, length }) => x + length / 2)) - left;
  const across = (x: number): number => fraction((x - left) / width);
  return rows.map((row) => {
    const cells = cellsOf(row, lettersOf).map(({ text, left, right }) => ({
      text,
      left: across(left),
      right: across(right),
    }));
    const confidence = Math.round(100 * meanConfidence(row.flatMap(({ phrase }) => lettersOf(phrase)))) / 100;
    return {
      text: cells.map(({ text }) => text).join("  "),
      page,
      box: boxOf(row, picture),
      cells,
      confidence,
      ...(row.some(({ phrase }) => unsure.has(phrase)) && { unsure: true }),
    };
  });
}
