import type { ContextRule } from "../../core/context-rule.ts";
import { DateOrder } from "../../core/time.ts";
import type { Layout } from "../contracts/lessons.ts";
import type { ReceiptInput } from "../contracts/receipt.ts";
import { findCurrency } from "./currency.ts";
import { taughtDates, taughtTotal } from "./layout/layouts.ts";
import { type Line, toLines, withoutCurrency } from "./lines.ts";
import { type OrderOptions, printedDates, purchaseDates, rankDates } from "./purchase-date.ts";
import { FIXED_RULES, labelKey, vocabularyOf } from "./total/labels.ts";
import { findTotal } from "./total/total.ts";

export type ReadingOptions = OrderOptions & {
  /** The books' default. */
  currency: string;
  rules: readonly ContextRule[];
  /** What this vendor's lessons say. They outrank the rules. */
  layouts?: readonly Layout[];
};
export type Figures = { date: string | null; total_cents: number | null; currency: string };

/** The best reading under a wrapper's rules. It may be a guess: only `verifyFigures` confirms. */
export function readFigures(input: ReceiptInput, options: ReadingOptions): Figures {
  const lines = toLines(input);
  const labels = vocabularyOf(options.rules);
  const { layouts = [] } = options;
  const total = taughtTotal(input, layouts)?.finding ?? findTotal(lines, labels.total);
  const taught = taughtDates(input, layouts)?.dates;
  const date_order = options.date_order ?? ruledOrder(options.rules);
  const { dates, finding } = purchaseDates(lines, labels.date, { ...options, date_order, taught });
  const dated = finding.open ? undefined : dates[0];
  const { currency } = findCurrency(lines, total?.entry.line, options.currency, input.source === "ocr");
  return { date: dated?.date ?? null, total_cents: total?.cents ?? null, currency };
}

/** They hold no date order: that is the operator's to set, or the loop's to learn. */
export const FIRST_RULES: ContextRule[] = FIXED_RULES.map((rule) => ({ ...rule }));

/** Each candidate costs the proposer a pass over its cases. */
const MAX_LABELS = 4;
const MAX_WORDS = 4;

/** The order that the last `date_order` rule gives. */
export function ruledOrder(rules: readonly ContextRule[]): DateOrder | null {
  const orders = rules.flatMap(({ kind, value }) => (kind === "date_order" && DateOrder.safeParse(value).data) || []);
  return orders.at(-1) ?? null;
}

/** A label's last words. Whatever holds a digit is an amount or an id, and so are the letters joined to it. */
function wordsOf(label: string): string {
  const runs = label.toLowerCase().split(/(?<!\S)[^\s\d]*\d\S*/);
  const words = runs.map((run) => run.match(/\p{L}+/gu) ?? []).findLast((run) => run.length > 0) ?? [];
  return words.slice(-MAX_WORDS).join(" ");
}

function labelRules(kind: string, labels: string[]): ContextRule[] {
  const values = new Set(labels.map(wordsOf).filter((value) => labelKey(value).length > 1));
  return [...values].slice(-MAX_LABELS).map((value) => ({ kind, value }));
}

function labelsBeside(lines: Line[], cents: number): string[] {
  return lines.flatMap(({ amounts, tail }, row) =>
    amounts
      .filter((amount) => Math.abs(amount.cents) === Math.abs(cents))
      .map(({ label }) => {
        const above = lines[row - 1];
        const fallback = wordsOf(withoutCurrency(tail)) || (above?.amounts.length === 0 ? above.tail : "");
        return wordsOf(label) || withoutCurrency(fallback);
      }),
  );
}

function totalRules(lines: Line[], expected: number): ContextRule[] {
  const right = labelsBeside(lines, expected);
  const read = findTotal(lines, vocabularyOf(FIXED_RULES).total)?.cents ?? expected;
  const wrong = right.length === 0 || Math.abs(read) === Math.abs(expected) ? [] : labelsBeside(lines, read);
  return [...labelRules("total_label", right), ...labelRules("not_total_label", wrong)];
}

function dateRules(lines: Line[], expected: string): ContextRule[] {
  const right = printedDates(lines).filter(({ readings }) => Object.values(readings).includes(expected));
  if (right.length === 0) return [];
  const orders = DateOrder.options.filter((order) =>
    right.some(({ readings }) => readings.MDY !== readings.DMY && readings[order] === expected),
  );
  const wrong = rankDates(lines, vocabularyOf(FIXED_RULES).date, "MDY")
    .filter(({ readings }) => !Object.values(readings).includes(expected))
    .slice(0, MAX_LABELS);
  return [
    ...orders.map((value) => ({ kind: "date_order", value })),
    ...labelRules(
      "date_label",
      right.map(({ label }) => label),
    ),
    ...labelRules(
      "not_date_label",
      wrong.map(({ label }) => label),
    ),
  ];
}

/** Rules made from this document's own words that might lead the reader to the expected values. None is tried here. */
export function candidateRules(input: ReceiptInput, expected: { date?: string; total_cents?: number }): ContextRule[] {
  const lines = toLines(input);
  return [
    ...(expected.date === undefined ? [] : dateRules(lines, expected.date)),
    ...(expected.total_cents === undefined ? [] : totalRules(lines, expected.total_cents)),
  ];
}
