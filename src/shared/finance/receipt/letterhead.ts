import type { ContextRule } from "../../contracts/wrapper.ts";
import { findDates } from "../dates.ts";
import { isGeneric, nameWords } from "../vendor-words.ts";
import { likeVendor } from "../vendors.ts";
import { endOfPhrase, phrasesOf, squash, wordsOf } from "../words.ts";
import { type HeadLine, isName, linesOf, trimName } from "./head-lines.ts";

export type Letterhead = {
  /** The vendor's name as printed. */
  printed: string | null;
  /** Every name above the address, `printed` among them unless a label gave it. */
  head: string[];
  /** What to look for among the known vendors, the likeliest first. */
  candidates: string[];
};

export const HEAD_LINES = 16;
const FOOT_LINES = 20;
const LABEL =
  /^\W{0,3}(?:(?:from|vendor|merchant|supplier|seller|payee)(?:[ _]name)?"? ?:|(?:store|business)[ _]name"? ?:|(?:sold by|bill from|billed by|issued by)\b:?|(?:from|vendor|supplier|seller)$)/i;
/** At the very top these label the vendor; lower down, a branch or the customer's firm. */
const TOP_LABEL = /^(?:store|shop|company|business)(?: name)? ?:/i;
const LEGAL_END =
  /(?:\b(?:inc|corp|corporation|limited|plc|llp|bhd|berhad|s\/b|plt)|llc|ltd|gmbh|inc\.)\W{0,2}(?:\([^()]*\))?$/i;
const STORE_NUMBER = /\p{L}{4} ?# ?\d+$/u;
const SITE = /(?:www\.|https?:\/\/(?:www\.)?|@|^| )([a-z0-9-]{3,40})\.(?:com|org|net|co)\b/i;
/** Their addresses are on the receipts of every shop that they serve. */
const GO_BETWEEN =
  /^(?:gmail|yahoo|outlook|hotmail|icloud|facebook|instagram|twitter|yelp|google|paypal|venmo|stripe|square|squareup|clover|shopify|intuit)$/i;

/** The line's own text after its first `count` words. */
export function textAfter(line: HeadLine, count: number): string {
  const word = [...line.text.matchAll(/[\p{L}\p{M}\p{N}'’]+/gu)][count - 1];
  return word ? line.text.slice(word.index + word[0].length) : line.text;
}

/** A price on a line of its own makes the line above it an item. */
export function isPriceOnly(line: HeadLine | undefined): boolean {
  return line?.kind === "amount" && !/\p{L}{4}/u.test(line.text);
}

/** What follows a label on its line, or else the next line. */
function afterLabel(rest: string, next: HeadLine | undefined): string[] {
  const name = trimName(rest.replace(/<[^<>]*>|\b(?:bill|ship)(?:ed)? to\b.*/i, "")) || (next?.name ?? "");
  return isName(name) ? [name] : [];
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
    const label = (LABEL.exec(line.text) ?? (at === 0 ? TOP_LABEL.exec(line.text) : null))?.[0];
    if (label === undefined) return [];
    // Under a letterhead, "From:" and "To:" are the ends of a journey or of a delivery.
    const isJourney =
      /^\W*from/i.test(label) &&
      (at >= HEAD_LINES || (/^to\b/i.test(lines[at + 1]?.text ?? "") && lines.slice(0, at).some(isNameLine)));
    return isJourney ? [] : afterLabel(line.text.slice(label.length), lines[at + 1]);
  });
  return [...ruled, ...plain];
}

function isNameLine(line: HeadLine): boolean {
  return line.kind === "name";
}

/** Whether `next` is the rest of the name that `name` begins. */
function continues(name: string, next: string): boolean {
  if (LEGAL_END.test(name)) return false;
  if (/(?:&|\b(?:and|of|the))$/i.test(name) || next.startsWith("(")) return true;
  return isGeneric(wordsOf(name)) || isGeneric(nameWords(next));
}

/** The names down to the first address, field or price under one of them. */
function headNames(top: HeadLine[]): string[] {
  const names: string[] = [];
  for (const [at, line] of top.entries()) {
    const last = names.at(-1);
    if (last === undefined) {
      // A business may be named after its street, so the first line can be a place.
      if (line.kind === "name" || line.kind === "place") names.push(line.name);
    } else if (line.kind === "name" && !isPriceOnly(top[at + 1])) {
      const above = top[at - 1]?.name;
      if (above && last.endsWith(above) && continues(last, line.name)) names.splice(-1, 1, `${last} ${line.name}`);
      else names.push(line.name);
    } else if (line.kind !== "noise" && line.kind !== "place") break;
  }
  return names;
}

function beforeDate(text: string): string {
  return trimName(text.slice(0, findDates(text)[0]?.start));
}

/** Names in a closing thanks, a web address or an email address. */
function signedNames(lines: HeadLine[]): string[] {
  return [...lines.slice(0, HEAD_LINES), ...lines.slice(-FOOT_LINES)].flatMap((line) => {
    if (line.kind === "payment" || line.kind === "amount" || line.kind === "customer") return [];
    if (line.kind === "name" && /^\W*(?:thank|tq|welcome)/i.test(line.text)) return [line.name];
    const site = SITE.exec(line.text)?.[1];
    return site === undefined || GO_BETWEEN.test(site) ? [] : [site];
  });
}

export function readLetterhead(text: string, rules: readonly ContextRule[]): Letterhead {
  const barred = phrasesOf(rules, "not_vendor_line");
  const lines = linesOf(text).map((line): HeadLine => {
    const isBarred = barred.some((phrase) => endOfPhrase(line.words, phrase) >= 0);
    return isBarred ? { text: "", words: [], name: "", kind: "noise" } : line;
  });
  const firstItem = lines.findIndex((line) => line.kind === "amount" && /\p{L}{3}/u.test(line.text));
  const top = lines.slice(0, firstItem < 0 ? HEAD_LINES : Math.min(firstItem + 1, HEAD_LINES));
  const labelled = labelledNames(lines, phrasesOf(rules, "vendor_label"));
  const head = headNames(top);
  const signed = signedNames(lines);
  // The first line may be a slogan or a stamp, so one that shows itself to be a business goes before it.
  const printed =
    labelled[0] ??
    head.find((name) => LEGAL_END.test(name)) ??
    head.find((name) => signed.some((site) => site !== name && likeVendor(site, squash(name)))) ??
    head[0] ??
    null;
  const wrapped = head.slice(1).map((name, at) => `${head[at]} ${name}`);
  // A name such as "360 Movers" or "Welcome Home" looks like something else until the vendor is known.
  const opening = top
    .slice(0, 2)
    .filter((line, at) => line.kind !== "payment" && !isNameLine(line) && (at === 0 || !head.length));
  const firms = top.filter(
    (line, at) =>
      isNameLine(line) &&
      (LEGAL_END.test(line.name) || STORE_NUMBER.test(line.name) || top[at + 1]?.kind === "address"),
  );
  const namesNobody = printed === null || isGeneric(wordsOf(printed));
  const candidates = [
    ...(printed === null ? [] : [printed]),
    ...labelled,
    ...wrapped,
    ...head,
    ...[...opening, ...firms].flatMap((line) => (line.kind === "customer" ? [] : [line.name, beforeDate(line.name)])),
    ...signed.filter((name) => namesNobody || likeVendor(name, squash(printed))),
  ];
  return { printed, head, candidates: [...new Set(candidates)] };
}
