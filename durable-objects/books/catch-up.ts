// Brings earlier expenses in line with what the books now know of vendors. A closed month waits until it is reopened.
import type { Vendor } from "../../src/shared/contracts/directory.ts";
import { refresh, reviseEvidence } from "./attachments.ts";
import type { Change } from "./change.ts";
import { type Evidence, evidenceWithoutCategory, evidenceWithoutVendor, selectEvidence } from "./evidence.ts";
import { isLocked } from "./locks.ts";
import { printedLike } from "./printed-names.ts";
import { mergedKeys } from "./vendor-facts.ts";

function revise(change: Change, evidence: Evidence): void {
  if (!isLocked(change.sql, evidence.expense_id)) reviseEvidence(change, evidence);
}

function recognise(change: Change, spellings: string[] | null): void {
  const { sql, directory } = change;
  for (const printed of printedLike(sql, spellings)) {
    const [asName, asDescriptor] = [directory.match(printed), directory.matchDescriptor(printed)];
    if (!asName && !asDescriptor) continue;
    for (const evidence of evidenceWithoutVendor(sql, printed)) {
      const vendor = evidence.kind.endsWith("statement") ? asDescriptor : asName;
      if (!vendor) continue;
      const category = evidence.vouched.category ? evidence.category : (vendor.category ?? evidence.category);
      revise(change, { ...evidence, vendor_key: vendor.vendor_key, category });
    }
  }
}

function categoriseByDefault(change: Change, { vendor_key, category }: Vendor): void {
  if (!category) return;
  for (const evidence of evidenceWithoutCategory(change.sql, vendor_key)) revise(change, { ...evidence, category });
}

/** Gives earlier documents this vendor, and its default category where they have none. */
export function catchUp(change: Change, vendor_key: string): void {
  const vendor = change.directory.vendor(vendor_key);
  if (!vendor) return;
  recognise(change, [vendor.name, ...vendor.aliases]);
  categoriseByDefault(change, vendor);
}

/** After a merge or a new name: the vendor's expenses take its present key and name. */
export function follow(change: Change, vendor_key: string): void {
  const { sql } = change;
  for (const old of mergedKeys(sql, vendor_key)) {
    for (const evidence of selectEvidence(sql, "where vendor_key = ?", old))
      revise(change, { ...evidence, vendor_key });
  }
  const misnamed = sql.exec<{ id: string }>(
    `select distinct expenses.id from evidence join expenses on expenses.id = expense_id
     where evidence.vendor_key = ?1 and expenses.vendor_key = ?1 and expenses.vendor is not ?2`,
    vendor_key,
    change.directory.vendor(vendor_key)?.name ?? null,
  );
  for (const { id } of misnamed.toArray()) if (!isLocked(sql, id)) refresh(change, id);
}

/** For a month that has just been reopened, and missed whatever was taught while it was closed. */
export function catchUpAll(change: Change): void {
  recognise(change, null);
  for (const vendor of change.directory.get().vendors) {
    follow(change, vendor.vendor_key);
    categoriseByDefault(change, vendor);
  }
}
