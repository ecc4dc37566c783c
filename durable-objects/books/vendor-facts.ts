import type { Split } from "../../src/shared/contracts/case.ts";
import type { Vendor } from "../../src/shared/contracts/directory.ts";
import { normalizeVendor } from "../../src/shared/finance/vendors.ts";
import { type Change, record } from "./change.ts";

/** Who taught a fact: a correction's case, by its split, or the operator. No document means that it was declared. */
export type Source = { teacher: Split | "operator"; document_id: string | null };

export type VendorFact = { fact: "name" | "alias" | "category"; vendor_key: string; value: string };

/** A later fact about a subject overrules an earlier one, which stays, since the train directory may still need it. */
type FactRow = VendorFact & Source & { subject: string };

const COLUMNS = "fact, subject, vendor_key, value, teacher, document_id";

export function learn(change: Change, fact: VendorFact, source: Source): void {
  const subject = fact.fact === "alias" ? normalizeVendor(fact.value) : fact.vendor_key;
  const earlier = change.sql
    .exec<FactRow>(
      `select ${COLUMNS} from vendor_facts where fact = ? and subject = ? order by seq desc`,
      fact.fact,
      subject,
    )
    .toArray();
  const agrees = (row?: FactRow): boolean =>
    row?.vendor_key === fact.vendor_key && (fact.fact !== "category" || row.value === fact.value);
  const reach = [
    earlier,
    ...(source.teacher === "holdout" ? [] : [earlier.filter(({ teacher }) => teacher !== "holdout")]),
    ...(source.document_id ? [] : [earlier.filter(({ document_id }) => !document_id)]),
  ];
  if (reach.every(([latest]) => agrees(latest))) return;

  const { seq } = change.sql
    .exec<{ seq: number }>(
      `insert into vendor_facts (${COLUMNS}) values (?, ?, ?, ?, ?, ?) returning seq`,
      fact.fact,
      subject,
      fact.vendor_key,
      fact.value,
      source.teacher,
      source.document_id,
    )
    .one();
  record(change, "vendor_facts", String(seq), null, { ...fact, ...source, subject });
  change.directory.forget();
}

/** The vendor that has this alias, and whether the operator declared it rather than a correction teaching it. */
export function aliasOwner(sql: SqlStorage, alias: string): { vendor_key: string; declared: boolean } | null {
  const [latest] = sql
    .exec<FactRow>(
      `select ${COLUMNS} from vendor_facts where fact = 'alias' and subject = ? order by seq desc limit 1`,
      normalizeVendor(alias),
    )
    .toArray();
  return latest ? { vendor_key: latest.vendor_key, declared: latest.document_id === null } : null;
}

/** The vendors that the facts add up to, oldest first. */
export function readVendors(sql: SqlStorage, { holdout }: { holdout: boolean }): Vendor[] {
  const vendors = new Map<string, Vendor>();
  const aliases = new Map<string, FactRow>();
  const which = holdout ? "" : "where teacher != 'holdout'";
  for (const row of sql.exec<FactRow>(`select ${COLUMNS} from vendor_facts ${which} order by seq`)) {
    const { fact, vendor_key, value } = row;
    const vendor = vendors.get(vendor_key);
    if (fact === "alias") aliases.set(row.subject, row);
    else if (fact === "category" && vendor) vendor.category = value;
    else if (fact === "name" && !vendor)
      vendors.set(vendor_key, { vendor_key, name: value, aliases: [], category: null });
  }
  // An alias gives way to a vendor that was later made under that very name.
  for (const { name } of vendors.values()) aliases.delete(normalizeVendor(name));
  for (const { vendor_key, value } of aliases.values()) vendors.get(vendor_key)?.aliases.push(value);
  return [...vendors.values()];
}
