import type { Flow } from "../../contracts/expenses.ts";
import { likeVendor } from "../vendors.ts";
import { isPurchase, type Party } from "./claims.ts";
import { lookup } from "./lookup.ts";
import type { ComparePayees } from "./payees.ts";
import { LATE, RETURNED, type Window } from "./windows.ts";

/** One statement may word a row more fully than another, so the more telling reading wins. */
const TELLING: Flow[] = ["transfer", "refund", "deposit", "purchase"];

const before = ([from, to]: Window): Window => [-to, -from];

/** Gives each row's flow: a person's word, else its wording. A credit that mirrors a purchase is its refund. */
export function flowFinder(parties: Party[], compare: ComparePayees): (row: Party) => Flow {
  const near = lookup(parties);

  function samePayee(other: Party, credit: Party): boolean {
    if (other.currency !== credit.currency) return false;
    if (other.claims.some(isPurchase)) return compare(other, credit) === "yes";
    if (other.side !== "debit" || other.claims.some(({ worded_flow }) => worded_flow === "transfer")) return false;
    if (other.vendor_key && credit.vendor_key) return other.vendor_key === credit.vendor_key;
    return other.claims.some(
      ({ vendor }) => vendor && credit.claims.some((row) => likeVendor(vendor, row.vendor ?? "")),
    );
  }

  return (row) => {
    const decided = row.claims.find(({ decided }) => decided.flow)?.decided.flow;
    if (decided) return decided;
    const worded = TELLING.find((flow) => row.claims.some(({ worded_flow }) => worded_flow === flow)) ?? "purchase";
    if (worded !== "deposit") return worded;
    const mirrored = [
      ...near(-row.amount_cents, row.day, before(RETURNED)),
      ...near(row.amount_cents, row.day, before(LATE)),
    ];
    return mirrored.some((other) => samePayee(other, row)) ? "refund" : "deposit";
  };
}
