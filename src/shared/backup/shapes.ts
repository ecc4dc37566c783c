// What tables a database has, by its own account, so that one added later cannot be forgotten.

import { z } from "zod";
import { Refusal } from "../core/refusal.ts";
import type { Table } from "./contracts/backup.ts";

export interface Shape {
  name: string;
  /** Declared types by name. Generated columns are left out, and `rowid` is in unless a column stands for it. */
  columns: Map<string, string>;
  key: string[];
  virtual: boolean;
  /** A full-text index over another table. It is rebuilt, not carried. */
  derived: boolean;
}

/** Its rows are what `toShapes` takes. */
export const SHAPES = `select m.name, m.sql, json_group_array(json_array(c.name, c.type, c.pk))
  from sqlite_master as m, pragma_table_info(m.name) as c
  where m.type = 'table' and m.name not glob 'sqlite_*' and m.name not glob '_cf_*' and m.name not glob '__*_do_*'
    and m.name not glob '_moment_*'
  group by m.rowid order by m.rowid`;

const ShapeRow = z.tuple([z.string(), z.string(), z.string()]);
/** Each has a name, a type, and its place in the primary key. */
const Columns = z.array(z.tuple([z.string(), z.string(), z.int()]));

const FTS_OWN = /^(.+)_(data|idx|content|docsize|config)$/;

function toShape(row: unknown[]): Shape {
  const [name, sql, info] = ShapeRow.parse(row);
  const declared = Columns.parse(JSON.parse(info));
  const columns = declared.map(([column, type]): [string, string] => [column, type]);
  const key = declared.filter(([, , pk]) => pk > 0).sort((a, b) => a[2] - b[2]);
  const keyed = /\bwithout\s+rowid\b[^)]*$/i.test(sql) || (key.length === 1 && /^integer$/i.test(key[0]?.[1] ?? ""));
  const virtual = /^create virtual table/i.test(sql);
  return {
    name,
    columns: new Map(keyed ? columns : [["rowid", "integer"], ...columns]),
    key: keyed ? key.map(([column]) => column) : ["rowid"],
    virtual,
    derived: virtual && /\bcontent\s*=/i.test(sql),
  };
}

export function toShapes(rows: unknown[][]): Shape[] {
  const all = rows.map(toShape);
  const virtual = new Set(all.filter((shape) => shape.virtual).map(({ name }) => name));
  return all.filter(({ name }) => !virtual.has(FTS_OWN.exec(name)?.[1] ?? ""));
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
/** Where a table's rows are as of a moment, or with none as they are now. */
export const copyName = (moment: number | undefined, name: string): string =>
  moment === undefined ? name : `_moment_${moment}_${name}`;
export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A name from outside reaches SQL only by being found here. */
export function shapeOf(shapes: Shape[], { name, columns }: Table): Shape {
  const shape = shapes.find((each) => each.name === name && !each.derived);
  if (!shape) throw new Refusal(422, `There is no table ${name} to hold its rows.`);
  const stray = columns.find((column, at) => !shape.columns.has(column) || columns.indexOf(column) < at);
  if (stray) throw new Refusal(422, `The table ${name} has no place for the column ${stray}.`);
  return shape;
}
