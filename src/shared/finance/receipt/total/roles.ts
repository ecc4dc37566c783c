import { inEnglish } from "./glossary.ts";
import { labelKey, matchLabel, type Vocabulary } from "./labels.ts";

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
const remembered = new WeakMap<Vocabulary, Map<string, Meaning>>();

/** Which labels mean the total comes from `totals`; every other role is fixed. Receipts repeat their labels. */
export function meaningOf(label: string, totals: Vocabulary): Meaning {
  const known = remembered.get(totals) ?? new Map<string, Meaning>();
  remembered.set(totals, known);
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
