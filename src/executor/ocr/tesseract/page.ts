import type { Box, TextLine } from "../../../shared/finance/contracts/text.ts";
import { fraction, type Grey, open, toGrey } from "../picture.ts";
import { receiptSums } from "../sums.ts";
import { evenLight, findLayout, findMarks, type Layout, percentile } from "./layout.ts";
import { mergePasses, type PassLine } from "./merge.ts";
import type { Rectangle, SeenLine, Tesseract } from "./worker.ts";

/** How to show the print to Tesseract: the letters' height in pixels, and a blur that joins the dots of faint print. */
type Treatment = { letterHeight: number; blur: number };

/** The print cut out, scaled and levelled, with the way back to the picture it came from. */
type View = { image: Grey; boxOf(bounds: Rectangle): Box };

const MAX_VIEW_PIXELS = 8_000_000;
const MAX_VIEW_SIDE = 20_000;

async function makeView(picture: Grey, layout: Layout, treatment: Treatment): Promise<View> {
  const { x0, y0, x1, y1 } = layout.area;
  const [width, height] = [x1 - x0, y1 - y0];
  const scale = Math.min(
    treatment.letterHeight / layout.letterHeight,
    Math.sqrt(MAX_VIEW_PIXELS / (width * height)),
    MAX_VIEW_SIDE / Math.max(width, height),
  );
  const cut = open(picture)
    .extract({ left: x0, top: y0, width, height })
    .resize(Math.ceil(width * scale), Math.ceil(height * scale), { fit: "fill" });
  const scaled = await toGrey(treatment.blur > 0 ? cut.blur(treatment.blur) : cut);
  const gain = 255 / Math.max(40, 245 - percentile(scaled.data, 0.005));
  const image = await toGrey(
    open(scaled)
      .rotate(layout.angle, { background: "white" })
      .linear(gain, 255 - 245 * gain),
  );

  const [sin, cos] = [Math.sin((layout.angle * Math.PI) / 180), Math.cos((layout.angle * Math.PI) / 180)];
  const boxOf = (bounds: Rectangle): Box => {
    const corners = [bounds.x0, bounds.x1].flatMap((x) =>
      [bounds.y0, bounds.y1].map((y) => {
        const [dx, dy] = [(x - image.width / 2) / scale, (y - image.height / 2) / scale];
        return {
          x: fraction((x0 + width / 2 + dx * cos + dy * sin) / picture.width),
          y: fraction((y0 + height / 2 - dx * sin + dy * cos) / picture.height),
        };
      }),
    );
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: fraction(Math.max(...xs) - x), height: fraction(Math.max(...ys) - y) };
  };
  return { image, boxOf };
}

/** One row of a view on a white margin, magnified by `zoom`. */
function cutRow(image: Grey, { x0, y0, x1, y1 }: Rectangle, zoom: number): Promise<Grey> {
  const [left, top] = [Math.max(0, x0 - 2), Math.max(0, y0 - 2)];
  const [width, height] = [Math.min(image.width, x1 + 2) - left, Math.min(image.height, y1 + 2) - top];
  return toGrey(
    open(image)
      .extract({ left, top, width, height })
      .resize(Math.ceil(width * zoom), Math.ceil(height * zoom), { fit: "fill" })
      .extend({ top: 16, bottom: 16, left: 16, right: 16, background: "white" }),
  );
}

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
