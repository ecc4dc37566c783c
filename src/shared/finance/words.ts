import type { ContextRule } from "../core/context-rule.ts";

export const LEGAL_WORDS = wordSet(`inc incorporated llc llp lp pllc pc ltd limited co corp corporation company plc
  pty pte pvt gmbh ag kg sarl sas srl sa bv nv oy ab sdn bhd berhad sb plt`);

/** What a chain adds to its name on one kind of outlet. The name is the same vendor with or without them. */
export const OUTLET_WORDS =
  wordSet(`store stores shop supercenter supercentre superstore wholesale warehouse marketplace
  restaurant restaurants outlet retail station service oil online com net org us usa uk canada branch no`);

/** The same, but only after a name that is no everyday word: an "Orange Market" is not a branch of "Orange". */
export const SIDELINE_WORDS = wordSet("market supermarket supermarkets hypermarket pharmacy coffee gas fuel");

/** Words that say what a business does. Alone they name nobody. */
export const TRADE_WORDS = wordSet(`restaurant restoran ristorante cafe bar grill bistro pub tavern diner kitchen bakery
  deli pizza pizzeria taqueria coffee food foods grocery groceries market supermarket supermarkets hypermarket mart store stores shop
  wholesale warehouse pharmacy hardware stationery supply supplies services service trading enterprise enterprises
  marketing holdings group company catering printing plumbing electric electrical insurance consulting hotel motel inn
  books bookstore florist garage parking fuel gas station kedai pasaraya perniagaan syarikat farmasi and the`);

const STORE_NUMBER =
  /(?:store|branch|unit|shop)? ?# ?[a-z]{0,2}-?\d+|\b(?:store|branch) ?(?:no\.? ?)?\d+|\bno\.? ?\d+$/gi;
const DOTTED_LEGAL = /\b(?:l\.l\.[cp]|s\/b|s\.a|b\.v|p\.c|l\.p)\b|\(m\)/gi;
/** Endings that no ordinary word has, so that they can be cut where a scan lost the space before them. */
const JOINED_LEGAL = /(?<=.{3})(?:sdnbhd|llc|ltd|gmbh)$|(?<=.{5})inc$/;

const LEGAL_END =
  /(?:\b(?:inc|corp|corporation|limited|plc|llp|pllc|bhd|berhad|s\/b|plt|sarl|sas|srl|ag|kg|ug|ohg|gbr|e\. ?[kv]|b\.v|s\.[al])|llc|ltd|gmbh|inc\.)\W{0,2}(?:\([^()]*\))?$/i;

/** Whether the name ends in a legal form that no slogan or person's name has. */
export const hasLegalForm = (name: string): boolean => LEGAL_END.test(name);

/** The words that tell one vendor from another: no store number, leading "the" or legal form. */
export function nameWords(name: string): string[] {
  const words = wordsOf(name.replace(STORE_NUMBER, " ").replace(DOTTED_LEGAL, " ")).filter((word) => word !== "and");
  const isEnding = (word: string): boolean => LEGAL_WORDS.has(word) || word === "sdnbhd";
  while (words.length > 1 && isEnding(words.at(-1) ?? "")) words.pop();
  const last = words.pop();
  if (last === undefined) return wordsOf(name);
  if (words[0] === "the") words.shift();
  return [...words, last.replace(JOINED_LEGAL, "")];
}

export function isGeneric(words: readonly string[]): boolean {
  return words.every((word) => TRADE_WORDS.has(word) || OUTLET_WORDS.has(word) || LEGAL_WORDS.has(word));
}

/** Latin letters that Unicode does not split into a letter and an accent. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

/** Lower case, without accents or apostrophes. Marks in other scripts are letters of the word, and stay. */
export function fold(text: string): string {
  return text
    .replace(/['’‘`´ʼ™℠]/g, "")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/[ßæœøłđðþı]/g, (letter) => PLAIN[letter] ?? letter);
}

export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Letters and digits alone, because scans lose and add spaces. */
export function squash(text: string): string {
  return wordsOf(text).join("");
}

/** Where the whole words that spell `squashed` end in `words`, however they are spaced; -1 when none do. */
export function endOfPhrase(words: readonly string[], squashed: string): number {
  for (let start = 0; start < words.length; start++) {
    let run = "";
    for (let end = start; end < words.length && squashed.startsWith(run); end++) {
      run += words[end];
      if (run === squashed) return end + 1;
    }
  }
  return -1;
}

/** The squashed values of the rules of one kind. */
export function phrasesOf(rules: readonly ContextRule[], kind: string): string[] {
  return rules.flatMap((rule) => (rule.kind === kind ? squash(rule.value) || [] : []));
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

const LOOKALIKES: Record<string, string> = { o: "0", i: "1", l: "1", s: "5", b: "8", rn: "m" };

/** The same for squashed texts that differ only in characters that a scan confuses. */
export function shapeOf(squashed: string): string {
  return squashed.replace(/rn|[oilsb]/g, (found) => LOOKALIKES[found] ?? found);
}
