import type { TextLine } from "../../../shared/finance/contracts/text.ts";
import type { Grey } from "../picture.ts";
import { receiptSums } from "../sums.ts";
import { findLayout, findMarks, type Layout } from "./layout.ts";
import { evenLight } from "./light.ts";
import { mergePasses, type PassLine } from "./merge.ts";
import { cutRow, makeView, type Treatment } from "./view.ts";
import type { SeenLine, Tesseract } from "./worker.ts";

/** Two treatments that tend to misread different characters. */
const SHARP: Treatment = { letterHeight: 24, blur: 0 };
const SOFT: Treatment = { letterHeight: 32, blur: 1.2 };

/** Mean confidences. Print that is the wrong way up comes out as nonsense, between these two or below. */
const SURELY_UPRIGHT = 0.55;
const LEGIBLE = 0.4;

function meanConfidence(pass: PassLine[]): number {
  const length = pass.reduce((sum, { line }) => sum + line.text.length, 0);
  return pass.reduce((sum, { line }) => sum + line.confidence * line.text.length, 0) / Math.max(1, length);
}

/** Tesseract misreads a figure the same way wherever it is printed, so only arithmetic confirms a total. */
function doubtingUnproven(lines: TextLine[]): TextLine[] {
  const { proven, disputed, inexact, line: total } = receiptSums(lines);
  if (total === undefined || (proven && !disputed && !inexact)) return lines;
  return lines.map((line) => (total.endsWith(line.text) ? { ...line, unsure: true } : line));
}

/** The lines of one picture, with boxes on the picture as given. Empty when nothing on it is legible. */
export async function readPage(original: Grey, page: number, tesseract: Tesseract): Promise<TextLine[]> {
  const picture = await evenLight(original);
  const marks = findMarks(picture);

  async function pass(layout: Layout, treatment: Treatment): Promise<PassLine[]> {
    const { image, boxOf } = await makeView(picture, layout, treatment);
    const place = ({ text, confidence, digits, bounds }: SeenLine): PassLine => ({
      line: { text, page, box: boxOf(bounds), confidence: Math.round(confidence * 100) / 100 },
      digits,
      top: bounds.y0 / image.height,
      bottom: bounds.y1 / image.height,
      async reread(zoom: number): Promise<PassLine> {
        const seen = await tesseract.recognise(await cutRow(image, bounds, zoom));
        const { confidence = 0, digits = 0 } = seen[0] ?? {};
        return place({ text: seen.map((line) => line.text).join(" "), confidence, digits, bounds });
      },
    });
    return (await tesseract.recognise(image)).map(place);
  }

  const layouts = [findLayout(picture, marks, 0), findLayout(picture, marks, 90)]
    .filter((layout) => layout !== null)
    .flatMap((layout) => [layout, { ...layout, angle: layout.angle + 180 }]);
  let best: { layout: Layout; lines: PassLine[]; confidence: number } | undefined;
  for (const layout of layouts) {
    const lines = await pass(layout, SHARP);
    const confidence = meanConfidence(lines);
    if (!best || confidence > best.confidence) best = { layout, lines, confidence };
    if (confidence >= SURELY_UPRIGHT) break;
  }
  if (!best) return [];
  const second = await pass(best.layout, SOFT);
  if (Math.max(best.confidence, meanConfidence(second)) < LEGIBLE) return [];
  return doubtingUnproven(await mergePasses(best.lines, second));
}
