import { getResolvedPDFJS, inspectPages } from "unpdf";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { z } from "zod";
import { findAmounts } from "../../../core/money.ts";
import type { Cell, TextLine } from "../../../finance/contracts/text.ts";
import { textLessHidden } from "./pdf-hidden.ts";
import { drawnText } from "./pdf-limits.ts";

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

/** A scanner's mark, a "received" stamp or a browser's header and footer stays under this many characters. */
const STAMP_LENGTH = 300;
/** Letters turned into outlines take a drawing step or two each; a frame or a rule takes a few in all. */
const OUTLINE_STEPS = 20;

const FilledField = z.object({
  fieldType: z.enum(["Tx", "Ch"]),
  hidden: z.literal(false).optional(),
  fieldValue: z.union([z.string(), z.array(z.string()).transform((values) => values.join(" "))]),
  rect: z.tuple([z.number(), z.number(), z.number(), z.number()]),
});

/** A run in PDF space, where y grows upward, with the direction of its writing in degrees. */
type Placed = Run & { angle: number };

async function printedRuns(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<Placed[]> {
  const drawn = await drawnText(pdf, page);
  const items = (await textLessHidden(pdf, page)) ?? drawn;
  return items.flatMap((item) => {
    if (item.str.trim() === "") return [];
    const [a = 1, b = 0, c = 0, d = 1, x = 0, baseline = 0] = item.transform as number[];
    // A damaged page can place text nowhere. No viewer shows it, and it would upset the order of the rest.
    if (![a, b, c, d, x, baseline, item.width].every(Number.isFinite)) return [];
    const angle = (Math.round((Math.atan2(b, a) * 180) / Math.PI) + 360) % 360;
    return [{ text: item.str, x, baseline, width: item.width, size: Math.hypot(c, d) || 1, angle }];
  });
}

/** What was typed into a fillable form is not part of the page's text. */
async function filledRuns(page: PDFPageProxy): Promise<Placed[]> {
  return (await page.getAnnotations()).flatMap((annotation: unknown) => {
    const field = FilledField.safeParse(annotation).data;
    const text = field?.fieldValue.replace(/\s+/g, " ").trim();
    if (!field || !text) return [];
    const [x, bottom, right, top] = field.rect;
    const size = Math.max(1, Math.min(top - bottom, 14));
    return [{ text, x, baseline: (top + bottom) / 2 - size / 4, width: right - x, size, angle: 0 }];
  });
}

const quarterOf = (run: Placed): number => (Math.round(run.angle / 90) * 90) % 360;

export async function pageLines(pdf: PDFDocumentProxy, number: number): Promise<TextLine[]> {
  const page = await pdf.getPage(number);
  const placed = [...(await printedRuns(pdf, page)), ...(await filledRuns(page))];
  // Rows are built one direction at a time, so that a margin note or a slanted watermark does not cut into them.
  const directions = Map.groupBy(placed, (run) => {
    const quarter = quarterOf(run);
    return Math.abs(((run.angle - quarter + 540) % 360) - 180) <= 5 ? quarter : run.angle;
  });
  const length = (runs: Placed[]): number => runs.reduce((sum, run) => sum + run.text.length, 0);
  return [...directions.values()]
    .sort((a, b) => length(b) - length(a))
    .flatMap((runs) => {
      const rotation = runs[0] ? quarterOf(runs[0]) : 0;
      const viewport = page.getViewport({ scale: 1 / page.userUnit, rotation });
      const upright = runs.map((run) => {
        const [x = 0, baseline = 0] = viewport.convertToViewportPoint(run.x, run.baseline) as number[];
        return { ...run, x, baseline };
      });
      const lines = linesFromRuns(upright, { page: number, width: viewport.width, height: viewport.height });
      // A box measured on a turned page would point at the wrong place on the page as it is shown.
      return rotation === page.rotate ? lines : lines.map(({ text }) => ({ text, page: number }));
    });
}

/** Whether none of its text is in an invisible mode or in a form's field. */
async function isAllPrinted(page: PDFPageProxy): Promise<boolean> {
  const [{ OPS }, { fnArray, argsArray }] = await Promise.all([getResolvedPDFJS(), page.getOperatorList()]);
  const hides = fnArray.some((step, at) => step === OPS.setTextRenderingMode && argsArray[at][0] % 4 === 3);
  return !hides && (await filledRuns(page)).length === 0;
}

/** Whether what the page says is in a picture rather than in `lines`. */
export async function isScan(pdf: PDFDocumentProxy, number: number, lines: TextLine[]): Promise<boolean> {
  const read = lines.reduce((sum, { text }) => sum + text.replace(/\s/g, "").length, 0);
  // Inspecting goes through the page once more, which is a third of the time of a long statement.
  if (read >= STAMP_LENGTH && (await isAllPrinted(await pdf.getPage(number)))) return false;
  const [page] = (await inspectPages(pdf, { pages: [number] })).pages;
  if (!page) return false;
  const visible = Math.min(read, page.textLength - page.invisibleTextLength);
  if (visible >= STAMP_LENGTH) return false;
  // Hidden text over or under a picture is another program's OCR, whose digits must not pass for printed ones.
  if (visible === 0 || page.textLength - visible > visible) {
    if (page.imageCount > 0) return true;
    return lines.length === 0 && (await (await pdf.getPage(number)).getOperatorList()).fnArray.length >= OUTLINE_STEPS;
  }
  // A short receipt may have a logo or a letterhead, but then its own text holds the amounts.
  const amounts = lines.flatMap((line) => findAmounts(line.text)).length;
  return amounts === 0 ? page.imageCoverage >= 0.05 : amounts === 1 && page.imageCoverage >= 0.5;
}
