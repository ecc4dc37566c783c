import type { Expense, ExpenseStatus, ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import { fileUrl } from "../../../src/shared/books/contracts/postings.ts";
import { DOCUMENT_KINDS } from "../../../src/shared/finance/contracts/kinds.ts";
import { hidesPayee } from "../../../src/shared/finance/lessons/scope.ts";
import {
  byText,
  isPartOf,
  isPending,
  isPictured,
  isPurchase,
  isRow,
  partsPaidInCash,
  wholesOf,
} from "../../../src/shared/finance/matching/claims.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import type { Evidence, Vouchable } from "../evidence.ts";
import type { StoredExpense } from "../expenses.ts";

/** The field that each kind of document may set. Where kinds disagree, the lower rank wins. */
export const KINDS: Record<Evidence["kind"], { field: ReferenceField | null; rank: number }> = {
  ...DOCUMENT_KINDS,
  entry: { field: null, rank: 0 },
  reference: { field: null, rank: 6 },
};

export type Derived = Pick<
  Expense,
  | "date"
  | "amount_cents"
  | "currency"
  | "description"
  | "vendor"
  | "vendor_key"
  | "category"
  | "status"
  | "owed_cents"
  | ReferenceField
> &
  Pick<StoredExpense, "unbanked_cents" | keyof Sourced>;

type Sourced = Pick<StoredExpense, "category_by" | "lesson_id" | "guess_reason">;

/** For a purchase that is paid by allocations, and for what is left of a row. */
export interface Shares {
  paid_cents: number;
  /** Null where it is the purchase's own total. */
  amount_cents: number | null;
  /** The rows, with their ledger entries, that pay it and say nothing else of it. Some may be another expense's own. */
  silent: Evidence[];
}

export const fieldOf = (evidence: Evidence): ReferenceField | null => evidence.field ?? KINDS[evidence.kind].field;

/** The most trusted first. Within a kind the earlier stays ahead, so a second receipt never replaces the first. */
export function ranked(linked: Evidence[]): Evidence[] {
  const invoices = linked.filter(({ kind }) => kind === "invoice");
  // A receipt for a part of an invoice does not give the expense its amount or its date.
  const rank = (each: Evidence): number =>
    invoices.some((invoice) => isPartOf(each, invoice)) ? KINDS.invoice.rank + 0.5 : KINDS[each.kind].rank;
  return linked.toSorted((a, b) => rank(a) - rank(b) || a.position - b.position);
}

/** Those that would fill a field, the holder first. An invoice gives way to the statement, and stays viewable. */
function claimants(linked: Evidence[], field: ReferenceField): Evidence[] {
  const invoices = linked.filter(({ kind }) => kind === "invoice").map(({ document_id }) => document_id);
  const yields = ({ document_id }: Evidence): number => Number(invoices.includes(document_id));
  return linked
    .filter((evidence) => fieldOf(evidence) === field)
    .sort((a, b) => yields(a) - yields(b) || a.position - b.position);
}

/** The document that came first and keeps this one out of its field, if there is one. */
export function rivalOf(evidence: Evidence, linked: Evidence[]): Evidence | null {
  const field = fieldOf(evidence);
  if (!field || linked.length < 2) return null;
  const isInvoice = ({ document_id }: Evidence): boolean =>
    linked.some((other) => other.kind === "invoice" && other.document_id === document_id);
  // The several rows that pay a bill are no rivals, nor are the several receipts of one row.
  const isSameThing = (other: Evidence): boolean =>
    other.unit_id === evidence.unit_id ||
    [other, evidence].some(({ kind }) => kind === "reference") ||
    (other.match_id === evidence.match_id && !(isPurchase(other) && isPurchase(evidence)));
  const first = claimants(linked, field).find(
    (other) =>
      isInvoice(other) === isInvoice(evidence) &&
      other.marks.on_paper === evidence.marks.on_paper &&
      isSameThing(other),
  );
  return first && first.document_id !== evidence.document_id ? first : null;
}

/** The row with the best wording first, whichever statement came first. */
export const byWording = (rows: Evidence[]): Evidence[] =>
  rows.toSorted(
    (a, b) =>
      KINDS[a.kind].rank - KINDS[b.kind].rank ||
      Number(isPending(a)) - Number(isPending(b)) ||
      (b.description?.length ?? 0) - (a.description?.length ?? 0) ||
      byText(a.description ?? "", b.description ?? ""),
  );

function statusOf(purchases: Evidence[], isPaid: boolean, vendor_key: string | null): ExpenseStatus {
  if (purchases.length > 0 && isPaid) return "COUNTERPART_DOCUMENT_LINKED";
  if (!vendor_key) return "NEEDS_VENDOR_KEY";
  return isPaid || purchases.some(({ decided }) => decided.cash) ? "NONE" : "WAITING_FOR_PAYMENT_COUNTERPART";
}

/** How much of `rest` was paid in cash or with a gift card. */
function paidOtherwise(purchases: Evidence[], rest: number): number {
  const wholes = wholesOf(purchases);
  if (wholes.some(({ decided }) => decided.cash)) return rest;
  const { cash_cents = 0, credit_cents = 0 } = wholes.find(({ marks }) => marks.payment)?.marks.payment ?? {};
  return Math.max(0, Math.min(rest, Math.max(cash_cents + credit_cents, partsPaidInCash(purchases))));
}

const lastVouched = (field: Vouchable, among: Evidence[]): Evidence | undefined =>
  among.filter(({ vouched }) => vouched[field]).sort((a, b) => (b.vouched[field] ?? 0) - (a.vouched[field] ?? 0))[0];

const isRepriced = ({ decided }: Evidence): boolean => decided.amount_cents !== undefined;

/** How much a person has added to these rows. It is a difference, since an expense may be several rows or part of one. */
export const repricingOf = (rows: Evidence[]): number =>
  [...Map.groupBy(rows.filter(isRepriced), ({ unit_id }) => unit_id).values()]
    .flatMap((unit) => lastVouched("amount_cents", unit) ?? [])
    .reduce((sum, { decided, amount_cents }) => sum + (decided.amount_cents ?? 0) - amount_cents, 0);

const printsPayee = (each: Evidence): boolean =>
  Boolean(each.vendor) && each.kind !== "entry" && !(isRow(each) && hidesPayee(each.description ?? ""));

function sourceOf(categorised: Evidence | undefined, directory: DirectoryCache): Sourced {
  const none = { category_by: null, lesson_id: null, guess_reason: null };
  if (!categorised?.category) return none;
  const { vouched, filing, vendor_key, category } = categorised;
  if (vouched.category) return { ...none, category_by: "person" };
  // An earlier release did not note the lesson.
  const lesson_id = filing
    ? filing.lesson
    : directory.categoryLessons(vendor_key).find((each) => each.category === category)?.id;
  if (lesson_id) return { ...none, category_by: "lesson", lesson_id };
  const reason = filing?.guess.reason;
  return { ...none, category_by: "guess", guess_reason: reason ? JSON.stringify(reason) : null };
}

/** An expense from its evidence alone: what a person vouched for last, else what the most trusted document says. */
export function deriveExpense(own: Evidence[], directory: DirectoryCache, shares?: Shares): Derived {
  const silent = shares?.silent ?? [];
  const linked = own.filter(({ id }) => !silent.some((other) => other.id === id));
  const shown = [
    ...own,
    ...silent
      .filter(({ id }) => !own.some((other) => other.id === id))
      .map((each) => ({ ...each, position: Number.MAX_SAFE_INTEGER })),
  ];
  const purchases = ranked(linked.filter(isPurchase));
  const rows = byWording(linked.filter(isRow));
  const entries = linked
    .filter(({ kind }) => kind === "moms_ledger")
    .sort((a, b) => Number(isPictured(a)) - Number(isPictured(b)));
  const byRank = [...purchases, ...rows, ...entries];
  const [lead] = byRank;
  const [row] = rows;
  if (!lead) throw new Error("An expense cannot be worked out from no evidence.");
  const vouching = (field: Vouchable, among = byRank): Evidence | undefined => lastVouched(field, among);
  const reference = (field: ReferenceField): string | null => {
    const document_id = claimants(shown, field)[0]?.document_id;
    return document_id ? fileUrl(document_id) : null;
  };

  const seller =
    vouching("vendor_key") ??
    byRank.find(({ vendor_key }) => vendor_key) ??
    byRank.find(({ filing }) => filing?.key) ??
    lead;
  const payee = seller.vendor_key ? undefined : seller.filing;
  const vendor_key = seller.vendor_key ?? directory.vendor(payee?.key ?? null)?.vendor_key ?? payee?.key ?? null;
  const vendor = directory.vendor(seller.vendor_key)?.name ?? byRank.find(printsPayee)?.vendor ?? null;
  // A category that came with another vendor says nothing about this one.
  const mayCategorise = (evidence: Evidence): boolean => {
    if (evidence.vendor_key === seller.vendor_key) return true;
    if (evidence.vendor_key !== null) return false;
    return evidence.filing
      ? !(evidence.filing.lesson && seller.vouched.vendor_key)
      : row !== undefined && isPurchase(evidence);
  };
  // A receipt's guess has seen the items, so it comes before that of the row which named the seller.
  const [weightiest] = [...purchases.filter(({ filing }) => filing), seller, ...byRank]
    .filter((evidence) => evidence.category && mayCategorise(evidence))
    .sort((a, b) => (b.filing?.weight ?? 0) - (a.filing?.weight ?? 0));
  const categorised = vouching("category") ?? vouching("category", silent) ?? weightiest;
  const described = vouching("description") ?? vouching("description", silent);
  const isNamed = purchases.some((evidence) => evidence.vendor || evidence.vendor_key);
  // What a person says of a part's date or total is not said of the whole invoice.
  const wholes = wholesOf(purchases);
  const dated =
    vouching("date", wholesOf(byRank)) ?? purchases[0] ?? rows.toSorted((a, b) => byText(a.date, b.date))[0] ?? lead;
  // The bank knows what was paid, tip and all, unless it pays only towards the purchase's own total.
  const isBanks = shares ? shares.amount_cents !== null : row !== undefined;
  const banked = row ?? silent.find(isRow);
  const billed = vouching("amount_cents", wholes) ?? lead;
  const documented = shares?.amount_cents ?? (row && isBanks ? row : billed).amount_cents;
  const edited = vouching("amount_cents", [...wholes, ...rows].filter(isRepriced));
  const amount_cents =
    (edited && isPurchase(edited) ? edited.decided.amount_cents : null) ?? documented + repricingOf(rows);
  // What is paid as its documents ask is paid, whatever a person counts it as.
  const unpaid = shares ? Math.max(0, amount_cents - shares.paid_cents) : amount_cents;
  const rest = isBanks || shares?.paid_cents === documented ? 0 : unpaid;
  const unbanked_cents = paidOtherwise(purchases, rest);

  return {
    date: dated.decided.date ?? dated.marks.entered_on ?? dated.date,
    amount_cents,
    owed_cents: rest - unbanked_cents,
    unbanked_cents,
    currency: (banked ?? vouching("currency") ?? lead).currency,
    description:
      described?.decided.description ??
      described?.description ??
      (isNamed ? vendor : row?.description || vendor) ??
      `Unnamed ${row ? "payment" : lead.kind}`,
    vendor: directory.vendor(vendor_key)?.name ?? payee?.name ?? vendor,
    vendor_key,
    category: categorised?.category ?? null,
    ...sourceOf(categorised, directory),
    status: statusOf(wholes, banked !== undefined, vendor_key),
    receipt_url: reference("receipt_url"),
    document_url: reference("document_url"),
    scanned_statement_url: reference("scanned_statement_url"),
    moms_ledger: reference("moms_ledger"),
  };
}
