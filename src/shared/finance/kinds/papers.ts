import { findAmounts } from "../../core/money.ts";
import { inEnglish } from "../receipt/total/glossary.ts";

const TITLE_LINES = 25;
const SENTENCE_WORDS = 9;

const TAX_FORM =
  /\bform (?:w-?[249]|1099|1098|1096|1040|1023|990|94[014]|8283|8868|ss-4)|\b(?:1099-(?:nec|misc|int|div|k|r)|990-(?:ez|n|pf|t))\b|^(?:w-?[29]|1099)\b(?![.,]\d| \S*\d)|wage and tax statement|request for taxpayer|return of organization exempt|omb no\.? ?1545/i;
const TAX_OFFICE =
  /internal revenue service|department of (?:the treasury|revenue|taxation)|franchise tax board|^irs\b|\bnotice cp ?\d/i;
const ACKNOWLEDGEMENT =
  /no goods or services (?:were|was|have been)|(?:donation|contribution|gift) (?:acknowledge?ment|receipt)|acknowledge?ment of (?:your )?(?:donation|gift|contribution)|(?:donation|contribution|gift) (?:is|may be) (?:fully )?tax.deductible/i;
const NOT_A_PURCHASE =
  /\b(?:minutes|agenda|agreement|contract|by-?laws|newsletter|memorandum|resolution|policy|budget|report|proposal)\b|^(?:dear|memo)\b/i;
const LETTER =
  /^(?:dear|sincerely|yours|(?:best|kind|warm) regards|respectfully|whereas)\b|called to order|\bmotion\b|\bhereby\b/i;
const TILL = /total|\b(?:receipt|invoice|cashier|tender|change due|visa|mastercard|amex|rechnung|summe|factur[ae])\b/i;
const BOUGHT =
  /\b(?:receipt|invoice|your (?:order|purchase|payment|bill|subscription|trip|ride)|(?:was|been|were|we) (?:charged|refunded|billed)|you paid|payment (?:of|received)|received (?:from|of|with)|amount (?:due|paid))\b/i;
const OWED =
  /\b(?:amount|balance|total|payment|now) ?(?:due|owing|owed|payable)\b|\bplease (?:pay|remit)\b|\bdue (?:date|by|on|upon)\b|\bpay (?:by|this amount)\b/i;
const TERMS =
  /\bbill(?:ed)? to\b|\bterms\b|\bnet ?\d\d\b|\bremit|\bdue (?:date|by|on|upon)\b|payable to|(?:billing|service) (?:period|address)|\bplease pay\b/i;
const PAID =
  /^\W*(?:status\W+)?paid\b(?! (?:to|by the))|paid in full|\b(?:paid (?:on|with|by|via)|date paid|amount paid|payment method|tender(?:ed)?|approved|auth(?:orization)? ?(?:code|#))\b|^(?:cash|change|visa|mastercard|amex|debit)\b.{0,30}\d\.\d\d/i;

/** A hall's agreement may be its receipt too. What is yet "to be paid" is only a term. */
const SETTLED = /(?<!\b(?:be|is|are|not|until|unless) )\bpaid (?:in full|(?:by|with) (?:check|cheque|card|cash))\b/i;

const isSentence = (line: string): boolean =>
  line.split(/\s+/).length >= SENTENCE_WORDS && /[a-z]{2} [a-z]{2}/.test(line);
const priced = (line: string): boolean => findAmounts(line).length > 0;

/** A labelled sum on a line of its own, as bills have and letters do not. */
const hasFoot = (lines: string[]): boolean =>
  lines.some(
    (line) => /total|amount (?:due|paid)|balance due/i.test(inEnglish(line)) && !isSentence(line) && priced(line),
  );

export function isTaxDocument(lines: string[]): boolean {
  const top = lines.slice(0, TITLE_LINES);
  // An accountant bills for preparing a Form 990, and a shop sells blank ones.
  const billed =
    hasFoot(lines) &&
    top.some((line) => /\b(?:invoice|receipt|subtotal|bill to|cashier)\b/i.test(line) && !isSentence(line));
  if (ACKNOWLEDGEMENT.test(lines.join(" ").replace(/gift receipt/gi, "")))
    return !lines.some((line) => /\bsub ?total/i.test(line)) && !(billed && isUnpaidBill(lines));
  if (billed || top.slice(0, 5).some((line) => /\b(?:minutes|agenda)\b/i.test(line))) return false;
  return top.some(
    (line) =>
      (TAX_FORM.test(line) || TAX_OFFICE.test(line)) &&
      !priced(line) &&
      !(isSentence(line) && line.search(TAX_FORM) > 12),
  );
}

function isUnpaidBill(lines: string[]): boolean {
  const due = lines.filter((line) => OWED.test(line));
  const sums = due.flatMap((line) => findAmounts(line).slice(-1));
  if (sums.at(-1)?.cents === 0) return false;
  const titled = lines.slice(0, TITLE_LINES).some((line) => /\b(?:invoice|statement|bill)\b/i.test(line));
  const terms = lines.some((line) => TERMS.test(line));
  const paid = lines.some((line) => PAID.test(line) && findAmounts(line).at(-1)?.cents !== 0);
  if (paid) return terms && titled && due.some((line) => /balance due/i.test(line) && priced(line));
  const invoice = lines
    .slice(0, TITLE_LINES)
    .some((line) => /^invoice\b|\binvoice$/i.test(line) && !/tax invoice/i.test(line));
  return (due.length > 0 && (terms || titled)) || (invoice && terms);
}

/** In doubt it is a receipt: a receipt that makes no sense is held for a person, while `other` is filed unseen. */
export function paperKind(lines: string[], scanned = false): "receipt" | "invoice" | "other" {
  const sentences = lines.filter(isSentence).length;
  const titled = lines.slice(0, 6).some((line) => NOT_A_PURCHASE.test(line) && !priced(line));
  const written = titled || lines.some((line) => LETTER.test(line));
  const bought = lines.some((line) => BOUGHT.test(line));
  const amounts = lines.filter(priced).length;
  const official = lines
    .slice(0, 4)
    .some((line) =>
      /\b(?:meeting minutes|minutes of|board minutes|agenda|by-?laws|budget 20\d\d|treasurer's report)\b|^minutes\b/i.test(
        line,
      ),
    );
  if (official && !lines.some((line) => /\bsub ?total|\btax\b.*\d\.\d\d/i.test(line))) return "other";
  if (!hasFoot(lines)) {
    const settled = lines.some((line) => SETTLED.test(line) && priced(line));
    if (settled && lines.slice(0, 6).some((line) => /\b(?:agreement|contract)\b/i.test(line))) return "receipt";
    const contract = titled && /\b(?:agrees?|shall|parties)\b/i.test(lines.join(" "));
    if (contract || (written && !(bought && amounts > 0))) return "other";
    const till = lines.some((line) => TILL.test(line) && !isSentence(line));
    const worded = sentences >= 3 || (amounts === 0 && (sentences > 0 || !(scanned || /\d/.test(lines.join("")))));
    if (worded && !till && !(bought && amounts > 0) && amounts <= sentences) return "other";
  }
  return isUnpaidBill(lines) ? "invoice" : "receipt";
}
