// Reading any SQLite database, D1's or an object's, in pages of bounded size. It writes nothing.

import { bindCell, exactly, type SqlValue, toCell } from "./cells.ts";
import type { Cell, Head, Rows, RowsQuery } from "./contracts/backup.ts";
import { copyName, literal, quoted, type Shape, shapeOf } from "./shapes.ts";

export type Query = (sql: string, ...values: SqlValue[]) => Promise<unknown[][]> | unknown[][];

/** A page ends before the row that would pass either. A row of D1's largest size gets a page to itself. */
const PAGE_BYTES = 1_000_000;
/** At 100 parameters a statement, a page then goes back into D1 in under 1,000 of them. */
export const PAGE_CELLS = 40_000;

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
  const sequences = (await query("select name, seq from sqlite_sequence order by name")) as [string, number][];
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
  for (const [rowBytes, rowTypes, ...row] of found as [number, string, ...unknown[]][]) {
    bytes += rowBytes;
    if (rows.length === most || (rows.length > 0 && bytes > PAGE_BYTES)) break;
    rows.push(row.map((value, at) => toCell(value, rowTypes[at])));
  }
  const last = rows.length < found.length ? rows.at(-1) : undefined;
  const next = last ? shape.key.map((column) => last[names.indexOf(column)] ?? null) : null;
  return { rows: JSON.stringify(rows), count: rows.length, next };
}
