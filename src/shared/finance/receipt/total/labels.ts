import type { ContextRule } from "../../../core/context-rule.ts";
import { oncePer } from "../../memo.ts";
import { inEnglish } from "./glossary.ts";

/**
 * What an amount does on a receipt. A `note` takes no part in the arithmetic, a `row` is a line of a tax summary, and
 * `other` is an item or anything else whose label says nothing.
 */
export type Role =
  | "total"
  | "subtotal"
  | "tax"
  | "charge"
  | "tip"
  | "discount"
  | "rounding"
  | "tender"
  | "change"
  | "cashback"
  | "note"
  | "row"
  | "other";

export type Meaning = {
  role: Role;
  key: string;
  /** The label holds only a bill's usual words: "Total due" is plain, "Total Care Toothpaste" is not. */
  plain: boolean;
  /** A rule that the wrapper learned decided it. */
  taught: boolean;
};

/** Cash rounding moves a total by less than ten cents. */
export const MAX_ROUNDING = 9;

const TAX = "(?:tax(?:es)?|gst|vat|hst|pst|qst|sst|mwst|ust|tva|iva|btw)";
const BILL_WORDS = new RegExp(
  `sub|ttl|grand|final|nett?|gross|amount|amt|sales?|due|balance|bal|payable|payment|pay|please|this|now|order|` +
    `invoice|receipt|bill|check|ticket|purchase|transaction|your|rounded|rounding|round|after|adj(?:ustment)?|` +
    `incl(?:usive|uding|uded|udes)?|inc|excl(?:usive|uding|uded)?|before|with|of|to|${TAX}|refund(?:ed)?|credit|` +
    `charges|current|premium|cost|byauto|for|items?|qty|dinein|eatin|take(?:out|away)|carryout|fuel|jumlah|zwischen|summe|gesamt|betrag|zuzahlen|ttc|[ap]m`,
  "g",
);

/** What was owed before this bill. A bare "brought forward" is not: it is the sum of the page before. */
export const BROUGHT_FORWARD = new RegExp(
  "^(?!.*(?:card|gift|point|reward|ebt|payment|includ))(?:.*(?:(?:prev(?:ious)?|prior|last|opening|beginning|starting|(?<![a-z])old)" +
    "(?:unpaid|outstanding|account|months?)?(?:bal|bill|statement|invoice|charges|amountdue)|" +
    "bal(?:ance)?(?:forward|fwd|brought|carried|bf$)|pastdue|(?:unpaid|overdue|credit)bal|arrears$))",
);

/** Tried in order, on a label's key. */
const ROLES: [Role, RegExp][] = [
  ["discount", /^(?!.*(?:after|before|sub|incl)).*(?:discount|rabatt|remise|descuento)|^(?:total|item|less)?disc/],
  ["discount", /^(?:total|account|service|promotional)?credits(?:applied)?$|^(?:account|service|bill)?creditapplied$/],
  ["tender", /^appliedbal/],
  ["charge", /^(?:late|returned)payment(?:charge|fee|penalt)|^deposit(?:requ|charge)/],
  ["note", BROUGHT_FORWARD],
  ["note", /^customer(?:total)?bal|^(?:return|assessed|market|declared)value|creditlimit$/],
  ["note", /^(?!.*(?:after|before)).*(?:yousave|saved|saving|points|rewardsbal|earned|suggest|compareat)/],
  ["note", /(?:card|gift|gc|prev|previous|prior|remaining|available|account|opening|ending|ebt|stamp|cash|new)bal/],
  [
    "note",
    /^bal\w*(?:before|after|remaining|forward|brought)|^remaining|taxable|exempt|^(?:reg(?:ular)?|orig\w*)price/,
  ],
  ["note", new RegExp(`^${TAX}(?:ta|able)am|^(?:tot|total)?(?:qty|quantity)$`)],
  ["note", /^(?:gallons|gals?|lit(?:re|er)s|ppg|price(?:per)?(?:g|gal|gallon|l|ltr|lit(?:re|er)))$/],
  // One payment of a plan is no payment made.
  ["note", /(?:install?ments?|payments)of$|^(?:payment|install?ment)plan/],
  // What a bill would come to if it were paid late.
  ["note", /(?:due|pay|paid|received)after(?!disc|tax|round|adj|cred|dep|pay|coup|sav|gift|ins)|afterdue|ifpaidlate/],
  ["note", /card.*(?:remaining|balance)$|^(?:last|previous|prior)(?:bill|statement)(?:amount|total)?$/],
  ["cashback", /cashback|cashout/],
  ["change", /(?<!ex|inter)change|^chg$|^chng|^baki|rückgeld|wechselgeld|rendu|cambio/],
  ["subtotal", /s[uo]b?s?tot|^subt|zwischensumme|^netto(?!t)|^totalht|^gross(?:amt|amount)|^merchandise(?:total)?$/],
  [
    "subtotal",
    /^(?:(?:invoice|order)?total|am|net|sales).*(?:excl|exc(?:gst|vat)|ex(?:gst|vat)|before|without)|pretax|^items?total/,
  ],
  ["rounding", /^(?!.*(?:total|after|rounded)).*(?:(?<![ga])round|^rnd|rndg?$|rndadj|^adj)|^totalroundingadj/],
  [
    "tax",
    new RegExp(`^(?:total)?${TAX}(?:payable|total|due|paid|am|incl)|^total(?:sales|ofall)?${TAX}(?:amt|amount)?$`),
  ],
  [
    "tax",
    new RegExp(`^total(?:includes?|included)${TAX}|${TAX}.*includedin|^total(?!.*(?:inc|with|after|plus)).*salestax$`),
  ],
  ["tip", /^(?:total)?(?:tip|gratuity)(?:total|amount)?$/],
  ["charge", /^total(?:shipping|delivery|service|fees)|^(?:shipping|delivery|fees?)total/],
  ["tender", /^(?!.*(?:qty|tobe|unpaid)).*(?:tender|tend$|paid|received|accepted|charged)|^totalpayments?$/],
];
/** Tried after the total's own labels. */
const LESSER_ROLES: [Role, RegExp][] = [
  ["charge", /se?r?vi?c?e?ch|^svc|^service$|shipping|^sh$|postage|freight|delivery|handling|surcharge|fees?$|versand/],
  ["tax", /tax(?!i)|^(?:add|plus|incl\w*)?(?:[ghpqs]st|vat|mwst|ust|tva|iva|btw)|(?:[ghpqs]st|vat|mwst)$/],
  ["tip", /^(?:add|plus|driver|server)?tips?(?:amount|amt|added)?$|gratuity|^(?:auto)?grat$|trinkgeld/],
  ["discount", /coupon|promo|rebate|disc$|^less(?!on|pay|dep)|markdown|^off$/],
  ["tender", /cash(?!ew|ier)|visa|master|amex|americanexp|discover|debit|credit|card|^eft|paypal|applepay|googlepay/],
  ["tender", /payment|voucher|giftcert|deposit|^ebt|^(?:check|cheque|mc|pay|bar|ec|tunai|cb|nets)$|karte|carte|wallet/],
  ["tender", /^(?:sale|purchase|transaction|approved|auth)?(?:amount|amt)$|^(?:sale|purchase|charge)$/],
  ["tender", /refund(?!able)|donation|contribution|giftof|yousent|billed/],
];

const firstRole = (roles: [Role, RegExp][], key: string): Role | undefined =>
  roles.find(([, pattern]) => pattern.test(key))?.[0];

const MOST_REMEMBERED = 2_000;
const meaningsUnder = oncePer((_: Vocabulary) => new Map<string, Meaning>());

/** Which labels mean the total comes from `totals`; every other role is fixed. Receipts repeat their labels. */
export function meaningOf(label: string, totals: Vocabulary): Meaning {
  const known = meaningsUnder(totals);
  if (known.size >= MOST_REMEMBERED) known.clear();
  const meaning = known.get(label) ?? workOut(label, totals);
  known.set(label, meaning);
  return { ...meaning };
}

function workOut(printed: string, totals: Vocabulary): Meaning {
  const label = matchLabel(printed, totals)?.taught ? printed : inEnglish(printed);
  const key = labelKey(label);
  if (key === "") return { role: "other", key, plain: false, taught: false };
  const match = matchLabel(label, totals);
  const taught = match?.taught ?? false;
  const ruled = match && (match.marks ? "total" : "note");
  const role = (taught ? ruled : (firstRole(ROLES, key) ?? ruled)) ?? firstRole(LESSER_ROLES, key) ?? "other";
  // In "Total items 3 Total", the words after the count are the amount's own.
  const afterCount = role === "note" && !taught ? /\d\s+(\D+)$/.exec(printed)?.[1] : undefined;
  if (afterCount && labelKey(afterCount).includes("total")) return meaningOf(afterCount, totals);
  const anchor = role === "total" || role === "subtotal";
  const plain =
    anchor && (taught || key === match?.key || key.replaceAll("total", "").replace(BILL_WORDS, "").length <= 2);
  return { role, key, plain, taught };
}

/** Label keys that do and do not mark a figure. A later label wins over an earlier one of the same length. */
export type Vocabulary = { key: string; marks: boolean; taught: boolean }[];
type LabelSubject = "total" | "date";

const list = (text: string): string[] => text.split(", ");

/** The judge's fixed labels, and the first wrapper's. */
const LABELS = {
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

function collect(rules: readonly ContextRule[], subject: LabelSubject): Vocabulary {
  return rules
    .filter(({ kind }) => kind === `${subject}_label` || kind === `not_${subject}_label`)
    .map(({ kind, value }) => {
      const key = labelKey(value);
      return { key, marks: !kind.startsWith("not_"), taught: !fixedKeys.get(kind)?.has(key) };
    })
    .filter(({ key }) => key !== "");
}

export const FIXED_RULES: readonly ContextRule[] = Object.entries(LABELS).flatMap(([kind, labels]) =>
  labels.map((value) => ({ kind, value })),
);

const FIXED = { total: collect(FIXED_RULES, "total"), date: collect(FIXED_RULES, "date") };

/**
 * Worked out once for each list of rules, because an experiment reads hundreds of receipts under the same list. Where they
 * add nothing it is the judge's own, so that what was read under the one is not read again under the other.
 */
export const vocabularyOf = oncePer((rules: readonly ContextRule[]): Record<LabelSubject, Vocabulary> => {
  function of(subject: LabelSubject): Vocabulary {
    const own = collect(rules, subject);
    return JSON.stringify(own) === JSON.stringify(FIXED[subject]) ? FIXED[subject] : own;
  }
  return { total: of("total"), date: of("date") };
});

/** The judge's labels with those that a wrapper learned. A wrapper that drops a fixed label takes none from the judge. */
export const withFixedRules = oncePer((rules: readonly ContextRule[]): readonly ContextRule[] => [
  ...FIXED_RULES,
  ...rules.filter(({ kind, value }) => fixedKeys.get(kind)?.has(labelKey(value)) === false),
]);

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
