import { type PageQuery, toPage } from "../../src/shared/core/page.ts";
import { EXTRACT_TABLES, type ExtractRow, type ExtractTable } from "../../src/shared/quickbooks/contracts/intuit.ts";
import type { Extract, ExtractedAccount, ExtractedPurchase } from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import type { Context } from "./context.ts";

/** Readers see one generation while the next is being filled. */
interface Current {
  generation: number;
  refreshed_at: string;
  rows: Record<string, number>;
}

export const currentExtracts = ({ storage }: Context): Current | null => storage.kv.get<Current>("extracts") ?? null;

const shown = (context: Context): number => currentExtracts(context)?.generation ?? 0;

function select<Row>(context: Context, table: ExtractTable, condition: string, ...values: unknown[]): Row[] {
  const query = `select row from extracted where generation = ? and source = ? and ${condition}`;
  const found = context.storage.sql.exec<{ row: string }>(query, shown(context), table, ...values);
  return Array.from(found, ({ row }) => JSON.parse(row));
}

export const accounts = (context: Context): ExtractedAccount[] => select(context, "accounts", "true");

export const accountById = (context: Context, id: string): ExtractedAccount | null =>
  select<ExtractedAccount>(context, "accounts", "id = ?", id)[0] ?? null;

export const purchaseById = (context: Context, id: string): ExtractedPurchase | null =>
  select<ExtractedPurchase>(context, "purchases", "id = ?", id)[0] ?? null;

/** As the extracts had it at that time, if a refresh has since found its account, payee, amount or date changed. */
export function supersededSince({ storage }: Context, id: string, at: string): ExtractedPurchase | null {
  const query = "select row from superseded where id = ? and until > ? order by until limit 1";
  const [found] = storage.sql.exec<{ row: string }>(query, id, at).toArray();
  return found ? JSON.parse(found.row) : null;
}

export const purchasesNear = (context: Context, cents: number, date: string, days: number): ExtractedPurchase[] =>
  select(
    context,
    "purchases",
    "amount_cents = ? and date between date(?, ?) and date(?, ?) order by date",
    ...[cents, date, `-${days} days`, date, `+${days} days`],
  );

export function extract(context: Context, table: string, { limit, cursor }: PageQuery): Extract | null {
  const current = currentExtracts(context);
  if (!current || !Object.hasOwn(current.rows, table)) return null;
  const query = "select seq, row from extracted where generation = ? and source = ? and seq > ? order by seq limit ?";
  const values = [current.generation, table, Number(cursor ?? 0), limit + 1];
  const found = context.storage.sql.exec<{ seq: number; row: string }>(query, ...values).toArray();
  const { items, next_cursor } = toPage(found, limit, ({ row }) => JSON.parse(row));
  return { table, refreshed_at: current.refreshed_at, total_rows: current.rows[table] ?? 0, rows: items, next_cursor };
}

/** In both generations, or a refresh that is under way would bring the old row back. */
export function replacePurchase(context: Context, row: ExtractedPurchase): void {
  const query = "update extracted set row = ? where generation in (?, ?) and source = 'purchases' and id = ?";
  context.storage.sql.exec(query, JSON.stringify(row), shown(context), shown(context) + 1, row.id);
}

export function countStaged(context: Context, table: ExtractTable): number {
  const query = "select count(*) as total from extracted where generation = ? and source = ?";
  return context.storage.sql.exec<{ total: number }>(query, shown(context) + 1, table).one().total;
}

/** A row that is there already is passed over. */
export function stage(context: Context, table: ExtractTable, rows: ExtractRow[]): void {
  const { sql } = context.storage;
  const where = [shown(context) + 1, table];
  const last = "select coalesce(max(seq), 0) as seq from extracted where generation = ? and source = ?";
  const query = `insert or ignore into extracted (generation, source, seq, id, row)
    select ?, ?, ? + key, value ->> 'id', value from json_each(?)`;
  sql.exec(query, ...where, sql.exec<{ seq: number }>(last, ...where).one().seq + 1, JSON.stringify(rows));
}

export function dropStaged(context: Context, tables: readonly ExtractTable[] = EXTRACT_TABLES): void {
  for (const table of tables) {
    context.storage.sql.exec("delete from extracted where generation = ? and source = ?", shown(context) + 1, table);
  }
}

const KEEP_SUPERSEDED = `insert or ignore into superseded select was.id, ?, was.row from extracted was
  join extracted fresh on fresh.generation = ? and fresh.source = was.source and fresh.id = was.id
  where was.generation = ? and was.source = 'purchases' and (was.row ->> 'account_id', was.row ->> 'payee', was.amount_cents, was.date)
    is not (fresh.row ->> 'account_id', fresh.row ->> 'payee', fresh.amount_cents, fresh.date)`;

export function showStaged(context: Context): void {
  const { storage, clock } = context;
  const generation = shown(context) + 1;
  const rows = Object.fromEntries(EXTRACT_TABLES.map((table) => [table, countStaged(context, table)]));
  const refreshed_at = clock.now().toISOString();
  storage.kv.put<Current>("extracts", { generation, refreshed_at, rows });
  storage.sql.exec(KEEP_SUPERSEDED, refreshed_at, generation, generation - 1);
  storage.sql.exec("delete from extracted where generation < ?", generation);
}

export function forgetExtracts({ storage }: Context): void {
  storage.kv.delete("extracts");
  storage.sql.exec("delete from extracted; delete from superseded");
}
