// Finds the checks on a page, by what every check has printed on it.

import { closest, distance } from "fastest-levenshtein";
import { findAmounts } from "../../core/money.ts";
import type { Cell, DocumentText, TextLine } from "../contracts/text.ts";
import { mendDigits } from "../ledger/handwriting.ts";
import { CLOSING, OPENING } from "../statement/printed/wording.ts";

// The amount that a check spells out, as in "One hundred fifty and 00/100".

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const VALUES = new Map<string, number>([
  ...SMALL.split(" ").map((word, at): [string, number] => [word, at]),
  ...TENS.split(" ").map((word, at): [string, number] => [word, 20 + at * 10]),
  ["hundred", 100],
  ["thousand", 1_000],
  ["million", 1_000_000],
]);
const UNIT = /^(?:dollars?|pounds?|euros?)$/;
const FILLERS = "and only exactly pay the sum of no xx dollars dollar pounds pound euros euro cents cent pence".split(
  " ",
);
const VOCABULARY = [...VALUES.keys(), ...FILLERS];
/** OCR loses the spaces between words. The longest first, so that "sixty" is not "six". */
const KNOWN = new RegExp(VOCABULARY.toSorted((a, b) => b.length - a.length).join("|"), "g");
const FRACTION =
  /(?<!\d)(\d\d?|no|xx)? ?(?:[/%] ?(?:100|xx)|cents?\b|pence\b|p\b)|(?<=(?:and|&) )(\d\d)(?: ?1?100)?(?!\d)/;
const LONGEST_SPELLED = 200;

/** The known words that a written word is, allowing a slip in every third letter; null for any other word. */
function spell(word: string): string[] | null {
  const parts = word.match(KNOWN) ?? [];
  if (parts.join("") === word) return parts;
  const nearest = closest(word, VOCABULARY);
  return distance(word, nearest) <= Math.floor(Math.min(word.length, nearest.length) / 3) ? [nearest] : null;
}

/** Null where the words are in no order that a number has, as in "five two". */
function numberOf(words: string[]): number | null {
  let [total, group] = [0, 0];
  for (const value of words.flatMap((word) => VALUES.get(word) ?? [])) {
    if (value >= 1_000) [total, group] = [total + (group || 1) * value, 0];
    else if (value === 100 && group < 100) group = (group || 1) * 100;
    else if (value < 100 && group % (value < 10 ? 10 : 100) === 0) group += value;
    else return null;
  }
  return total + group;
}

/** Null for a line that spells no amount. `cents` is null where it does, but a word of it cannot be made out. */
export function amountInWords(line: string): { cents: number | null } | null {
  if (line.length > LONGEST_SPELLED) return null;
  const text = line
    .replace(/\b[Oo](?=\/)/, "0")
    .replace(/[^\s*]+/g, mendDigits)
    .toLowerCase();
  const fraction = FRACTION.exec(text);
  const spelled = (text.slice(0, fraction?.index).match(/[a-z]{2,}/g) ?? []).map(spell);
  const words = spelled.flatMap((each) => each ?? []);
  const unknown = spelled.filter((each) => each === null).length;
  const figures = words.filter((word) => VALUES.has(word)).length;
  const closed =
    fraction !== null || /and \S{0,6}\d/.test(text) || words.some((word) => UNIT.test(word) || word === "only");
  if (figures === 0 || unknown > figures || (!closed && (unknown > 0 || figures < 2))) return null;
  // In "ten dollars and fifty cents" the words after the unit are the cents.
  const unit = words.findIndex((word) => UNIT.test(word));
  const [whole, rest] = unit < 0 ? [numberOf(words), 0] : [numberOf(words.slice(0, unit)), numberOf(words.slice(unit))];
  if (unknown > 0 || whole === null || rest === null || rest > 99 || whole > 10_000_000) return { cents: null };
  return { cents: whole * 100 + (Number(fraction?.[1] ?? fraction?.[2]) || rest) || null };
}

/** A line of one check: its place in the document, and the cells that lie on that check. */
export type FaceLine = { line: number; text: string; cells: Cell[] };

/** One check's front. `legal` is the line with its amount in words, or the blank for them. */
export type Face = { column: number; above: FaceLine[]; legal: FaceLine; below: FaceLine[]; micr: string | null };

/** The label before the payee. It is printed small on two or three lines, so OCR gives it in pieces and with slips. */
export const ORDER =
  /^\W{0,3}(?:pay ?t[o0] ?th(?:e|\b)(?: ?[oc0]rder(?: ?[o0][fi])?\b)?|(?:t[o0] ?)?(?:the ?)?[oc0]rder ?[o0][fi]|t[o0] ?the(?: ?order)?\b|pay(?: to)?\b|order$|of$)[\s:_.]*/i;
const SURELY_ORDER = /^\W{0,3}(?:pay ?t[o0] ?the|(?:t[o0] ?the ?)?[oc0]rder ?[o0]f|to ?the(?: order)?(?: {2}|$))/i;
const BLANK = /(?:^| {2}|[_/]\w{0,3} ?)dollars\b.{0,30}$/i;
const BILL = /\b(?:sub ?total|amount due|total due|bill to|received (?:from|of|with)|receipt|cashier\b(?!'?s))/i;
const TOTALLED = /total|invoice/i;
/** In lines: how far a check's other parts lie from its amount in words. */
const REACH = 12;
const LONGEST_LINE = 500;
const MOST_LINES = 2_000;

/** The line of magnetic figures at the foot. OCR gives its symbols as punctuation, a letter or a digit. */
function isMicr(text: string): boolean {
  const digits = text.replace(/\D/g, "").length;
  const letters = text.replace(/[^a-z]/gi, "").length;
  return digits >= 15 && digits <= 45 && letters <= 6 && /\d{6}/.test(text) && !/\d\.\d\d\b|\d\/\d/.test(text);
}

function cellsOf({ text, cells }: TextLine): Cell[] {
  const parts = text.trim().split(/ {2,}/);
  return cells ?? parts.map((part, at) => ({ text: part, left: at / parts.length, right: (at + 1) / parts.length }));
}

const lineOf = (line: number, cells: Cell[]): FaceLine => ({
  line,
  cells,
  text: cells.map(({ text }) => text).join("  "),
});

/** A bank prints cleared checks two or three across. Each column begins a little left of its amounts in words. */
function columnsOf(lines: FaceLine[]): FaceLine[][] {
  const starts = lines
    .flatMap(({ cells }) => cells.filter(({ text }) => amountInWords(text) && !/cents?\W*$/i.test(text)))
    .map(({ left }) => left)
    .sort((a, b) => a - b);
  const edges = starts.filter((left, at) => at > 0 && left - (starts[at - 1] ?? 0) > 0.25).map((left) => left - 0.05);
  return [-Infinity, ...edges].map((from, at) => {
    const within = ({ left, right }: Cell): boolean =>
      (left + right) / 2 >= from && (left + right) / 2 < (edges[at] ?? 2);
    return lines.map(({ line, cells }) => lineOf(line, cells.filter(within))).filter(({ text }) => text !== "");
  });
}

const spellsAmount = ({ text, cells }: FaceLine): boolean =>
  [text, ...cells.map((cell) => cell.text)].some((each) => amountInWords(each) !== null);

/** One line for each check. The printed "Dollars" stands in where the words are illegible or were never written. */
function legalLines(lines: FaceLine[]): number[] {
  const marked = lines.flatMap((line, at) => {
    const rank = spellsAmount(line) ? (/\d|dollars|only/i.test(line.text) ? 3 : 2) : BLANK.test(line.text) ? 1 : 0;
    return rank > 0 ? [{ at, rank }] : [];
  });
  return marked
    .filter(({ at, rank }, place) =>
      marked
        .slice(Math.max(0, place - 3), place + 4)
        .every((other) => Math.abs(other.at - at) > 3 || other.rank < rank || (other.rank === rank && other.at >= at)),
    )
    .map(({ at }) => at);
}

function facesIn(lines: FaceLine[], column: number): Face[] {
  const says = (pattern: RegExp): boolean => lines.some(({ text }) => pattern.test(text));
  const [billed, totalled] = [says(BILL), says(TOTALLED)];
  const legals = legalLines(lines);
  let start = 0;
  return legals.flatMap((at, place): Face[] => {
    const legal = lines[at] as FaceLine;
    const next = legals[place + 1];
    const after = lines.slice(at + 1, Math.min(at + REACH, next ?? Infinity));
    const foot = after.findIndex(({ text }) => isMicr(text));
    const above = lines.slice(Math.max(start, at - REACH), at);
    const below = after.slice(0, foot >= 0 ? foot : next ? (next - at) >> 1 : undefined);
    const ordered = [...above.slice(-4), legal, ...below.slice(0, 4)].some(({ text }) => SURELY_ORDER.test(text));
    // A receipt too may spell its total, and a bill may say whom to pay.
    const isCheck = foot >= 0 ? ordered || (!billed && !totalled) : ordered && !billed;
    if (!isCheck) return [];
    start = at + 1 + below.length + Number(foot >= 0);
    return [{ column, above, legal, below, micr: after[foot]?.text ?? null }];
  });
}

/** The checks of a document that is nothing but checks, their stubs and their backs. A statement or a bill has none. */
export function findFaces(text: DocumentText): Face[] {
  if (text.source === "json" || text.lines.length > MOST_LINES) return [];
  const says = (pattern: RegExp): boolean => text.lines.some((line) => pattern.test(line.text.slice(0, LONGEST_LINE)));
  const parts = text.lines.flatMap((line) => line.text.slice(0, LONGEST_LINE).split("  "));
  // Every document is asked, so most are turned away before any of their words is spelled.
  const mayBe =
    parts.some((part) => SURELY_ORDER.test(part)) ||
    (!says(TOTALLED) && [...parts, ...text.lines.map((line) => line.text)].some(isMicr));
  if (!mayBe || (says(OPENING) && says(CLOSING))) return [];
  const faces: Face[] = [];
  for (const page of Map.groupBy(text.lines.entries(), ([, line]) => line.page).values()) {
    const lines = page.flatMap(([at, line]) =>
      line.text.trim() && line.text.length < LONGEST_LINE ? lineOf(at, cellsOf(line)) : [],
    );
    const found = columnsOf(lines).flatMap(facesIn);
    if (found.length === 0 && lines.filter((line) => findAmounts(line.text).length > 0).length > 1) return [];
    faces.push(...found);
  }
  return faces.sort((a, b) => a.legal.line - b.legal.line);
}
