import { fileUrl } from "../../src/shared/contracts/documents.ts";
import type { Expense, ReferenceField } from "../../src/shared/contracts/expenses.ts";
import type { DirectoryCache } from "./directory.ts";
import type { Evidence, Vouchable } from "./evidence.ts";

/** The field that each kind of document may set. Where kinds disagree or share a field, the lower rank wins. */
export const KINDS: Record<Evidence["kind"], { field: ReferenceField; rank: number }> = {
  receipt: { field: "receipt_url", rank: 1 },
  invoice: { field: "document_url", rank: 2 },
};

export type Derived = Omit<Expense, "id" | "id_light" | "documents">;

/** The most trusted first. Within a kind the earlier stays ahead, so a second receipt never replaces the first. */
export const ranked = (linked: Evidence[]): Evidence[] =>
  linked.toSorted((a, b) => KINDS[a.kind].rank - KINDS[b.kind].rank || a.position - b.position);

/** The document of the same kind that came first and keeps this one out of its field, if there is one. */
export function rivalOf(evidence: Evidence, linked: Evidence[]): Evidence | null {
  const first = ranked(linked).find(({ kind }) => kind === evidence.kind);
  return first && first.document_id !== evidence.document_id ? first : null;
}

/** An expense from its evidence alone: what a person vouched for last, else what the most trusted document says. */
export function deriveExpense(linked: Evidence[], directory: DirectoryCache): Derived {
  const byRank = ranked(linked);
  const [lead] = byRank;
  if (!lead) throw new Error("An expense cannot be worked out from no evidence.");
  const vouching = (field: Vouchable): Evidence | undefined =>
    byRank.filter(({ vouched }) => vouched[field]).sort((a, b) => (b.vouched[field] ?? 0) - (a.vouched[field] ?? 0))[0];
  const reference = (field: ReferenceField): string | null => {
    const holder = byRank.find(({ kind }) => KINDS[kind].field === field);
    return holder ? fileUrl(holder.document_id) : null;
  };

  const seller = vouching("vendor_key") ?? byRank.find(({ vendor_key }) => vendor_key) ?? lead;
  const { vendor_key } = seller;
  const vendor = directory.vendor(vendor_key)?.name ?? byRank.find((evidence) => evidence.vendor)?.vendor ?? null;
  // A category that came with another vendor says nothing about this one.
  const categorised =
    vouching("category") ??
    [seller, ...byRank].find((evidence) => evidence.category && evidence.vendor_key === vendor_key);

  return {
    date: (vouching("date") ?? lead).date,
    amount_cents: (vouching("amount_cents") ?? lead).amount_cents,
    currency: (vouching("currency") ?? lead).currency,
    description: vendor ?? `Unnamed ${lead.kind}`,
    vendor,
    vendor_key,
    category: categorised?.category ?? null,
    status: vendor_key ? "WAITING_FOR_PAYMENT_COUNTERPART" : "NEEDS_VENDOR_KEY",
    role: "STANDALONE",
    receipt_url: reference("receipt_url"),
    document_url: reference("document_url"),
    scanned_statement_url: reference("scanned_statement_url"),
    moms_ledger: reference("moms_ledger"),
  };
}
