import type { VendorEdit } from "../../../src/shared/books/contracts/editing.ts";
import type { Learned } from "../../../src/shared/books/contracts/lessons.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import { announce, type Change } from "../change.ts";
import { evidenceOfPayee } from "../evidence.ts";
import { learned } from "../lessons/listing.ts";
import { aliasOwner, mergedKeys, moveLessons, OPERATOR, rewriteLessons, teach } from "../lessons/store.ts";
import { edit, type Serving } from "../methods.ts";
import { catchUp, follow } from "./catch-up.ts";
import { leafKey } from "./categories.ts";
import { addVendor, byOwnName, checkSpellings, madePayee, madePayees } from "./vendors.ts";

export function findVendor(change: Change, label: string): Vendor {
  const vendor =
    byOwnName(change)(label) ??
    change.directory.vendor(aliasOwner(change.sql, label)?.vendor_key ?? null) ??
    madePayee(change.sql, label);
  if (!vendor) throw new Refusal(404, `There is no vendor "${label}". GET /v1/vendors lists them.`);
  return vendor;
}

/** A payee that the books made becomes a vendor once a person says what it is called. */
function declare(change: Change, { vendor_key, name }: Vendor): void {
  if (!change.directory.vendor(vendor_key)) teach(change, { kind: "name", vendor_key, name }, OPERATOR);
}

function rename(change: Change, { vendor_key, name: old }: Vendor, name: string): void {
  checkSpellings(change, vendor_key, [name], "name");
  rewriteLessons(change, { kind: "name", vendor_key }, (row) => ({ ...row, name }));
  // Receipts go on printing the old name.
  if (normalizeVendor(old) !== normalizeVendor(name))
    teach(change, { kind: "alias", vendor_key, alias: old }, OPERATOR);
}

function removeAlias(change: Change, { vendor_key, name }: Vendor, alias: string): void {
  if (aliasOwner(change.sql, alias)?.vendor_key !== vendor_key) {
    throw new Refusal(422, `"${alias}" is not an alias of ${name}.`);
  }
  // Overruled lessons go too, or the alias would fall back to a vendor that it was taken from.
  rewriteLessons(change, { kind: "alias", subject: normalizeVendor(alias) }, () => null);
}

function describeEdit({ name, add_aliases = [], remove_aliases = [], category, needs_receipt }: VendorEdit): string {
  return [
    ...(name ? [`renamed to ${name}`] : []),
    ...(add_aliases.length > 0 ? [`also known as ${add_aliases.join(", ")}`] : []),
    ...(remove_aliases.length > 0 ? [`no longer known as ${remove_aliases.join(", ")}`] : []),
    ...(category === undefined ? [] : [`default category ${category ?? "removed"}`]),
    ...(needs_receipt === undefined ? [] : [needs_receipt ? "needs receipts" : "needs no receipt"]),
  ].join("; ");
}

export function editVendor(change: Change, label: string, edit: VendorEdit): Vendor & Learned {
  const before = findVendor(change, label);
  const { vendor_key } = before;
  const { name, add_aliases = [], remove_aliases = [], category, needs_receipt } = edit;
  const payee = before.name;
  const taught: string[] = [];
  if (name || add_aliases.length > 0) declare(change, before);
  for (const alias of remove_aliases) removeAlias(change, before, alias);
  if (name) rename(change, before, name);
  checkSpellings(change, vendor_key, add_aliases, "alias");
  for (const alias of add_aliases) teach(change, { kind: "alias", vendor_key, alias }, OPERATOR);
  if (category === null) rewriteLessons(change, { kind: "category", subject: vendor_key }, () => null);
  if (category) {
    const value = leafKey(change.directory.get().categories, category);
    taught.push(teach(change, { kind: "category", vendor_key, payee, category: value }, OPERATOR));
  }
  if (needs_receipt) rewriteLessons(change, { kind: "no_receipt", subject: vendor_key }, () => null);
  if (needs_receipt === false) taught.push(teach(change, { kind: "no_receipt", vendor_key, payee }, OPERATOR));
  if (name) follow(change, vendor_key);
  const reply = learned(
    change,
    taught.map((id) => ({ id })),
    edit.earlier,
  );
  catchUp(change, vendor_key);
  const after = findVendor(change, vendor_key);
  announce(change, vendor_key, `Changed the vendor ${before.name}: ${describeEdit(edit)}.`, { before, after });
  return { ...after, ...reply };
}

export function mergeVendors(change: Change, fromLabel: string, intoLabel: string): Vendor {
  const [from, into] = [findVendor(change, fromLabel), findVendor(change, intoLabel)];
  const { vendor_key } = into;
  if (from.vendor_key === vendor_key) throw new Refusal(409, `"${fromLabel}" and "${intoLabel}" are one vendor.`);
  for (const vendor of [from, into]) declare(change, vendor);
  moveLessons(change, from.vendor_key, vendor_key);
  teach(change, { kind: "merged_key", vendor_key, old_key: from.vendor_key }, OPERATOR);
  follow(change, vendor_key);
  catchUp(change, vendor_key);
  announce(change, vendor_key, `Merged the vendor ${from.name} into ${into.name}.`, { from, into });
  return findVendor(change, vendor_key);
}

function removeVendor(change: Change, label: string): { vendor_key: string } {
  const { sql } = change;
  const before = findVendor(change, label);
  const { vendor_key, name } = before;
  if ([vendor_key, ...mergedKeys(sql, vendor_key)].some((key) => evidenceOfPayee(sql, key).length > 0))
    throw new Refusal(
      409,
      `${name} is on payments or papers in the books, so it stays. Merge it into another vendor instead.`,
    );
  rewriteLessons(change, { vendor_key }, () => null);
  announce(change, vendor_key, `Removed the vendor ${name}.`, { before });
  return { vendor_key };
}

export const vendorOperations = {
  listVendors: ({ sql, directory }, query) => slicePage([...directory.get().vendors, ...madePayees(sql)], query),
  addVendor: edit("vendor.added", addVendor),
  editVendor: edit("vendor.changed", (change, { id, ...wanted }) => editVendor(change, id, wanted)),
  removeVendor: edit("vendor.removed", (change, { id }) => removeVendor(change, id)),
  mergeVendors: edit("vendor.merged", (change, { id, into }) => mergeVendors(change, id, into)),
} satisfies Serving;
