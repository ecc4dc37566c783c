import type { VendorEdit } from "../../../src/shared/books/contracts/editing.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import { announce, type Change } from "../change.ts";
import { edit, type Serving } from "../methods.ts";
import { catchUp, follow } from "./catch-up.ts";
import { leafKey } from "./categories.ts";
import { aliasOwner, learn, OPERATOR, rewriteFacts } from "./vendor-facts.ts";
import { addVendor, byOwnName, checkSpellings } from "./vendors.ts";

export function findVendor(change: Change, label: string): Vendor {
  const vendor = byOwnName(change)(label) ?? change.directory.vendor(aliasOwner(change.sql, label)?.vendor_key ?? null);
  if (!vendor) throw new Refusal(404, `There is no vendor "${label}". GET /v1/vendors lists them.`);
  return vendor;
}

function rename(change: Change, { vendor_key, name: old }: Vendor, name: string): void {
  checkSpellings(change, vendor_key, [name], "name");
  rewriteFacts(change, { fact: "name", vendor_key }, (row) => ({ ...row, value: name }));
  // Receipts go on printing the old name.
  if (normalizeVendor(old) !== normalizeVendor(name))
    learn(change, { fact: "alias", vendor_key, value: old }, OPERATOR);
}

function removeAlias(change: Change, { vendor_key, name }: Vendor, alias: string): void {
  if (aliasOwner(change.sql, alias)?.vendor_key !== vendor_key) {
    throw new Refusal(422, `"${alias}" is not an alias of ${name}.`);
  }
  // Overruled facts go too, or the alias would fall back to a vendor that it was taken from.
  rewriteFacts(change, { fact: "alias", subject: normalizeVendor(alias) }, () => null);
}

function describeEdit({ name, add_aliases = [], remove_aliases = [], category }: VendorEdit): string {
  return [
    ...(name ? [`renamed to ${name}`] : []),
    ...(add_aliases.length > 0 ? [`also known as ${add_aliases.join(", ")}`] : []),
    ...(remove_aliases.length > 0 ? [`no longer known as ${remove_aliases.join(", ")}`] : []),
    ...(category === undefined ? [] : [`default category ${category ?? "removed"}`]),
  ].join("; ");
}

export function editVendor(change: Change, label: string, edit: VendorEdit): Vendor {
  const before = findVendor(change, label);
  const { vendor_key } = before;
  const { name, add_aliases = [], remove_aliases = [], category } = edit;
  for (const alias of remove_aliases) removeAlias(change, before, alias);
  if (name) rename(change, before, name);
  checkSpellings(change, vendor_key, add_aliases, "alias");
  for (const value of add_aliases) learn(change, { fact: "alias", vendor_key, value }, OPERATOR);
  if (category === null) rewriteFacts(change, { fact: "category", vendor_key }, () => null);
  if (category) {
    const value = leafKey(change.directory.get().categories, category);
    learn(change, { fact: "category", vendor_key, value }, OPERATOR);
  }
  if (name) follow(change, vendor_key);
  catchUp(change, vendor_key);
  const after = findVendor(change, vendor_key);
  announce(change, vendor_key, `Changed the vendor ${before.name}: ${describeEdit(edit)}.`, { before, after });
  return after;
}

export function mergeVendors(change: Change, fromLabel: string, intoLabel: string): Vendor {
  const [from, into] = [findVendor(change, fromLabel), findVendor(change, intoLabel)];
  const { vendor_key } = into;
  if (from.vendor_key === vendor_key) throw new Refusal(409, `"${fromLabel}" and "${intoLabel}" are one vendor.`);
  // Each fact keeps its teacher, so that a merge cannot leak what a holdout case taught into the train directory.
  rewriteFacts(change, { vendor_key: from.vendor_key }, (row) => {
    if (row.fact === "category") return into.category ? null : { ...row, vendor_key, subject: vendor_key };
    if (row.fact === "name") return { ...row, vendor_key, fact: "alias", subject: normalizeVendor(row.value) };
    return { ...row, vendor_key };
  });
  learn(change, { fact: "merged_key", vendor_key, value: from.vendor_key }, OPERATOR);
  follow(change, vendor_key);
  catchUp(change, vendor_key);
  announce(change, vendor_key, `Merged the vendor ${from.name} into ${into.name}.`, { from, into });
  return findVendor(change, vendor_key);
}

export const vendorOperations = {
  listVendors: ({ directory }, query) => slicePage(directory.get().vendors, query),
  addVendor: edit("vendor.added", addVendor),
  editVendor: edit("vendor.changed", (change, { id, ...wanted }) => editVendor(change, id, wanted)),
  mergeVendors: edit("vendor.merged", (change, { id, into }) => mergeVendors(change, id, into)),
} satisfies Serving;
