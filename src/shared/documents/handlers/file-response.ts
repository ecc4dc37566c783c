import { create as contentDisposition } from "content-disposition";
import type { Document } from "../contracts/documents.ts";

/** The types that a browser shows without running anything in them. */
const SHOWN = new Set(["image/jpeg", "image/png", "image/webp", "application/pdf", "text/plain"]);

/** An uploaded file, served so that it can never act as a page of ours. */
export function fileResponse(
  body: ReadableStream,
  { name, media_type }: Pick<Document, "name" | "media_type">,
): Response {
  const shownAs = media_type !== null && SHOWN.has(media_type) ? media_type : null;
  return new Response(body, {
    headers: {
      "content-type": shownAs ?? "application/octet-stream",
      "content-disposition": contentDisposition(name, { type: shownAs ? "inline" : "attachment" }),
      "content-security-policy": "default-src 'none'; sandbox",
      "x-content-type-options": "nosniff",
    },
  });
}
