import type { NewVendor, Vendor } from "../../src/shared/contracts/directory.ts";
import { Refusal } from "../../src/shared/contracts/refusal.ts";
import { normalizeVendor, vendorKeyOf } from "../../src/shared/finance/vendors.ts";
import { reviseEvidence } from "./attachments.ts";
import { leafKey } from "./categories.ts";
import { audit, type Change } from "./change.ts";
import { evidenceWithoutCategory, evidenceWithoutVendor, unknownVendorNames } from "./evidence.ts";
import { aliasOwner, learn, type Source } from "./vendor-facts.ts";

const OPERATOR: Source = { teacher: "operator", document_id: null };

/** Finds the vendor whose own name or key this is. Nothing fuzzy: a person's word is taken as it stands. */
function byOwnName(change: Change): (name: string) => Vendor | null {
  const { vendors } = change.directory.get();
  const byKey = new Map(vendors.map((vendor) => [vendor.vendor_key, vendor]));
  const byName = new Map(vendors.map((vendor) => [normalizeVendor(vendor.name), vendor]));
  return (name) =>
    byKey.get(name.toLowerCase()) ?? byName.get(normalizeVendor(name)) ?? byKey.get(vendorKeyOf(name)) ?? null;
}

function newKey(name: string): string {
  if (!normalizeVendor(name))
    throw new Refusal(422, `The vendor name "${name}" has no letter or digit to make a key from.`);
  return vendorKeyOf(name);
}

/** Gives earlier documents the vendors and default categories that the books have learned since. */
function catchUp(change: Change, vendor_key: string): void {
  for (const printed of unknownVendorNames(change.sql)) {
    const vendor = change.directory.match(printed);
    if (!vendor) continue;
    for (const evidence of evidenceWithoutVendor(change.sql, printed)) {
      const category = evidence.vouched.category ? evidence.category : (vendor.category ?? evidence.category);
      reviseEvidence(change, { ...evidence, vendor_key: vendor.vendor_key, category });
    }
  }
  const category = change.directory.vendor(vendor_key)?.category;
  if (!category) return;
  for (const evidence of evidenceWithoutCategory(change.sql, vendor_key))
    reviseEvidence(change, { ...evidence, category });
}

export interface Lesson {
  name: string;
  /** The vendor that the document is already known to be from; without one, the name finds or makes the vendor. */
  vendor_key: string | null;
  alias: string | null;
  category: string | null;
}

/** Learns from a correction, and gives the vendor's key. */
export function teachVendor(change: Change, { name, alias, category, ...lesson }: Lesson, source: Source): string {
  const named = byOwnName(change);
  const declaredFor = (text: string): string | null => {
    const owner = aliasOwner(change.sql, text);
    return owner?.declared ? owner.vendor_key : null;
  };
  const vendor_key = lesson.vendor_key ?? named(name)?.vendor_key ?? declaredFor(name) ?? newKey(name);
  const before = change.directory.get();

  // Also for a known vendor: only a holdout case may have named it so far.
  learn(change, { fact: "name", vendor_key, value: name }, source);
  if (
    alias &&
    normalizeVendor(alias) &&
    !declaredFor(alias) &&
    (named(alias)?.vendor_key ?? vendor_key) === vendor_key
  ) {
    learn(change, { fact: "alias", vendor_key, value: alias }, source);
  }
  if (category) learn(change, { fact: "category", vendor_key, value: category }, source);
  if (change.directory.get() !== before) catchUp(change, vendor_key);
  return vendor_key;
}

export function addVendor(change: Change, vendor: NewVendor): { vendor_key: string } {
  const before = change.directory.get();
  const category = vendor.category ? leafKey(before.categories, vendor.category) : null;
  const named = byOwnName(change);
  const vendor_key = named(vendor.name)?.vendor_key ?? newKey(vendor.name);
  const aliases = vendor.aliases ?? [];

  const taken = named(vendor.name) ? null : aliasOwner(change.sql, vendor.name);
  if (taken?.declared)
    throw new Refusal(409, `"${vendor.name}" is already an alias of the vendor ${taken.vendor_key}.`);
  for (const alias of aliases) {
    if (!normalizeVendor(alias)) throw new Refusal(422, `The alias "${alias}" has no letter or digit to match on.`);
    const owner = (named(alias) ?? aliasOwner(change.sql, alias))?.vendor_key ?? vendor_key;
    const isOwnName = normalizeVendor(alias) === normalizeVendor(vendor.name);
    if (owner !== vendor_key && !isOwnName)
      throw new Refusal(409, `The alias "${alias}" belongs to the vendor ${owner}.`);
  }

  learn(change, { fact: "name", vendor_key, value: vendor.name }, OPERATOR);
  for (const value of aliases) learn(change, { fact: "alias", vendor_key, value }, OPERATOR);
  if (category) learn(change, { fact: "category", vendor_key, value: category }, OPERATOR);
  if (change.directory.get() !== before) {
    catchUp(change, vendor_key);
    audit(change, vendor_key, { name: vendor.name, aliases, category });
  }
  return { vendor_key };
}
