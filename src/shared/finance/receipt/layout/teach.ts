// What a corrected or confirmed document teaches of its vendor's layout. A lesson is kept only if, with it, the judge
// would pass this very document at her figure.

import type { Layout } from "../../contracts/lessons.ts";
import type { ReceiptInput } from "../../contracts/receipt.ts";
import { type Figures, type ReadingOptions, readFigures } from "../rules.ts";
import { fixedReading } from "../total/fixed-reading.ts";
import { FIXED_RULES, labelKey } from "../total/labels.ts";
import { type VerifyOptions, verifyFigures } from "../verify.ts";
import { entriesAround, mayStandAside, OWED } from "./check-line.ts";
import { besideLabel, type LabelledDate, labelledDates, type PrintedAmount, printedAmounts } from "./figures.ts";
import { isRefund, layoutsOn } from "./layouts.ts";

/** She may date a bill by the day on which she paid it, once. No vendor dates a sale by a deadline. */
const DEADLINE = /\b(?:due|by|before|until|thru|through|next)\b|expir|return|valid|renew/;
const MAX_PLACES = 3;
const MAX_ASIDE = 8;

export interface Taught<Known extends Layout> {
  learn: Layout[];
  /** Lessons that she has now gone against twice. */
  forget: Known[];
}

type Options<Known> = Omit<VerifyOptions & ReadingOptions, "layouts"> & { layouts: readonly Known[] };
type Vouched = { total_cents?: number | undefined; date?: string | undefined };

const labelsOf = ({ labels, under }: PrintedAmount | LabelledDate): string[] => [...labels, ...(under ? [under] : [])];

/** First with every amount in the sums, then with one kind left out of them, then with all that may be. */
function asides(input: ReceiptInput, figure: PrintedAmount): string[][] {
  const { entries, at } = entriesAround(fixedReading(input).lines, figure);
  const others = entries.filter((entry, index) => index !== at && entry.key !== "" && mayStandAside(entry));
  const keys = [...new Set(others.map(({ key }) => key))];
  const few = keys.slice(-MAX_ASIDE).reverse();
  return [[], ...few.map((key) => [key]), ...(few.length > 1 ? [few] : [])];
}

/** The lines between the figure and another total, and that total's payment. To give this figure is to accept them. */
function stepsTo(input: ReceiptInput, figure: PrintedAmount): string[] {
  const { entries, at } = entriesAround(fixedReading(input).lines, figure);
  const from = entries.findIndex(({ role }) => role === "total");
  const between = from < 0 || from === at ? [] : entries.slice(from + 1, from < at ? at : undefined);
  const totals = entries.filter(({ role }, index) => role === "total" && index !== at);
  const paying = entries.filter(
    ({ role, cents }) => role === "tender" && totals.some((total) => total.cents === cents),
  );
  return [...paying, ...between].flatMap(({ key, cents }) => (key && cents !== 0 ? key : [])).slice(0, MAX_ASIDE);
}

function totalLayouts(input: ReceiptInput, cents: number): Layout[] {
  const places = printedAmounts(fixedReading(input).lines).filter((each) => Math.abs(each.cents) === Math.abs(cents));
  const says = (label: string): number => Number(OWED.test(label) || /total|amount|sum/.test(label));
  const tries = places
    .slice(-MAX_PLACES)
    .reverse()
    .flatMap((figure) => {
      const choices = asides(input, figure);
      const steps = stepsTo(input, figure);
      return labelsOf(figure).flatMap((label) =>
        choices.map((aside) => ({ field: "total" as const, label, aside, steps })),
      );
    });
  return tries.sort((a, b) => says(b.label) - says(a.label) || a.aside.length - b.aside.length);
}

function dateLayouts(input: ReceiptInput, day: string): Layout[] {
  const places = labelledDates(fixedReading(input).lines).filter(({ date }) =>
    Object.values(date.readings).includes(day),
  );
  const labels = places
    .slice(0, MAX_PLACES)
    .flatMap((figure) => (DEADLINE.test(figure.labels[0] ?? "") ? [] : labelsOf(figure)));
  return labels.map((label) => ({ field: "date", label, ...(isRefund(input) && { of_refund: true }) }));
}

function teachField<Known extends Layout>(
  input: ReceiptInput,
  field: Layout["field"],
  value: number | string,
  options: Options<Known>,
): Taught<Known> {
  const { lines } = fixedReading(input);
  const figureOf = ({ total_cents, date }: Figures): unknown => (field === "total" ? total_cents : date);
  // She has compared the digits with the picture herself, and the order of day and month is learned apart.
  const typed: ReceiptInput =
    input.source === "ocr"
      ? { text: lines.map(({ text, printed }) => (/\s{2}/.test(printed) ? printed : text)).join("\n"), source: "pdf" }
      : input;
  const date_order =
    typeof value === "string" &&
    labelledDates(lines).some(({ date }) => date.readings.DMY === value && date.readings.MDY !== value)
      ? "DMY"
      : "MDY";
  function trial(
    paper: ReceiptInput,
    layouts: readonly Layout[],
    rules: Options<Known>["rules"],
  ): { right: boolean; doubts: number } {
    const given = { ...options, date_order, layouts, rules } as const;
    const read = readFigures(paper, given);
    const doubted = verifyFigures(paper, read, given).filter(({ result }) => result !== "pass");
    const right = figureOf(read) === value;
    const ofDocument = field === "total" ? doubted.filter(({ name }) => name === "document").length : 0;
    return {
      right,
      doubts: !right || doubted.some(({ name }) => name === field) ? Number.POSITIVE_INFINITY : ofDocument,
    };
  }

  const known = layoutsOn(input, options.layouts, field);
  const figures: (PrintedAmount | LabelledDate)[] = field === "total" ? printedAmounts(lines) : labelledDates(lines);
  const present = known.filter(({ label }) => besideLabel(figures, label, input.source === "ocr").length > 0);
  const against = present.filter((layout) => !trial(input, [layout], FIXED_RULES).right);
  // Two lessons that disagreed have held this document, and her answer decides between them.
  if (against.length > 0 && against.length < present.length) return { learn: [], forget: against };

  const now = trial(input, known, options.rules).doubts;
  const confirms = against.length === 0 && trial(input, [], options.rules).right;
  const candidates =
    now === 0 ? [] : typeof value === "number" ? totalLayouts(input, value) : dateLayouts(input, value);
  const helps =
    (paper: ReceiptInput) =>
    (layout: Layout): boolean =>
      trial(paper, [layout], FIXED_RULES).doubts < now;
  const found =
    candidates.find(helps(input)) ?? (confirms || typed === input ? undefined : candidates.find(helps(typed)));
  if (!found) return { learn: [], forget: [] };
  const earlier = known.find(({ label }) => labelKey(label) === labelKey(found.label));
  const both = (list: "aside" | "steps"): string[] =>
    [...new Set([...(earlier?.[list] ?? []), ...(found[list] ?? [])])].slice(-2 * MAX_ASIDE);
  return {
    learn: [
      { ...found, aside: both("aside"), steps: both("steps"), confirms: confirms && (earlier?.confirms ?? true) },
    ],
    forget: [],
  };
}

export function teachLayouts<Known extends Layout>(
  input: ReceiptInput,
  { total_cents, date }: Vouched,
  options: Options<Known>,
): Taught<Known> {
  const teachings = [
    ...(total_cents === undefined ? [] : [teachField(input, "total", total_cents, options)]),
    ...(date === undefined ? [] : [teachField(input, "date", date, options)]),
  ];
  return { learn: teachings.flatMap(({ learn }) => learn), forget: teachings.flatMap(({ forget }) => forget) };
}
