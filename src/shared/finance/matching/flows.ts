import type { Flow } from "../../contracts/expenses.ts";
import { likeVendor } from "../vendors.ts";
import { isPurchase, type Party } from "./claims.ts";
import { lookup } from "./lookup.ts";
import type { ComparePayees } from "./payees.ts";
import { CARD, LATE, MOVED, RETURNED, type Window } from "./windows.ts";

/** One statement may word a row more fully than another, so the more telling reading wins. */
const TELLING: Flow[] = ["transfer", "refund", "deposit", "purchase"];

const PAYS = /\b(?:e?pay(?:ment)?|pymt|pmt|autopay|billpay|transfer|xfer)\b/i;
const NAMES_A_LENDER = /\b(?:visa|mastercard|card|crd|bank|bk|f?cu|credit union)\b/i;
/** "Debit card payment" says how a shop was paid, and the others that a person was. */
const TO_A_PAYEE = /\b(?:debit|pos|purchase|checkcard|zelle|venmo|paypal|loan|mortgage|fee)\b/i;

const isTransfer = ({ claims }: Party): boolean => claims.some(({ worded_flow }) => worded_flow === "transfer");
const accountOf = ({ claims }: Party): string | null => claims.find(({ account }) => account)?.account ?? null;

/** A round sum is too common to show anything unless the text also names a lender. */
function mayPayCard({ side, vendor_key, amount_cents, names }: Party): boolean {
  const text = names.join(" ");
  if (side !== "debit" || vendor_key || !PAYS.test(text) || TO_A_PAYEE.test(text)) return false;
  return amount_cents % 100 !== 0 || NAMES_A_LENDER.test(text);
}

const before = ([from, to]: Window): Window => [-to, -from];

/** Gives each row's flow: a person's word, else its wording. A credit that mirrors a purchase is its refund. */
export function flowFinder(parties: Party[], compare: ComparePayees): (row: Party) => Flow {
  const near = lookup(parties);

  function samePayee(other: Party, credit: Party): boolean {
    if (other.currency !== credit.currency) return false;
    if (other.claims.some(isPurchase)) return compare(other, credit) === "yes";
    if (other.side !== "debit" || isTransfer(other)) return false;
    if (other.vendor_key && credit.vendor_key) return other.vendor_key === credit.vendor_key;
    return other.claims.some(
      ({ vendor }) => vendor && credit.claims.some((row) => likeVendor(vendor, row.vendor ?? "")),
    );
  }

  /** The bank's text may not show that a payment went to the entity's own card, but the card's statement does. */
  function reachesOwnAccount(row: Party): boolean {
    const arrived = near(-row.amount_cents, row.day, MOVED).filter(
      (other) => isTransfer(other) && other.currency === row.currency && (accountOf(other) ?? "") !== accountOf(row),
    );
    const [credit] = arrived;
    if (!credit || arrived.length > 1 || !mayPayCard(row)) return false;
    const isRival = (other: Party): boolean => other !== row && (isTransfer(other) || mayPayCard(other));
    const isItsReceipt = (other: Party): boolean => other.claims.some(isPurchase) && compare(other, row) === "yes";
    return (
      !near(row.amount_cents, credit.day, before(MOVED)).some(isRival) &&
      !near(row.amount_cents, row.day, CARD).some(isItsReceipt)
    );
  }

  return (row) => {
    const decided = row.claims.find(({ decided }) => decided.flow)?.decided.flow;
    if (decided) return decided;
    const worded = TELLING.find((flow) => row.claims.some(({ worded_flow }) => worded_flow === flow)) ?? "purchase";
    if (worded === "purchase" && reachesOwnAccount(row)) return "transfer";
    if (worded !== "deposit") return worded;
    const mirrored = [
      ...near(-row.amount_cents, row.day, before(RETURNED)),
      ...near(row.amount_cents, row.day, before(LATE)),
    ];
    return mirrored.some((other) => samePayee(other, row)) ? "refund" : "deposit";
  };
}
