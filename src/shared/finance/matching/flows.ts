import type { Flow } from "../contracts/statement.ts";
import * as says from "../descriptor/phrases.ts";
import { likeVendor } from "../vendors.ts";
import { byDay, isPurchase, type Party } from "./claims.ts";
import { type Lookup, lookup, lookupByPayee } from "./lookup.ts";
import { accountOf, isRound, isStated, mirrorFinder, textOf, wordedFlow } from "./mirrors.ts";
import type { ComparePayees } from "./payees.ts";
import { mayBeReturn } from "./returns.ts";
import { before, CARD, LATE, RETURNED, type Window } from "./windows.ts";

/** From a debit to the day that the bank sends it back unpaid. */
const BOUNCED: Window = [0, 5];

/** The debits and checks of its amount that a credit may have sent back. */
const sentBefore = (credit: Party, near: Lookup<number>): Party[] =>
  near(-credit.amount_cents, credit.day, before(BOUNCED))
    .filter(({ side }) => side === "debit" || side === "check")
    .filter((other) => accountOf(other) === accountOf(credit) && other.currency === credit.currency);

/** Those of the spending rows that came back unpaid. Of two that fit, it is the one whose words the credit repeats. */
export function bouncedAmong(rows: Party[]): Set<Party> {
  const bounced = new Set<Party>();
  const credits = rows.filter(
    (row) => row.side === "credit" && says.CAME_BACK.test(textOf(row)) && !says.TAKEN_BACK_BY_SELLER.test(textOf(row)),
  );
  const near = lookup(credits.length > 0 ? rows : []);
  for (const credit of credits.sort(byDay)) {
    const text = textOf(credit);
    const isRefused = says.REFUSED.test(text) || says.isByBank(text);
    const words = new Set(text.split(" "));
    const shared = (row: Party): number => words.intersection(new Set(textOf(row).split(" "))).size;
    const [sent] = sentBefore(credit, near)
      .filter((row) => !bounced.has(row) && !(isRefused && says.AT_A_TILL.test(textOf(row))))
      .sort((a, b) => shared(b) - shared(a) || byDay(a, b));
    if (sent && (isRefused || sent.side === "check" || says.isByBank(textOf(sent)))) bounced.add(sent);
  }
  return bounced;
}

/** Gives each row's flow: a person's word, else its mirror on another account, else its wording and its payee's rows. */
export function flowFinder(parties: Party[], compare: ComparePayees): (row: Party) => Flow {
  const [near, ofPayee] = [lookup(parties), lookupByPayee(parties)];
  const isBillOf = (bill: Party, row: Party): boolean =>
    bill.currency === row.currency && bill.claims.some(isPurchase) && compare(bill, row) === "yes";
  const isBought = (row: Party): boolean => near(row.amount_cents, row.day, CARD).some((other) => isBillOf(other, row));
  const byMirror = mirrorFinder(parties, isBought);

  function samePayee(other: Party, credit: Party): boolean {
    if (other.claims.some(isPurchase)) return isBillOf(other, credit);
    if (other.currency !== credit.currency || other.side !== "debit" || wordedFlow(other) !== "purchase") return false;
    if (other.vendor_key && credit.vendor_key) return other.vendor_key === credit.vendor_key;
    return other.claims.some(
      ({ vendor }) => vendor && credit.claims.some((row) => likeVendor(vendor, row.vendor ?? "")),
    );
  }

  /** A credit that is not worded as a refund is one if a credit note or an equal purchase from its payer shows so. */
  function incomeOrRefund(credit: Party, worded: Flow): Flow {
    if (near(credit.amount_cents, credit.day, before(LATE)).some((other) => isBillOf(other, credit))) return "refund";
    const text = textOf(credit);
    // People who are paid also give, and in the same round sums.
    if (says.GIFT.test(text) || says.TO_A_PERSON.test(text)) return worded;
    if (near(-credit.amount_cents, credit.day, before(RETURNED)).some((other) => samePayee(other, credit))) {
      return "refund";
    }
    if (says.EARNED.test(text) || says.DEPOSITED.test(text) || says.REWARD.test(text)) return worded;
    const wasPaid = (): boolean =>
      credit.claims.some(mayBeReturn) &&
      ofPayee(credit, before(RETURNED)).some(
        (other) => other.side === "debit" && other.amount_cents > -credit.amount_cents && samePayee(other, credit),
      );
    if (!credit.vendor_key && !wasPaid()) return worded;
    return isRound(credit) ? "unsorted" : "refund";
  }

  /** A payment that came back undoes what it was, so a bounced card payment reduces no expense. */
  function undone(credit: Party): Flow {
    if (!says.CAME_BACK.test(textOf(credit))) return "refund";
    const sent = sentBefore(credit, near).map((other) => byMirror(other) ?? wordedFlow(other));
    if (sent.includes("purchase")) return "refund";
    return (["transfer", "unsorted", "deposit"] as const).find((flow) => sent.includes(flow)) ?? "refund";
  }

  return (row) => {
    const flow = row.claims.find(({ decided }) => decided.flow)?.decided.flow ?? byMirror(row);
    if (flow) return flow;
    const worded = wordedFlow(row);
    if (isStated(row)) return worded;
    if (row.side !== "credit") return worded === "unsorted" && isBought(row) ? "purchase" : worded;
    if (worded === "deposit" || worded === "unsorted") return incomeOrRefund(row, worded);
    return worded === "refund" ? undone(row) : worded;
  };
}
