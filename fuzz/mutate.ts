import type { Random } from "./random.ts";

const words = (list: string): string[] => list.split(" ");

export const MARKS = [
  ..." \t\n\r\f\0\u001b\u00a0\u200b\u202e\u2028\ufeff\u0301,;|.:-_*#=/\\\"'`([{<>}])&%$€@+?01aA年ßİ٣３😀",
  "\ud800",
  "\r\n",
];
const NUMBERS = words(
  "0 -0 00 0.00 -0.00 .5 0.005 1e21 1e-7 1e999 NaN Infinity 0x10 9007199254740993 99999999999999999999999.99 " +
    "9999999999.99 10000000000.01 1,234,567.89 1.234,56 (4.00) 4.00- 4.00CR 13 29 30 31 32 99 0000 0099 1900 9999 20000",
);
const DATES = words(
  "2025-02-29 2024-02-30 31/04/2025 02/29 29.02.00 0000-00-00 0001-01-01 9999-12-31 20251301 00000101 +275760-09-14",
).concat("29 Feb", "Feb 29", "31 Jun 2025");
/** What an object has without being given it. */
const INHERITED = words("__proto__ constructor toString valueOf hasOwnProperty length");
const VALUES = [...words('null true [] {} "" [null] [[]] {"toString":1} {"__proto__":{}} -1 1e999'), '"constructor"'];

type Mutation = (text: string, random: Random, donor: string) => string;

function replaceOne(text: string, pattern: RegExp, random: Random, by: (found: string) => string): string {
  const match = random.pick([...text.matchAll(pattern)]) as RegExpExecArray | undefined;
  return match ? text.slice(0, match.index) + by(match[0]) + text.slice(match.index + match[0].length) : text;
}

function splice(text: string, random: Random, removed: number, added: string): string {
  const at = random.below(text.length + 1);
  return text.slice(0, at) + added + text.slice(at + removed);
}

const LINE = /.+\n?/g;
const JSON_VALUE = /(?<=": ?)(?:"(?:[^"\\]|\\.)*"|[\w.-]+|\[[^[\]]*\]|\{[^{}]*\})/g;

const MUTATIONS: Mutation[] = [
  (text, random) => splice(text, random, random.below(2), random.pick(MARKS)),
  (text, random) => splice(text, random, 1 + random.below(20), ""),
  (text, random) => splice(text, random, 0, random.pick(MARKS).repeat(random.below(300))),
  (text, random) => text.slice(0, random.below(text.length)),
  (text, random) => text.replaceAll(random.pick([...text, " "]), random.pick(MARKS)),
  (text, random) => replaceOne(text, /\d/g, random, () => String(random.below(10))),
  (text, random) => replaceOne(text, /\d+/g, random, () => random.pick(NUMBERS)),
  (text, random) => replaceOne(text, /\d[\d.,]*/g, random, () => random.pick(NUMBERS)),
  (text, random) => replaceOne(text, /\d+[-/.]\d+(?:[-/.]\d+)?|\d{8}|\d\d \w{3}\b/g, random, () => random.pick(DATES)),
  (text, random) => replaceOne(text, /\w+/g, random, () => random.pick(INHERITED)),
  (text, random, donor) => replaceOne(text, /\w+/g, random, () => random.pick(donor.split(/\W+/))),
  (text, random) => replaceOne(text, JSON_VALUE, random, () => random.pick(VALUES)),
  (text, random) => replaceOne(text, LINE, random, (line) => line.repeat(random.pick([0, 0, 2, 30]))),
  (text, random, donor) => replaceOne(text, LINE, random, (line) => `${random.pick(donor.split("\n"))}\n${line}`),
  (text) => text.split("\n").reverse().join("\n"),
];

/** A sample with one to six things wrong with it. */
export function mutated(samples: readonly string[], random: Random): string {
  let text = random.pick(samples);
  for (let left = 1 + random.below(1 + random.below(6)); left > 0; left--) {
    text = random.pick(MUTATIONS)(text, random, random.pick(samples));
  }
  return text;
}
