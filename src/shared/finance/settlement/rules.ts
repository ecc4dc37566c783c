// The ways in which a bill's payments may differ from its total.
import { LATE, SAME_VISIT, TIPPED, type Window, within } from "../matching/windows.ts";
import { asEdited, type Bill, dayPaid, daysToPay, type Payment, SHIPMENTS, type startSettlement } from "./items.ts";
import { hasUsualTip, invitesTip, withLargestTip } from "./tips.ts";

/** The more that are tried, the likelier a sum is chance. These also bound the search at some thousands of sums. */
const MAX_TRIED = 14;

/** The fewest of the first `items`, and at most `most`, whose open amounts come to `cents`. Earlier ones are preferred. */
export function subsetFor<Item extends { open: number }>(items: Item[], cents: number, most: number): Item[] | null {
  const tried = items.filter(({ open }) => open > 0 && open <= cents).slice(0, MAX_TRIED);
  function find(from: number, rest: number, count: number): Item[] | null {
    if (count === 0) return rest === 0 ? [] : null;
    for (let at = from; at + count <= tried.length; at++) {
      const item = tried[at] as Item;
      const others = item.open <= rest ? find(at + 1, rest - item.open, count - 1) : null;
      if (others) return [item, ...others];
    }
    return null;
  }
  for (let count = 1; count <= Math.min(most, tried.length); count++) {
    const found = find(0, cents, count);
    if (found) return found;
  }
  return null;
}

export type Books = ReturnType<typeof startSettlement>;
/** A bill with its payee's payments that are still open, the nearest in time first. */
export type Rule = (bill: Bill, payments: Payment[], books: Books) => void;

const MOST_IN_A_SUM = 6;
const MOST_INSTALMENTS = 12;
/** A payment this near to a bill's total may be that bill, misread or adjusted. A late fee may be a flat one. */
const NEAR = 0.2;
const FLAT_FEE_CENTS = 4_000;
const OVERDUE: Window = [0, 75];
const IN_ADVANCE: Window = [-30, 0];
/** A sum that passes over more of the payee's payments than this may be chance. */
const MOST_PASSED_OVER = 2;

const sameMoney = (bill: Bill, { party }: Payment): boolean => party.currency === bill.party.currency;
const isUnpaid = ({ open, party }: Bill): boolean => open === party.amount_cents;
const inWindow = (bill: Bill, payments: Payment[], window: Window): Payment[] =>
  payments.filter((payment) => sameMoney(bill, payment) && within(daysToPay(bill, payment), window));

/**
 * Whether payments that fit a bill's total may do so by chance: none came in its time, there is only one small share,
 * more of the same amount go on beside them as rent does, or they were picked from among many.
 */
export function mayBeChance(bill: Bill, used: Payment[], payments: Payment[]): boolean {
  const others = payments.filter((payment) => payment.open > 0 && !used.includes(payment));
  const last = Math.max(...used.map((payment) => daysToPay(bill, payment)));
  const passed = others.filter((other) => other.open < bill.party.amount_cents && daysToPay(bill, other) <= last);
  return (
    inWindow(bill, used, LATE).length === 0 ||
    (used.length === 1 && bill.open > Math.ceil(bill.party.amount_cents / 2)) ||
    others.some(({ open }) => used.some(({ party }) => party.amount_cents === open)) ||
    passed.length > MOST_PASSED_OVER
  );
}

/** The document says what was charged: part on a gift card, cash back, an order in shipments. */
export const statedCharges: Rule = (bill, payments, { allocate }) => {
  let cashBack = bill.terms.cash_back_cents ?? 0;
  for (const charge of bill.terms.charges ?? []) {
    const payment = payments.find((each) => each.open === charge && sameMoney(bill, each));
    const cash_back = Math.min(cashBack, Math.max(0, charge - bill.open));
    if (!payment || bill.open === 0 || charge - cash_back > bill.open) continue;
    allocate(bill, payment, charge - cash_back, { cash_back });
    cashBack -= cash_back;
  }
};

/**
 * The rows that the receipts for an invoice's parts stand for. One that does not name the seller must be a check, or of the
 * receipt's own days, and a person is asked.
 */
export const receiptedParts =
  (isNamed: boolean): Rule =>
  (bill, payments, { allocate, questions }) => {
    bill.receipted = bill.receipted.filter(({ cents, day }) => {
      const payment = payments.find(
        (each) =>
          each.open === cents &&
          sameMoney(bill, each) &&
          within(dayPaid(each) - day, isNamed || each.party.side === "check" ? SHIPMENTS : SAME_VISIT),
      );
      if (!payment || cents > bill.open) return true;
      allocate(bill, payment, cents);
      if (!isNamed) questions.push({ bills: [bill], payments: [payment] });
      return false;
    });
  };

/** The books have no rates, so a person is asked unless the row shows the foreign amount. */
export const converted: Rule = (bill, payments, { allocate, questions }) => {
  const { amount_cents, currency } = bill.party;
  const foreign = payments.filter((each) => !sameMoney(bill, each) && within(daysToPay(bill, each), LATE));
  const shown = ({ party }: Payment): { amount_cents: number; currency: string } | undefined =>
    party.claims.find(({ marks }) => marks.foreign)?.marks.foreign;
  const stated = foreign.find(
    (each) => shown(each)?.currency === currency && shown(each)?.amount_cents === amount_cents,
  );
  const payment = stated ?? foreign.find((each) => (shown(each)?.currency ?? currency) === currency);
  if (!payment || !isUnpaid(bill)) return;
  allocate(bill, payment, payment.open, { final: true });
  if (!stated) questions.push({ bills: [bill], payments: [payment] });
};

/** The bill names the amount to pay late, or the ledger has its total on a check that cleared for another. */
export const statedOtherwise: Rule = (bill, payments, { allocate }) => {
  const payment = inWindow(bill, payments, LATE).find(
    ({ open, entry }) => open === bill.terms.late_cents || entry?.amount_cents === bill.open,
  );
  if (payment && isUnpaid(bill)) allocate(bill, payment, payment.open, { final: true });
};

/** With arrears that have no bill here, the rest of the payment is an expense of its own. */
export const amountDue: Rule = (bill, payments, { allocate }) => {
  const payment = inWindow(bill, payments, LATE).find(({ open }) => open === bill.terms.due_cents);
  if (payment) allocate(bill, payment, Math.min(bill.open, payment.open));
};

export const severalPayments: Rule = (bill, payments, { allocate }) => {
  const rest = bill.open - (bill.terms.credit_cents ?? 0) - (bill.terms.cash_cents ?? 0);
  const candidates = payments.filter((payment) => sameMoney(bill, payment));
  for (const payment of subsetFor(candidates, rest, MOST_IN_A_SUM) ?? []) allocate(bill, payment, payment.open);
};

export const tipped: Rule = (bill, payments, { allocate }) => {
  const payment = inWindow(bill, payments, TIPPED).find(
    ({ open, party }) =>
      party.side === "debit" &&
      open > bill.open &&
      open <= withLargestTip(bill.open) &&
      [...bill.party.claims, ...party.claims].some(invitesTip),
  );
  if (payment && !bill.invoiced && isUnpaid(bill)) allocate(bill, payment, payment.open, { final: true });
};

/** A restaurant's row often has its owner's name. Only the size of the tip speaks for it, so a person is asked. */
export const tippedUnderAnotherName: Rule = (bill, payments, { allocate, questions }) => {
  const payment = inWindow(bill, payments, SAME_VISIT).find(
    ({ open, party }) => open === party.amount_cents && hasUsualTip(bill.open, open),
  );
  if (!payment || !isUnpaid(bill)) return;
  allocate(bill, payment, payment.open, { final: true });
  questions.push({ bills: [bill], payments: [payment] });
};

/** Payments of the bill's own instalment, or of an equal share of it. */
export const instalments: Rule = (bill, payments, { allocate }) => {
  const { amount_cents: total } = bill.party;
  const isShare = (cents: number): boolean => {
    const count = Math.round(total / cents);
    return count > 1 && count <= MOST_INSTALMENTS && Math.abs(total - count * cents) < count;
  };
  const due = payments.filter(
    (payment) => sameMoney(bill, payment) && (payment.open === bill.terms.instalment_cents || isShare(payment.open)),
  );
  if (!bill.invoiced || inWindow(bill, due, LATE).length === 0) return;
  for (const payment of due) if (bill.open > 0) allocate(bill, payment, Math.min(bill.open, payment.open));
  // The last one takes the odd cents.
  const last = payments.find((payment) => payment.open === bill.open && sameMoney(bill, payment));
  if (last && bill.open > 0) allocate(bill, last, bill.open);
};

/** A person may have mended a misreading by editing the expense. */
export const edited: Rule = (bill, payments, { allocate }) => {
  const payment = payments.find((each) => each.open === asEdited(bill)?.cents && sameMoney(bill, each));
  if (payment && isUnpaid(bill)) allocate(bill, payment, payment.open, { final: true });
};

/** The one payment of an invoice's total, made before it was issued. Two would be those of a bill that recurs. */
export const inAdvance: Rule = (bill, payments, { allocate, questions }) => {
  const equal = payments.filter((payment) => payment.open === bill.open);
  const [payment] = inWindow(bill, equal, IN_ADVANCE);
  if (!payment || equal.length > 1 || !bill.invoiced || !isUnpaid(bill)) return;
  allocate(bill, payment, bill.open);
  questions.push({ bills: [bill], payments: [payment] });
};

/** A receipt that prints its card's charge is no row of another amount. */
export const nearly: Rule = (bill, payments, { allocate, questions }) => {
  if (!isUnpaid(bill) || (!bill.invoiced && bill.terms.charges)) return;
  const above = Math.max(NEAR * bill.open, bill.invoiced ? Math.min(FLAT_FEE_CENTS, bill.open) : 0);
  const [payment] = inWindow(bill, payments, bill.invoiced ? OVERDUE : SAME_VISIT)
    .filter(({ open }) => open >= (1 - NEAR) * bill.open && open <= bill.open + above)
    .sort((a, b) => Math.abs(a.open - bill.open) - Math.abs(b.open - bill.open));
  if (!payment) return;
  allocate(bill, payment, payment.open, { final: true });
  questions.push({ bills: [bill], payments: [payment] });
};

/** Any other payment soon after an unpaid bill may be a part of it, or have it in it. */
export const partly: Rule = (bill, payments, { allocate, questions }) => {
  const taken = bill.invoiced ? inWindow(bill, payments, OVERDUE) : [];
  const used = taken.filter((payment) => {
    const cents = Math.min(bill.open, payment.open);
    if (cents > 0) allocate(bill, payment, cents);
    return cents > 0;
  });
  if (used.length > 0) questions.push({ bills: [bill], payments: used });
};

/** One payment for several bills, as when arrears are paid with this month's. */
export function severalBills(payment: Payment, bills: Bill[], { allocate, questions }: Books): void {
  const candidates = bills.filter((bill) => sameMoney(bill, payment)).reverse();
  const paid = subsetFor(candidates, payment.open, MOST_IN_A_SUM);
  if (!paid) return;
  for (const bill of paid) allocate(bill, payment, bill.open);
  // Months later, it may as well pay a like bill that was never sent in.
  if (!paid.some((bill) => within(daysToPay(bill, payment), LATE)))
    questions.push({ bills: paid, payments: [payment] });
}
