import pLimit from "p-limit";
import { z } from "zod";
import type { Edited } from "../books/contracts/editing.ts";
import type {
  Attached,
  Imported,
  ImportOptions,
  NewReference,
  ReferenceAudit,
  Referenced,
} from "../books/contracts/exchange.ts";
import { type JobStep, job } from "../core/job.ts";
import { Refusal } from "../core/refusal.ts";
import type { DateOrder } from "../core/time.ts";
import { counted, oneLine, someOf } from "../core/wording.ts";
import { booksOrder } from "../finance/date-order.ts";
import { orderSources } from "../finance/receipt/reading.ts";
import type { StandingNotice } from "../work/contracts/notices.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { fileKey } from "./contracts/documents.ts";
import { activeRevision } from "./contracts/first-wrapper.ts";
import { todayOf } from "./contracts/reading.ts";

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

export type Import = ImportOptions & { entity: string; bytes: Uint8Array; date_order?: DateOrder; currency?: string };

export async function importTable(services: DocumentsDeps, request: Import, actor: string): Edited<Imported> {
  const extracted = await services.extractText(request.bytes);
  if (extracted.outcome !== "text") {
    const cause = extracted.outcome === "unreadable" ? extracted.reason : "The file is a picture.";
    throw new Refusal(422, `An import takes a table: XLSX or CSV. ${cause}`);
  }
  const books = services.books(request.entity);
  const [directory, { wrapper }] = await Promise.all([books.directory(), activeRevision(services)]);
  const currency = request.currency ?? directory.settings.currency;
  const { rows, ignored } = await services.readExpenses(extracted.text, {
    date_order: booksOrder({ source: null, currency }, orderSources(directory, wrapper.context_strategy.rules)),
    answered: request.date_order,
    currency,
    today: todayOf(services.now()),
  });
  const options = { dry_run: request.dry_run, corrects: request.corrects, new: request.new };
  return { ...(await books.importRows(rows, options, actor)), ignored_columns: ignored };
}

/** Attaches documents that this entity has stored, so that no reference starts out dead. */
export async function attachFiles(
  services: DocumentsDeps,
  entity: string,
  references: NewReference[],
  actor: string,
): Edited<{ items: Attached[] }> {
  const stored = await services.documents.stored(references.map(({ document_id }) => document_id));
  const own = new Set(stored.filter((document) => document.entity === entity).map(({ id }) => id));
  const stranger = references.find(({ document_id }) => !own.has(document_id));
  if (stranger) throw new Refusal(404, `There is no document ${stranger.document_id} in these books.`);
  return services.books(entity).addReferences(references, actor);
}

function noticeDeadReferences({ notices }: DocumentsDeps, entity: string, { dead }: ReferenceAudit): Promise<void> {
  // The closing colon keeps one entity's family from taking in another whose name begins alike.
  const id = `references:${entity}:`;
  const names = someOf(dead.map((lost) => oneLine(lost.name ?? lost.document_id)));
  const notice: StandingNotice = {
    id,
    kind: "upkeep",
    title: `${counted(dead.length, "supporting document is", "supporting documents are")} missing from ${entity}`,
    detail: `${names}\nUpload the same files again. For the expenses concerned, run: mazda audit --last`,
    path: "/expenses",
    mark: dead.length,
  };
  return notices.stand(id, dead.length > 0 ? [notice] : []);
}
