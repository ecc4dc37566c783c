import { and, desc, eq, gt, inArray, isNotNull } from "drizzle-orm";
import type { Document, Documents, Lane } from "../../contracts/documents.ts";
import { toPage } from "../../contracts/page.ts";
import type { Clock } from "../../contracts/services.ts";
import type { Database } from "./bulk.ts";
import { documentWork, toDocument } from "./document-work.ts";
import { d1Entities } from "./entities.ts";
import { documents } from "./tables/documents.ts";

export const d1Documents = (db: Database, queues: Record<Lane, Queue<string>>, clock: Clock): Documents => ({
  ...documentWork(db, queues, clock),

  async get(id): Promise<Document | null> {
    const [row] = await db.select().from(documents).where(eq(documents.id, id));
    return row ? toDocument(row) : null;
  },

  async list(entity, { limit, cursor, status, kind }) {
    const rows = await db
      .select()
      .from(documents)
      .where(
        and(
          eq(documents.entity, entity),
          gt(documents.seq, Number(cursor ?? 0)),
          status && eq(documents.status, status),
          kind && eq(documents.kind, kind),
        ),
      )
      .orderBy(documents.seq)
      .limit(limit + 1);
    return toPage(rows, limit, toDocument);
  },

  async markCorrected(id, fields, expense_ids) {
    await db
      .update(documents)
      .set({ status: "posted", reason: null, fields, expense_ids, corrected: true, lease: null, next_attempt_at: null })
      .where(eq(documents.id, id));
  },

  async markVoided(id, reason) {
    await db
      .update(documents)
      .set({ status: "failed", reason, expense_ids: [], corrected: false, lease: null, next_attempt_at: null })
      .where(eq(documents.id, id));
  },

  async uncorrectedRuns(limit) {
    const rows = await db
      .select({ run_id: documents.run_id })
      .from(documents)
      .where(
        and(
          eq(documents.status, "posted"),
          eq(documents.corrected, false),
          inArray(documents.kind, ["receipt", "invoice"]),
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
