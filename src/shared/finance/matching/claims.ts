import { DAY_MS, utcDay } from "../../core/time.ts";
import { isReadBy, type KindReadBy } from "../contracts/kinds.ts";
import type { PaymentTerms, ReceiptMarks } from "../contracts/marks.ts";
import type { Flow } from "../contracts/statement.ts";

export type ClaimKind = KindReadBy<"purchase" | "statement" | "ledger"> | "entry" | "reference";

/** What people have settled about a claim. Matching is a function of the claims and of these, and of nothing else. */
export type Decisions = {
  /** A person's figures lie over the document's. Its own stay, since it is matched and known again by them. */
  date?: string;
  amount_cents?: number;
  /** A row that pays for this purchase, or that this ledger entry records. */
  paid_by?: string;
  /** The rows that pay parts of this purchase, by their units. With `final`, the purchase is what they come to. */
  payments?: { row: string; amount_cents: number; final?: boolean; cash_back?: number }[];
  /** The parts of a row that are something else than its flow. Money spent is positive. */
  split?: { flow: Flow; amount_cents: number }[];
  /** Claims that it must never share an expense with. */
  apart?: string[];
  flow?: Flow;
  /** Where she gave its expense another vendor: the one that the document itself names, by which it is matched. */
  read_key?: string | null;
  /** Paid in cash, so no row will come. */
  cash?: boolean;
  /** Where the cash was declared after its month closed: the first open day, on which the cash basis counts it. */
  paid_on?: string;
  /** The account that paid it, where that has no statements: petty cash, or a person. */
  paid_from?: string;
  /** For a purchase of a closed month, while it is matched: the expense that it was closed on. It is never stored. */
  closed?: { id: string; amount_cents: number };
};

/** What one document says about one movement of money. */
export type Claim = {
  id: string;
  kind: ClaimKind;
  /** Shared by the claims that say the same thing twice: two scans of a receipt, or a row on two statements. */
  unit_id: string;
  expense_id?: string | null;
  /** Empty for a ledger entry that has none. */
  date: string;
  /** Money spent is positive. */
  amount_cents: number;
  currency: string;
  /** As printed; for a row, the merchant's part of the bank's text. */
  vendor: string | null;
  vendor_key: string | null;
  category: string | null;
  description: string | null;
  account: string | null;
  check_number: string | null;
  /** What a row's own wording makes it. */
  worded_flow: Flow | null;
  marks: ReceiptMarks;
  decided: Decisions;
};

export const isRow = ({ kind }: Pick<Claim, "kind">): boolean => isReadBy(kind, "statement");
export const isPurchase = ({ kind }: Pick<Claim, "kind">): boolean => isReadBy(kind, "purchase") || kind === "entry";

/** OCR read it and nobody typed it, so any one of its parts may be wrong. */
export const isPictured = ({ marks }: Pick<Claim, "marks">): boolean => marks.picture !== undefined;

export const isPending = ({ description }: Pick<Claim, "description">): boolean =>
  /\bpending\b/i.test(description ?? "");

export const invoiceNumbersOf = ({ marks }: Pick<Claim, "marks">): string[] =>
  marks.numbers.filter((number) => number.startsWith("invoice:"));

export const quotes = (receipt: Claim, invoice: Claim): boolean =>
  invoiceNumbersOf(receipt).some((number) => invoiceNumbersOf(invoice).includes(number));

/**
 * Of two documents on one expense: a receipt for less than the invoice, which quotes its number or lists no goods. It shows
 * a payment, and is no purchase of its own.
 */
export const isPartOf = (receipt: Claim, invoice: Claim): boolean =>
  receipt.kind === "receipt" &&
  invoice.kind === "invoice" &&
  receipt.unit_id !== invoice.unit_id &&
  receipt.amount_cents > 0 &&
  receipt.amount_cents < invoice.amount_cents &&
  (receipt.marks.on_account === true || quotes(receipt, invoice));

/** The documents of one expense that speak of all of it. */
export const wholesOf = <Each extends Claim>(claims: Each[]): Each[] =>
  claims.filter((each) => !claims.some((invoice) => isPartOf(each, invoice)));

/** What the receipts for an invoice's parts show, or a person says, was paid in cash or with a gift card. */
export function partsPaidInCash(claims: Claim[]): number {
  const wholes = wholesOf(claims);
  const parts = new Map(claims.filter((each) => !wholes.includes(each)).map((part) => [part.unit_id, part]));
  return parts.values().reduce((sum, { decided, amount_cents, marks: { payment } }) => {
    return sum + (decided.cash ? amount_cents : (payment?.cash_cents ?? 0) + (payment?.credit_cents ?? 0));
  }, 0);
}

/** What a person has said pays a purchase. A row that she matched with a part's receipt pays that part. */
export function decidedPayments(claims: Claim[]): NonNullable<Decisions["payments"]> {
  const wholes = wholesOf(claims);
  const ofWhole = wholes.find(({ decided }) => decided.payments)?.decided.payments ?? [];
  const ofParts = claims
    .filter((each) => !wholes.includes(each))
    .flatMap(({ decided: { payments, paid_by }, amount_cents }) =>
      paid_by ? [{ row: paid_by, amount_cents }] : (payments ?? []),
    )
    .filter(({ row }) => !ofWhole.some((each) => each.row === row))
    .map(({ row, amount_cents }) => ({ row, amount_cents }));
  return [...ofWhole, ...new Map(ofParts.map((each) => [JSON.stringify(each), each])).values()];
}

/** An `invoice` has no receipt yet. A `debit` is money out other than by check. */
export type Side = "purchase" | "invoice" | "debit" | "check" | "credit" | "ledger" | "reference";

export function sideOf(claim: Claim): Side {
  if (claim.kind === "invoice" || claim.kind === "reference") return claim.kind;
  if (claim.kind === "moms_ledger") return "ledger";
  if (!isRow(claim)) return "purchase";
  if (claim.amount_cents < 0) return "credit";
  return claim.check_number !== null || /^\W*(?:check|cheque|chk|chq|ck)\b(?! ?ca?rd)/i.test(claim.description ?? "")
    ? "check"
    : "debit";
}

/** The claims of one unit, as one party to a match. */
export type Party = {
  id: string;
  side: Side;
  claims: Claim[];
  /** Null for a ledger entry with no date. */
  day: number | null;
  amount_cents: number;
  currency: string;
  vendor_key: string | null;
  check_number: string | null;
  /** The names that it goes by: printed ones, or a bank's texts. */
  names: string[];
};

export const dayOf = (date: string): number => Date.parse(date) / DAY_MS;
export const dateOf = (day: number): string => utcDay(day * DAY_MS);

export const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Any fixed order would do. Nothing may depend on the order of arrival. */
export const byDay = (a: Party, b: Party): number => (a.day ?? 0) - (b.day ?? 0) || byText(a.id, b.id);

/** `claims` are one unit, the most trusted first. `nameOf` gives a known vendor's name. */
export function toParty(claims: Claim[], nameOf: (vendor_key: string) => string | undefined): Party {
  const [lead] = claims;
  if (!lead) throw new Error("A unit has at least one claim.");
  const vendor_key = claims.map((claim) => claim.decided.read_key ?? claim.vendor_key).find(Boolean) ?? null;
  const row = isRow(lead);
  const names = claims.map((claim) => (row ? claim.description : claim.vendor));
  if (!row && vendor_key) names.push(nameOf(vendor_key) ?? null);
  // Of a row's dates the earliest is the day of the purchase, and the others are posting dates.
  const dates = claims.map((claim) => claim.date);
  const [date = ""] = row ? dates.sort() : dates.filter((each) => each !== "");
  return {
    id: lead.unit_id,
    side: claims.some((claim) => sideOf(claim) === "check") ? "check" : sideOf(lead),
    claims,
    day: date === "" ? null : dayOf(date),
    amount_cents: lead.amount_cents,
    currency: lead.currency,
    vendor_key,
    check_number: claims.find((claim) => claim.check_number)?.check_number ?? null,
    names: [...new Set(names.flatMap((name) => name || []))].sort(),
  };
}

const shuns = (a: Party, b: Party): boolean =>
  a.claims.some(({ decided }) => decided.apart?.some((id) => b.claims.some((claim) => claim.id === id)));

export const keptApart = (a: Party, b: Party): boolean => shuns(a, b) || shuns(b, a);

export const termsOf = ({ claims }: Party): PaymentTerms =>
  claims.find(({ marks }) => marks.payment)?.marks.payment ?? {};

/** No row of a bank pays the seller of such a receipt, though one may pay back whoever bought it. */
export function paidInCash(party: Party): boolean {
  const { cash_cents = 0, credit_cents = 0, charges } = termsOf(party);
  return !charges && party.amount_cents > 0 && cash_cents + credit_cents >= party.amount_cents;
}

/** The digits of a check's number, as a row or a ledger gives it. */
export const checkDigits = (written: string | null): string | null => /[1-9]\d*/.exec(written ?? "")?.[0] ?? null;
