import { Refusal } from "../core/refusal.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { fileKey } from "./contracts/documents.ts";
import { findDocument } from "./intake/receive.ts";

/** A page as a JPEG. The executor draws it once, and it is kept. */
export async function drawPage({ files, executor }: DocumentsDeps, sha256: string, page: number): Promise<Uint8Array> {
  const key = `pictures/${sha256}/${page}.jpg`;
  const kept = await files.bytes(key);
  if (kept) return kept;
  if (!executor) throw new Refusal(503, "Pages are drawn by the executor: set MAZDA_EXECUTOR_URL.");
  const bytes = await files.bytes(fileKey(sha256));
  if (!bytes) throw new Refusal(404, "The file is missing from storage. Upload it again.");
  const result = await executor.render(bytes, page);
  if (result.outcome === "wait") throw new Refusal(503, result.reason, result.retry_after_seconds);
  if (result.outcome === "unreadable") throw new Refusal(404, result.reason);
  await files.put(key, result.jpeg);
  return result.jpeg;
}

export const pagePicture = async (services: DocumentsDeps, id: string, page: number): Promise<Uint8Array> =>
  drawPage(services, (await findDocument(services, id)).sha256, page);
