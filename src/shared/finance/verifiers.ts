import type { Check } from "../core/verdict.ts";
import type { Directory } from "./contracts/directory.ts";
import type { ReceiptFields } from "./contracts/receipt.ts";
import { matchDescriptor } from "./descriptor/match.ts";
import { lineNaming } from "./receipt/vendor/vendor-name.ts";
import { toCheck } from "./receipt/verdict.ts";
import { matchVendor, type VendorIndex, type VendorMatch } from "./vendors.ts";

type VendorQuery = Partial<Record<"id_light" | "description" | "vendor_key", string | null>>;
type VendorFinding = { recognized: boolean; vendor_key: string | null; matched_by: string | null };
type CategoryFinding = { exists: boolean; agrees: boolean; vendor_category: string | null };

const DATE_AND_AMOUNT = /_\d\d_\d\d_\d\d_-?\d{1,13}_\d\d$/;

/** The vendor that the key, else the `id_light`, else the description names. */
export function checkVendorKey(index: VendorIndex, query: VendorQuery): VendorFinding {
  const { vendor_key, id_light, description } = query;
  const match =
    matchVendor(index, vendor_key ?? "") ??
    matchVendor(index, id_light?.replace(DATE_AND_AMOUNT, "") ?? "") ??
    (description ? matchDescription(index, description) : null);
  return match ? { recognized: true, ...match } : { recognized: false, vendor_key: null, matched_by: null };
}

/** A description is a bank's text or a printed name. After a star, only the bank's reading knows who was paid. */
function matchDescription(index: VendorIndex, description: string): VendorMatch | null {
  return (description.includes("*") ? null : matchVendor(index, description)) ?? matchDescriptor(index, description);
}

/** A category that exists agrees unless the vendor has another as its rule. */
export function checkCategory(
  directory: Directory,
  query: { vendor_key: string | null; category: string | null },
): CategoryFinding {
  const exists = directory.categories.some(({ key }) => key === query.category);
  const vendor_category = directory.vendors.find(({ vendor_key }) => vendor_key === query.vendor_key)?.category ?? null;
  return { exists, agrees: exists && (vendor_category ?? query.category) === query.category, vendor_category };
}

export function verifyVendor(
  text: string,
  { vendor, vendor_key }: ReceiptFields,
  index: VendorIndex,
  organisation?: string,
): Check {
  if (vendor_key === null) {
    const detail = vendor === null ? "No vendor was read." : `"${vendor}" is not a known vendor.`;
    return toCheck("vendor", "doubt", `${detail} Name the vendor to teach it.`);
  }
  const known = index.byKey.get(vendor_key);
  if (!known) return toCheck("vendor", "fail", `The books have no vendor with the key "${vendor_key}".`);
  const line = lineNaming(text, index, vendor_key, organisation);
  return line === null
    ? toCheck("vendor", "fail", `The document does not name ${known.name} as its vendor.`)
    : toCheck("vendor", "pass", `The document names ${known.name}, a known vendor.`, [line]);
}

export function verifyCategory(fields: ReceiptFields, directory: Directory): Check {
  const { category, vendor_key } = fields;
  if (category === null) return toCheck("category", "pass", "The expense is not categorised yet.");
  const { exists, agrees, vendor_category } = checkCategory(directory, fields);
  if (!exists) return toCheck("category", "fail", `The books have no category "${category}".`);
  const rule = vendor_category === null ? [] : [`${vendor_key} is filed under ${vendor_category}`];
  return agrees
    ? toCheck("category", "pass", `"${category}" exists, and no vendor's rule contradicts it.`, rule)
    : toCheck("category", "fail", `This vendor is filed under "${vendor_category}", not "${category}".`, rule);
}
