// The statements that put rows back. Their text is ours: a backup gives only values, and names that the schema has.

import { Refusal } from "../core/refusal.ts";
import { bindCell, type SqlValue } from "./cells.ts";
import type { Cell, StorePlan, Table } from "./contracts/backup.ts";
import { PAGE_CELLS } from "./read.ts";
import { literal, quoted, type Shape, shapeOf } from "./shapes.ts";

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
  const counts = new Map(counted as [string, number][]);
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
