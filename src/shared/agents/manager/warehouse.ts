import { z } from "zod";
import {
  BOOK_TABLES,
  type BookTable,
  optional,
  type Row,
  type Snapshot,
  TableQuery,
  type TableResult,
} from "../../books/contracts/warehouse.ts";
import { type JobStep, job } from "../../core/job.ts";
import { Refusal } from "../../core/refusal.ts";
import type { QuickBooks } from "../../quickbooks/contracts/quickbooks.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { entityMeant, folded } from "./entity-names.ts";

export const snapshotJob = job("snapshot", z.object({ entity: z.string() }), (entity: string) => [
  `snapshot:${entity}`,
  { entity },
]);

/** A held document is not in the books, so they cannot know of it. */
async function countHeld({ documents }: ManagerDeps, entity: string): Promise<number> {
  let count = 0;
  let cursor: string | undefined;
  do {
    const page = await documents.list(entity, { status: "held", limit: 1_000, cursor });
    count += page.items.length;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return count;
}

/** Of the books as they are now. */
export const snapshotOf = async (services: ManagerDeps, entity: string): Promise<Snapshot> =>
  services.books(entity).snapshot(await countHeld(services, entity));

export async function takeSnapshot(services: ManagerDeps, { entity }: { entity: string }): Promise<JobStep> {
  await services.books(entity).snapshot(await countHeld(services, entity), { renew: true });
  return "done";
}

export const WarehouseQuery = z.strictObject({
  entity: optional(z.string().max(200)).describe("An entity's key or name. The selected one unless given"),
  table: z
    .string()
    .max(200)
    .describe(`${BOOK_TABLES.join(", ")}; or an extract, such as quickbooks_purchases`),
  ...TableQuery.shape,
});
export type WarehouseQuery = z.infer<typeof WarehouseQuery>;

const SYNONYMS = new Map<string, BookTable>([
  ["transactions", "expenses"],
  ["income", "deposits"],
  ["uncategorized", "uncategorised"],
  ["missing_receipts", "missing_receipt"],
]);

const singular = (name: string): string => folded(name).replace(/ies$/, "y").replace(/s$/, "");

/** Both have vendors, and one's totals must not be taken for the other's. */
const nameOf = (extract: string): string => `quickbooks_${folded(extract)}`;

/** The filters and sums know a payee as a vendor, and a purchase's account as its category. */
function inOurWords({ payee, ...row }: Row): Row {
  return payee === undefined ? row : { ...row, vendor: payee, category: row.account ?? null };
}

async function readExtract(
  services: ManagerDeps,
  quickbooks: QuickBooks,
  table: string,
  query: TableQuery,
): Promise<TableResult & { refreshed_at?: string }> {
  const reading = services.tableReading(query);
  let refreshed_at: string | undefined;
  let cursor: string | undefined;
  do {
    const page = await quickbooks.extract(table, { limit: 1_000, cursor });
    refreshed_at ??= page?.refreshed_at;
    if (!page || page.refreshed_at !== refreshed_at) {
      throw new Refusal(409, "The extract was refreshed while it was being read. Ask again.");
    }
    for (const row of page.rows) reading.add(inOurWords(row));
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return { refreshed_at, ...reading.result() };
}

export async function readWarehouse(
  services: ManagerDeps,
  asked: WarehouseQuery,
): Promise<TableResult & { entity: string; table: string; filters: TableQuery }> {
  const { entity: given, table: named, ...filters } = asked;
  const entity = entityMeant(await services.entities.list(), given?.trim() || undefined);
  const table = SYNONYMS.get(folded(named)) ?? BOOK_TABLES.find((each) => singular(each) === singular(named));
  if (table) {
    const held = await countHeld(services, entity);
    return { entity, table, filters, ...(await services.books(entity).readTable(table, filters, held)) };
  }
  const quickbooks = services.quickbooks(entity);
  const extracts = await quickbooks.tables();
  const bare = folded(named).replace(/^(quickbooks|qbo?)_/, "");
  const extract = extracts.find((each) => singular(each) === singular(bare));
  if (extract)
    return { entity, table: nameOf(extract), filters, ...(await readExtract(services, quickbooks, extract, filters)) };
  const known = [...BOOK_TABLES, ...extracts.map(nameOf)].join(", ");
  const none = extracts.length === 0 ? " This entity has no QuickBooks extracts." : "";
  throw new Refusal(404, `There is no table "${named}". There are: ${known}.${none}`);
}
