import pLimit from "p-limit";
import { z } from "zod";
import type { ReferenceAudit, Referenced } from "../../books/contracts/exchange.ts";
import type { JobStep } from "../../core/job.ts";
import { job } from "../../core/job.ts";
import { Refusal } from "../../core/refusal.ts";
import { noticeDeadReferences } from "../../work/notices/standing.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { fileKey } from "../contracts/documents.ts";

const CONNECTIONS = 6;

export const auditJob = job("audit", z.object({ entity: z.string() }), (entity: string) => [
  `audit:${entity}`,
  { entity },
]);

async function deadAmong(services: DocumentsDeps, page: Referenced[]): Promise<ReferenceAudit["dead"]> {
  const rows = await services.documents.stored(page.map(({ document_id }) => document_id));
  const stored = new Map(rows.map((row) => [row.id, row]));
  const dead = await pLimit(CONNECTIONS).map(page, async (referenced) => {
    const document = stored.get(referenced.document_id);
    if (document && (await services.files.has(fileKey(document.sha256)))) return [];
    const lost = document ? "The stored file is gone." : "The document's record is gone.";
    const remedy = `${lost} Upload the same file again, to the same entity: that restores every reference to it.`;
    return [{ ...referenced, name: document?.name ?? null, remedy }];
  });
  return dead.flat();
}

/** Checks one page of an entity's documents. A step that is repeated checks its page again, and counts it once. */
export async function advanceAudit(services: DocumentsDeps, { entity }: { entity: string }): Promise<JobStep> {
  const books = services.books(entity);
  const next = await books.auditPage();
  if (!(await books.recordAuditPage(next, await deadAmong(services, next.page)))) return "again";
  await noticeDeadReferences(services, entity, await latestAudit(services, entity));
  return "done";
}

export async function latestAudit(services: DocumentsDeps, entity: string): Promise<ReferenceAudit> {
  const audit = await services.books(entity).latestAudit();
  if (!audit)
    throw new Refusal(404, "No audit of these books has finished yet. POST /v1/audits/references starts one.");
  return audit;
}
