// How each document was read: what it showed of the order of day and month, and what it took from the books.

import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { ReadingBooks } from "../../../src/shared/books/contracts/postings.ts";
import { DAY_MS, type DateOrder } from "../../../src/shared/core/time.ts";
import type { KnownOrders, ReadingBasis } from "../../../src/shared/finance/contracts/readings.ts";
import { booksOrder, knownOrders } from "../../../src/shared/finance/date-order.ts";
import { withOwnName } from "../../../src/shared/finance/descriptor/classify.ts";
import { wordsOf } from "../../../src/shared/finance/descriptor/phrases.ts";
import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import { asText, columnsOf, dbOf, insert, pick, select } from "../query.ts";
import { dateWitnesses, evidence, readings } from "../tables.ts";
import { layoutAnswers } from "./layouts.ts";

type Store = Pick<Change, "sql" | "directory" | "at">;
type Row = typeof readings.$inferSelect;

const READING = columnsOf(readings);

export function readKnownOrders(sql: SqlStorage): KnownOrders {
  return knownOrders(dbOf(sql).select().from(dateWitnesses).orderBy(dateWitnesses.seq).all());
}

/** An issuer's second document in the same order adds nothing, so the table grows with the issuers alone. */
function noteWitness({ sql, directory }: Store, document_id: string, basis: ReadingBasis | null): void {
  const witness = [document_id, basis?.source, basis?.currency, basis?.shown, Number(basis?.answered ?? false)].map(
    (value) => value ?? null,
  );
  const same = "source is ?2 and currency is ?3 and shown is ?4 and answered = ?5";
  const gone = sql.exec(`delete from _date_witnesses where document_id = ?1 and not (${same}) returning 1`, ...witness);
  const changes = gone.toArray();
  if (basis?.shown) {
    const added = sql.exec(
      `insert into _date_witnesses (document_id, source, currency, shown, answered) select ?1, ?2, ?3, ?4, ?5
       where not exists (select 1 from _date_witnesses where ${same} and (document_id = ?1 or not answered)) returning 1`,
      ...witness,
    );
    changes.push(...added.toArray());
  }
  if (changes.length > 0) directory.forgetOrders();
}

export function noteReading(store: Store, document_id: string, basis: ReadingBasis | null): void {
  const { sql, at } = store;
  noteWitness(store, document_id, basis);
  if (!basis?.assumed && !basis?.layout) {
    sql.exec("delete from _readings where document_id = ?", document_id);
    return;
  }
  const { source, currency, assumed, layout, remembered, taught } = basis;
  const suffix = `on conflict (document_id) do update set source = excluded.source, currency = excluded.currency,
    assumed = excluded.assumed, layout = excluded.layout, remembered = excluded.remembered, taught = coalesce(excluded.taught, taught)`;
  insert(sql, readings, { document_id, source, currency, assumed, layout, remembered, taught, at }, { suffix });
}

export const readingsOfLayout = (
  sql: SqlStorage,
  layout: string,
): Awaited<ReturnType<ReadingBooks["readingsOfLayout"]>> =>
  dbOf(sql)
    .select({ document_id: readings.document_id, source: readings.source, taught: readings.taught })
    .from(readings)
    .where(eq(readings.layout, layout))
    .all();

/** Looks through all the readings only until they agree with what the books know, and again when that changes. */
export function outdatedFinder(
  sql: SqlStorage,
  directory: DirectoryCache,
): (rule: DateOrder | null, noted: string[], now: Date) => string[] {
  let agreedWith: unknown;
  return (rule, noted, now) => {
    const sources = { known: directory.orders(), setting: directory.get().settings.date_order, rule };
    const layouts = layoutAnswers(sql);
    const isOutdated = (row: Row): boolean => {
      const answer = layouts[row.layout ?? ""] ?? {};
      if (!isDeepStrictEqual(answer, row.remembered)) return true;
      if (row.assumed === null) return false;
      const order = booksOrder(row, { ...sources, remembered: answer.date_order });
      if (order) return order !== row.assumed;
      // The documents now disagree. What came in with them is asked about, so that their sequence does not matter.
      return row.assumed !== "open" && now.getTime() - Date.parse(row.at) < DAY_MS;
    };
    const rows = isDeepStrictEqual(agreedWith, [sources, layouts])
      ? select(sql, READING, "from json_each(?) cross join _readings on document_id = value", JSON.stringify(noted))
      : select(sql, READING, "from _readings");
    const outdated = rows.filter(isOutdated);
    agreedWith = outdated.length === 0 ? [sources, layouts] : undefined;
    return outdated.map(({ document_id }) => document_id);
  };
}

export function documentsNaming(sql: SqlStorage, organisation: string): string[] {
  const found = new Set<string>();
  const texts = select(
    sql,
    { ...pick(evidence, "kind", "vendor", "description"), document_id: asText("document_id") },
    "from (select distinct document_id, kind, vendor, description from evidence where document_id is not null) as evidence",
  );
  for (const { document_id, kind, vendor, description } of texts) {
    if (found.has(document_id)) continue;
    const words = wordsOf(isRow({ kind }) ? description : vendor);
    if (withOwnName(words, organisation) !== words) found.add(document_id);
  }
  return [...found];
}
