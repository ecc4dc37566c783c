import type { ContextRule } from "../../../core/context-rule.ts";

/** Label keys that do and do not mark a figure. A later label wins over an earlier one of the same length. */
export type Vocabulary = { key: string; marks: boolean; taught: boolean }[];
export type LabelSubject = "total" | "date";

const list = (text: string): string[] => text.split(", ");

/** The judge's fixed labels, and the first wrapper's. */
export const LABELS = {
  total_label: list(
    "total, ttl, tot, tl, due, bal, balance, amount due, amt due, balance due, payment due, due now, payable, to pay, " +
      "please pay, pay this amount, net, nett, net amount, net amt, nett amount, invoice amount, bill amount, " +
      "order amount, rounded, after rounding, after adj, fuel sale, jumlah, summe, gesamt, zu zahlen, " +
      "rechnungsbetrag, à payer, montant, importe, totaal, te betalen",
  ),
  not_total_label: list(
    "total qty, total quantity,  total item, total number, total no, total units, total points, " +
      "points total, total weight, total gallons, total litres, total hours, total to date, year to date, past due",
  ),
  date_label: list(
    "date, datum, fecha, tarikh, invoice date, date of invoice, issue date, date of issue, issued, bill date, " +
      "billing date, receipt date, order date, order placed, ordered on, purchase date, date of purchase, " +
      "transaction date, sale date, refund date, rechnungsdatum",
  ),
  not_date_label: list(
    "due, due date, date due, due on, due by, pay by, payable by, paid by date, return by, returns, return before, " +
      "returned by, to return, return deadline, return window, return date by, exchange, expir, exp, exp date, expiry date, expiration date, valid, until, " +
      "till, thru, through, before, by, ends, offer, promotion, promo code, coupon, redeem, warranty, birth, birth date, " +
      "date of birth, dob, since, next, next billing date, next bill date, renews, renewal date, period, deliver, " +
      "delivery date, shipped, ship date, shipping date, arriv, arrival date, check in, check in date, event date, " +
      "start date, end date, effective, effective date, previous, last payment, sweepstake, fällig, lieferdatum",
  ),
};

/** A label's letters alone, with the usual misreadings of a scan undone. */
export function labelKey(text: string): string {
  return text
    .toLowerCase()
    .replace(/(?<=[a-z])0(?=[a-z])/g, "o")
    .replace(/\P{L}+/gu, (gap) => (gap === "1" ? gap : ""))
    .replace(/t[oa]ta[l1i]|[il1]otal|tota$|totl/g, "total")
    .replaceAll("1", "");
}

const fixedKeys = new Map(Object.entries(LABELS).map(([kind, labels]) => [kind, new Set(labels.map(labelKey))]));
const vocabularies = new WeakMap<readonly ContextRule[], Record<LabelSubject, Vocabulary>>();

function collect(rules: readonly ContextRule[], subject: LabelSubject): Vocabulary {
  return rules
    .filter(({ kind }) => kind === `${subject}_label` || kind === `not_${subject}_label`)
    .map(({ kind, value }) => {
      const key = labelKey(value);
      return { key, marks: !kind.startsWith("not_"), taught: !fixedKeys.get(kind)?.has(key) };
    })
    .filter(({ key }) => key !== "");
}

/** Worked out once for each list of rules, because an experiment reads hundreds of receipts under the same list. */
export function vocabularyOf(rules: readonly ContextRule[]): Record<LabelSubject, Vocabulary> {
  const known = vocabularies.get(rules) ?? { total: collect(rules, "total"), date: collect(rules, "date") };
  vocabularies.set(rules, known);
  return known;
}

export const FIXED_RULES: readonly ContextRule[] = Object.entries(LABELS).flatMap(([kind, labels]) =>
  labels.map((value) => ({ kind, value })),
);

/**
 * The label that decides a printed one: a taught label before a fixed one, then the longest. A label of under four
 * letters must be all that is printed, or its last word: "due" is not in "fondue".
 */
export function matchLabel(printed: string, vocabulary: Vocabulary): Vocabulary[number] | undefined {
  const key = labelKey(printed);
  if (key === "") return undefined;
  const lastWord = printed
    .toLowerCase()
    .match(/\p{L}+/gu)
    ?.at(-1);
  let best: Vocabulary[number] | undefined;
  for (const label of vocabulary) {
    if (!(label.key.length < 4 ? label.key === key || label.key === lastWord : key.includes(label.key))) continue;
    const ahead = best ? Number(label.taught) - Number(best.taught) || label.key.length - best.key.length : 0;
    if (ahead >= 0) best = label;
  }
  return best;
}
