import { z } from "zod";
import type { Edited } from "../books/contracts/editing.ts";
import { type JobStep, job } from "../core/job.ts";
import { Refusal } from "../core/refusal.ts";
import {
  entriesKey,
  MAX_TYPED_ENTRIES,
  type PictureEntry,
  type ReadEntry,
  type TypedEntry,
} from "../finance/contracts/entries.ts";
import type { DocumentKind } from "../finance/contracts/kinds.ts";
import { isReadBy } from "../finance/contracts/kinds.ts";
import type { StatementAnswer } from "../finance/contracts/statement.ts";
import { mergeTyping, withLinks } from "../finance/ledger/typed.ts";
import { audit } from "../work/contracts/audit.ts";
import { LEASE_MS } from "../work/contracts/lease.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { type Document, type DocumentChange, isVoided, type StoredDocument } from "./contracts/documents.ts";
import { findDocument, showDocument } from "./documents.ts";

const readEntries = async ({ files }: DocumentsDeps, { id, kind }: StoredDocument): Promise<ReadEntry[] | null> =>
  kind === "moms_ledger" ? files.json<ReadEntry[]>(entriesKey(id)) : null;

/** Null for a document that was not read as a picture of checks or of a ledger. */
export async function entriesOf(services: DocumentsDeps, document: StoredDocument): Promise<PictureEntry[] | null> {
  const entries = await readEntries(services, document);
  return entries && withLinks(entries, await services.books(document.entity).entryLinks(document.id));
}

const notPictured = (): Refusal =>
  new Refusal(
    409,
    "It was not read as a picture of a ledger or of checks. If it is one, reclassify it as moms_ledger.",
  );

export async function listEntries(services: DocumentsDeps, id: string): Promise<PictureEntry[]> {
  const entries = await entriesOf(services, await findDocument(services, id));
  if (!entries) throw notPictured();
  return entries;
}

/** The typing is kept with the document's answer, so that every later reading finds it. */
export async function typeEntries(
  services: DocumentsDeps,
  id: string,
  given: TypedEntry[],
  actor: string,
): Promise<Document> {
  const document = await findDocument(services, id);
  if (isVoided(document)) throw new Refusal(409, "The document is voided. Read it again first.");
  const read = await readEntries(services, document);
  if (!read) throw notPictured();
  const earlier = document.answer?.entries ?? [];
  const known = new Set([...read, ...earlier].map((entry) => entry.id));
  for (const entry of given) {
    if (entry.id === undefined && !entry.amount_cents) throw new Refusal(422, "An added entry needs its amount.");
    if (entry.id !== undefined && !known.has(entry.id))
      throw new Refusal(422, `The document has no entry ${entry.id}.`);
  }
  const entries = mergeTyping(earlier, given);
  if (entries.length > MAX_TYPED_ENTRIES) {
    throw new Refusal(413, `A document takes up to ${MAX_TYPED_ENTRIES} typed entries. Send the rest as a text file.`);
  }
  return refile(services, id, { answer: { ...document.answer, entries } }, { actor, action: "document.typed" });
}

const VoidJob = z.object({ id: z.string(), until: z.number() });
export const voidJob = job("void", VoidJob, (id: string, until: number) => [`void:${id}`, { id, until }]);

/** Takes out what a reading posted after its document was voided. */
export async function withdrawVoided(services: DocumentsDeps, ids: string[]): Promise<void> {
  for (const { id, entity } of (await services.documents.getAll(ids)).filter(isVoided)) {
    await services.books(entity).withdrawDocument(id, "voiding");
  }
}

/** A reading takes its own posting out again, unless it is killed first. This outlasts any that was under way. */
export async function keepVoided(services: DocumentsDeps, { id, until }: z.infer<typeof VoidJob>): Promise<JobStep> {
  const isOver = services.now().getTime() > until;
  await withdrawVoided(services, [id]);
  return isOver ? "done" : { wait_seconds: null, reason: `It sees that no reading under way posts ${id} again.` };
}

export async function voidDocument(
  services: DocumentsDeps,
  id: string,
  reason: string,
  actor: string,
): Edited<Document> {
  const { entity, status } = await findDocument(services, id);
  const mayBeReading = status === "queued" || status === "running";
  if (mayBeReading) await services.jobs.add([voidJob(id, services.now().getTime() + LEASE_MS)]);
  const changed = await services.books(entity).voidDocument(id, reason, actor);
  // A reading may have ended between the books' voiding and the record's.
  if (mayBeReading) await withdrawVoided(services, [id]);
  return { ...(await showDocument(services, id)), ...changed };
}

export async function refile(
  services: DocumentsDeps,
  id: string,
  change: DocumentChange,
  { actor, action }: { actor: string; action: string },
): Promise<Document> {
  const { entity, status } = await findDocument(services, id);
  if (!(await services.documents.change(id, change))) {
    throw new Refusal(409, "The document is being read. Try again when that is done.");
  }
  await audit(services, actor, action, id, change);
  // Pages that are joined name the same whole, and so are one touch.
  const [successor] = change.replaced_by ?? [];
  const touch = { id: successor ?? services.newId("touch"), document_id: successor ?? id };
  await services.books(entity).noteTouch({ ...touch, corrects: status === "posted" && action !== "document.typed" });
  return showDocument(services, id);
}

export async function retry(services: DocumentsDeps, id: string): Promise<Document> {
  const queued = await services.documents.reread({ id });
  const document = await showDocument(services, id);
  if (queued > 0) return document;
  throw new Refusal(409, `Only a held or failed document is read again; this one is ${document.status}.`);
}

/** Settles what a statement or a ledger could not, or changes how a posted one is read. Later answers lie over earlier ones. */
export async function answer(
  services: DocumentsDeps,
  id: string,
  given: StatementAnswer,
  actor: string,
): Promise<Document> {
  const { kind, question, answer: earlier } = await findDocument(services, id);
  if (!question && !isReadBy(kind, "statement", "ledger")) {
    throw new Refusal(409, `Only a statement or a ledger takes an answer; this is ${kind ? `a ${kind}` : "not read"}.`);
  }
  if (Object.keys(given).length === 0)
    throw new Refusal(422, "The answer is empty. The document's `question` names the field that it needs.");
  return refile(services, id, { answer: { ...earlier, ...given } }, { actor, action: "document.answered" });
}

/** Reads the document again as another kind. The books swap the old reading for the new in one transaction. */
export async function reclassify(
  services: DocumentsDeps,
  id: string,
  kind: DocumentKind,
  actor: string,
): Promise<Document> {
  const document = await findDocument(services, id);
  if (document.replaced_by.length > 0) {
    throw new Refusal(409, `Its pages are in the books as ${document.replaced_by.join(", ")}. Reclassify those.`);
  }
  if (document.kind === kind) return showDocument(services, id);
  return refile(services, id, { kind }, { actor, action: "document.reclassified" });
}
