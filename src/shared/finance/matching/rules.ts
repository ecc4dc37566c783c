// What may be paired with what, and how good the pair is. Amount alone never makes one.
import type { Rule } from "./assign.ts";
import {
  byDay,
  byText,
  type Decisions,
  dayOf,
  invoiceNumbersOf,
  isPartOf,
  isPictured,
  keptApart,
  type Party,
} from "./claims.ts";
import type { ComparePayees } from "./payees.ts";
import { lookup, lookupByPayee } from "./payees.ts";
import {
  BILLED,
  before,
  CARD,
  CLEARED,
  CREDITED,
  DEBITED,
  IN_PARTS,
  LATE,
  type Window,
  WRITTEN,
  within,
} from "./windows.ts";

/** A row further ahead of its receipt than this loses to any row in the week after. */
const EARLY_DAYS = 2;
/** Above any distance in days, so that a pair by check number beats every pair without. */
const NO_NUMBER = 1_000;
const WIDEST: Window = [WRITTEN[0] + CLEARED[0], WRITTEN[1] + CLEARED[1]];
/** A payee that is plainly another is worth a look only this close. */
const SAME_DATE: Window = [-1, 3];

const USUAL_CENTS = [0, 50, 95, 99];
const FOLLOWS: Window = [0, 45];
/** The share of a refund by which its credit may differ. */
const MOST_KEPT_BACK = 0.5;

export interface Context {
  compare: ComparePayees;
  /** The ledger entry that records a row. */
  entryOf: Map<Party, Party>;
}

const mayMeet = (a: Party, b: Party): boolean => a.currency === b.currency && !keptApart(a, b);

const isTrusted = ({ claims }: Party): boolean => !claims.every(isPictured);

const invoiceNumbers = ({ claims }: Party): string[] => claims.flatMap(invoiceNumbersOf);

/** Whether an invoice can be the bill for this receipt. */
export function mayBill(invoice: Party, receipt: Party): boolean {
  if (receipt.claims.some(({ kind }) => kind === "invoice") || keptApart(invoice, receipt)) return false;
  const [ours, theirs] = [invoiceNumbers(invoice), invoiceNumbers(receipt)];
  return ours.length === 0 || theirs.length === 0 || ours.some((number) => theirs.includes(number));
}

function distance(first: Party, second: Party, window: Window): number | null {
  if (first.day === null || second.day === null) return 0;
  const days = second.day - first.day;
  if (!within(days, window)) return null;
  return days < -EARLY_DAYS ? CARD[1] - days : Math.abs(days);
}

const paymentWindow = (purchase: Party, row: Party): Window =>
  purchase.side === "invoice" || row.side === "check" ? LATE : row.side === "credit" ? CREDITED : CARD;

/** Looks widely only among checks and for invoices, so that a crowd of card rows costs a fortnight's worth. */
function paymentsNear(rows: Party[], isLate: (row: Party) => boolean): Rule["candidates"] {
  const [late, prompt] = [lookup(rows.filter(isLate)), lookup(rows.filter((row) => !isLate(row)))];
  return ({ amount_cents, day, side }) => [
    ...late(amount_cents, day, WIDEST),
    ...prompt(amount_cents, day, side === "invoice" ? LATE : CARD),
  ];
}

export function entryToRow(rows: Party[], { compare }: Context): Rule {
  const near = lookup(rows);
  return {
    candidates: (entry) => near(entry.amount_cents, entry.day, CLEARED),
    cost(entry, row) {
      const days = distance(entry, row, row.side === "check" ? CLEARED : DEBITED);
      if (days === null || !mayMeet(entry, row)) return null;
      if (entry.check_number && row.check_number) return entry.check_number === row.check_number ? days : null;
      return isTrusted(entry) && compare(entry, row) === "yes" ? NO_NUMBER + days : null;
    },
  };
}

export function purchaseToEntry(entries: Party[], { compare }: Context): Rule {
  const near = lookup(entries.filter(isTrusted));
  return {
    candidates: (purchase) => near(purchase.amount_cents, purchase.day, WRITTEN),
    cost: (purchase, entry) =>
      mayMeet(purchase, entry) && compare(purchase, entry) === "yes" ? distance(purchase, entry, WRITTEN) : null,
  };
}

export function purchaseToRow(rows: Party[], { compare, entryOf }: Context): Rule {
  return {
    candidates: paymentsNear(rows, (row) => row.side !== "debit" || entryOf.has(row)),
    trait: (row) => [entryOf.get(row)?.names, entryOf.get(row)?.day].join(),
    cost(purchase, row) {
      if (!mayMeet(purchase, row)) return null;
      const entry = entryOf.get(row);
      if (entry && mayMeet(purchase, entry) && compare(purchase, entry) === "yes") {
        return entry.day === null ? distance(purchase, row, LATE) : distance(purchase, entry, WRITTEN);
      }
      const days = distance(purchase, row, paymentWindow(purchase, row));
      return days !== null && compare(purchase, row) === "yes" ? days : null;
    },
  };
}

export function invoiceToReceipt(receipts: Party[], { compare }: Context): Rule {
  const near = lookup(receipts);
  return {
    candidates: (invoice) => near(invoice.amount_cents, invoice.day, BILLED),
    trait: (party) => invoiceNumbers(party).join(),
    cost: (invoice, receipt) =>
      mayMeet(invoice, receipt) && mayBill(invoice, receipt) && compare(invoice, receipt) === "yes"
        ? distance(invoice, receipt, BILLED)
        : null,
  };
}

const closedOn = ({ claims }: Party): Decisions["closed"] =>
  claims.find(({ decided }) => decided.closed)?.decided.closed;

/** A receipt that its month was closed with, paid and on an expense of its own, stays a purchase of its own. */
const isSettledAlone = (receipt: Party, invoice: Party): boolean =>
  closedOn(receipt) !== undefined &&
  closedOn(receipt)?.id !== invoice.claims[0]?.expense_id &&
  (["paid_by", "payments"] as const).some(
    (word) =>
      receipt.claims.some(({ decided }) => decided[word]) && !invoice.claims.some(({ decided }) => decided[word]),
  );

const isForPartOf = (receipt: Party, invoice: Party): boolean =>
  receipt.claims.every((ours) => invoice.claims.some((theirs) => isPartOf(ours, theirs)));

/** Each receipt for a part of an invoice, with that invoice. */
export function partReceipts(bills: Party[], { compare }: Context): [receipt: Party, invoice: Party][] {
  const numbered = Map.groupBy(
    bills
      .filter(({ claims }) => claims.some(({ kind }) => kind === "invoice"))
      .sort((a, b) => (b.day ?? 0) - (a.day ?? 0) || byText(a.id, b.id))
      .flatMap((invoice) => invoiceNumbers(invoice).map((number) => ({ number, invoice }))),
    ({ number }) => number,
  );
  return bills.flatMap((receipt): [Party, Party][] => {
    const found = invoiceNumbers(receipt)
      .flatMap((number) => numbered.get(number) ?? [])
      .find(
        ({ invoice }) =>
          isForPartOf(receipt, invoice) &&
          mayMeet(invoice, receipt) &&
          !isSettledAlone(receipt, invoice) &&
          // A receipt for the whole may lead the invoice's party, and is dated by the last payment.
          invoice.claims.some(
            ({ kind, date }) => kind === "invoice" && within((receipt.day ?? Number.NaN) - dayOf(date), IN_PARTS),
          ) &&
          compare(invoice, receipt) === "yes",
      );
    return found ? [[receipt, found.invoice]] : [];
  });
}

/** To agree with a note gives every document of the expense its payments. */
const isAgreed = (receipt: Party, invoice: Party): boolean =>
  receipt.claims[0]?.expense_id === invoice.claims[0]?.expense_id &&
  [receipt, invoice].every(({ claims }) => claims.some(({ decided }) => decided.payments));

/** Each receipt that its month was closed with as a part of an invoice. Parting them would change a closed figure. */
export function closedParts(bills: Party[]): [receipt: Party, invoice: Party][] {
  const onExpense = Map.groupBy(bills, ({ claims }) => claims[0]?.expense_id);
  return bills.flatMap((receipt): [Party, Party][] => {
    const closed = closedOn(receipt);
    const invoice =
      closed && onExpense.get(closed.id)?.find((each) => isForPartOf(receipt, each) && !keptApart(receipt, each));
    return invoice && receipt.claims.every(({ marks }) => marks.on_account) ? [[receipt, invoice]] : [];
  });
}

/**
 * Each receipt that lists no goods, with the seller's latest unpaid invoice that has room for it. Nothing else ties the two,
 * so this comes after every match by amount, and a person is asked.
 */
export function receiptsOnAccount(
  receipts: Party[],
  invoices: Party[],
  known: Map<Party, Party>,
  { compare }: Context,
): [receipt: Party, invoice: Party][] {
  const near = lookupByPayee(invoices);
  const room = new Map(invoices.map((invoice) => [invoice, invoice.amount_cents]));
  const fill = (receipt: Party, invoice: Party): unknown =>
    room.set(invoice, (room.get(invoice) ?? 0) - receipt.amount_cents);
  for (const [receipt, invoice] of known) fill(receipt, invoice);
  const free = receipts.filter((receipt) => !known.has(receipt) && !closedOn(receipt));
  return free.sort(byDay).flatMap((receipt): [Party, Party][] => {
    const fitting = near(receipt, before(LATE))
      .sort(byDay)
      .filter(
        (each) =>
          isForPartOf(receipt, each) &&
          receipt.amount_cents <= (room.get(each) ?? 0) &&
          mayMeet(each, receipt) &&
          mayBill(each, receipt) &&
          compare(each, receipt) === "yes",
      );
    const invoice = fitting.find((each) => isAgreed(receipt, each)) ?? fitting.at(-1);
    if (!invoice) return [];
    fill(receipt, invoice);
    return [[receipt, invoice]];
  });
}

/** A refund's receipt and its seller's credit of another amount, as after a restocking fee or a conversion. */
export function refundToOtherAmount(credits: Party[], { compare }: Context): Rule {
  const near = lookupByPayee(credits);
  return {
    candidates: (refund) => near(refund, CREDITED),
    cost(refund, credit) {
      const share = refund.currency === credit.currency ? credit.amount_cents / refund.amount_cents : 1;
      const fits = Math.abs(share - 1) <= MOST_KEPT_BACK && !keptApart(refund, credit);
      return fits && compare(refund, credit) === "yes" ? Math.abs(credit.amount_cents - refund.amount_cents) : null;
    },
  };
}

/** Without the pairs that would give a closed month's purchase another amount. */
export const keepingClosedAmounts = (rule: Rule): Rule => ({
  ...rule,
  cost(purchase, row) {
    const { amount_cents } = closedOn(purchase) ?? row;
    return purchase.currency !== row.currency || amount_cents === row.amount_cents ? rule.cost(purchase, row) : null;
  },
});

/** A check that cleared for another amount than the ledger's. Only a number that a person wrote or typed is trusted so far. */
export function entryToOtherAmount(rows: Party[]): Rule {
  const byNumber = Map.groupBy(rows, ({ check_number }) => check_number);
  return {
    candidates: (entry) => (entry.check_number && isTrusted(entry) && byNumber.get(entry.check_number)) || [],
    cost: (entry, row) => (mayMeet(entry, row) ? distance(entry, row, CLEARED) : null),
  };
}

/** The rows that have a purchase's amount and date, and lack only its payee. */
export function purchaseToLookalike(rows: Party[], { compare, entryOf }: Context): Rule {
  return {
    candidates: paymentsNear(rows, (row) => row.side !== "debit"),
    trait: (row) => entryOf.get(row)?.names.join() ?? "",
    cost(purchase, row) {
      const days = mayMeet(purchase, row) ? distance(purchase, row, paymentWindow(purchase, row)) : null;
      if (days === null || (!entryOf.has(row) && distance(purchase, row, SAME_DATE) !== null)) return days;
      // A payee that may be misread is no ground to stop asking.
      const entry = entryOf.get(row);
      if (entry && !isTrusted(entry)) return days;
      // A bank's name for a payee is often not the one on its bills, and odd cents seldom agree by chance.
      const areKnown = purchase.vendor_key !== null && row.vendor_key !== null;
      if (
        !entry &&
        !areKnown &&
        !USUAL_CENTS.includes(purchase.amount_cents % 100) &&
        distance(purchase, row, FOLLOWS) !== null
      )
        return days;
      return compare(purchase, entry ?? row) === "unknown" ? days : null;
    },
  };
}
