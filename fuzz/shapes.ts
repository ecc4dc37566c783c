import { MARKS } from "./mutate.ts";
import type { Random } from "./random.ts";

/** A sample with one part blown up to any size. */
export interface Shape {
  name: string;
  at(size: number): string;
}

type Builder = (sample: string, random: Random) => Shape;

const quoted = (text: string): string => JSON.stringify(text.slice(0, 50));
const filled = (unit: string, size: number): string => unit.repeat(Math.ceil(size / Math.max(1, unit.length)));
const inserted = (text: string, at: number, added: string): string => text.slice(0, at) + added + text.slice(at);

const PAIRS = ["[ ]", '{"a": }', "( )", "<div> </div>", "<table><tr><td> </td></tr></table>", "<STMTTRN> </STMTTRN>"];
/** Just under the lengths at which readers cut or refuse a line. */
const WIDTHS = [190, 290, 990, 1_990, 19_000];

function unitAt(sample: string, at: number, random: Random): string {
  const word = random.pick(sample.match(/\w+\W?|\W+/g) ?? [" "]);
  const here = sample.slice(at, at + 1 + random.below(12)) || " ";
  return random.pick([" ", random.pick(MARKS), random.pick(MARKS) + random.pick(MARKS), word, here, here.charAt(0)]);
}

/** Half are at the edge of a word, where the next part of a pattern begins. */
function placeIn(text: string, random: Random): number {
  const edges = [0, text.length, ...text.matchAll(/\b/g).map(({ index }) => index)];
  return random.pick([random.pick(edges), random.below(text.length + 1)]);
}

function stretchOf(sample: string, random: Random, most: number): { at: number; stretch: string } {
  const lines = sample.split("\n");
  const first = random.below(lines.length);
  const at = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
  return { at, stretch: `${lines.slice(first, first + 1 + random.below(most)).join("\n")}\n` };
}

/** Copies that differ in their numbers or their words, so that nothing can be skipped as seen before. */
function varied(stretch: string, size: number, part: RegExp): string {
  const copies = Array.from({ length: Math.ceil(size / stretch.length) }, (_, copy) =>
    stretch.replace(part, (found) =>
      /\d/.test(found)
        ? String(copy + Number(found))
        : found + copy.toString(26).replace(/\d/g, (d) => "qrstuvwxyz".charAt(+d)),
    ),
  );
  return copies.join("");
}

const run: Builder = (sample, random) => {
  const at = placeIn(sample, random);
  const unit = unitAt(sample, at, random);
  const name = `a run of ${quoted(unit)} after ${quoted(sample.slice(Math.max(0, at - 20), at))}`;
  return { name, at: (size) => inserted(sample, at, filled(unit, size)) };
};

const manyLines: Builder = (sample, random) => {
  const { at, stretch } = stretchOf(sample, random, random.pick([1, 1, 4, 40]));
  const part = random.pick([/(?!)/g, /\d+(?=[.,]\d\d\b)/g, /(?<![\d/.-])\d{3,}(?![\d/-])/g, /[a-z]{5,}/i]);
  const end = random.pick(["\n", "\n", "\n", " "]);
  return {
    name: `copies of ${quoted(stretch)} ending in ${quoted(end)}, varied at ${part}`,
    at: (size) => inserted(sample, at, varied(stretch.replaceAll("\n", end), size, part)),
  };
};

const manyLongLines: Builder = (sample, random) => {
  const { at, stretch } = stretchOf(sample, random, 1);
  const within = placeIn(stretch.trimEnd(), random);
  const [unit, width] = [unitAt(stretch.trimEnd(), within, random), random.pick(WIDTHS)];
  const line = inserted(stretch, within, filled(unit, Math.max(0, width - stretch.length)));
  return {
    name: `copies of ${quoted(stretch)} with ${width} of ${quoted(unit)} at ${within}`,
    at: (size) => inserted(sample, at, filled(line, size)),
  };
};

const manyColumns: Builder = (sample, random) => {
  const lines = sample.split("\n");
  const cell = random.pick([",", ";", "\t", "|", "  "]) + random.pick(["", "a", "1.00", "Date", "01/02/2025"]);
  return {
    name: `${quoted(cell)} again and again on each line of ${quoted(sample)}`,
    at: (size) => lines.map((line) => line + filled(cell, size / lines.length)).join("\n"),
  };
};

const nested: Builder = (sample, random) => {
  const [open = "", close = ""] = random.pick(PAIRS).split(" ");
  const [at, closer] = [placeIn(sample, random), random.pick([close, ""])];
  const name = `${open}${closer} nested after ${quoted(sample.slice(Math.max(0, at - 20), at))}`;
  return {
    name,
    at(size): string {
      const depth = Math.ceil(size / (open + closer).length);
      return inserted(sample, at, `${open.repeat(depth)}1${closer.repeat(depth)}`);
    },
  };
};

const BUILDERS = [
  run,
  run,
  run,
  run,
  manyLines,
  manyLines,
  manyLines,
  manyLongLines,
  manyLongLines,
  manyColumns,
  nested,
];

export const shapeOf = (samples: readonly string[], random: Random): Shape =>
  random.pick(BUILDERS)(random.pick(samples), random);
