import type { ReceiptCorrection } from "../../../src/shared/books/contracts/books.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import type { Change } from "../change.ts";
import { teachVendor } from "../directory/vendors.ts";
import { lessonsWith, rewriteLessons, type Source, seqOf, subjectOf, teach } from "./store.ts";

/** Keeps where a vendor prints its figures, and gives the vendor's key. One that is new to the books is added for it. */
export function keepLayouts(
  change: Change,
  layouts: ReceiptCorrection["layouts"],
  vendor: { vendor_key: string | null; name: string | null },
  source: Source,
): string | null {
  for (const lesson of (layouts?.forget ?? []).flatMap((id) => lessonsWith(change.sql, { seq: seqOf(id) })))
    rewriteLessons(change, { kind: "layout", subject: subjectOf(lesson) }, () => null);
  const name = change.directory.vendor(vendor.vendor_key)?.name ?? vendor.name;
  if (!layouts?.learn.length || !name || !normalizeVendor(name)) return vendor.vendor_key;
  const vendor_key = teachVendor(change, { ...vendor, name, alias: null }, source);
  for (const layout of layouts.learn) teach(change, { kind: "layout", vendor_key, ...layout }, source);
  return vendor_key;
}
