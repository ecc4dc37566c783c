// Brings earlier expenses in line with what the books now know of vendors. A closed month waits until it is reopened.

import { isRefusal } from "../../../src/shared/core/refusal.ts";
import type { Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import { lockedAmong } from "../editing/locks.ts";
import {
  type Evidence,
  evidenceBy,
  evidenceWithoutCategory,
  evidenceWithoutVendor,
  selectEvidence,
} from "../evidence.ts";
import { followTransferRules } from "../learning/rules.ts";
import { mergedKeys } from "../lessons/store.ts";
import { refresh, revise } from "../matching/attachments.ts";
import { selectColumn } from "../query.ts";
import { expenses } from "../tables.ts";
import { printedLike } from "./printed-names.ts";

export function reviseOpen(change: Change, revised: Evidence[], { match }: { match: boolean }): void {
  const locked = lockedAmong(
    change.sql,
    revised.map(({ expense_id }) => expense_id),
  );
  const save = revised.filter(({ expense_id }) => !locked.has(expense_id));
  if (save.length === 0) return;
  try {
    change.savepoint(() => revise(change, { save, match }));
  } catch (error) {
    if (!match || !isRefusal(error)) throw error;
    // Knowing the vendor would match something in a closed month. The vendor is learned all the same.
    revise(change, { save, match: false });
  }
}

function recognise(change: Change, spellings: string[] | null): void {
  const { sql, directory } = change;
  const waiting = printedLike(sql, spellings).flatMap((printed) => evidenceWithoutVendor(sql, printed));
  const recognised = waiting.flatMap((evidence) => {
    const vendor = isRow(evidence)
      ? directory.matchDescriptor(evidence.description ?? "")
      : directory.match(evidence.vendor);
    if (!vendor) return [];
    const category = evidence.vouched.category ? evidence.category : (vendor.category ?? evidence.category);
    return [{ ...evidence, vendor_key: vendor.vendor_key, category }];
  });
  reviseOpen(change, recognised, { match: true });
}

/** The vendors that these spellings are taken for now. Ask before teaching them, and give the answer to `catchUp`. */
export const takenFor = ({ directory }: Change, spellings: string[]): string[] =>
  spellings.flatMap((text) =>
    [directory.match(text), directory.matchDescriptor(text)].flatMap((vendor) => vendor?.vendor_key ?? []),
  );

/** Without this, rows would stay with a vendor that a mistaken correction, or a shorter name, had given them. */
function takeOver(change: Change, { vendor_key, category }: Vendor, from: string[]): void {
  const rows = evidenceBy(change.sql, "vendor_key", new Set(from).difference(new Set([vendor_key])))
    .filter((evidence) => isRow(evidence) && !evidence.vouched.vendor_key)
    .filter(({ description }) => change.directory.matchDescriptor(description ?? "")?.vendor_key === vendor_key)
    .map((row) => ({ ...row, vendor_key, category: row.vouched.category ? row.category : category }));
  reviseOpen(change, rows, { match: true });
}

function categoriseByDefault(change: Change, { vendor_key, category }: Vendor): void {
  if (!category) return;
  const categorised = evidenceWithoutCategory(change.sql, vendor_key).map((evidence) => ({ ...evidence, category }));
  reviseOpen(change, categorised, { match: false });
}

/** Gives earlier documents this vendor, and its default category where they have none. */
export function catchUp(change: Change, vendor_key: string, mistakenFor: string[] = []): void {
  const vendor = change.directory.vendor(vendor_key);
  if (!vendor) return;
  recognise(change, [vendor.name, ...vendor.aliases]);
  takeOver(change, vendor, mistakenFor);
  categoriseByDefault(change, vendor);
}

/** After a merge or a new name: the vendor's expenses take its present key and name. */
export function follow(change: Change, vendor_key: string): void {
  const { sql } = change;
  for (const old of mergedKeys(sql, vendor_key)) {
    const moved = selectEvidence(sql, "where vendor_key = ?", old).map((evidence) => ({ ...evidence, vendor_key }));
    reviseOpen(change, moved, { match: true });
  }
  const misnamed = selectColumn(
    sql,
    expenses.id,
    `from evidence join expenses on expenses.id = expense_id
     where evidence.vendor_key = ?1 and expenses.vendor_key = ?1 and expenses.vendor is not ?2`,
    vendor_key,
    change.directory.vendor(vendor_key)?.name ?? null,
  );
  const ids = [...new Set(misnamed)];
  if (ids.length > 0) refresh(change, new Set(ids).difference(lockedAmong(sql, ids)));
}

/** For a month that has just been reopened, and missed whatever was taught while it was closed. */
export function catchUpAll(change: Change): void {
  followTransferRules(change);
  recognise(change, null);
  for (const vendor of change.directory.get().vendors) {
    follow(change, vendor.vendor_key);
    categoriseByDefault(change, vendor);
  }
}
