import { getResolvedPDFJS } from "unpdf";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { BLACK, type Colour, colourOf } from "../ink.ts";
import { type Bounds, type Canvas, createCanvas, intersect, type Paint } from "./pdf-canvas.ts";

export type Matrix = [number, number, number, number, number, number];

/** The graphics state, as far as it bears on what is seen. */
export type Pen = {
  transform: Matrix;
  clip: Bounds;
  /** Nothing but upright rectangles has clipped, and no mask or blend mode is at work. */
  plain: boolean;
  fill: Colour | undefined;
  stroke: Colour | undefined;
  fillAlpha: number;
  strokeAlpha: number;
  groupAlpha: number;
  lineWidth: number;
  font: Font;
  fontSize: number;
  charSpacing: number;
  wordSpacing: number;
  horizontalScale: number;
  leading: number;
  rise: number;
  renderingMode: number;
};
export type Font = { fontMatrix?: number[]; isType3Font?: boolean; vertical?: boolean };

/** Letters that one operator shows. Each starts `from` and ends `to` along the x axis of `matrix`. */
export type Shown = {
  letters: { text: string; from: number; to: number }[];
  matrix: Matrix;
  pen: Pen;
  order: number;
  onHiddenLayer: boolean;
};

export type Drawing = { shown: Shown[]; canvas: Canvas; pictures: Map<Paint, string> };

type Glyph = number | { unicode: string; width: number; isSpace: boolean };

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const UNIT_SQUARE: Bounds = [0, 0, 1, 1];
/** The codes in PDF.js's paths. */
const [MOVE_TO, LINE_TO, CLOSE_PATH] = [0, 1, 4];
/** A line this thick can be the ground of a heading. */
const BAND_WIDTH = 4;

const multiply = ([a, b, c, d, e, f]: Matrix, [g = 1, h = 0, i = 0, j = 1, k = 0, l = 0]: Iterable<number>): Matrix => [
  a * g + c * h,
  b * g + d * h,
  a * i + c * j,
  b * i + d * j,
  a * k + c * l + e,
  b * k + d * l + f,
];

export function boundsIn([a, b, c, d, e, f]: Matrix, [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Iterable<number>): Bounds {
  const { min, max } = Math;
  return [
    e + min(a * x0, a * x1) + min(c * y0, c * y1),
    f + min(b * x0, b * x1) + min(d * y0, d * y1),
    e + max(a * x0, a * x1) + max(c * y0, c * y1),
    f + max(b * x0, b * x1) + max(d * y0, d * y1),
  ];
}

const isUpright = ([a, b, c, d]: Matrix): boolean => (b === 0 && c === 0) || (a === 0 && d === 0);

function isRectangle(path: unknown): boolean {
  if (!(path instanceof Float32Array) || path.length < 12 || path.length > 16) return false;
  const corners = [0, 3, 6, 9].map((at) => path.subarray(at, at + 3));
  const isOutline = corners.every(([code, x, y], at) => {
    const [, nextX, nextY] = corners[(at + 1) % 4] ?? [];
    return code === (at === 0 ? MOVE_TO : LINE_TO) && (x === nextX) !== (y === nextY);
  });
  return isOutline && (path.length === 12 || path[12] === CLOSE_PATH || path[12] === LINE_TO);
}

/** A font or a picture, which PDF.js may deliver after the list that uses it. */
export const objectOf = <T>(page: PDFPageProxy, id: string): Promise<T | null> =>
  new Promise((resolve) => (id.startsWith("g_") ? page.commonObjs : page.objs).get(id, resolve));

function lettersOf(glyphs: Glyph[], pen: Pen): { letters: Shown["letters"]; advance: number } {
  const { font, fontSize, charSpacing, wordSpacing, horizontalScale } = pen;
  const unit = fontSize * (font.fontMatrix?.[0] ?? 0.001) * horizontalScale;
  const letters: Shown["letters"] = [];
  let at = 0;
  for (const glyph of glyphs) {
    if (typeof glyph === "number") at -= (glyph * fontSize * horizontalScale) / 1000;
    else {
      const to = at + glyph.width * unit;
      letters.push({ text: glyph.unicode, from: at, to });
      at = to + (charSpacing + (glyph.isSpace ? wordSpacing : 0)) * horizontalScale;
    }
  }
  return { letters, advance: at };
}

/** Follows a page's operators as a viewer would, keeping where each thing is drawn and in what order. */
export async function readDrawing(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<Drawing> {
  const [{ OPS }, { fnArray, argsArray }, layers] = await Promise.all([
    getResolvedPDFJS(),
    page.getOperatorList(),
    pdf.getOptionalContentConfig(),
  ]);
  const view = page.view as Bounds;
  const drawing: Drawing = { shown: [], canvas: createCanvas(view), pictures: new Map() };
  const firstPen: Pen = {
    ...{ transform: IDENTITY, clip: view, plain: true, fill: BLACK, stroke: BLACK, lineWidth: 1 },
    ...{ fillAlpha: 1, strokeAlpha: 1, groupAlpha: 1, font: {}, fontSize: 0, renderingMode: 0 },
    ...{ charSpacing: 0, wordSpacing: 0, horizontalScale: 1, leading: 0, rise: 0 },
  };
  const fills = [OPS.fill, OPS.eoFill, OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke, OPS.closeEOFillStroke];
  const saved: Pen[] = [];
  /** For each open layer or group, whether it or one around it is left undrawn. */
  const [layersOff, masks]: [boolean[], boolean[]] = [[], []];
  let [pen, textMatrix, lineMatrix] = [firstPen, IDENTITY, IDENTITY];
  let [isClipping, inAnnotation, order] = [false, false, 0];

  const set = (change: Partial<Pen>): void => {
    pen = { ...pen, ...change };
  };
  const save = (): void => void saved.push(pen);
  const startLine = (matrix: Matrix): void => {
    textMatrix = lineMatrix = matrix;
  };
  const moveText = (x: number, y: number): void => startLine(multiply(lineMatrix, [1, 0, 0, 1, x, y]));
  const clipTo = (box: Iterable<number>, exact: boolean): void =>
    set({
      clip: intersect(pen.clip, boundsIn(pen.transform, box)),
      plain: pen.plain && exact && isUpright(pen.transform),
    });
  const setFont = async ([id, fontSize]: [string, number]): Promise<void> =>
    set({ font: (await objectOf<Font>(page, id)) ?? {}, fontSize });

  function paint(box: Iterable<number>, colour: Colour | undefined, exact: boolean): Paint | undefined {
    const alpha = pen.fillAlpha * pen.groupAlpha;
    if (layersOff.at(-1) || masks.at(-1) || (colour && alpha * colour.a === 0)) return undefined;
    const bounds = intersect(pen.clip, boundsIn(pen.transform, box));
    const solid = exact && alpha === 1 && pen.plain && isUpright(pen.transform);
    const painted = { bounds, order, colour: alpha === 1 ? colour : undefined, solid };
    drawing.canvas.add(painted);
    return painted;
  }

  function drawPath([operator, [path], box]: [number, unknown[], Float32Array | null]): void {
    if (box && fills.includes(operator)) paint(box, pen.fill, pen.fill !== undefined && isRectangle(path));
    else if (
      box &&
      operator !== OPS.endPath &&
      pen.lineWidth * Math.hypot(pen.transform[0], pen.transform[1]) >= BAND_WIDTH
    ) {
      paint(
        box.map((edge, at) => edge + (at < 2 ? -pen.lineWidth : pen.lineWidth) / 2),
        pen.stroke,
        false,
      );
    }
    if (isClipping && box) clipTo(box, isRectangle(path));
    isClipping = false;
  }

  function show(glyphs: Glyph[]): void {
    const { letters, advance } = lettersOf(glyphs, pen);
    const matrix = multiply(multiply(pen.transform, textMatrix), [1, 0, 0, 1, 0, pen.rise]);
    // A form's values are read from its fields, and not from how they are drawn.
    if (!inAnnotation && !masks.at(-1)) {
      drawing.shown.push({ letters, matrix, pen, order, onHiddenLayer: layersOff.at(-1) ?? false });
    }
    textMatrix = multiply(textMatrix, [1, 0, 0, 1, advance, 0]);
  }

  async function setState(entries: [string, never][]): Promise<void> {
    for (const [key, value] of entries) {
      if (key === "ca") set({ fillAlpha: value });
      if (key === "CA") set({ strokeAlpha: value });
      if (key === "LW") set({ lineWidth: value });
      if (key === "Font") await setFont(value);
      if ((key === "SMask" && value) || (key === "BM" && value !== "source-over")) set({ plain: false });
    }
  }

  const restore = (): void => {
    pen = saved.pop() ?? pen;
  };
  const clipNext = (): void => {
    isClipping = true;
  };
  const somePicture = (): unknown => paint(UNIT_SQUARE, undefined, false);
  const operators: Record<number, (...args: never[]) => unknown> = {
    [OPS.save]: save,
    [OPS.restore]: restore,
    [OPS.transform]: (...matrix: number[]) => set({ transform: multiply(pen.transform, matrix) }),
    [OPS.setGState]: setState,
    [OPS.setLineWidth]: (lineWidth: number) => set({ lineWidth }),
    [OPS.setFillRGBColor]: (hex: string) => set({ fill: colourOf(hex) }),
    [OPS.setStrokeRGBColor]: (hex: string) => set({ stroke: colourOf(hex) }),
    [OPS.setFillColorN]: () => set({ fill: undefined }),
    [OPS.setStrokeColorN]: () => set({ stroke: undefined }),
    [OPS.setFillTransparent]: () => set({ fill: { ...BLACK, a: 0 } }),
    [OPS.clip]: clipNext,
    [OPS.eoClip]: clipNext,
    [OPS.constructPath]: (...path: Parameters<typeof drawPath>[0]) => drawPath(path),
    [OPS.shadingFill]: () => drawing.canvas.add({ bounds: pen.clip, order, colour: undefined, solid: false }),
    [OPS.paintImageXObject](id: string): void {
      // Whether it has clear parts is asked only if it lies over text.
      const painted = somePicture() as Paint | undefined;
      const isWhole = pen.plain && pen.fillAlpha * pen.groupAlpha === 1 && isUpright(pen.transform);
      if (painted && isWhole) drawing.pictures.set(painted, id);
    },
    [OPS.paintInlineImageXObject]: somePicture,
    [OPS.paintImageMaskXObject]: somePicture,
    [OPS.paintSolidColorImageMask]: () => paint(UNIT_SQUARE, pen.fill, pen.fill !== undefined),
    [OPS.paintFormXObjectBegin](matrix: number[] | null, box: number[] | null): void {
      save();
      set({ transform: multiply(pen.transform, matrix ?? IDENTITY) });
      if (box) clipTo(box, true);
    },
    [OPS.paintFormXObjectEnd]: restore,
    [OPS.beginGroup](group: { smask?: unknown }): void {
      save();
      masks.push(Boolean(masks.at(-1) || group.smask));
      set({ groupAlpha: pen.groupAlpha * pen.fillAlpha, fillAlpha: 1, strokeAlpha: 1 });
    },
    [OPS.endGroup](): void {
      masks.pop();
      restore();
    },
    [OPS.beginAnnotation](_: string, box: Bounds, placing: number[], matrix: number[]): void {
      inAnnotation = true;
      pen = { ...firstPen, clip: intersect(view, box), transform: multiply(multiply(IDENTITY, placing), matrix) };
    },
    [OPS.beginMarkedContent]: () => layersOff.push(layersOff.at(-1) ?? false),
    [OPS.beginMarkedContentProps]: (tag: string, layer: object) =>
      layersOff.push(Boolean(layersOff.at(-1) || (tag === "OC" && !layers.isVisible(layer)))),
    [OPS.endMarkedContent]: () => layersOff.pop(),
    [OPS.beginText]: () => startLine(IDENTITY),
    [OPS.setTextMatrix]: (matrix: number[]) => startLine(multiply(IDENTITY, matrix)),
    [OPS.moveText]: moveText,
    [OPS.setLeadingMoveText](x: number, y: number): void {
      set({ leading: -y });
      moveText(x, y);
    },
    [OPS.nextLine]: () => moveText(0, -pen.leading),
    [OPS.setLeading]: (leading: number) => set({ leading }),
    [OPS.setFont]: (...font: [string, number]) => setFont(font),
    [OPS.setCharSpacing]: (charSpacing: number) => set({ charSpacing }),
    [OPS.setWordSpacing]: (wordSpacing: number) => set({ wordSpacing }),
    [OPS.setHScale]: (percent: number) => set({ horizontalScale: percent / 100 }),
    [OPS.setTextRise]: (rise: number) => set({ rise }),
    [OPS.setTextRenderingMode]: (renderingMode: number) => set({ renderingMode }),
    [OPS.showText]: show,
  };
  for (; order < fnArray.length; order++) {
    const done = operators[fnArray[order] ?? 0]?.(...((argsArray[order] ?? []) as never[]));
    if (done instanceof Promise) await done;
  }
  return drawing;
}
