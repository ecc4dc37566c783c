// Reading any SQLite database, D1's or an object's, in pages of bounded size, and putting the rows back.
import { z } from "zod";
import { Refusal } from "../core/refusal.ts";
import { bindCell, exactly, type SqlValue, toCell } from "./cells.ts";
import type { Cell, Head, Rows, RowsQuery, StorePlan, Table } from "./contracts/backup.ts";
import { copyName, literal, quoted, type Shape, shapeOf } from "./shapes.ts";

export type Query = (sql: string, ...values: SqlValue[]) => Promise<unknown[][]> | unknown[][];

const NamedCounts = z.array(z.tuple([z.string(), z.number()]));

/** A page ends before the row that would pass either. A row of D1's largest size gets a page to itself. */
const PAGE_BYTES = 1_000_000;
/** At 100 parameters a statement, a page then goes back into D1 in under 1,000 of them. */
const PAGE_CELLS = 40_000;

/** Those of the tables that have a row, as a query. D1 takes only five terms in a UNION. */
export const withRows = (names: string[], moment?: number): string =>
  `select column1 from (values ('', 0)${names
    .map((name) => `, (${literal(name)}, exists (select 1 from ${quoted(copyName(moment, name))}))`)
    .join("")}) where column2`;

export async function readTables(
  query: Query,
  shapes: Shape[],
  moment?: number,
): Promise<Pick<Head, "tables" | "sequences">> {
  const carried = shapes.filter(({ derived }) => !derived);
  const names = carried.map(({ name }) => name);
  const filled = new Set((await query(withRows(names, moment))).flat());
  const sequences = NamedCounts.parse(await query("select name, seq from sqlite_sequence order by name"));
  return {
    tables: carried
      .filter(({ name }) => filled.has(name))
      .map(({ name, columns }) => ({ name, columns: [...columns.keys()] })),
    sequences: Object.fromEntries(sequences.filter(([name]) => names.includes(name))),
  };
}

function rangeOf(key: string, bounds: [operator: string, cells: Cell[] | null][]): [sql: string, values: SqlValue[]] {
  const given = bounds.flatMap(([operator, cells]) =>
    cells ? { operator, bound: cells.map((cell) => bindCell(cell)) } : [],
  );
  const terms = given.map(({ operator, bound }) => `(${key}) ${operator} (${bound.map(([sql]) => sql)})`);
  return [terms.join(" and ") || "true", given.flatMap(({ bound }) => bound.map(([, value]) => value))];
}

export async function readRows(
  query: Query,
  shapes: Shape[],
  { table, after, until, moment }: RowsQuery,
): Promise<Omit<Rows, "stamp">> {
  const shape = shapeOf(shapes, { name: table, columns: [] });
  const names = [...shape.columns.keys()];
  const [columns, key] = [names.map(quoted), shape.key.map(quoted).join()];
  const most = Math.floor(PAGE_CELLS / columns.length);
  const size = columns.map((column) => `coalesce(octet_length(${column}), 0)`).join(" + ");
  const types = columns.map((column) => `substr(typeof(${column}), 1, 1)`).join(" || ");
  const [range, values] = rangeOf(key, [
    [">", after],
    ["<=", until],
  ]);
  const source = `from ${quoted(copyName(moment, shape.name))} where ${range} order by ${key}`;
  // The sizes are summed in SQLite, so that no more than a page ever reaches memory. A row past it shows that more follow.
  const found = await query(
    `select ${size}, ${types}, ${columns.map(exactly)} ${source} limit (
       select max(count(*), 1) + 1 from (
         select sum(size) over (rows unbounded preceding) as so_far from (select ${size} as size ${source} limit ${most})
       ) where so_far <= ${PAGE_BYTES})`,
    ...values,
    ...values,
  );

  const rows: Cell[][] = [];
  let bytes = 0;
  for (const [rowBytes, rowTypes, ...row] of found) {
    bytes += Number(rowBytes);
    if (rows.length === most || (rows.length > 0 && bytes > PAGE_BYTES)) break;
    rows.push(row.map((value, at) => toCell(value, String(rowTypes)[at])));
  }
  const last = rows.length < found.length ? rows.at(-1) : undefined;
  const next = last ? shape.key.map((column) => last[names.indexOf(column)] ?? null) : null;
  return { rows: JSON.stringify(rows), count: rows.length, next };
}

// The statements below put rows back. Their text is ours: a backup gives only values, and names that the schema has.

export type Statement = [sql: string, ...values: SqlValue[]];

const MAX_PARAMETERS = 100;

/** A row that is there already is left, so a page can be sent twice. The counts show whether any was lost that way. */
export function insertRows(shapes: Shape[], table: Table, rows: Cell[][]): Statement[] {
  const shape = shapeOf(shapes, table);
  const { name, columns } = table;
  if (rows.some((row) => row.length !== columns.length))
    throw new Refusal(422, `A row does not fit the table ${name}.`);
  if (rows.length * columns.length > PAGE_CELLS) throw new Refusal(413, `A page of ${name} is too large.`);
  const declared = columns.map((column) => shape.columns.get(column));
  const head = `insert or ignore into ${quoted(shape.name)} (${columns.map(quoted)}) values `;
  const atOnce = Math.floor(MAX_PARAMETERS / columns.length);
  const statements: Statement[] = [];
  for (let start = 0; start < rows.length; start += atOnce) {
    const bound = rows.slice(start, start + atOnce).map((row) => row.map((cell, at) => bindCell(cell, declared[at])));
    const tuples = bound.map((row) => `(${row.map(([sql]) => sql)})`);
    statements.push([head + tuples, ...bound.flatMap((row) => row.map(([, value]) => value))]);
  }
  return statements;
}

/** Its rows are what `checkCounts` takes. */
export const countRows = (tables: Table[]): string =>
  `values ('', 0)${tables.map(({ name }) => `, (${literal(name)}, (select count(*) from ${quoted(name)}))`).join("")}`;

export function checkCounts({ store, tables }: StorePlan, counted: unknown[][]): void {
  const counts = new Map(NamedCounts.parse(counted));
  const short = tables.find(({ name, rows }) => counts.get(name) !== rows);
  if (!short) return;
  const got = `${store} took ${counts.get(short.name)} of the ${short.rows} rows of ${short.name}.`;
  throw new Refusal(409, `${got} Run the restore again.`);
}

/** What follows the last row: sequences, which may be past any row that is left, and full-text indexes. */
export const afterRows = (shapes: Shape[], { sequences }: StorePlan): Statement[] =>
  shapes.flatMap(({ name, derived }): Statement[] => {
    if (derived) return [[`insert into ${quoted(name)} (${quoted(name)}) values ('rebuild')`]];
    if (!Object.hasOwn(sequences, name)) return [];
    return [
      ["delete from sqlite_sequence where name = ?", name],
      ["insert into sqlite_sequence values (?, cast(? as integer))", name, sequences[name] ?? 0],
    ];
  });

export const newerRelease = (what: string): Refusal =>
  new Refusal(409, `This backup was made by a newer Mazda (${what}). Upgrade first.`);
