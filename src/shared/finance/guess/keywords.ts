import type { ContextRule } from "../../core/context-rule.ts";
import { oncePer } from "../memo.ts";
import { squash, wordsOf } from "../words.ts";

/** What a purchase is for shows on its first pages. */
export const MAX_TEXT_LENGTH = 20_000;
const MAX_PHRASE_WORDS = 4;

/** The words from `start` up to `end`, and their `form` with no spaces, since scans and banks lose and add them. */
export type Phrase = { form: string; start: number; end: number };

/** Every run of a few whole words. */
export function phrasesIn(words: readonly string[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (let start = 0; start < words.length; start++) {
    let form = "";
    for (let end = start + 1; end <= Math.min(words.length, start + MAX_PHRASE_WORDS); end++) {
      form += words[end - 1];
      phrases.push({ form, start, end });
    }
  }
  return phrases;
}

/** `rank` is its rule's place in the list. */
export type Keyword = { keyword: string; category: string; rank: number };
export type Keywords = ReadonlyMap<string, Keyword>;

/** A proposer tries many lists of rules, which differ in one. */
const formsOf = oncePer(({ kind, scope = "" }: ContextRule): [form: string, keyword: string][] =>
  kind === "category_keyword" ? scope.split(",").map((keyword) => [squash(keyword), keyword.trim()]) : [],
);

/** A keyword belongs to the last rule that lists it, or a learnt rule could never overturn a first one. */
export function indexKeywords(rules: readonly ContextRule[]): Keywords {
  const keywords = new Map<string, Keyword>();
  for (const [rank, rule] of rules.entries()) {
    for (const [form, keyword] of formsOf(rule)) keywords.set(form, { keyword, category: rule.value, rank });
  }
  return keywords;
}

/** The keywords in a text, each once. One that is part of a longer one does not count: "rent" in "rent assistance". */
export function keywordsIn(text: string, keywords: Keywords): Keyword[] {
  if (keywords.size === 0) return [];
  const found = new Set<Keyword>();
  for (const line of text.slice(0, MAX_TEXT_LENGTH).split("\n")) {
    const phrases = phrasesIn(wordsOf(line)).filter(({ form }) => keywords.has(form));
    let reached = 0;
    for (const [at, { form, start, end }] of phrases.entries()) {
      if (phrases[at + 1]?.start === start || end <= reached) continue;
      reached = end;
      found.add(keywords.get(form) as Keyword);
    }
  }
  return [...found];
}

/** A keyword of the category that has the most of them, the later rule winning a tie. */
export function bestSupported(found: readonly Keyword[]): Keyword | undefined {
  const support = Map.groupBy(found, ({ category }) => category);
  const count = ({ category }: Keyword): number => support.get(category)?.length ?? 0;
  return found.toSorted((a, b) => count(b) - count(a) || b.rank - a.rank)[0];
}
