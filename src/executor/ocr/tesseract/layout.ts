import { type Grey, open, toGrey } from "../picture.ts";
import type { Rectangle } from "./worker.ts";

/** The value that `share` of the pixels are at or below. */
export function percentile(data: Uint8Array, share: number): number {
  const counts = new Uint32Array(256);
  for (const value of data) counts[value] = (counts[value] ?? 0) + 1;
  let seen = 0;
  return counts.findIndex((count) => {
    seen += count;
    return seen >= share * data.length;
  });
}

/** The paper's own brightness at each pixel: the median of the neighbourhood, which print is too thin to move. */
async function paper(picture: Grey): Promise<Grey> {
  const step = Math.max(2, Math.sqrt(picture.width * picture.height) / 250);
  const size = (length: number): number => Math.max(16, Math.round(length / step));
  const small = await toGrey(open(picture).resize(size(picture.width), size(picture.height), { fit: "fill" }));
  const smooth = await toGrey(open(small).median(15));
  return toGrey(open(smooth).resize(picture.width, picture.height, { fit: "fill", kernel: "linear" }));
}

/** Dark print on even white, whatever the light, the paper's colour or the table under it. */
export async function evenLight(picture: Grey): Promise<Grey> {
  const { data: ground } = await paper(picture);
  let darker = 0;
  let lighter = 0;
  picture.data.forEach((value, index) => {
    const difference = value - (ground[index] ?? 0);
    if (difference < -60) darker++;
    if (difference > 60) lighter++;
  });
  // A screenshot in dark mode has light print on a dark ground.
  const inverted = lighter > 3 * darker;
  const data = picture.data.map((value, index) => {
    const behind = ground[index] ?? 255;
    const [ink, white] = inverted ? [255 - value, 255 - behind] : [value, behind];
    // The offset keeps the grain of a dark table from growing into print.
    return Math.min(255, (255 * (ink + 20)) / (white + 20));
  });
  return { ...picture, data };
}

/** Where the print is, how tall its letters are, and the clockwise turn in degrees that levels its lines. */
export type Layout = { area: Rectangle; letterHeight: number; angle: number };

const MAX_SKEW_DEGREES = 44;

/** The bounds of each connected patch of ink. Most are letters. */
export function findMarks({ data, width, height }: Grey): Rectangle[] {
  const threshold = Math.min(225, 255 - 0.35 * (255 - percentile(data, 0.002)));
  const ink = data.map((value) => (value < threshold ? 1 : 0));
  const marks: Rectangle[] = [];
  for (let start = ink.indexOf(1); start !== -1; start = ink.indexOf(1, start)) {
    const mark = { x0: width, y0: height, x1: 0, y1: 0 };
    const stack = [start];
    ink[start] = 0;
    for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
      const x = at % width;
      const y = (at - x) / width;
      mark.x0 = Math.min(mark.x0, x);
      mark.y0 = Math.min(mark.y0, y);
      mark.x1 = Math.max(mark.x1, x + 1);
      mark.y1 = Math.max(mark.y1, y + 1);
      for (const next of [x > 0 ? at - 1 : at, x < width - 1 ? at + 1 : at, at - width, at + width]) {
        if (ink[next] !== 1) continue;
        ink[next] = 0;
        stack.push(next);
      }
    }
    const sides = [mark.x1 - mark.x0, mark.y1 - mark.y0];
    // Specks, rules, bars and the paper's edge are not letters.
    const long = Math.max(...sides);
    if (long >= 5 && long <= 6 * Math.min(...sides) && long < Math.max(width, height) / 4) marks.push(mark);
  }
  return marks;
}

/** The median by height rather than by count, so that a thousand specks do not outvote the letters. */
function typicalHeight(heights: number[]): number {
  const sorted = heights.toSorted((a, b) => a - b);
  let remaining = sorted.reduce((sum, height) => sum + height, 0) * 0.6;
  for (const height of sorted) {
    remaining -= height;
    if (remaining <= 0) return height;
  }
  return 0;
}

/** How sharply the letters fall into rows once the picture is turned by `degrees`. */
function alignment(letters: Rectangle[], degrees: number, letterHeight: number): number {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const rows = new Map<number, number>();
  for (const { x0, y0, x1, y1 } of letters) {
    const place = (((x0 + x1) * sin + (y0 + y1) * cos) / 2 / letterHeight) * 3;
    const row = Math.floor(place);
    rows.set(row, (rows.get(row) ?? 0) + 1 - (place - row));
    rows.set(row + 1, (rows.get(row + 1) ?? 0) + (place - row));
  }
  return rows.values().reduce((sum, count) => sum + count * count, 0);
}

function bestAngle(score: (degrees: number) => number, centre: number, reach: number, step: number): number {
  let best = { degrees: centre, score: score(centre) };
  for (let degrees = centre - reach; degrees <= centre + reach; degrees += step) {
    const tried = score(degrees);
    if (tried > best.score) best = { degrees, score: tried };
  }
  return best.degrees;
}

/** The layout if the print is about `turn` degrees from upright (0 or 90); null when there is no print. */
export function findLayout(picture: Grey, marks: Rectangle[], turn: 0 | 90): Layout | null {
  const heightOf = (mark: Rectangle): number => (turn === 0 ? mark.y1 - mark.y0 : mark.x1 - mark.x0);
  const letterHeight = typicalHeight(marks.map(heightOf));
  const letters = marks.filter((mark) => heightOf(mark) >= letterHeight / 2);
  if (letters.length < 4) return null;
  const score = (degrees: number): number => alignment(letters, degrees, letterHeight);
  const angle = bestAngle(score, bestAngle(score, turn, MAX_SKEW_DEGREES, 1), 1, 0.125);
  const margin = 2 * letterHeight;
  const area = letters.reduce(
    (all, mark) => ({
      x0: Math.min(all.x0, Math.max(0, mark.x0 - margin)),
      y0: Math.min(all.y0, Math.max(0, mark.y0 - margin)),
      x1: Math.max(all.x1, Math.min(picture.width, mark.x1 + margin)),
      y1: Math.max(all.y1, Math.min(picture.height, mark.y1 + margin)),
    }),
    { x0: picture.width, y0: picture.height, x1: 0, y1: 0 },
  );
  // Turning blurs, and Tesseract follows a slight slope by itself.
  return { area, letterHeight, angle: Math.abs(angle - turn) < 0.4 ? turn : angle };
}
