/// <reference lib="es2026.typedarrays" />
// The picture that goes to a model with a document's OCR text.
import { isRefusal, Refusal } from "../core/refusal.ts";
import type { DocumentText } from "../finance/contracts/text.ts";
import type { Picture } from "../loop/contracts/model.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { fileKey, type StoredDocument } from "./contracts/documents.ts";
import { Photograph } from "./contracts/reading.ts";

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

/** For all of a document's pictures. Six times this, in base64 and again in a request's body, fits a Worker's memory. */
const MAX_PICTURE_BYTES = 2_000_000;

/** The file itself if a model takes it, else its first and last pages, which have the seller and the total. */
export function photographOf({ sha256, media_type, size }: StoredDocument, text: DocumentText): Photograph | undefined {
  const whole = size <= MAX_PICTURE_BYTES ? Photograph.safeParse({ sha256, media_type }).data : undefined;
  if (whole || text.source !== "ocr") return whole;
  const pages = new Set([text.lines[0]?.page ?? 1, text.lines.at(-1)?.page ?? 1]);
  return { sha256, media_type: "image/jpeg", pages: [...pages] };
}

/** A page that cannot be drawn is left out, and the model has the text all the same. */
export async function pictureFiles(services: DocumentsDeps, { sha256, pages }: Photograph): Promise<Uint8Array[]> {
  if (!pages) return [(await services.files.bytes(fileKey(sha256))) ?? []].flat();
  const drawn: Uint8Array[] = [];
  for (const page of pages) {
    try {
      drawn.push(await drawPage(services, sha256, page));
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  return drawn;
}

export async function picturesOf(services: DocumentsDeps, photograph: Photograph | undefined): Promise<Picture[]> {
  if (!photograph) return [];
  let room = MAX_PICTURE_BYTES;
  return (await pictureFiles(services, photograph)).flatMap((bytes) => {
    if (bytes.length > room) return [];
    room -= bytes.length;
    return { media_type: photograph.media_type, base64: bytes.toBase64() };
  });
}
