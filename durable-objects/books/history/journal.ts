// Triggers note every row that a person's change writes, in every table. Undo replays these notes backwards, so it
// puts back link tables and indexes as well, and a new kind of change can be undone with no code of its own.

import { eq } from "drizzle-orm";
import { asText, dbOf, orNull, select, selectColumn } from "../query.ts";
import { journal, journaling } from "../tables.ts";

/** Logs, and indexes for which a row too many does no harm. */
const UNJOURNALED = /^(_|sqlite_|(history|changes|journal|journaling|outbox|printed_names|printed_name_keys)$)/;

/** Rows as JSON, with null for one that was not there. `key` is the JSON of its primary key. */
export type Write = Omit<typeof journal.$inferSelect, "seq" | "change_id">;

type Shape = { columns: string[]; key: string[] };

function shapeOf(sql: SqlStorage, table: string): Shape {
  const info = sql.exec(`pragma table_info(${table})`).toArray();
  const columns = info.map(({ name }) => String(name));
  const key = info.filter(({ pk }) => pk !== 0).map(({ name }) => String(name));
  return key.length > 0 ? { columns, key } : { columns: ["rowid", ...columns], key: ["rowid"] };
}

const jsonOf = (row: string, columns: string[]): string =>
  `json_object(${columns.map((column) => `'${column}', ${row}."${column}"`).join(", ")})`;

function triggersOf(table: string, { columns, key }: Shape): [name: string, body: string][] {
  const note = (row: string, before: string, after: string): string =>
    `insert into journal (change_id, subject_table, key, before, after)
     select change_id, '${table}', ${jsonOf(row, key)}, ${before}, ${after} from journaling`;
  const [old, now] = [jsonOf("old", columns), jsonOf("new", columns)];
  const sameKey = `${jsonOf("old", key)} = ${jsonOf("new", key)}`;
  const steps = {
    insert: `${note("new", "null", now)};`,
    delete: `${note("old", old, "null")};`,
    // A row whose key changes is one row gone and another made.
    update: `${note("new", old, now)} where ${sameKey};
      ${note("old", old, "null")} where not ${sameKey}; ${note("new", "null", now)} where not ${sameKey};`,
  };
  return Object.entries(steps).map(([event, body]) => [
    `journal_${event}_${table}`,
    `after ${event} on ${table} when exists (select 1 from journaling) begin ${body} end`,
  ]);
}

/** Call after the migrations, whenever the object starts. It writes only when a table is new or has changed. */
export function installJournal(sql: SqlStorage): void {
  // Without this, the row that `insert or replace` removes fires no trigger.
  sql.exec("pragma recursive_triggers = on");
  const schema = select(
    sql,
    { type: asText("type"), name: asText("name"), sql: orNull(asText("sql")) },
    "from sqlite_master",
  );
  const installed = new Map(schema.map(({ name, sql }) => [name, sql]));
  for (const { type, name: table } of schema) {
    if (type !== "table" || UNJOURNALED.test(table)) continue;
    for (const [name, body] of triggersOf(table, shapeOf(sql, table))) {
      if (installed.get(name)?.endsWith(body)) continue;
      sql.exec(`drop trigger if exists ${name}`);
      sql.exec(`create trigger ${name} ${body}`);
    }
  }
}

/** Call inside a transaction, whose rollback ends the journaling if `work` throws. */
export function journaled<Result>(sql: SqlStorage, change_id: string, work: () => Result): Result {
  dbOf(sql).insert(journaling).values({ change_id }).run();
  const result = work();
  dbOf(sql).delete(journaling).run();
  return result;
}

export const writesOf = (sql: SqlStorage, change_id: string): Write[] =>
  dbOf(sql).select().from(journal).where(eq(journal.change_id, change_id)).orderBy(journal.seq).all();

const placeOf = ({ subject_table, key }: Write): string => subject_table + key;
const namesIn = (json: string): string[] => Object.keys(JSON.parse(json));
const valuesIn = (json: string): SqlStorageValue[] => Object.values(JSON.parse(json));
const whereKey = ({ key }: Write): string =>
  `where ${namesIn(key)
    .map((name) => `"${name}" is ?`)
    .join(" and ")}`;

/** A write whose row is no longer as the change left it, if there is one. */
export function overwritten(sql: SqlStorage, writes: Write[]): Write | undefined {
  const lastWrites = new Map(writes.map((write) => [placeOf(write), write]));
  return lastWrites.values().find((write) => {
    const { subject_table: table, key, after } = write;
    const image = jsonOf(table, namesIn(after ?? key));
    const [now = null] = selectColumn(sql, asText(image), `from ${table} ${whereKey(write)}`, ...valuesIn(key));
    return now !== after;
  });
}

/** A write from before a migration lacks the columns that it added. They are to stay as they are now. */
export function withPresentColumns(sql: SqlStorage, write: Write): Write {
  const { subject_table: table, key, before } = write;
  if (before === null) return write;
  const [now] = sql.exec(`select * from ${table} ${whereKey(write)}`, ...valuesIn(key)).toArray();
  return { ...write, before: JSON.stringify({ ...now, ...JSON.parse(before) }) };
}

/** Last write first, so that the foreign keys hold at each step as they did on the way here. */
export function revert(sql: SqlStorage, writes: Write[]): void {
  for (const [at, write] of [...writes.entries()].reverse()) {
    const { subject_table: table, key, before } = write;
    if (before === null) {
      const previous = writes[at - 1];
      const wasReplaced = previous && placeOf(previous) === placeOf(write);
      if (!wasReplaced) sql.exec(`delete from ${table} ${whereKey(write)}`, ...valuesIn(key));
      continue;
    }
    const columns = namesIn(before).map((name) => `"${name}"`);
    sql.exec(
      `insert or replace into ${table} (${columns.join(", ")}) values (${columns.map(() => "?").join(", ")})`,
      ...valuesIn(before),
    );
  }
}
