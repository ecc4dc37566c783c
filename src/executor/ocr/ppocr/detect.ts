import { type Grey, resized } from "../picture.ts";
import { type Network, toPlanes } from "./network.ts";
import { flatten, type Point, pointOn, type Strip, scaled } from "./strip.ts";

/** The thresholds and the growth that the detector was trained for: it marks only the core of a run of print. */
const PRINT = 0.3;
const MEAN_SCORE = 0.5;
const GROWTH = 1.6;
/** A patch shows its own direction, or its curve, when it is this many times as long as it is thick. */
const DIRECTED = 3;
const CURVED = 10;
const MAX_LEAN = Math.PI / 6;

type Patch = Point & { pixels: Point[]; angle: number; length: number; thickness: number };

function toPatch(pixels: Point[]): Patch {
  const mean = (value: (pixel: Point) => number): number =>
    pixels.reduce((sum, pixel) => sum + value(pixel), 0) / pixels.length;
  const [x, y] = [mean((pixel) => pixel.x), mean((pixel) => pixel.y)];
  const xx = mean((pixel) => (pixel.x - x) ** 2);
  const yy = mean((pixel) => (pixel.y - y) ** 2);
  const xy = mean((pixel) => (pixel.x - x) * (pixel.y - y));
  const length = Math.sqrt(6 * (xx + yy + Math.hypot(xx - yy, 2 * xy)) + 1);
  return { pixels, x, y, angle: Math.atan2(2 * xy, xx - yy) / 2, length, thickness: pixels.length / length };
}

function findPatches(scores: Float32Array, width: number): Patch[] {
  const open = new Uint8Array(scores.length);
  for (let at = 0; at < scores.length; at++) if ((scores[at] as number) > PRINT) open[at] = 1;
  const patches: Patch[] = [];
  for (let start = open.indexOf(1); start !== -1; start = open.indexOf(1, start)) {
    const pixels: Point[] = [];
    const stack = [start];
    let score = 0;
    open[start] = 0;
    for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
      const x = at % width;
      pixels.push({ x: x + 0.5, y: (at - x) / width + 0.5 });
      score += scores[at] as number;
      for (const next of [x > 0 ? at - 1 : at, x < width - 1 ? at + 1 : at, at - width, at + width]) {
        if (open[next] !== 1) continue;
        open[next] = 0;
        stack.push(next);
      }
    }
    if (pixels.length >= 9 && score / pixels.length >= MEAN_SCORE) patches.push(toPatch(pixels));
  }
  return patches;
}

const isDirected = ({ length, thickness }: Patch): boolean => length >= DIRECTED * thickness;

/** A line has no head or tail, so its angles are doubled to be averaged. */
function meanAngle(patches: Patch[], weight: (patch: Patch) => number): number {
  const sum = (part: (angle: number) => number): number =>
    patches.reduce((all, patch) => all + weight(patch) * part(2 * patch.angle), 0);
  return Math.atan2(sum(Math.sin), sum(Math.cos)) / 2;
}

/** The least turn from one line's direction to another's. */
const turn = (from: number, to: number): number => Math.atan(Math.tan(to - from));

function toStrip(patch: Patch, angle: number): Strip {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const points = patch.pixels.map(({ x, y }) => ({
    along: (x - patch.x) * cos + (y - patch.y) * sin,
    below: (y - patch.y) * cos - (x - patch.x) * sin,
  }));
  const sum = (value: (point: { along: number; below: number }) => number): number =>
    points.reduce((all, point) => all + value(point), 0);
  const [first, last] = points.reduce(
    ([least, most], { along }) => [Math.min(least, along), Math.max(most, along)],
    [0, 0],
  );
  const middle = (first + last) / 2;
  const spread = sum(({ along }) => (along - middle) ** 2) / points.length;
  const curve = (along: number): number => (along - middle) ** 2 - spread;
  const bend =
    patch.length < CURVED * patch.thickness
      ? 0
      : sum(({ along, below }) => below * curve(along)) / sum(({ along }) => curve(along) ** 2);
  const length = last - first + 2;
  const thickness =
    Math.sqrt((12 * sum(({ along, below }) => (below - bend * curve(along)) ** 2)) / points.length) + 1.5;
  const margin = (GROWTH * length * thickness) / (length + thickness);
  const drop = -bend * spread;
  return {
    x: patch.x + middle * cos - drop * sin,
    y: patch.y + middle * sin + drop * cos,
    angle,
    bend,
    length: length + margin,
    height: thickness + margin,
  };
}

/**
 * The runs of print in the detector's map of scores, and the direction of the page's lines, which may be upside down.
 * Print that runs across the lines, as along a till roll's edge, is left out.
 */
function findStrips(scores: Float32Array, width: number): { strips: Strip[]; angle: number } {
  const patches = findPatches(scores, width);
  const rough = meanAngle(patches.filter(isDirected), ({ length }) => length);
  const guides = patches.filter((patch) => isDirected(patch) && Math.abs(turn(rough, patch.angle)) < MAX_LEAN);
  const angle = meanAngle(guides, ({ length }) => length ** 2);
  const strips = patches.flatMap((patch) => {
    const lean = turn(angle, patch.angle);
    if (isDirected(patch) && Math.abs(lean) < MAX_LEAN) return toStrip(patch, angle + lean);
    if (patch.length > 2 * DIRECTED * patch.thickness) return [];
    const nearby = meanAngle(guides, ({ x, y, length }) => length / (1 + Math.hypot(x - patch.x, y - patch.y)) ** 2);
    return toStrip(patch, angle + turn(angle, nearby));
  });
  return { strips, angle };
}

/** The detector's time goes by its pixels, so it looks at a small copy first. */
const FIRST_PIXELS = 400_000;
const MAX_PIXELS = 2_500_000;
/** Strips lower than this, in the detector's pixels, run together or are missed. */
const LEAST_HEIGHT = 15;
const GOOD_HEIGHT = 21;
const CLOSE_HEIGHT = 30;
/** It finds print at any angle, but parts crowded lines only when they are about level. */
const MAX_TILT = Math.PI / 12;
/** The network takes sides that are multiples of this. */
const BLOCK = 32;

/** `angle` is the direction of the page's lines. */
export type Detected = { strips: Strip[]; angle: number };

/** The median by length, so that specks and single letters do not count for much. */
export function typicalHeight(strips: Strip[]): number {
  let remaining = strips.reduce((sum, { length }) => sum + length, 0) / 2;
  for (const { length, height } of strips.toSorted((a, b) => a.height - b.height)) {
    remaining -= length;
    if (remaining <= 0) return height;
  }
  return 0;
}

const scaleFor = (pixels: number, area: Strip): number => Math.sqrt(pixels / (area.length * area.height));

/** The strips within `area`, which is shown to the detector level and at `scale`. */
async function detectIn(network: Network, picture: Grey, area: Strip, wanted: number): Promise<Detected> {
  const copy = await resized(picture, Math.min(wanted, scaleFor(MAX_PIXELS, area)));
  const scale = copy.width / picture.width;
  const inBlocks = (side: number): number => BLOCK * Math.ceil((side * scale) / BLOCK);
  const view = { ...scaled(area, scale), length: inBlocks(area.length), height: inBlocks(area.height) };
  const { data } = await network(toPlanes(flatten(copy, view, view.length, view.height), view.length, view.height));
  const { strips, angle } = findStrips(data, view.length);
  const place = (strip: Strip): Strip => ({
    ...strip,
    ...pointOn(view, strip.x - view.length / 2, strip.y - view.height / 2),
    angle: strip.angle + view.angle,
  });
  return { angle: angle + view.angle, strips: strips.map((strip) => scaled(place(strip), 1 / scale)) };
}

/** The part of the picture that has print on it, along its lines, with room for what a first look missed. */
function printedArea({ strips, angle }: Detected): Strip {
  const ends = strips.flatMap((strip) => [-0.5, 0.5].map((end) => pointOn(strip, end * strip.length, 0)));
  const extent = (direction: number): [middle: number, size: number] => {
    const places = ends.map(({ x, y }) => x * Math.cos(direction) + y * Math.sin(direction));
    const [from, to] = [Math.min(...places), Math.max(...places)];
    return [(from + to) / 2, to - from + 8 * typicalHeight(strips)];
  };
  const [[along, length], [below, height]] = [extent(angle), extent(angle + Math.PI / 2)];
  const axes = { x: 0, y: 0, angle, length, height, bend: 0 };
  return { ...axes, ...pointOn(axes, along, below) };
}

/** Finds the runs of print, and looks again where they are small or far from level. */
export async function detect(network: Network, picture: Grey): Promise<Detected> {
  const { width, height } = picture;
  const whole = { x: width / 2, y: height / 2, angle: 0, length: width, height, bend: 0 };
  const scale = scaleFor(FIRST_PIXELS, whole);
  const first = await detectIn(network, picture, whole, scale);
  const typical = typicalHeight(first.strips);
  if (typical * scale >= LEAST_HEIGHT && Math.abs(first.angle) < MAX_TILT) return first;
  const area = typical > 0 ? printedArea(first) : whole;
  return detectIn(network, picture, area, Math.max(GOOD_HEIGHT / typical, scaleFor(FIRST_PIXELS, area)));
}

/** A slower look at print that was already found, upright and close, which parts crowded lines. */
export function detectClosely(network: Network, picture: Grey, found: Detected): Promise<Detected> {
  const area = printedArea(found);
  const scale = Math.max(CLOSE_HEIGHT / typicalHeight(found.strips), scaleFor(2 * FIRST_PIXELS, area));
  return detectIn(network, picture, area, scale);
}
