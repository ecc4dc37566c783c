import type { ContextRule } from "../../contracts/wrapper.ts";
import { isGeneric, LEGAL_WORDS, nameWords } from "../vendor-words.ts";
import { likeVendor, matchVendor, type VendorIndex } from "../vendors.ts";
import { endOfPhrase, phrasesOf, squash, wordsOf } from "../words.ts";
import { type HeadLine, kindOf, readLine, trimName } from "./head-lines.ts";

export type VendorReading = { vendor: string | null; vendor_key: string | null; printed: string | null };

export const FIRST_VENDOR_RULES: ContextRule[] = [
  { kind: "vendor_label", value: "operated by" },
  { kind: "vendor_label", value: "owned by" },
  { kind: "vendor_label", value: "payable to" },
];

const HEAD_LINES = 14;
const FOOT_LINES = 20;
/** Of a longer document, only this many lines at each end are searched. */
const END_LINES = 60;
const LABEL =
  /^\W{0,3}(?:(?:from|vendor|merchant|supplier|seller|payee|store|company|business)(?:[ _]name)?"? ?:|(?:sold by|bill from|billed by|issued by)\b:?|(?:from|vendor|supplier|seller)$)/i;
const LEGAL_END =
  /(?:\b(?:inc|corp|corporation|limited|plc|llp|bhd|berhad|s\/b|plt)|llc|ltd|gmbh|inc\.)\W{0,2}(?:\([^()]*\))?$/i;
const SITE = /(?:www\.|https?:\/\/(?:www\.)?|@|^| )([a-z0-9-]{3,40})\.(?:com|org|net|co)\b/i;

export function linesOf(text: string): HeadLine[] {
  const lines = text.split(/[\r\n]+/).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const ends = lines.length > 2 * END_LINES ? [...lines.slice(0, END_LINES), ...lines.slice(-END_LINES)] : lines;
  return ends.map(readLine);
}

/** What follows a label on its line, or else the next line. */
function afterLabel(rest: string, next: HeadLine | undefined): string[] {
  const name = trimName(rest.replace(/<[^<>]*>|\b(?:bill|ship)(?:ed)? to\b.*/i, "")) || (next?.name ?? "");
  return ["name", "place"].includes(kindOf(name)) ? [name] : [];
}

/** The line's own text after its first `count` words. */
export function textAfter(line: HeadLine, count: number): string {
  const word = [...line.text.matchAll(/[\p{L}\p{M}\p{N}'’]+/gu)][count - 1];
  return word ? line.text.slice(word.index + word[0].length) : line.text;
}

function labelledNames(lines: HeadLine[], labels: string[]): string[] {
  // A later rule was learnt to mend what the earlier ones read, so it goes first.
  const ruled = labels.toReversed().flatMap((label) =>
    lines.flatMap((line, at) => {
      const end = endOfPhrase(line.words, label);
      return end < 0 ? [] : afterLabel(textAfter(line, end), lines[at + 1]);
    }),
  );
  const plain = lines.flatMap((line, at) => {
    const label = LABEL.exec(line.text)?.[0];
    if (label === undefined) return [];
    const rest = line.text.slice(label.length);
    // On a ticket, "From:" and "To:" are stations, and on an invoice the ends of a period.
    const isJourney = /from/i.test(label) && at >= HEAD_LINES;
    return isJourney || /^store\W*$/i.test(label) ? [] : afterLabel(rest, lines[at + 1]);
  });
  return [...ruled, ...plain];
}

/** Whether `next` is the rest of the name that `name` begins. */
function continues(name: string, next: string): boolean {
  if (LEGAL_END.test(name)) return false;
  if (/(?:&|\b(?:and|of|the))$/i.test(name) || next.startsWith("(")) return true;
  return isGeneric(wordsOf(name)) || isGeneric(nameWords(next)) || wordsOf(next).every((word) => LEGAL_WORDS.has(word));
}

/** The names in the letterhead, which ends at the first address, field or price under a name. */
function headNames(lines: HeadLine[]): string[][] {
  const names: string[][] = [];
  let inCustomer = 0;
  for (const [at, line] of lines.slice(0, HEAD_LINES).entries()) {
    const previous = names.at(-1);
    if (line.kind === "amount" && (previous || /\p{L}{3}/u.test(line.text))) break;
    if (previous && line.kind !== "name" && line.kind !== "noise" && line.kind !== "place") break;
    if (line.kind === "customer") inCustomer = /(?:to|for|from|customer|client|:)$/i.test(line.text) ? 2 : 0;
    const isName = line.kind === "name" || (line.kind === "place" && !previous);
    if (inCustomer > 0 && (line.kind !== "customer" || inCustomer === 1)) inCustomer = 0;
    else if (!isName || (previous && isPriceOnly(lines[at + 1]))) continue;
    else if (previous && lines[at - 1]?.name === previous.at(-1) && continues(previous.join(" "), line.name)) {
      previous.push(line.name);
    } else names.push([line.name]);
  }
  return names;
}

/** A price on a line of its own makes the line above it an item. */
function isPriceOnly(line: HeadLine | undefined): boolean {
  return line?.kind === "amount" && !/\p{L}{4}/u.test(line.text);
}

function footNames(lines: HeadLine[]): string[] {
  return [...lines.slice(0, HEAD_LINES), ...lines.slice(-FOOT_LINES)].flatMap((line) => {
    if (line.kind === "payment" || line.kind === "amount" || line.kind === "customer") return [];
    const isGreeting = line.kind === "name" && /^\W*(?:thank|tq|wel)/i.test(line.text);
    return isGreeting ? [line.name] : (SITE.exec(line.text)?.[1] ?? []);
  });
}

/** The names that the document may be giving as its vendor's, the likeliest first. */
function namesOf(text: string, rules: readonly ContextRule[]): { printed: string | null; names: string[] } {
  const barred = phrasesOf(rules, "not_vendor_line");
  const lines = linesOf(text).map((line): HeadLine => {
    const isBarred = barred.some((phrase) => endOfPhrase(line.words, phrase) >= 0);
    return isBarred ? { text: "", words: [], name: "", kind: "noise" } : line;
  });
  const labelled = labelledNames(lines, phrasesOf(rules, "vendor_label"));
  const head = headNames(lines);
  const whole = head.map((parts) => parts.join(" "));
  // A line with a legal form is surely a business, where the lines above it may be a slogan or a stamp.
  const printed = labelled[0] ?? whole.find((name) => LEGAL_END.test(name)) ?? whole[0];
  if (printed === undefined) return { printed: null, names: footNames(lines) };
  const wrapped = whole.slice(1).map((name, at) => `${whole[at]} ${name}`);
  const parts = head.flat().filter((part) => !isGeneric(wordsOf(part)));
  const names = [printed, ...labelled, ...wrapped, ...whole, ...parts];
  const sites = footNames(lines).filter((name) => isGeneric(wordsOf(printed)) || likeVendor(name, squash(printed)));
  return { printed, names: [...new Set([...names, ...sites])] };
}

export function readVendor(text: string, index: VendorIndex, rules: readonly ContextRule[]): VendorReading {
  const { printed, names } = namesOf(text, rules);
  for (const name of names) {
    const known = index.byKey.get(matchVendor(index, name)?.vendor_key ?? "");
    if (known) return { vendor: known.name, vendor_key: known.vendor_key, printed };
  }
  return { vendor: printed, vendor_key: null, printed };
}

/** The line that names a known vendor other than as an item, a payment method, a place or the customer. */
export function lineNaming(text: string, index: VendorIndex, vendor_key: string): string | null {
  const isVendor = (name: string): boolean => matchVendor(index, name)?.vendor_key === vendor_key;
  const named = namesOf(text, []).names.find(isVendor);
  if (named !== undefined) return named;
  // A wrapper's rules may point past the letterhead, and the judge does not know them.
  const lines = linesOf(text);
  const found = lines.find((line, at) => {
    const isCustomer = lines[at - 1]?.kind === "customer" && /(?:to|:)$/i.test(lines[at - 1]?.text ?? "");
    if (!["name", "noise", "detail"].includes(line.kind) || isCustomer || isPriceOnly(lines[at + 1])) return false;
    const tails = line.words.slice(1, 8).map((_, count) => trimName(textAfter(line, count + 1)));
    return [line.name, `${line.name} ${lines[at + 1]?.name ?? ""}`, ...tails].some(isVendor);
  });
  return found?.text ?? null;
}

/** Whether a reading names the vendor that a person's label does. */
export function sameVendorName(a: string | null, b: string | null): boolean {
  return a === null || b === null ? a === b : a === b || likeVendor(a, b);
}

/** The printed name, if keeping it as an alias of `correctedName` would not capture other vendors' receipts. */
export function teachableAlias(text: string, printed: string | null, correctedName: string): string | null {
  if (printed === null || !["name", "place"].includes(kindOf(printed)) || isGeneric(wordsOf(printed))) return null;
  if (likeVendor(printed, correctedName)) return printed;
  // When another line gives the name, the line that was read is something else: a stamp, a slogan, a person.
  const isNamed = linesOf(text).some((line) => line.kind === "name" && likeVendor(line.name, correctedName));
  return isNamed || squash(printed).length < 3 ? null : printed;
}

/** Rules, in the document's own words, that might make the reader give `expectedVendor`. */
export function candidateVendorRules(text: string, expectedVendor: string): ContextRule[] {
  const lines = linesOf(text);
  const first = nameWords(expectedVendor)[0] ?? "";
  const rules = new Map<string, ContextRule>();
  const offer = (kind: string, words: string[]): void => {
    const value = words.join(" ");
    if (value.length >= 3 && !/\d/.test(value)) rules.set(`${kind} ${value}`, { kind, value });
  };
  for (const [at, line] of lines.entries()) {
    const start = line.words.findIndex((word) => word.startsWith(first));
    const before = line.words.slice(0, Math.max(start, 0));
    if (start < 0 || !likeVendor(line.words.slice(start).join(" "), expectedVendor)) continue;
    offer("vendor_label", (before.length > 0 ? before : (lines[at - 1]?.words ?? [])).slice(-3));
    for (const above of lines.slice(0, Math.min(at, HEAD_LINES)).filter(({ kind }) => kind === "name")) {
      const digit = above.words.findIndex((word) => /\d/.test(word));
      const words = digit < 0 ? above.words : above.words.slice(0, digit);
      offer("not_vendor_line", words);
      offer("not_vendor_line", words.slice(0, 2));
    }
  }
  return [...rules.values()].slice(0, 12);
}
