// What exact matching leaves open, and the allocations that settle it.
import type { PaymentTerms } from "../contracts/marks.ts";
import { initialsOf } from "../descriptor/names.ts";
import { isTelling } from "../descriptor/vocabulary.ts";
import {
  byText,
  type Claim,
  type Decisions,
  dayOf,
  isPartOf,
  isPurchase,
  isRow,
  keptApart,
  type Party,
  paidInCash,
  partsPaidInCash,
  quotes,
  termsOf,
} from "../matching/claims.ts";
import { payeeKey } from "../matching/payees.ts";
import { CARD, CLEARED, INSTALMENTS, LATE, type Window } from "../matching/windows.ts";
import { wordsOf } from "../words.ts";

// What leads from a bill to its payments, and back, when their amounts differ. The books search by the same clues.

/** A bank cuts a name short, so words are known by their starts. */
const STEM_LETTERS = 5;

/** The starts of the words that could be a name, wherever in a bank's text they stand. */
export const stemsOf = (text: string | null): string[] =>
  wordsOf((text ?? "").slice(0, 300)).flatMap((word) =>
    word.length >= STEM_LETTERS && /^[a-z]+$/.test(word) && isTelling(word) ? word.slice(0, STEM_LETTERS) : [],
  );

/** The amounts other than its total that a document says a row will show. */
export const statedAmounts = (
  { charges = [], due_cents, instalment_cents, late_cents }: PaymentTerms,
  total: number,
): number[] =>
  [...charges, due_cents ?? total, instalment_cents ?? total, late_cents ?? total].filter((cents) => cents !== total);

/** A purchase that no row pays exactly. `party` is its leading document, and `open` what is not allocated yet. */
export type Bill = {
  id: string;
  party: Party;
  terms: PaymentTerms;
  /** It was billed, and so may be paid weeks later, or in parts. */
  invoiced: boolean;
  /** What the receipts for its parts say was charged, and when. */
  receipted: { cents: number; day: number }[];
  /** The receipts that are taken for its parts, though they do not quote its number. */
  unsure: Party[];
  open: number;
  /** Its month is closed, so a payment cannot change its amount. */
  frozen: boolean;
};

/** Money out that no purchase explains exactly, with the ledger entry that records it. */
export type Payment = {
  id: string;
  party: Party;
  entry: Party | undefined;
  open: number;
  /** It is in the figures of a closed month. */
  frozen: boolean;
};

export type Allocation = {
  bill: string;
  payment: string;
  cents: number;
  /** The expense is what its payments come to, and not its own total: there was a tip, a fee or a conversion. */
  final?: boolean;
  /** Taken in cash at the till, on top of `cents`. */
  cash_back?: number;
};

/** Allocations that stand until a person says otherwise, and that she is asked about. */
export type Question = { bills: Bill[]; payments: Payment[] };
export type Settlement = { allocations: Allocation[]; questions: Question[] };

export const toBill = (id: string, parties: Party[], frozen: boolean): Bill => {
  const [party] = parties as [Party];
  const invoiced = parties.some(({ claims }) => claims.some(({ kind }) => kind === "invoice"));
  const claims = parties.flatMap((each) => each.claims);
  const parts = parties.filter((each) => each.claims.every((ours) => claims.some((theirs) => isPartOf(ours, theirs))));
  const termsOfWhole = (each: Party): PaymentTerms => {
    const { charges: _, cash_cents: __, credit_cents: ___, ...others } = termsOf(each);
    return parts.includes(each) ? others : termsOf(each);
  };
  const isSure = (part: Party): boolean =>
    part.claims.some((ours) =>
      claims.some(
        (theirs) =>
          isPartOf(ours, theirs) && (quotes(ours, theirs) || (ours.decided.payments && theirs.decided.payments)),
      ),
    );
  const cash_cents = partsPaidInCash(claims);
  return {
    id,
    // A receipt for the whole of an invoice is dated by the last of its payments.
    party: { ...party, day: Math.min(...parties.map(({ day }) => day ?? 0)) },
    terms: Object.assign(cash_cents > 0 ? { cash_cents } : {}, ...parties.map(termsOfWhole).reverse()),
    invoiced,
    receipted: inOrder(parts.map((part) => ({ id: part.id, party: part })))
      .filter(({ party }) => !paidInCash(party) && !party.claims.some(({ decided }) => decided.cash || decided.paid_by))
      .flatMap(({ party }) =>
        (termsOf(party).charges ?? [party.amount_cents]).map((cents) => ({ cents, day: party.day ?? 0 })),
      ),
    unsure: parts.filter((part) => !isSure(part)),
    open: party.amount_cents,
    frozen,
  };
};

export const keysOf = ({ party, entry }: Pick<Payment, "party"> & Partial<Payment>): string[] => [
  ...new Set(
    [...party.claims, ...(entry?.claims ?? [])].flatMap((claim) =>
      [payeeKey(claim) ?? [], (isPurchase(claim) && initialsOf(claim.vendor)) || []].flat(),
    ),
  ),
];

/** A service's name, or any one code of the bank's before "to" and a name. */
const TO_A_PERSON =
  /^\S+ to [a-z]|\b(?:zelle|venmo|quickpay|cash app|popmoney|e-?transfer|p2p|bill ?pay|reimb\w*|paypal)\b/i;

/** A check, or one of the other ways in which a person is paid. */
export const mayRepay = (claim: Claim, side: string): boolean =>
  isRow(claim) &&
  (side === "check" || (side === "debit" && TO_A_PERSON.test(`${claim.description} ${claim.marks.type ?? ""}`)));

/** A check is paid on the day that it was written, where the ledger says. */
export const dayPaid = ({ party, entry }: Payment): number => entry?.day ?? party.day ?? 0;
export const daysToPay = (bill: Bill, payment: Payment): number => dayPaid(payment) - (bill.party.day ?? 0);

/** Two that a closed month counts apart stay apart, or a later row that completes their sum would change its figures. */
export const mayJoin = (bill: Bill, payment: Payment): boolean =>
  !keptApart(bill.party, payment.party) && !(bill.frozen && payment.frozen);

/**
 * Days from a purchase to the rows that may pay it: a year of instalments, an order shipped in parts, or one card row. The
 * rows before an invoice show whether it was paid in advance.
 */
export const INVOICED: Window = [-62, INSTALMENTS[1]];
export const SHIPMENTS: Window = [-1, 45];
export const PROMPT: Window = [-1, 10];
/** Days from a purchase to the day that whoever made it is paid back. */
export const REPAID: Window = [0, 90];

/** From a purchase to a check that names nobody, and so shows only the day that it cleared. */
export const CASHED: Window = [0, CLEARED[1]];

export const payWindow = (invoiced: boolean, { charges = [] }: PaymentTerms): Window =>
  invoiced ? INVOICED : charges.length > 1 ? SHIPMENTS : PROMPT;

/** The amount and the days of a row that would pay a bill as a person has edited it. She may have mended a misreading. */
export function asEdited({ party, invoiced }: Bill): { cents: number; days: Window } | null {
  const { date, amount_cents }: Decisions = Object.assign({}, ...party.claims.map(({ decided }) => decided));
  if (date === undefined && amount_cents === undefined) return null;
  const [day, [from, to]] = [date ? dayOf(date) : (party.day ?? 0), invoiced ? LATE : CARD];
  return { cents: amount_cents ?? party.amount_cents, days: [day + from, day + to] };
}

/** Any fixed order would do. Nothing may depend on the order of arrival. */
export const inOrder = <Item extends { id: string; party: Party }>(items: Item[]): Item[] =>
  items.toSorted((a, b) => (a.party.day ?? 0) - (b.party.day ?? 0) || byText(a.id, b.id));

/** Keeps what is open on either side as allocations are made. */
export function startSettlement(): Settlement & {
  allocate(bill: Bill, payment: Payment, cents: number, more?: Pick<Allocation, "final" | "cash_back">): void;
} {
  const allocations: Allocation[] = [];
  return {
    allocations,
    questions: [],
    allocate(bill, payment, wanted, { final = false, cash_back = 0 } = {}) {
      const sameMoney = bill.party.currency === payment.party.currency;
      const isFixed = bill.frozen && sameMoney;
      const cents = isFixed ? Math.min(wanted, bill.open) : wanted;
      allocations.push({
        bill: bill.id,
        payment: payment.id,
        cents,
        ...(final && !isFixed && { final }),
        ...(cash_back > 0 && { cash_back }),
      });
      bill.open = final ? 0 : bill.open - cents;
      payment.open -= cents + cash_back;
    },
  };
}
