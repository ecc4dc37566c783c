import type { Head, Table } from "../contracts/backup.ts";
import { CODES_FROM_SENTENCES } from "./codes.ts";

/**
 * An older backup's rows go into today's tables by the names of their columns, and a new column takes its default.
 * A migration that does more than add (it renames, drops or fills in) needs an entry here to do the same to those rows.
 */
export interface Upgrade {
  /** The file in d1/migrations. A backup that has not had it gets this upgrade. */
  migration: string;
  /** The new name of each "table" or "table.column", or null if it was dropped. */
  moved?: Record<string, string | null>;
  /** Run in order once every row is in. */
  sql?: string[];
}

export const UPGRADES: Upgrade[] = [{ migration: "0014_reason_codes.sql", sql: CODES_FROM_SENTENCES }];

export const upgradesSince = (schema: Head["schema"], all = UPGRADES): Upgrade[] =>
  all.filter(({ migration }) => !(Array.isArray(schema) && schema.includes(migration)));

/** Today's names for a table, with the old places of the columns that are left. Null if it was dropped. */
export function upgraded(table: Table, upgrades: Upgrade[]): (Table & { kept: number[] }) | null {
  let name = table.name;
  let columns = table.columns.map((column, at) => ({ column, at }));
  for (const { moved = {} } of upgrades) {
    const renamed = (path: string, same: string): string | null =>
      Object.hasOwn(moved, path) ? (moved[path] ?? null) : same;
    columns = columns.flatMap(({ column, at }) => {
      const now = renamed(`${name}.${column}`, column);
      return now === null ? [] : { column: now, at };
    });
    const now = renamed(name, name);
    if (now === null) return null;
    name = now;
  }
  return { name, columns: columns.map(({ column }) => column), kept: columns.map(({ at }) => at) };
}
