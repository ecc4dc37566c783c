// Typed SQL over the tables of `tables.ts`. Drizzle's builder serves where it can, but it cannot say `indexed by` or fix
// a join's order, and it builds its SQL anew at each call. So the rest write their own clauses, and name what they
// select by its column, which gives the row its type. What SQL works out has no column, and is checked as it is read.

import { type Column, type GetColumnData, getTableColumns, getTableName, type Table } from "drizzle-orm";
import { type DrizzleSqliteDODatabase, drizzle } from "drizzle-orm/durable-sqlite";
import type { z } from "zod";

/** A bound value may hold 2 MB, and a character takes up to three bytes. */
const MAX_CHARACTERS = 600_000;

/** JSON arrays that hold the items between them, each small enough to bind. */
export function* jsonBatches(items: Iterable<unknown>): Generator<string> {
  let batch: string[] = [];
  let length = 0;
  for (const item of items) {
    const json = JSON.stringify(item);
    if (length + json.length > MAX_CHARACTERS && batch.length > 0) {
      yield `[${batch.join()}]`;
      [batch, length] = [[], 0];
    }
    batch.push(json);
    length += json.length + 1;
  }
  if (batch.length > 0) yield `[${batch.join()}]`;
}

/** Inserts or updates by `id`, in a few statements however many rows there are. An object is stored as its JSON. */
export function upsert<Of extends Table>(sql: SqlStorage, table: Of, rows: Omit<Of["$inferSelect"], "seq">[]): void {
  const columns = Object.keys(getTableColumns(table)).filter((column) => column !== "seq");
  const changed = columns.filter((column) => column !== "id").map((column) => `${column} = excluded.${column}`);
  // `json_each` would give each row as text, to be parsed again for its columns.
  const statement = `insert into ${getTableName(table)} (${columns.join()})
    select ${columns.map((_, place) => `value ->> ${place}`).join()} from jsonb_each(?) where true
    on conflict (id) do update set ${changed.join()}`;
  const values = rows.map((row: Record<string, unknown>) => columns.map((column) => row[column]));
  for (const batch of jsonBatches(values)) sql.exec(statement, batch);
}

const clients = new WeakMap<SqlStorage, DrizzleSqliteDODatabase>();

/** Drizzle over the object's SQL. It has no transactions of its own: those are `transactions.ts`'s. */
export function dbOf(sql: SqlStorage): DrizzleSqliteDODatabase {
  const client = clients.get(sql) ?? drizzle({ sql } as DurableObjectStorage);
  clients.set(sql, client);
  return client;
}

export function insert<Of extends Table>(
  sql: SqlStorage,
  table: Of,
  row: Of["$inferInsert"],
  { replace = false, suffix = "" } = {},
): SqlStorageCursor<Record<string, SqlStorageValue>> {
  const columns: Record<string, Column> = getTableColumns(table);
  const names = Object.keys(row);
  const values = Object.entries(row).map(([name, value]) =>
    value === null ? null : columns[name]?.mapToDriverValue(value),
  );
  const into = `${getTableName(table)} (${names.join()}) values (${names.map(() => "?").join()})`;
  return sql.exec(`insert ${replace ? "or replace " : ""}into ${into} ${suffix}`, ...values);
}

interface Computed<Value> {
  expression: string;
  decode(value: unknown): Value;
}
type Field = Column | Computed<unknown>;
type Fields = Record<string, Field>;
type ValueOf<Of> = Of extends Column ? GetColumnData<Of> : Of extends Computed<infer Value> ? Value : never;
export type RowOf<Of extends Fields> = { [Name in keyof Of]: ValueOf<Of[Name]> };

const nameOf = (of: Field | string): string =>
  typeof of === "string" ? of : "decode" in of ? of.expression : `"${getTableName(of.table)}"."${of.name}"`;

const computed = <Value>(of: Column | string, is: (value: unknown) => value is Value): Computed<Value> => ({
  expression: nameOf(of),
  decode(value) {
    if (is(value)) return value;
    throw new TypeError(`The books' SQL gave ${value === null ? "null" : typeof value} for ${nameOf(of)}.`);
  },
});

export const asNumber = (of: Column | string): Computed<number> => computed(of, (value) => typeof value === "number");
export const asText = (of: Column | string): Computed<string> => computed(of, (value) => typeof value === "string");

export const checked = <Value>(expression: string, schema: z.ZodType<Value>): Computed<Value> => ({
  expression,
  decode: (value) => schema.parse(value),
});

export const asJson = <Value>(of: Column | string, schema: z.ZodType<Value>): Computed<Value> => ({
  expression: nameOf(of),
  decode: (value) => schema.parse(JSON.parse(String(value))),
});

export const orNull = <Value>({ expression, decode }: Computed<Value>): Computed<Value | null> => ({
  expression,
  decode: (value) => (value === null ? null : decode(value)),
});

type Columns<Of extends Table> = Of["_"]["columns"];

export function pick<Of extends Table, Name extends keyof Columns<Of>>(
  table: Of,
  ...names: Name[]
): Pick<Columns<Of>, Name>;
export function pick(table: Table, ...names: string[]): Fields {
  return Object.fromEntries(Object.entries(getTableColumns(table)).filter(([name]) => names.includes(name)));
}

export function columnsOf<Of extends Table, Name extends keyof Columns<Of> = never>(
  table: Of,
  ...but: Name[]
): Omit<Columns<Of>, Name>;
export function columnsOf(table: Table, ...but: string[]): Fields {
  return Object.fromEntries(Object.entries(getTableColumns(table)).filter(([name]) => !but.includes(name)));
}

type Decode = (value: unknown) => unknown;

/** Null for a column that SQLite gives as it is typed. */
function decoderOf(field: Field): Decode | null {
  if ("decode" in field) return field.decode;
  if (field.dataType !== "json" && field.dataType !== "boolean") return null;
  return (value) => (value === null ? null : field.mapFromDriverValue(value));
}

const prepared = new WeakMap<Fields, { list: string; decoders: [string, Decode][] }>();

/**
 * `clauses` start at `from`, and are SQL written in this folder; values go in `bindings`. Fields in a constant are prepared
 * once. Where a bound value might change the plan, as with an `order by` or a partial index, SQLite compiles the statement
 * anew at every call. `+?` hides the value from the planner, so write that in a query that runs for each posting.
 */
export function select<Of extends Fields>(
  sql: SqlStorage,
  fields: Of,
  clauses: string,
  ...bindings: SqlStorageValue[]
): RowOf<Of>[];
export function select(sql: SqlStorage, fields: Fields, clauses: string, ...bindings: SqlStorageValue[]): object[] {
  let selection = prepared.get(fields);
  if (!selection) {
    const entries = Object.entries(fields);
    selection = { list: entries.map(([name, field]) => `${nameOf(field)} as "${name}"`).join(), decoders: [] };
    for (const [name, field] of entries) {
      const decode = decoderOf(field);
      if (decode) selection.decoders.push([name, decode]);
    }
    prepared.set(fields, selection);
  }
  const { list, decoders } = selection;
  const rows = sql.exec(`select ${list} ${clauses}`, ...bindings).toArray();
  if (decoders.length === 0) return rows;
  return rows.map((raw) => {
    const row: Record<string, unknown> = { ...raw };
    for (const [name, decode] of decoders) row[name] = decode(row[name]);
    return row;
  });
}

export function selectColumn<Of extends Field>(
  sql: SqlStorage,
  field: Of,
  clauses: string,
  ...bindings: SqlStorageValue[]
): ValueOf<Of>[];
export function selectColumn(
  sql: SqlStorage,
  field: Field,
  clauses: string,
  ...bindings: SqlStorageValue[]
): unknown[] {
  const decode = decoderOf(field);
  const rows = sql.exec(`select ${nameOf(field)} as selected ${clauses}`, ...bindings).toArray();
  return rows.map(({ selected }) => (decode ? decode(selected) : selected));
}

/** For what always gives one row, such as a sum. */
export function only<Row>([row]: Row[]): Row {
  if (row === undefined) throw new Error("The books' SQL gave no row.");
  return row;
}

export const exists = (sql: SqlStorage, clauses: string, ...bindings: SqlStorageValue[]): boolean =>
  sql.exec(`select 1 ${clauses} limit 1`, ...bindings).toArray().length > 0;

/** The conditions that have a value to bind, each with that value. */
export const given = (conditions: Record<string, SqlStorageValue | undefined>): [string, SqlStorageValue][] =>
  Object.entries(conditions).filter((entry): entry is [string, SqlStorageValue] => entry[1] !== undefined);
