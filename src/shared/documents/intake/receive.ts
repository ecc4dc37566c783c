import { sha256 } from "../../core/digest.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { fileKey, type NewDocument, type StoredDocument } from "../contracts/documents.ts";

export type Upload = Pick<NewDocument, "entity" | "name" | "kind" | "account" | "media_type"> & { bytes: Uint8Array };

/** The same bytes are the same document, within one entity's books. */
export const documentId = async (entity: string, contentHash: string): Promise<string> =>
  `doc_${(await sha256(`${entity}/${contentHash}`)).slice(0, 20)}`;

/** Stores the file, then the row that owes its reading. Once this returns, a crash loses nothing. */
export async function receive(
  services: DocumentsDeps,
  { bytes, ...upload }: Upload,
): Promise<{ id: string; isNew: boolean }> {
  const hash = await sha256(bytes);
  const id = await documentId(upload.entity, hash);
  await services.files.put(fileKey(hash), bytes);
  return { id, isNew: await services.documents.add({ ...upload, id, sha256: hash, size: bytes.length }, bytes) };
}

export async function findDocument(services: DocumentsDeps, id: string): Promise<StoredDocument> {
  const document = await services.documents.get(id);
  if (!document) throw new Refusal(404, `There is no document ${id}.`);
  return document;
}
