// The audit's progress and its latest result. They are no part of the books, so the history does not record them.

import { and, eq, isNotNull, isNull, lt } from "drizzle-orm";
import type { AuditPage, ReferenceAudit, Referenced } from "../../../src/shared/books/contracts/exchange.ts";
import { referencedDocuments, sharedReceipts } from "../posting/references.ts";
import { dbOf } from "../query.ts";
import { referenceAudits as audits, referenceFindings as findings } from "../tables.ts";

type Kind = typeof findings.$inferSelect.kind;

const running = (sql: SqlStorage): typeof audits.$inferSelect | undefined =>
  dbOf(sql).select().from(audits).where(isNull(audits.finished_at)).get();

/** The next documents to check. It starts an audit when none is under way. */
export function auditPage(sql: SqlStorage, now: Date): AuditPage {
  if (!running(sql)) dbOf(sql).insert(audits).values({ started_at: now.toISOString() }).run();
  const after = running(sql)?.after ?? "";
  return { after, page: referencedDocuments(sql, after) };
}

/** True once the audit is finished, which an empty page does. */
export function recordAuditPage(
  sql: SqlStorage,
  now: Date,
  { after, page }: AuditPage,
  dead: ReferenceAudit["dead"],
): boolean {
  const run = running(sql);
  if (run?.after !== after) return run === undefined;
  const db = dbOf(sql);
  const keep = (kind: Kind, found: Referenced[]): void => {
    for (const finding of found) db.insert(findings).values({ audit: run.seq, kind, finding }).run();
  };
  const last = page.at(-1);
  if (last) {
    keep("dead", dead);
    const documents_checked = run.documents_checked + page.length;
    db.update(audits).set({ after: last.document_id, documents_checked }).where(eq(audits.seq, run.seq)).run();
    return false;
  }
  keep("shared", sharedReceipts(sql));
  db.update(audits).set({ finished_at: now.toISOString() }).where(eq(audits.seq, run.seq)).run();
  db.delete(audits).where(lt(audits.seq, run.seq)).run();
  db.delete(findings).where(lt(findings.audit, run.seq)).run();
  return true;
}

export function latestAudit(sql: SqlStorage): ReferenceAudit | null {
  const db = dbOf(sql);
  const run = db.select().from(audits).where(isNotNull(audits.finished_at)).get();
  if (!run?.finished_at) return null;
  const { seq, after: _, ...facts } = run;
  const found = <Finding extends Referenced>(kind: Kind): Finding[] =>
    db
      .select()
      .from(findings)
      .where(and(eq(findings.audit, seq), eq(findings.kind, kind)))
      .all()
      .map(({ finding }) => finding as Finding);
  return { ...facts, finished_at: run.finished_at, dead: found("dead"), shared_receipts: found("shared") };
}
