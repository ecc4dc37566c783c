// Brings earlier expenses in line with what the books now know of vendors. A closed month waits until it is reopened.

import { isRefusal } from "../../../src/shared/core/refusal.ts";
import type { Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import { vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import type { Change } from "../change.ts";
import { lockedAmong } from "../editing/locks.ts";
import { type Evidence, evidenceBy, evidenceOfPayee, evidenceWithoutVendor, selectEvidence } from "../evidence.ts";
import { refileIncome } from "../income/lines.ts";
import { followRules } from "../learning/rules.ts";
import { followLesson, refile, refilings, spellingsOf } from "../lessons/earlier.ts";
import { filedUnder, payeeOf } from "../lessons/filing.ts";
import { mergedKeys, moveLessons } from "../lessons/store.ts";
import { refresh, revise } from "../matching/attachments.ts";
import { selectColumn } from "../query.ts";
import { expenses, income } from "../tables.ts";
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
    // Knowing a vendor would match something in a closed month. It is learned all the same, and the others do match.
    const byVendor = Map.groupBy(save, ({ vendor_key }) => vendor_key);
    for (const own of byVendor.values()) reviseOpen(change, own, { match: byVendor.size > 1 });
  }
}

/** A vendor that takes over a payee which the books made takes its lessons too. */
function inherit(change: Change, heirs: Map<string | undefined, string>): void {
  const made = [...heirs].filter(([key]) => key && !change.directory.vendor(key));
  for (const [key = "", vendor_key] of made) moveLessons(change, key, vendor_key);
}

const vendorOf = ({ directory }: Change, evidence: Evidence): Vendor | null =>
  isRow(evidence) ? directory.matchDescriptor(evidence.description ?? "") : directory.match(evidence.vendor);

/**
 * Call before a merge is undone, and call what it gives afterwards. What came since the merge under the other vendor's
 * name is in no journal of it, and would stay with the vendor that took that name.
 */
export function unmerging(change: Change, vendor_keys: Set<string>): () => void {
  const { sql, directory } = change;
  const all = (): Evidence[] => [...vendor_keys].flatMap((key) => evidenceOfPayee(sql, key));
  function asPrinted(evidence: Evidence): Evidence {
    const {
      marks: { printed_as: vendor },
      filing,
    } = evidence;
    return vendor && filing
      ? { ...evidence, vendor, filing: { ...filing, guess: { ...filing.guess, payee: vendor } } }
      : evidence;
  }
  const keyOf = (evidence: Evidence): string | null => vendorOf(change, asPrinted(evidence))?.vendor_key ?? null;
  const byName = new Map(
    all().flatMap((each) =>
      !each.vouched.vendor_key && each.vendor_key === keyOf(each) ? [[each.id, payeeOf(each)]] : [],
    ),
  );
  return () => {
    const moved = all()
      .filter((each) => byName.get(each.id) === payeeOf(each))
      .flatMap((from) => {
        const to = filedUnder(directory, asPrinted(from), keyOf(from));
        return to.vendor_key === from.vendor_key && payeeOf(to) === payeeOf(from) ? [] : to;
      });
    reviseOpen(change, moved, { match: false });
  };
}

/** Evidence read at a time, which bounds the memory. */
const STEP = 5_000;

function recognise(change: Change, spellings: string[] | null): void {
  let waiting: Evidence[] = [];
  for (const printed of printedLike(change.sql, spellings)) {
    for (const evidence of evidenceWithoutVendor(change.sql, printed)) waiting.push(evidence);
    if (waiting.length < STEP) continue;
    giveVendors(change, waiting);
    waiting = [];
  }
  giveVendors(change, waiting);
}

function giveVendors(change: Change, waiting: Evidence[]): void {
  const { directory } = change;
  const found = waiting.flatMap((evidence) => {
    const vendor = vendorOf(change, evidence);
    return vendor ? [{ evidence, vendor_key: vendor.vendor_key }] : [];
  });
  inherit(change, new Map(found.map(({ evidence, vendor_key }) => [evidence.filing?.key, vendor_key])));
  const recognised = found.map(({ evidence, vendor_key }) => filedUnder(directory, evidence, vendor_key));
  reviseOpen(change, recognised, { match: true });
}

/** The vendors that these spellings are taken for now. Ask before teaching them, and give the answer to `catchUp`. */
export const takenFor = ({ directory }: Change, spellings: string[]): string[] =>
  spellings.flatMap((text) =>
    [directory.match(text), directory.matchDescriptor(text)].flatMap((vendor) => vendor?.vendor_key ?? []),
  );

/** Without this, rows would stay with a vendor that a mistaken correction, or a shorter name, had given them. */
function takeOver(change: Change, { vendor_key }: Vendor, from: string[]): void {
  const rows = evidenceBy(change.sql, "vendor_key", new Set(from).difference(new Set([vendor_key])))
    .filter((evidence) => isRow(evidence) && !evidence.vouched.vendor_key)
    .filter(({ description }) => change.directory.matchDescriptor(description ?? "")?.vendor_key === vendor_key)
    .map((row) => filedUnder(change.directory, row, vendor_key));
  reviseOpen(change, rows, { match: true });
}

/** Files what the payee has under its lessons, but for what another lesson has settled. */
function refileUnasked(change: Change, vendor_key: string): void {
  refile(
    change,
    refilings(change, vendor_key).filter(({ offered }) => !offered),
  );
}

/**
 * Gives earlier documents these vendors, and their lessons where they have only a guess. Each key has the vendors that
 * it was mistaken for. Every step is done for all of them, since moving a lesson has the directory read again.
 */
export function catchUpEach(change: Change, mistakenFor: Map<string, string[]>): void {
  const vendors = [...mistakenFor].flatMap(([key, from]) => {
    const vendor = change.directory.vendor(key);
    return vendor ? { key, from, vendor, spellings: [vendor.name, ...vendor.aliases] } : [];
  });
  if (vendors.length === 0) return;
  recognise(
    change,
    vendors.flatMap(({ spellings }) => spellings),
  );
  for (const { vendor, from } of vendors) takeOver(change, vendor, from);
  // The books may have made a payee of this very name from a text that does not spell it.
  const heirs = new Map(
    vendors.flatMap(({ key, spellings }) => [key, ...spellings.map(vendorKeyOf)].map((made) => [made, key] as const)),
  );
  inherit(change, heirs);
  for (const key of heirs.keys()) refileUnasked(change, key);
}

export const catchUp = (change: Change, vendor_key: string, mistakenFor: string[] = []): void =>
  catchUpEach(change, new Map([[vendor_key, mistakenFor]]));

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
    `from expenses where vendor_key in (select value from json_each(?1)) and merged_into is null
     and (vendor_key != ?2 or vendor is not ?3)`,
    JSON.stringify([vendor_key, ...mergedKeys(sql, vendor_key)]),
    vendor_key,
    change.directory.vendor(vendor_key)?.name ?? null,
  );
  const ids = [...new Set(misnamed)];
  if (ids.length > 0) refresh(change, new Set(ids).difference(lockedAmong(sql, ids)));
}

/** For a month that has just been reopened, and missed whatever was taught while it was closed. */
export function catchUpAll(change: Change): void {
  followRules(change);
  recognise(change, null);
  const { vendors, lessons = [] } = change.directory.get();
  for (const { vendor_key } of vendors) follow(change, vendor_key);
  const spellings = spellingsOf(change, lessons);
  for (const lesson of lessons) followLesson(change, lesson, false, spellings);
  refileIncome(change, selectColumn(change.sql, income.unit_id, "from income"));
}
