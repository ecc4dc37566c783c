import { Refusal } from "../core/refusal.ts";
import {
  entriesKey,
  MAX_TYPED_ENTRIES,
  type PictureEntry,
  type ReadEntry,
  type TypedEntry,
} from "../finance/contracts/entries.ts";
import { mergeTyping, withLinks } from "../finance/ledger/typed.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { type Document, isVoided, type StoredDocument } from "./contracts/documents.ts";
import { findDocument } from "./intake/receive.ts";
import { refile } from "./refile.ts";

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
