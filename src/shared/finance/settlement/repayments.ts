// Payments that name another payee than the purchases, or none: a volunteer paid back, or a bare check.
import { isTrade } from "../descriptor/vocabulary.ts";
import type { Party } from "../matching/claims.ts";
import { payeeKey } from "../matching/payees.ts";
import { within } from "../matching/windows.ts";
import { wordsOf } from "../words.ts";
import {
  type Bill,
  CASHED,
  daysToPay,
  inOrder,
  mayJoin,
  mayRepay,
  type Payment,
  REPAID,
  type Settlement,
  startSettlement,
} from "./items.ts";
import { subsetFor } from "./rules.ts";

const REPAYS = /\b(?:reimb|repa(?:y|id)|paid back|pay ?back|receipts)/i;
const COMPANY = /\b(?:inc|llc|ltd|co|corp|company|church|mission|city|county|state|dept|bank|insurance|services?)\b/i;
const MOST_RECEIPTS = 8;
/** With no word of a repayment, fewer are tried, and for a round sum fewer still: it is more often a fee or a gift. */
const MOST_UNWORDED = 5;
const MOST_WITH_A_BILL = 2;
const MOST_CHECKS = 3;

const partiesOf = ({ party, entry }: Payment): Party[] => (entry ? [entry, party] : [party]);
export const payeeOf = (payment: Payment): string | undefined =>
  partiesOf(payment).flatMap(({ claims }) => claims.flatMap(({ vendor }) => vendor ?? []))[0];
const saysRepaid = (payment: Payment): boolean =>
  partiesOf(payment).some(({ claims }) =>
    claims.some(({ description, vendor }) => REPAYS.test(`${vendor} ${description}`)),
  );

function isPerson(name: string): boolean {
  const words = wordsOf(name);
  return words.length <= 4 && !COMPANY.test(name) && !words.some((word) => isTrade(word) || /\d/.test(word));
}

/** It is paid as a person would be, and not to a business. */
export function canRepay(payment: Payment): boolean {
  const { claims, side } = payment.party;
  if (!claims.some((claim) => mayRepay(claim, side))) return false;
  const payee = payeeOf(payment);
  return payee === undefined || saysRepaid(payment) || isPerson(payee);
}

const isRound = ({ open }: Payment): boolean => open % 500 === 0;
const likelihood = (payment: Payment): number => (saysRepaid(payment) ? 2 : isRound(payment) ? 0 : 1);

/** Allocates among these, and lowers their `open` amounts. A person is asked unless the payment says what it is. */
export function settleRepayments(allBills: Bill[], allPayments: Payment[]): Settlement {
  const books = startSettlement();
  const bills = inOrder(allBills).reverse();
  if (bills.length === 0) return books;
  const payments = inOrder(allPayments).filter(canRepay);
  const mayPay = (bill: Bill, payment: Payment, window = REPAID): boolean =>
    bill.party.currency === payment.party.currency &&
    within(daysToPay(bill, payment), window) &&
    mayJoin(bill, payment);

  function billsFor(payment: Payment): Bill[] | null {
    const [payee, worded] = [payeeOf(payment), saysRepaid(payment)];
    const near = bills.filter((bill) => bill.open === bill.party.amount_cents && mayPay(bill, payment));
    const receipts = near.filter(({ invoiced }) => !invoiced);
    const most = worded ? MOST_RECEIPTS : isRound(payment) ? 2 : MOST_UNWORDED;
    // One person's receipts tend to share her card, and a check with no name pays one payee's bills.
    const byCard = Map.groupBy(receipts, ({ terms }) => terms.card).values();
    const billed = payee === undefined ? near.filter(({ invoiced }) => invoiced) : [];
    const byPayee = Map.groupBy(billed, ({ party }) => party.claims.map(payeeKey)[0]).values();
    const tries = [...byCard, ...byPayee, receipts, ...(worded ? [near] : [])];
    const found = tries.reduce<Bill[] | null>((sum, group) => sum ?? subsetFor(group, payment.open, most), null);
    // She may have paid a bill too, though less often.
    return found ?? (isRound(payment) ? null : subsetFor(near, payment.open, MOST_WITH_A_BILL));
  }

  for (const payment of payments.toSorted((a, b) => likelihood(b) - likelihood(a))) {
    const paid = billsFor(payment);
    if (!paid) continue;
    for (const bill of paid) books.allocate(bill, payment, bill.open);
    if (!saysRepaid(payment)) books.questions.push({ bills: paid, payments: [payment] });
  }

  const unnamed = payments.filter((payment) => payeeOf(payment) === undefined);
  for (const bill of bills.filter(({ invoiced, open }) => invoiced && open > 0).reverse()) {
    const checks = subsetFor(
      unnamed.filter((payment) => mayPay(bill, payment)),
      bill.open,
      MOST_CHECKS,
    );
    if (!checks) continue;
    for (const check of checks) books.allocate(bill, check, check.open);
    books.questions.push({ bills: [bill], payments: checks });
  }

  // A check may lie uncashed for months.
  for (const check of unnamed.filter(({ open }) => open > 0)) {
    const bill = bills.find(
      (each) => each.open === check.open && (each.invoiced || !isRound(check)) && mayPay(each, check, CASHED),
    );
    if (!bill) continue;
    books.allocate(bill, check, check.open);
    books.questions.push({ bills: [bill], payments: [check] });
  }
  return books;
}
