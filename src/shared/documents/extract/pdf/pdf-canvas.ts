import { blendsIn, type Colour, WHITE } from "../ink.ts";

/** Left, bottom, right and top, in a page's own space. */
export type Bounds = [number, number, number, number];

export type Paint = {
  bounds: Bounds;
  /** Its place in the order of drawing. */
  order: number;
  /** Undefined for a picture, a pattern or a blend. */
  colour: Colour | undefined;
  /** It fills the whole of its bounds, and nothing shows through. */
  solid: boolean;
};

/** What is painted on a page other than text. */
export interface Canvas {
  add(paint: Paint): void;
  /** What was painted later over the whole of `bounds`. */
  over(bounds: Bounds, order: number): Paint[];
  /** The last thing painted at this point so far. */
  under(x: number, y: number, order: number): Paint | undefined;
  /** Whether ink at this point has the colour of all that may lie under it. */
  swallows(ink: Colour, x: number, y: number, order: number): boolean;
}

/** Paints are filed in a grid, so that a letter is compared only with those near it. */
const GRID = 24;
/** Under a denser drawing, such as a map, text is taken to be legible. */
const MAX_PAINTS_IN_SQUARE = 64;
/** A rule or a bar of a barcode is neither a ground nor a cover. */
const MIN_THICKNESS = 2;

export const contains = (outer: Bounds, inner: Bounds): boolean =>
  outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];

export const intersect = (a: Bounds, b: Bounds): Bounds => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

export function createCanvas([left, bottom, right, top]: Bounds): Canvas {
  const squares: Paint[][] = Array.from({ length: GRID * GRID }, () => []);
  const along = (fraction: number): number => Math.min(GRID - 1, Math.max(0, Math.floor(fraction * GRID) || 0));
  const column = (x: number): number => along((x - left) / (right - left));
  const row = (y: number): number => along((y - bottom) / (top - bottom));
  const near = (x: number, y: number): Paint[] => squares[row(y) * GRID + column(x)] ?? [];
  return {
    add(paint): void {
      const [x0, y0, x1, y1] = paint.bounds;
      const least = paint.solid ? MIN_THICKNESS : 0;
      if (!(x1 - x0 > least && y1 - y0 > least)) return;
      for (let y = row(y0); y <= row(y1); y++) {
        for (let x = column(x0); x <= column(x1); x++) {
          const square = squares[y * GRID + x];
          if (square && square.length < MAX_PAINTS_IN_SQUARE) square.push(paint);
        }
      }
    },

    over: (bounds, order) =>
      near(bounds[0], bounds[1]).filter((paint) => paint.order > order && contains(paint.bounds, bounds)),

    under: (x, y, order) => near(x, y).findLast((paint) => paint.order < order && contains(paint.bounds, [x, y, x, y])),

    swallows(ink, x, y, order): boolean {
      const paints = near(x, y);
      if (paints.length >= MAX_PAINTS_IN_SQUARE) return blendsIn(ink, undefined);
      const ground = paints.findLast(
        (paint) =>
          paint.order < order && contains(paint.bounds, [x, y, x, y]) && (paint.solid || !blendsIn(ink, paint.colour)),
      );
      return blendsIn(ink, ground ? ground.colour : WHITE);
    },
  };
}
