// For each bill, the payments that the rules may look at.
import { isByBank } from "../descriptor/phrases.ts";
import { keptApart, paidInCash } from "../matching/claims.ts";
import { textOf } from "../matching/mirrors.ts";
import type { ComparePayees } from "../matching/payees.ts";
import { daysOf, INSTALMENTS, SAME_VISIT, within } from "../matching/windows.ts";
import { statedAmounts, stemsOf } from "./clues.ts";
import { asEdited, type Bill, dayPaid, daysToPay, inOrder, keysOf, mayJoin, type Payment, payWindow } from "./items.ts";
import { mayBeTipped } from "./tips.ts";

export type PaymentsOf = Map<Bill, Payment[]>;

export interface Candidates {
  /** Those that name the seller, and the same with those that came before the bill. */
  paymentsOf: PaymentsOf;
  withEarlier: PaymentsOf;
  /** Under other names: with an amount that the bill states, that a part's receipt states, or that may hold a tip. */
  unnamedOf: PaymentsOf;
  strangersOf: PaymentsOf;
  tippedOf: PaymentsOf;
  /** The seller's, of the amount and date that a person gave the bill. */
  editedOf: PaymentsOf;
  billsOf: Map<Payment, Bill[]>;
}

/** A person who has turned down two payments of one amount is not asked about the rest of the series. */
function notTurnedDown(bill: Bill, payments: Payment[]): Payment[] {
  const refused = Map.groupBy(
    payments.filter(({ party }) => keptApart(bill.party, party)),
    ({ party }) => party.amount_cents,
  );
  return payments.filter((payment) => mayJoin(bill, payment) && !refused.get(payment.party.amount_cents)?.[1]);
}

export function findCandidates(allBills: Bill[], allPayments: Payment[], compare: ComparePayees): Candidates {
  const filed = new Map<string, Payment[]>();
  for (const payment of allPayments) {
    const stems = payment.party.claims.flatMap(({ description }) => stemsOf(description));
    for (const clue of new Set([...keysOf(payment), ...stems, `${payment.open}`])) {
      if (!filed.get(clue)?.push(payment)) filed.set(clue, [payment]);
    }
  }
  const strangersOn = Map.groupBy(
    allPayments.filter(({ party, entry }) => party.side === "debit" && !party.vendor_key && !entry),
    dayPaid,
  );
  const namesSeller = (bill: Bill, payment: Payment): boolean =>
    [payment.party, payment.entry].some((party) => party && compare(bill.party, party) === "yes");

  const paymentsOf = new Map<Bill, Payment[]>();
  const withEarlier = new Map<Bill, Payment[]>();
  const unnamedOf = new Map<Bill, Payment[]>();
  const strangersOf = new Map<Bill, Payment[]>();
  const editedOf = new Map<Bill, Payment[]>();
  const tippedOf = new Map<Bill, Payment[]>();
  const billsOf = new Map<Payment, Bill[]>();
  for (const bill of inOrder(allBills).filter(({ party }) => !paidInCash(party))) {
    const stated = statedAmounts(bill.terms, bill.party.amount_cents);
    const clues = [
      ...keysOf(bill),
      ...bill.party.claims.flatMap(({ vendor }) => stemsOf(vendor)),
      ...stated.map(String),
      ...bill.receipted.map(({ cents }) => String(cents)),
    ];
    const near = inOrder([...new Set(clues.flatMap((clue) => filed.get(clue) ?? []))]).filter((payment) =>
      within(daysToPay(bill, payment), payWindow(bill.invoiced, bill.terms)),
    );
    const { named = [], unnamed = [] } = Object.groupBy(near, (payment) =>
      namesSeller(bill, payment) ? "named" : "unnamed",
    );
    const inTime = (payment: Payment): boolean => within(daysToPay(bill, payment), INSTALMENTS);
    const all = notTurnedDown(bill, named);
    const [own, other] = [all.filter(inTime), notTurnedDown(bill, unnamed).filter(inTime)];
    withEarlier.set(bill, all);
    paymentsOf.set(bill, own);
    if (bill.receipted.length > 0)
      strangersOf.set(
        bill,
        other.filter(({ entry }) => !entry),
      );
    // A ledger's payee is no abbreviation, and on an invoice a round sum shows little.
    unnamedOf.set(
      bill,
      other.filter(({ open, entry }) => !entry && stated.includes(open) && (!bill.invoiced || open % 500 !== 0)),
    );
    if (mayBeTipped(bill)) {
      const sameVisit = daysOf(SAME_VISIT).flatMap((days) => strangersOn.get((bill.party.day ?? 0) + days) ?? []);
      const byCard = sameVisit.filter(({ party }) => !isByBank(textOf(party)));
      tippedOf.set(bill, notTurnedDown(bill, inOrder(byCard)));
    }
    const edited = asEdited(bill);
    if (edited) {
      const fits = (each: Payment): boolean =>
        within(dayPaid(each), edited.days) && mayJoin(bill, each) && namesSeller(bill, each);
      editedOf.set(bill, inOrder(filed.get(`${edited.cents}`) ?? []).filter(fits));
    }
    for (const payment of own) if (!billsOf.get(payment)?.push(bill)) billsOf.set(payment, [bill]);
  }
  return { paymentsOf, withEarlier, unnamedOf, strangersOf, tippedOf, editedOf, billsOf };
}
