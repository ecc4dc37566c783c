// The total and the date that a vendor's lessons, or a wrapper's learned labels, point to.

import type { ContextRule } from "../../../core/context-rule.ts";
import { formatCents } from "../../../core/money.ts";
import type { Check } from "../../../core/verdict.ts";
import type { Layout } from "../../contracts/lessons.ts";
import type { ReceiptInput } from "../../contracts/receipt.ts";
import type { PrintedDate } from "../purchase-date.ts";
import { checkTotal } from "../total/check-total.ts";
import { fixedReading } from "../total/fixed-reading.ts";
import { matchLabel, vocabularyOf, withFixedRules } from "../total/labels.ts";
import { findTotal, type TotalFinding } from "../total/total.ts";
import { toCheck } from "../verdict.ts";
import { type CheckedLine, checkLine, fixedMeaning } from "./check-line.ts";
import { besideLabel, type LabelledDate, labelledDates, type PrintedAmount, printedAmounts } from "./figures.ts";

export type CheckedTotal = { finding?: TotalFinding | undefined; check: Check };

type Found<Figure> = { figure: Figure; layout: Layout };

/** The figures beside the lessons' words. A lesson that overrules the reader comes before one that only confirms it. */
function search<Figure extends PrintedAmount | LabelledDate>(
  figures: Figure[],
  layouts: Layout[],
  { source }: ReceiptInput,
): Found<Figure>[] {
  const found = layouts.flatMap((layout) =>
    besideLabel(figures, layout.label, source === "ocr").map((figure) => ({ figure, layout })),
  );
  const overruling = found.filter(({ layout }) => !layout.confirms);
  return overruling.length > 0 ? overruling : found;
}

/** Where the reader went wrong once, it is not trusted without the words that put it right. */
function missing(layouts: Layout[]): Check | undefined {
  const layout = layouts.find(({ confirms }) => !confirms);
  if (!layout) return undefined;
  const { field, label } = layout;
  return toCheck(field, "doubt", `This vendor prints its ${field} beside "${label}", but this document does not.`);
}

function twoAmounts(one: PrintedAmount, other: PrintedAmount, labels: string[]): Check {
  const words = [...new Set(labels)].map((label) => `"${label}"`).join(" or ");
  const detail = `The total stands beside ${words}, but that gives both ${formatCents(one.cents)} and ${formatCents(other.cents)}.`;
  return toCheck("total", "doubt", detail, [one.line.printed, other.line.printed]);
}

const credited = ({ finding, check }: CheckedLine, code: Check["code"]): CheckedLine => ({
  finding,
  check: check.result === "pass" ? { ...check, code } : check,
});

/** Nothing where the lessons have no say, and no finding where they point to no one amount. */
export function taughtTotal(
  input: ReceiptInput,
  all: readonly Layout[],
): (CheckedTotal & { layout?: Layout }) | undefined {
  const layouts = layoutsOn(input, all, "total");
  if (layouts.length === 0) return undefined;
  const { lines, total } = fixedReading(input);
  const ocr = input.source === "ocr";
  const found = search(printedAmounts(lines), layouts, input);
  // A copy at the head of a bill has no sums above it.
  const last = found.at(-1);
  if (!last) {
    const check = missing(layouts);
    return check && { check };
  }
  const { figure, layout } = last;
  const plain = checkTotal(lines, total, total?.cents ?? null, ocr);
  const isSame = Math.abs(figure.cents) === total?.entry.cents;
  const mayYield = layout.confirms && plain.result === "pass" && !isSame;
  const other = found.find((each) => Math.abs(each.figure.cents) !== Math.abs(figure.cents));
  if (other)
    return mayYield ? undefined : { check: twoAmounts(other.figure, figure, [other.layout.label, layout.label]) };
  if (total && isSame && (plain.result === "pass" || (plain.result === "fail" && total.entry.role === "total")))
    return { finding: { ...total, entry: { ...total.entry, plain: true, taught: true } }, check: plain, layout };
  const checked = checkLine(lines, figure, { ...layout, aside: layout.aside ?? [], by: "lesson" }, ocr);
  if (mayYield && checked?.check.result !== "pass") return undefined;
  return checked && { ...credited(checked, "by_lesson"), layout };
}

/** A credit note repeats the dates of its order, so refunds and purchases each have their own lessons on dates. */
export const isRefund = (input: ReceiptInput): boolean => (fixedReading(input).total?.cents ?? 0) < 0;

export const layoutsOn = <Known extends Layout>(
  input: ReceiptInput,
  all: readonly Known[],
  field: Layout["field"],
): Known[] =>
  all.filter(
    (layout) => layout.field === field && (field === "total" || Boolean(layout.of_refund) === isRefund(input)),
  );

export function taughtDates(
  input: ReceiptInput,
  all: readonly Layout[],
): { dates?: PrintedDate[]; layout?: Layout; doubt?: Check } | undefined {
  const layouts = layoutsOn(input, all, "date");
  if (layouts.length === 0) return undefined;
  const found = search(labelledDates(fixedReading(input).lines), layouts, input);
  if (found[0]) return { dates: found.map(({ figure }) => figure.date), layout: found[0].layout };
  const doubt = missing(layouts);
  return doubt && { doubt };
}

/** The total that a wrapper's learned labels lead to, if it has any. */
export function ruledTotal(input: ReceiptInput, rules: readonly ContextRule[]): CheckedLine | undefined {
  const labels = vocabularyOf(withFixedRules(rules)).total;
  if (!labels.some(({ taught }) => taught)) return undefined;
  const { lines, total } = fixedReading(input);
  const ocr = input.source === "ocr";
  const finding = findTotal(lines, labels);
  if (!finding) return undefined;
  const { entry } = finding;
  const amounts = printedAmounts(lines);
  const figure = amounts.findLast(
    ({ line, cents }) => line.amounts === entry.line.amounts && Math.abs(cents) === entry.cents,
  );
  const learned = (words: string): boolean => matchLabel(words, labels)?.taught ?? false;
  const ruled = amounts.filter((amount) => amount.labels.some(learned));
  const plain = checkTotal(lines, total, finding.cents, ocr);
  const isContradicted = plain.result === "fail" && plain.code !== "misread" && total?.entry.role === "total";
  if (!figure || ruled.length === 0 || isContradicted) return undefined;
  const label = figure.labels.find(learned) ?? figure.labels[0] ?? "";
  const marked = ruled.filter((amount) =>
    amount.labels.some((words) => learned(words) && matchLabel(words, labels)?.marks),
  );
  const other = marked.find(({ cents }) => Math.abs(cents) !== entry.cents);
  if (other) return { finding, check: twoAmounts(other, figure, [label]) };
  // A rule that only strikes a line out leaves a total that must stand by itself.
  if (!entry.taught && checkTotal(lines, finding, finding.cents, ocr).result !== "pass") return undefined;
  const struck = ruled.filter((amount) => !marked.includes(amount)).flatMap((amount) => amount.labels);
  const aside = struck.filter((words) => fixedMeaning(words).role === "total");
  const checked = checkLine(lines, figure, { label, aside, by: "rule" }, ocr);
  return checked && credited(checked, "by_rule");
}
