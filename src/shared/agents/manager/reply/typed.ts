// Which of a run's facts a draft was about, when it typed its figures in place of citing them.
import { findAmounts } from "../../../core/money.ts";
import { monthsIn } from "../../../finance/number-words.ts";
import type { Fact } from "../figures/fact.ts";
import { sentencesOf } from "./draft.ts";

const MOST_TYPED = 40;
/** A small count is often that of several things, and the draft does not say of which. */
const COUNTS_SHOWN = 4;

const amountsIn = (text: string): number[] =>
  text.split("\n").flatMap((line) => findAmounts(line).map(({ cents }) => Math.abs(cents)));

/** Neither part of an amount, a date or an id, nor a year. */
const wholeNumbersIn = (text: string): number[] =>
  (text.match(/(?<![\p{L}\p{N}\p{Sc}_.,/-])\d{1,15}(?:,\d{3}){0,4}(?![\p{L}\p{N}_/-]|[.,]\d)/gu) ?? [])
    .filter((digits) => !/^(19|20)\d\d$/.test(digits))
    .map((digits) => Number(digits.replaceAll(",", "")));

/** The total of each month that a text names, in the years that it names, if any. */
export function monthTotals(text: string, facts: Fact[]): Fact[] {
  const [months, years] = [monthsIn(text), new Set(text.match(/\b(?:19|20)\d\d\b/g))];
  return facts.filter(
    ({ month = "", cents }) =>
      cents !== undefined && months.has(Number(month.slice(5))) && (years.size === 0 || years.has(month.slice(0, 4))),
  );
}

/** `facts` has the likeliest first. `unread` counts the amounts that none of them has. */
export function factsTyped(words: string, facts: Fact[]): { found: Fact[]; unread: number } {
  const sentences = facts
    .filter(({ kind }) => kind === "quotation")
    .flatMap((fact) => sentencesOf(fact.text ?? "").map((text) => ({ ...fact, text })));
  const figure = (cents: number): Fact | undefined =>
    facts.find((fact) => Math.abs(fact.cents ?? Number.NaN) === cents);
  const amounts = [...new Set(amountsIn(words))]
    .slice(0, MOST_TYPED)
    .map((cents) => figure(cents) ?? sentences.find(({ text }) => amountsIn(text).includes(cents)));
  const others = [...new Set(wholeNumbersIn(words))].slice(0, MOST_TYPED).flatMap((value) => {
    const quotation = sentences.find(({ text }) => wholeNumbersIn(text).includes(value));
    // One for each table, or the same count by month, by year and by vendor would crowd the others out.
    const tables = Map.groupBy(
      facts.filter(({ count }) => count === value),
      ({ link, label }) => /table=\w+/.exec(link)?.[0] ?? label,
    );
    const counts = [...tables.values()].map(([first]) => first);
    const amount = value > 0 ? (figure(value * 100) ?? (value >= 100 ? figure(value) : undefined)) : undefined;
    return [quotation, amount, ...counts.slice(0, COUNTS_SHOWN)];
  });
  const found = [...amounts, ...others].filter((fact) => fact !== undefined);
  return { found, unread: amounts.filter((fact) => !fact).length };
}
