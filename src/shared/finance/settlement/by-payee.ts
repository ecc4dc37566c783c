// Bills and payments of one payee whose amounts differ. The surest reading is tried first, for all of them, then the next.
import { type ComparePayees, payeeComparer } from "../matching/payees.ts";
import { type Candidates, findCandidates, type PaymentsOf } from "./candidates.ts";
import { type Bill, inOrder, type Payment, type Settlement, startSettlement } from "./items.ts";
import * as rules from "./rules.ts";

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
