import { fileTypeFromBuffer } from "file-type";
import { OCR_IMAGE_TYPES } from "../contracts/executor.ts";
import type { Extraction } from "../contracts/extraction.ts";
import { isEInvoice, isHtml, isMessage, isPdf } from "./html/markup.ts";

/** In bytes or characters. Plain text holds nothing that expands, so this much of it is soon read, whatever it says. */
export const SHORT_TEXT = 32_768;
/** Enough for a signature. Given more, the library would unpack an archive to see what it holds. */
const SIGNATURE_BYTES = 4_100;

/** A GIF's signature is three letters, which "GIFT SHOP" has too. */
export const isPicture = (bytes: Uint8Array, mime: string): boolean =>
  OCR_IMAGE_TYPES.includes(mime) && (mime !== "image/gif" || bytes[3] === "8".charCodeAt(0));

/** What `extractText` would give for a picture or for short plain text. Null for a file that has to be opened. */
export async function extractAtOnce(bytes: Uint8Array): Promise<Extraction | null> {
  if (bytes.length === 0 || isMessage(bytes) || isHtml(bytes)) return null;
  const type = await fileTypeFromBuffer(bytes.subarray(0, SIGNATURE_BYTES)).catch(() => null);
  if (type && isPicture(bytes, type.mime)) return { media_type: type.mime, outcome: "needs_ocr" };
  if (type !== undefined || bytes.length > SHORT_TEXT || isPdf(bytes) || isEInvoice(bytes)) return null;
  return (await import("./plain.ts")).extractPlain(bytes);
}
