// Bills and payments of one payee whose amounts differ. The surest reading is tried first, for all of them, then the next.

import { isByBank } from "../descriptor/phrases.ts";
import { keptApart, paidInCash } from "../matching/claims.ts";
import { textOf } from "../matching/flows.ts";
import { type ComparePayees, payeeComparer } from "../matching/payees.ts";
import { daysOf, INSTALMENTS, SAME_VISIT, within } from "../matching/windows.ts";
import {
  asEdited,
  type Bill,
  dayPaid,
  daysToPay,
  inOrder,
  keysOf,
  mayJoin,
  type Payment,
  payWindow,
  type Settlement,
  startSettlement,
  statedAmounts,
  stemsOf,
} from "./items.ts";
import * as rules from "./rules.ts";
import { mayBeTipped } from "./tips.ts";

// For each bill, the payments that the rules may look at.

type PaymentsOf = Map<Bill, Payment[]>;

interface Candidates {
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

function findCandidates(allBills: Bill[], allPayments: Payment[], compare: ComparePayees): Candidates {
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

const isOpen = ({ open }: { open: number }): boolean => open > 0;

function apply(books: rules.Books, among: PaymentsOf, ...inTurn: rules.Rule[]): void {
  for (const rule of inTurn) {
    for (const [bill, payments] of among) if (isOpen(bill)) rule(bill, payments.filter(isOpen), books);
  }
}

/** Payments that add up to a bill, or are shares of it. A person is asked where they may do so by chance. */
function bySums(books: rules.Books, { paymentsOf, withEarlier }: Candidates): void {
  const sure = books.allocations.length;
  apply(books, paymentsOf, rules.severalPayments, rules.instalments);
  const inferred = Map.groupBy(books.allocations.slice(sure), ({ bill }) => bill);
  for (const [bill, payments] of withEarlier) {
    const used = payments.filter(({ id }) => inferred.get(bill.id)?.some(({ payment }) => payment === id));
    const isStated = used.some(({ party }) => party.amount_cents === bill.terms.instalment_cents);
    if (used.length > 0 && !isStated && rules.mayBeChance(bill, used, payments))
      books.questions.push({ bills: [bill], payments: used });
  }
}

/** The very amount that a document states, under a name that was not recognised. */
function byStatedAmounts(books: rules.Books, { unnamedOf }: Candidates, compare: ComparePayees): void {
  const bills = [...unnamedOf.keys()];
  for (const [bill, payments] of unnamedOf) {
    if (!isOpen(bill) || payments.length === 0) continue;
    const from = books.allocations.length;
    const earlier = bills.filter(
      (other) =>
        isOpen(other) &&
        other.party.day !== null &&
        other.party.day <= (bill.party.day ?? 0) &&
        compare(bill.party, other.party) === "yes",
    );
    const due = payments.find(({ open }) => open === bill.terms.due_cents);
    if (due) rules.severalBills(due, earlier, books);
    const { statedCharges, statedOtherwise, amountDue, instalments } = rules;
    apply(books, new Map([[bill, payments]]), statedCharges, statedOtherwise, amountDue, instalments);
    const made = books.allocations.slice(from);
    if (made.length === 0) continue;
    books.questions.push({
      bills: bills.filter(({ id }) => made.some((each) => each.bill === id)),
      payments: payments.filter(({ id }) => made.some((each) => each.payment === id)),
    });
  }
}

/** Allocates among these, and lowers their `open` amounts. */
export function settleByPayee(bills: Bill[], payments: Payment[]): Settlement {
  const books = startSettlement();
  if (bills.length === 0 || payments.length === 0) return books;
  const compare = payeeComparer();
  const candidates = findCandidates(bills, payments, compare);
  const { paymentsOf, billsOf } = candidates;

  apply(books, paymentsOf, rules.receiptedParts(true), rules.statedCharges);
  for (const payment of inOrder([...billsOf.keys()]).filter(isOpen))
    rules.severalBills(payment, billsOf.get(payment) ?? [], books);
  apply(books, paymentsOf, rules.statedOtherwise, rules.amountDue, rules.converted, rules.tipped);
  bySums(books, candidates);
  byStatedAmounts(books, candidates, compare);
  apply(books, candidates.strangersOf, rules.receiptedParts(false));
  apply(books, candidates.editedOf, rules.edited);
  apply(books, candidates.withEarlier, rules.inAdvance);
  apply(books, paymentsOf, rules.nearly, rules.partly);
  apply(books, candidates.tippedOf, rules.tippedUnderAnotherName);
  return books;
}
