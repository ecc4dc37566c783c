import type { Head, Table } from "./contracts/backup.ts";

// Release 0.1.0 kept some states only in its sentences. These are its words, and must not follow any later rewording.

const twin = (before: string, after: string): string => {
  const rest = `substr(reason, instr(reason, '${before}') + ${before.length})`;
  return `update documents set reason_code = 'duplicate', duplicate_of = substr(${rest}, 1, instr(${rest}, '${after}') - 1)
    where status = 'held' and instr(reason, '${before}')`;
};

const partial = (earlier: string): string => {
  const words = `"left_out":[${earlier}"Rows with no amount in cents are in no total`;
  return `update traces set tool_calls = replace(tool_calls, '${words}', '"partial":true,${words}')
    where instr(tool_calls, '${words}')`;
};

/** The same statements as in the migration, for the rows of an older backup. */
export const CODES_FROM_SENTENCES: string[] = [
  "update documents set reason_code = 'voided' where status = 'failed' and reason glob 'Voided by*'",
  `update documents set reason_code = 'no_executor' where next_attempt_at is not null
    and (instr(reason, 'The executor is not working') or instr(reason, 'MAZDA_EXECUTOR_'))`,
  twin("may be a duplicate of expense ", ":"),
  twin("may be a duplicate of the expense ", " "),
  // Without the outer `json`, SQLite may store what a subquery gives as a string.
  `update traces set judgement = json_set(judgement, '$.scorecard', json((
      select json_group_array(json(iif(
        value ->> 'name' in ('total', 'date', 'currency')
          and (value ->> 'detail' glob 'The * was read as*' or value ->> 'detail' glob 'No * was read,*'),
        json_set(value, '$.code', 'misread'), value)))
      from json_each(judgement, '$.scorecard'))))
    where instr(judgement, ' was read')`,
  partial(""),
  partial('"More rows: repeat with `offset`. The totals count them all.",'),
  `update experiments set summary = json_set(summary, '$.waiting.code', 'step_failed')
    where summary ->> '$.waiting.reason' glob 'A step failed: *'`,
  `update actions set posting = json_set(posting, '$.amount_cents', impact_cents * iif(
      instr(summary, printf('%s, -%d.%02d ', posting ->> 'date', impact_cents / 100, impact_cents % 100)), -1, 1))
    where json_type(posting) = 'object' and posting ->> 'amount_cents' is null`,
];

/** Marks the agents whose requests would change with variables, conversations and an offered toolset. */
const KEEP_PLAIN = `update agents set profile = json_set(profile, '$.plain', json('true'))
  where json_type(first_wrapper) = 'object' and profile ->> 'evaluation' != 'figures' and (
    instr(replace(first_wrapper ->> 'prompt_template', '{{input}}', ''), '{{')
    or json_array_length(first_wrapper, '$.toolset')
    or exists (select 1 from cases where cases.agent = agents.name and cases.input glob '[[]*'))`;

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

export const UPGRADES: Upgrade[] = [
  { migration: "0014_reason_codes.sql", sql: CODES_FROM_SENTENCES },
  { migration: "0017_own_agents.sql", sql: [KEEP_PLAIN] },
];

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
