import type { ReceiptMarks } from "../contracts/books.ts";
import { daysBetween } from "./dates.ts";
import { likeVendor } from "./vendors.ts";

export type Comparable = {
  vendor: string | null;
  vendor_key: string | null;
  date: string;
  total_cents: number;
  currency: string;
  marks: ReceiptMarks;
};

/** Dates this close may be one purchase. A weekly order is just outside. */
export const NEAR_DAYS = 3;

export function comparePurchases(a: Comparable, b: Comparable): "exact" | "fuzzy" | "different" {
  if (a.total_cents !== b.total_cents || a.currency !== b.currency) return "different";
  const isLike =
    a.vendor_key && b.vendor_key ? a.vendor_key === b.vendor_key : likeVendor(a.vendor ?? "", b.vendor ?? "");
  if (!isLike) return "different";
  const days = Math.abs(daysBetween(a.date, b.date));
  if (a.marks.numbers.some((number) => b.marks.numbers.includes(number))) return "exact";
  if (days > NEAR_DAYS || (a.marks.numbers.length > 0 && b.marks.numbers.length > 0)) return "different";
  if (a.marks.times.length === 0 || b.marks.times.length === 0) return "fuzzy";
  return days === 0 && a.marks.times.some((time) => b.marks.times.includes(time)) ? "exact" : "different";
}
