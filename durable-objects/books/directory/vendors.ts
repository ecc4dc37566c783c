import type { Learned } from "../../../src/shared/books/contracts/lessons.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { NewVendor, Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { normalizeVendor, vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { announce, type Change } from "../change.ts";
import { learned } from "../lessons/listing.ts";
import { aliasOwner, inForce, OPERATOR, type Source, teach } from "../lessons/store.ts";
import { asText, select } from "../query.ts";
import { expenses } from "../tables.ts";
import { catchUp, catchUpEach, takenFor } from "./catch-up.ts";
import { leafKey } from "./categories.ts";

/** Finds the vendor whose own name or key this is. Nothing fuzzy: a person's word is taken as it stands. */
export const byOwnName =
  ({ directory }: Change) =>
  (name: string): Vendor | null =>
    directory.vendor(name.toLowerCase()) ?? directory.named(name) ?? directory.vendor(vendorKeyOf(name));

const MADE = { vendor_key: asText(expenses.vendor_key), name: asText("coalesce(vendor, vendor_key)") };

/** The payees on expenses that nobody declared, oldest first. */
export function madePayees(sql: SqlStorage, key?: string): Vendor[] {
  // The keys come from the index alone, and one expense of each is read.
  const clauses = `from expenses where seq in (
    select (select seq from expenses indexed by expenses_by_vendor where vendor_key = payee and merged_into is null order by seq limit 1)
    from (select distinct vendor_key as payee from expenses where vendor_key ${key === undefined ? "is not null" : "= ?"})
    where not exists (select 1 from lessons where kind in ('name', 'merged_key') and subject = payee)) order by seq`;
  return select(sql, MADE, clauses, ...(key === undefined ? [] : [key])).map((payee) => ({
    ...payee,
    aliases: [],
    category: inForce(sql, "category", payee.vendor_key)?.category ?? null,
  }));
}

export const madePayee = (sql: SqlStorage, label: string): Vendor | null =>
  madePayees(sql, label)[0] ?? madePayees(sql, vendorKeyOf(label))[0] ?? null;

function newKey(name: string): string {
  if (!normalizeVendor(name))
    throw new Refusal(422, `The vendor name "${name}" has no letter or digit to make a key from.`);
  return vendorKeyOf(name);
}

export interface Naming {
  name: string;
  /** The vendor that the document is already known to be from; without one, the name finds or makes the vendor. */
  vendor_key: string | null;
  alias: string | null;
}

/** Learns from a correction, and gives the vendor's key. */
export function teachVendor(change: Change, { name, alias, ...lesson }: Naming, source: Source): string {
  const named = byOwnName(change);
  const declaredFor = (text: string): string | null => {
    const owner = aliasOwner(change.sql, text);
    return owner?.declared ? owner.vendor_key : null;
  };
  const vendor_key = lesson.vendor_key ?? named(name)?.vendor_key ?? declaredFor(name) ?? newKey(name);
  const before = change.directory.get();
  const mistakenFor = takenFor(change, alias ? [name, alias] : [name]);

  // Also for a known vendor: only a holdout case may have named it so far.
  teach(change, { kind: "name", vendor_key, name }, source);
  if (
    alias &&
    normalizeVendor(alias) &&
    !declaredFor(alias) &&
    (named(alias)?.vendor_key ?? vendor_key) === vendor_key
  ) {
    teach(change, { kind: "alias", vendor_key, alias }, source);
  }
  if (change.directory.get() !== before) catchUp(change, vendor_key, mistakenFor);
  return vendor_key;
}

/** Adds those that are new with one reading of the directory, where one for each would take time by their square. */
export function addVendors(change: Change, wanted: Pick<Naming, "name" | "vendor_key">[]): void {
  const named = byOwnName(change);
  const fresh = wanted.filter(
    ({ name, vendor_key }) =>
      !named(name) && !change.directory.vendor(vendor_key) && (vendor_key || !aliasOwner(change.sql, name)),
  );
  const mistakenFor = new Map(fresh.map(({ name }) => [name, takenFor(change, [name])]));
  const added = [...Map.groupBy(fresh, ({ name }) => normalizeVendor(name)).values()]
    .flatMap((same) => same.slice(0, 1))
    .map(({ name, vendor_key }) => ({ name, vendor_key: vendor_key ?? newKey(name) }));
  for (const vendor of added) teach(change, { kind: "name", ...vendor }, OPERATOR);
  catchUpEach(change, new Map(added.map(({ name, vendor_key }) => [vendor_key, mistakenFor.get(name) ?? []])));
}

/** Refuses a name or an alias that could match nothing, or that stands for another vendor. */
export function checkSpellings(change: Change, vendor_key: string, spellings: string[], what: "name" | "alias"): void {
  const named = byOwnName(change);
  for (const spelling of spellings) {
    if (!normalizeVendor(spelling))
      throw new Refusal(422, `The ${what} "${spelling}" has no letter or digit to match on.`);
    const owner = (named(spelling) ?? aliasOwner(change.sql, spelling))?.vendor_key ?? vendor_key;
    if (owner !== vendor_key) throw new Refusal(409, `The ${what} "${spelling}" belongs to the vendor ${owner}.`);
  }
}

/** The vendor that a person means by a name that they typed. An unknown one is added. */
export function vendorNamed(change: Change, name: string): string {
  const known = byOwnName(change)(name) ?? aliasOwner(change.sql, name);
  if (known) return known.vendor_key;
  const made = madePayee(change.sql, name);
  const isKey = made?.vendor_key === name;
  return teachVendor(change, { name: isKey ? made.name : name, vendor_key: null, alias: null }, OPERATOR);
}

export function addVendor(change: Change, vendor: NewVendor): { vendor_key: string } & Learned {
  const before = change.directory.get();
  const category = vendor.category ? leafKey(before.categories, vendor.category) : null;
  const named = byOwnName(change);
  const own = named(vendor.name);
  const vendor_key = own?.vendor_key ?? newKey(vendor.name);
  const known = own ?? madePayee(change.sql, vendor.name);
  if (known && vendor.only_new)
    throw new Refusal(409, `There is already a vendor ${known.name}. Open it to change it.`);
  const aliases = vendor.aliases ?? [];
  const mistakenFor = takenFor(change, [vendor.name, ...aliases]);

  const taken = own ? null : aliasOwner(change.sql, vendor.name);
  if (taken?.declared)
    throw new Refusal(409, `"${vendor.name}" is already an alias of the vendor ${taken.vendor_key}.`);
  teach(change, { kind: "name", vendor_key, name: vendor.name }, OPERATOR);
  checkSpellings(change, vendor_key, aliases, "alias");
  for (const alias of aliases) teach(change, { kind: "alias", vendor_key, alias }, OPERATOR);
  const taught = category ? [{ id: teach(change, { kind: "category", vendor_key, category }, OPERATOR) }] : [];
  if (change.directory.get() === before) return { vendor_key, lessons: [] };
  catchUp(change, vendor_key, mistakenFor);
  const reply = learned(change, taught);
  announce(change, vendor_key, `${own ? "Changed" : "Added"} the vendor ${vendor.name}.`, {
    name: vendor.name,
    aliases,
    category,
  });
  return { vendor_key, ...reply };
}
