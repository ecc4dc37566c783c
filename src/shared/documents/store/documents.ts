import { and, desc, eq, gt, inArray, isNotNull, lt, type SQL, sql } from "drizzle-orm";
import { parseAmount } from "../../core/money.ts";
import { toPage } from "../../core/page.ts";
import { among, type Database } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";
import { kindsReadBy } from "../../finance/contracts/kinds.ts";
import type { RunWrites } from "../../loop/contracts/subjects.ts";
import type { Documents, Lane } from "../contracts/documents.ts";
import { documents } from "../tables/documents.ts";
import { documentWork, NO_REASON, toDocument } from "./document-work.ts";
import { d1Entities } from "./entities.ts";

const MOST_WORDS = 10;

const mentions = (word: string): SQL => sql`(
  instr(lower(name || ' ' || coalesce(fields ->> 'vendor', '')), ${word})
  or abs(fields ->> 'total_cents') = abs(${parseAmount(word, "typed")})
  or exists (select 1 from filed_texts where filed_texts.id = documents.id and instr(text, ${word})))`;

export const d1Documents = (
  db: Database,
  queues: Record<Lane, Queue<string>>,
  clock: Clock,
  runWrites: RunWrites,
): Documents => ({
  ...documentWork(db, queues, clock, runWrites),

  async get(id) {
    const [row] = await db.select().from(documents).where(eq(documents.id, id));
    return row ? toDocument(row) : null;
  },

  getAll: async (ids) => (await db.select().from(documents).where(among(documents.id, ids))).map(toDocument),

  async stored(ids) {
    const { id, entity, name, sha256 } = documents;
    return db.select({ id, entity, name, sha256 }).from(documents).where(among(id, ids));
  },

  async list(entity, { limit, cursor, status, kind, q, order, stuck }) {
    const rows = await db
      .select()
      .from(documents)
      .where(
        and(
          eq(documents.entity, entity),
          cursor ? (order ? lt : gt)(documents.seq, Number(cursor)) : undefined,
          status && eq(documents.status, status),
          kind && eq(documents.kind, kind),
          stuck && sql`reason is not null and reason_code is not 'voided'`,
          ...(q?.toLowerCase().split(/\s+/).slice(0, MOST_WORDS).map(mentions) ?? []),
        ),
      )
      .orderBy(order ? desc(documents.seq) : documents.seq)
      .limit(limit + 1);
    return toPage(rows, limit, (row) => ({ ...toDocument(row), seq: row.seq }));
  },

  async markCorrected(id, fields) {
    await db
      .update(documents)
      .set({ status: "posted", ...NO_REASON, fields, corrected: true, lease: null, next_attempt_at: null })
      .where(eq(documents.id, id));
  },

  async markVoided(id, reason) {
    await db
      .update(documents)
      .set({
        ...NO_REASON,
        status: "failed",
        reason,
        reason_code: "voided",
        corrected: false,
        lease: null,
        next_attempt_at: null,
      })
      .where(eq(documents.id, id));
  },

  postedWithout: (entity, rules) =>
    db.all(sql`select id, name from documents indexed by documents_by_rule
      where rests_on is not null and entity = ${entity} and status = 'posted' and not corrected and exists (
        select 1 from json_each(rests_on) where value not in (select value from json_each(${JSON.stringify(rules)})))`),

  async uncorrectedRuns(limit) {
    const rows = await db
      .select({ run_id: documents.run_id })
      .from(documents)
      .where(
        and(
          eq(documents.status, "posted"),
          eq(documents.corrected, false),
          inArray(documents.kind, kindsReadBy("purchase")),
          isNotNull(documents.run_id),
        ),
      )
      // An id is a hash, so this order is a fair sample, and the same one for every candidate.
      .orderBy(desc(documents.id))
      .limit(limit);
    return rows.flatMap((row) => row.run_id ?? []);
  },

  async entities() {
    return (await d1Entities(db).list()).map(({ key }) => key);
  },
});
