// Numbers and months that are written out. The words are n2words' and the Unicode locale data's.
import { toCardinal as de } from "n2words/de-DE";
import { toCardinal as en } from "n2words/en-US";
import { toCardinal as es } from "n2words/es-ES";
import { toCardinal as fr } from "n2words/fr-FR";
import { toCardinal as it } from "n2words/it-IT";
import { toCardinal as nl } from "n2words/nl-NL";
import { toCardinal as pl } from "n2words/pl-PL";
import { toCardinal as pt } from "n2words/pt-PT";
import { toCardinal as ru } from "n2words/ru-RU";

const SPELLERS: Record<string, (value: number) => string> = { en, es, fr, de, it, nl, pl, pt, ru };
/** A shorter number is often a common word of another language, as "once" and "due" are. */
const SHORTEST_FOREIGN = 5;
/** German, Dutch and Italian join a number's words. A start of this length is no accident. */
const STEM = { shortest: 7, longest: 40 };
/** Chinese and Japanese put no space around a word. One numeral alone is part of many ordinary ones. */
const HAN_NUMBER = /[〇零一二两三四五六七八九十百千万萬億亿]{2,}/g;

const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const wordsIn = (text: string): string[] => text.normalize("NFKC").match(/\p{L}+/gu) ?? [];

function numberWordsOf(language: string, spell: (value: number) => string): string[] {
  const wordsOf = (values: number[]): string[] => values.flatMap((value) => wordsIn(spell(value).toLowerCase()));
  const small = [...range(2, 99), ...range(1, 9).map((hundreds) => hundreds * 100)];
  const all = wordsOf([0, ...small, ...small.map((value) => value * 1_000), 1e6, 2e6, 1e9]);
  const kept = all.filter((word) => language === "en" || word.length >= SHORTEST_FOREIGN);
  // The word for 1 is an article or a pronoun too.
  return [...kept, ...wordsOf([100, 1_000])].filter((word) => !wordsOf([1]).includes(word));
}

const NUMBERS = new Set(Object.entries(SPELLERS).flatMap(([language, spell]) => numberWordsOf(language, spell)));

/** With a day, some languages give the month another ending. */
const MONTHS = new Map(
  Object.keys(SPELLERS).flatMap((language) =>
    [undefined, "numeric" as const].flatMap((day) => {
      const format = new Intl.DateTimeFormat(language, { month: "long", day, timeZone: "UTC" });
      return range(1, 12).flatMap((month) => {
        const parts = format.formatToParts(Date.UTC(2001, month - 1, 15));
        const name = parts.find(({ type }) => type === "month")?.value ?? "";
        // Never in lower case where the language has a capital: "may" is no month.
        return [name, name.charAt(0).toUpperCase() + name.slice(1)].map((form) => [form, month] as const);
      });
    }),
  ),
);

function isNumber(word: string): boolean {
  const lengths = range(STEM.shortest, Math.min(word.length, STEM.longest));
  return NUMBERS.has(word) || lengths.some((length) => NUMBERS.has(word.slice(0, length)));
}

export const numberWordsIn = (text: string): string[] => [
  ...wordsIn(text).filter((word) => isNumber(word.toLowerCase())),
  ...(text.match(HAN_NUMBER) ?? []),
];

/** From 1 to 12, by name or as in 2026-03. */
export const monthsIn = (text: string): Set<number> =>
  new Set([
    ...wordsIn(text).flatMap((word) => MONTHS.get(word) ?? []),
    ...Array.from(text.matchAll(/\b\d{4}-(0[1-9]|1[0-2])\b/g), ([, month]) => Number(month)),
  ]);
