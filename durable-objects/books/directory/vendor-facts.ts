import { and, eq } from "drizzle-orm";
import type { Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Change, record } from "../change.ts";
import { columnsOf, dbOf, select } from "../query.ts";
import { vendorFacts } from "../tables.ts";

type FactRow = Omit<typeof vendorFacts.$inferSelect, "seq">;

/** Who taught a fact: a correction's case, by its split, or the operator. No document means that it was declared. */
export type Source = Pick<FactRow, "teacher" | "document_id">;

export const OPERATOR: Source = { teacher: "operator", document_id: null };

export type VendorFact = Pick<FactRow, "fact" | "vendor_key" | "value">;
type FactFilter = Partial<VendorFact & Pick<FactRow, "subject">>;

/** The facts that have the values in `which`, oldest first. */
function factsWith(sql: SqlStorage, which: FactFilter): (FactRow & { seq: number })[] {
  const conditions = Object.entries(which).map(([name, value]) => eq(vendorFacts[name as keyof typeof which], value));
  return dbOf(sql)
    .select()
    .from(vendorFacts)
    .where(and(...conditions))
    .orderBy(vendorFacts.seq)
    .all();
}

function subjectOf({ fact, vendor_key, value }: VendorFact): string {
  if (fact === "alias") return normalizeVendor(value);
  return fact === "merged_key" ? value : vendor_key;
}

export function learn(change: Change, fact: VendorFact, source: Source): void {
  const subject = subjectOf(fact);
  const earlier = factsWith(change.sql, { fact: fact.fact, subject }).reverse();
  const agrees = (row?: FactRow): boolean =>
    row?.vendor_key === fact.vendor_key && (fact.fact !== "category" || row.value === fact.value);
  const reach = [
    earlier,
    ...(source.teacher === "holdout" ? [] : [earlier.filter(({ teacher }) => teacher !== "holdout")]),
    ...(source.document_id ? [] : [earlier.filter(({ document_id }) => !document_id)]),
  ];
  if (reach.every(([latest]) => agrees(latest))) return;

  const row = { ...fact, ...source, subject };
  const { seq } = dbOf(change.sql).insert(vendorFacts).values(row).returning({ seq: vendorFacts.seq }).get();
  record(change, "vendor_facts", String(seq), null, row);
  change.directory.forget();
}

/** Replaces each fact that has the values in `which`, or with null deletes it. */
export function rewriteFacts(change: Change, which: FactFilter, rewrite: (row: FactRow) => FactRow | null): void {
  const db = dbOf(change.sql);
  for (const { seq, ...before } of factsWith(change.sql, which)) {
    const after = rewrite(before);
    if (!record(change, "vendor_facts", String(seq), before, after)) continue;
    if (after) db.update(vendorFacts).set(after).where(eq(vendorFacts.seq, seq)).run();
    else db.delete(vendorFacts).where(eq(vendorFacts.seq, seq)).run();
  }
  change.directory.forget();
}

export const mergedKeys = (sql: SqlStorage, vendor_key: string): string[] =>
  factsWith(sql, { fact: "merged_key", vendor_key }).map(({ value }) => value);

export const successorOf = (sql: SqlStorage, old_key: string): string | null =>
  factsWith(sql, { fact: "merged_key", subject: old_key })[0]?.vendor_key ?? null;

/** The vendor that has this alias, and whether the operator declared it rather than a correction teaching it. */
export function aliasOwner(sql: SqlStorage, alias: string): { vendor_key: string; declared: boolean } | null {
  const latest = factsWith(sql, { fact: "alias", subject: normalizeVendor(alias) }).at(-1);
  return latest ? { vendor_key: latest.vendor_key, declared: latest.document_id === null } : null;
}

/** The vendors that the facts add up to, oldest first. */
export function readVendors(sql: SqlStorage, { holdout }: { holdout: boolean }): Vendor[] {
  const vendors = new Map<string, Vendor>();
  const aliases = new Map<string, FactRow>();
  const defaults = new Map<string, string>();
  const which = holdout ? "" : "where teacher != 'holdout'";
  for (const row of select(sql, columnsOf(vendorFacts), `from vendor_facts ${which} order by seq`)) {
    const { fact, vendor_key, value } = row;
    if (fact === "alias") aliases.set(row.subject, row);
    else if (fact === "category") defaults.set(vendor_key, value);
    else if (fact === "name" && !vendors.has(vendor_key))
      vendors.set(vendor_key, { vendor_key, name: value, aliases: [], category: null });
  }
  // An alias gives way to a vendor that was later made under that very name.
  for (const { name } of vendors.values()) aliases.delete(normalizeVendor(name));
  for (const { vendor_key, value } of aliases.values()) vendors.get(vendor_key)?.aliases.push(value);
  return Array.from(vendors.values(), (vendor) => ({ ...vendor, category: defaults.get(vendor.vendor_key) ?? null }));
}
