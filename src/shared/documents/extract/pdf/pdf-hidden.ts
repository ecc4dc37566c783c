import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { BLACK, blendsIn, MIN_TYPE_SIZE } from "../ink.ts";
import { type Bounds, intersect, type Paint } from "./pdf-canvas.ts";
import { boundsIn, type Drawing, objectOf, readDrawing, type Shown } from "./pdf-drawing.ts";

/** A piece of text in the form that PDF.js gives. */
export type TextItem = { str: string; transform: number[]; width: number };
type Letter = Shown["letters"][number];

/** PDF.js's code for a picture that has no alpha channel is below this. */
const RGBA = 3;
/** In font sizes: more than kerning moves a letter. */
const WORD_GAP = 0.1;
const LINE_HEIGHT = 1.6;

/** A Type 3 font has a scale of its own, so its size is judged by its letters. */
function fontSizeOf({ pen, letters }: Shown): number {
  const size = Math.abs(pen.fontSize);
  return pen.font.isType3Font ? letters.reduce((most, { from, to }) => Math.max(most, 1.5 * (to - from)), size) : size;
}

function isMicroscopic({ matrix: [a, b, c, d], pen }: Shown, userUnit: number): boolean {
  const size = Math.abs(pen.fontSize) * userUnit;
  const [height, width] = [size * Math.hypot(c, d), size * Math.hypot(a, b) * Math.abs(pen.horizontalScale)];
  return !pen.font.isType3Font && (height < MIN_TYPE_SIZE || width < MIN_TYPE_SIZE / 4);
}

/** Whether neither the fill nor the outline of a letter at this place can be told from its ground. */
function leavesNoMark({ pen, order }: Shown, [left, bottom, right, top]: Bounds, { canvas }: Drawing): boolean {
  const isLost = (colour: typeof pen.fill, alpha: number): boolean => {
    const ink = { ...(colour ?? BLACK), a: (colour?.a ?? 1) * alpha * pen.groupAlpha };
    return colour ? canvas.swallows(ink, (left + right) / 2, (bottom + top) / 2, order) : blendsIn(ink, undefined);
  };
  // Modes 0 to 3 are fill, stroke, both and neither, and 4 to 7 are the same with clipping.
  const mode = pen.renderingMode % 4;
  return (mode % 2 === 1 || isLost(pen.fill, pen.fillAlpha)) && (mode % 3 === 0 || isLost(pen.stroke, pen.strokeAlpha));
}

/** A browser draws bold that its font lacks as shapes, and lays the same words over them in clear ink. */
function isDrawnAsShapes(
  { pen, order, matrix }: Shown,
  [left, bottom, right, top]: Bounds,
  { canvas }: Drawing,
): boolean {
  if (pen.fillAlpha > 0 && pen.renderingMode !== 3) return false;
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  const shape = canvas.under(x, y, order);
  if (!shape?.colour || shape.solid || canvas.swallows(shape.colour, x, y, shape.order)) return false;
  return shape.bounds[3] - shape.bounds[1] <= LINE_HEIGHT * Math.abs(pen.fontSize) * Math.hypot(matrix[2], matrix[3]);
}

/** Words, since what stands between two of them may have been taken out. */
function itemsOf(shown: Shown, letters: Letter[]): TextItem[] {
  const size = fontSizeOf(shown);
  const words: Letter[] = [];
  for (const letter of letters) {
    const word = words.at(-1);
    if (word && Math.abs(letter.from - word.to) < WORD_GAP * size)
      Object.assign(word, { text: word.text + letter.text, to: letter.to });
    else words.push({ ...letter });
  }
  const [a, b, c, d, e, f] = shown.matrix;
  return words.map(({ text, from, to }) => ({
    // Ligatures are spelled out, as PDF.js does in the text of other pages.
    str: text.replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC")),
    transform: [a * size, b * size, c * size, d * size, e + a * from, f + b * from],
    width: (to - from) * Math.hypot(a, b),
  }));
}

/** The text that a page shows, if it hides any. Otherwise null: PDF.js's own reading knows more scripts. */
export async function textLessHidden(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<TextItem[] | null> {
  const drawing = await readDrawing(pdf, page);
  const opaque = new Map<Paint, boolean>();
  async function isCovered(over: Paint[]): Promise<boolean> {
    for (const paint of over) {
      const picture = drawing.pictures.get(paint);
      if (picture && !opaque.has(paint))
        opaque.set(paint, ((await objectOf<{ kind?: number }>(page, picture))?.kind ?? RGBA) < RGBA);
      if (paint.solid || opaque.get(paint)) return true;
    }
    return false;
  }

  const seen: [Shown, Letter[]][] = [];
  let hidesAny = false;
  for (const shown of drawing.shown) {
    // Writing that runs downward is not followed here.
    if (shown.pen.font.vertical) return null;
    const size = fontSizeOf(shown) * Math.sign(shown.pen.fontSize);
    const isOff = shown.onHiddenLayer || isMicroscopic(shown, page.userUnit);
    const letters: Letter[] = [];
    for (const letter of shown.letters) {
      if (letter.text.trim() === "") continue;
      // The body of the letter. A cover need not reach its tips, and a tight cell may clip them.
      const inset = (letter.to - letter.from) / 5;
      const body = boundsIn(shown.matrix, [letter.from + inset, size * 0.1, letter.to - inset, size * 0.5]);
      const [left, bottom, right, top] = intersect(body, shown.pen.clip);
      const isHidden =
        isOff ||
        left > right ||
        bottom > top ||
        (leavesNoMark(shown, body, drawing) && !isDrawnAsShapes(shown, body, drawing));
      const over = isHidden ? [] : drawing.canvas.over(body, shown.order);
      if (isHidden || (over.length > 0 && (await isCovered(over)))) hidesAny = true;
      else letters.push(letter);
    }
    seen.push([shown, letters]);
  }
  return hidesAny ? seen.flatMap(([shown, letters]) => itemsOf(shown, letters)) : null;
}
