/// <reference lib="es2026.typedarrays" />
// The picture that goes to a model with a document's OCR text.

import { isRefusal } from "../core/refusal.ts";
import type { DocumentText } from "../finance/contracts/text.ts";
import type { Picture } from "../loop/contracts/model.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { fileKey, type StoredDocument } from "./contracts/documents.ts";
import { drawPage } from "./page-picture.ts";
import { Photograph } from "./reading/task.ts";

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
