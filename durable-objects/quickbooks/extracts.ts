import { and, between, count, eq, gt, inArray, lt, max, or, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { type PageQuery, toPage } from "../../src/shared/core/page.ts";
import { EXTRACT_TABLES, type ExtractRow, type ExtractTable } from "../../src/shared/quickbooks/contracts/intuit.ts";
import type { Extract, ExtractedAccount, ExtractedPurchase } from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import type { Context } from "./context.ts";
import { extracted, extractedAccounts, extractedPurchases, superseded } from "./tables.ts";

/** Readers see one generation while the next is being filled. */
interface Current {
  generation: number;
  refreshed_at: string;
  rows: Record<string, number>;
}

export const currentExtracts = ({ storage }: Context): Current | null => storage.kv.get<Current>("extracts") ?? null;

const shown = (context: Context): number => currentExtracts(context)?.generation ?? 0;

const within = (generation: number, source: ExtractTable): SQL | undefined =>
  and(eq(extracted.generation, generation), eq(extracted.source, source));

const isStaged = (context: Context, source: ExtractTable): SQL | undefined => within(shown(context) + 1, source);

export function accounts(context: Context, condition?: SQL): ExtractedAccount[] {
  const found = context.db
    .select()
    .from(extractedAccounts)
    .where(and(within(shown(context), "accounts"), condition));
  return found.all().map(({ row }) => row);
}

export const accountById = (context: Context, id: string): ExtractedAccount | null =>
  accounts(context, eq(extracted.id, id))[0] ?? null;

function purchases(context: Context, condition: SQL | undefined): ExtractedPurchase[] {
  const found = context.db
    .select()
    .from(extractedPurchases)
    .where(and(within(shown(context), "purchases"), condition));
  return found
    .orderBy(extractedPurchases.date)
    .all()
    .map(({ row }) => row);
}

export const purchaseById = (context: Context, id: string): ExtractedPurchase | null =>
  purchases(context, eq(extracted.id, id))[0] ?? null;

export function purchasesNear(context: Context, cents: number, date: string, days: number): ExtractedPurchase[] {
  const shifted = (by: number): SQL => sql`date(${date}, ${`${by} days`})`;
  const isNear = between(extractedPurchases.date, shifted(-days), shifted(days));
  return purchases(context, and(eq(extractedPurchases.amount_cents, cents), isNear));
}

/** As the extracts had it at that time, if a refresh has since found its account, payee, amount or date changed. */
export function supersededSince({ db }: Context, id: string, at: string): ExtractedPurchase | null {
  const later = db
    .select()
    .from(superseded)
    .where(and(eq(superseded.id, id), gt(superseded.until, at)));
  return later.orderBy(superseded.until).limit(1).get()?.row ?? null;
}

export function extract(context: Context, name: string, { limit, cursor }: PageQuery): Extract | null {
  const [current, table] = [currentExtracts(context), EXTRACT_TABLES.find((known) => known === name)];
  if (!current || !table) return null;
  const isLater = and(within(current.generation, table), gt(extracted.seq, Number(cursor ?? 0)));
  const found = context.db
    .select()
    .from(extracted)
    .where(isLater)
    .orderBy(extracted.seq)
    .limit(limit + 1);
  const { items, next_cursor } = toPage(found.all(), limit, ({ row }) => row);
  return { table, refreshed_at: current.refreshed_at, total_rows: current.rows[table] ?? 0, rows: items, next_cursor };
}

/** In both generations, or a refresh that is under way would bring the old row back. */
export function replacePurchase(context: Context, row: ExtractedPurchase): void {
  const inBoth = and(
    inArray(extracted.generation, [shown(context), shown(context) + 1]),
    eq(extracted.source, "purchases"),
  );
  context.db
    .update(extractedPurchases)
    .set({ row })
    .where(and(inBoth, eq(extracted.id, row.id)))
    .run();
}

export const countStaged = (context: Context, table: ExtractTable): number =>
  context.db.select({ rows: count() }).from(extracted).where(isStaged(context, table)).get()?.rows ?? 0;

/** A row that is there already is passed over. */
export function stage(context: Context, table: ExtractTable, rows: ExtractRow[]): void {
  const { db } = context;
  const last =
    db
      .select({ seq: max(extracted.seq) })
      .from(extracted)
      .where(isStaged(context, table))
      .get()?.seq ?? 0;
  // One statement for the page. SQLite needs a `where` between a `select` and an `on conflict`.
  const page = sql`select ${shown(context) + 1}, ${table}, ${last + 1} + key, value ->> 'id', value
    from json_each(${JSON.stringify(rows)}) where true`;
  db.insert(extracted).select(page).onConflictDoNothing().run();
}

export function dropStaged(context: Context, tables: readonly ExtractTable[] = EXTRACT_TABLES): void {
  for (const table of tables) context.db.delete(extracted).where(isStaged(context, table)).run();
}

const WATCHED: (keyof ExtractedPurchase)[] = ["account_id", "payee", "amount_cents", "date"];

function keepSuperseded({ db }: Context, generation: number, until: string): void {
  const [was, fresh] = [extractedPurchases, alias(extractedPurchases, "fresh")];
  const differs = or(...WATCHED.map((fact) => sql`${was.row} ->> ${fact} is not ${fresh.row} ->> ${fact}`));
  const changed = db
    .select({ id: was.id, until: sql<string>`${until}`.as("until"), row: was.row })
    .from(was)
    .innerJoin(fresh, and(eq(fresh.generation, generation), eq(fresh.source, was.source), eq(fresh.id, was.id)))
    .where(and(within(generation - 1, "purchases"), differs));
  db.insert(superseded).select(changed).onConflictDoNothing().run();
}

export function showStaged(context: Context): void {
  const generation = shown(context) + 1;
  const rows = Object.fromEntries(EXTRACT_TABLES.map((table) => [table, countStaged(context, table)]));
  const refreshed_at = context.clock.now().toISOString();
  context.storage.kv.put<Current>("extracts", { generation, refreshed_at, rows });
  keepSuperseded(context, generation, refreshed_at);
  context.db.delete(extracted).where(lt(extracted.generation, generation)).run();
}

export function forgetExtracts({ storage, db }: Context): void {
  storage.kv.delete("extracts");
  for (const table of [extracted, superseded]) db.delete(table).run();
}
