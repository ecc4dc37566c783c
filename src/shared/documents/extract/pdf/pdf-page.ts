import { getResolvedPDFJS, inspectPages } from "unpdf";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { z } from "zod";
import { findAmounts } from "../../../core/money.ts";
import type { TextLine } from "../../../finance/contracts/text.ts";
import { drawnText } from "../pdf-limits.ts";
import { linesFromRuns, type Run } from "../rows.ts";
import { textLessHidden } from "./pdf-hidden.ts";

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
