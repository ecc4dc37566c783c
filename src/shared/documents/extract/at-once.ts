import { fileTypeFromBuffer } from "file-type";
import { type Extraction, OCR_IMAGE_TYPES } from "../contracts/executor.ts";

/** Mail servers' own headers come first, and can run to tens of kilobytes. */
const HEAD_BYTES = 65_536;

/** Enough to recognise ASCII markup in any encoding, UTF-16 included. */
const headOf = (bytes: Uint8Array, length: number): string =>
  new TextDecoder().decode(bytes.subarray(0, length)).replace(/[\0\ufffd]/g, "");

export function isHtml(bytes: Uint8Array): boolean {
  const head = headOf(bytes, 4_096).trimStart();
  // Excel's XML has a Table too.
  if (/<(?:ss:)?Workbook\s/.test(head)) return false;
  return head.startsWith("<") && /<(?:!doctype html|html|head|body|meta|table|div|p|h1|pre)[\s>]/i.test(head);
}

/** By the namespace of CII, of ZUGFeRD 1 or of UBL, which may follow a licence in a comment. */
export function isEInvoice(bytes: Uint8Array): boolean {
  const head = headOf(bytes, HEAD_BYTES).trimStart();
  return (
    head.startsWith("<") && /urn:[\w:]{1,60}:(?:CrossIndustry(?:Invoice|Document):|(?:Invoice|CreditNote)-2)/.test(head)
  );
}

/** A typed receipt may start with `From:` and `Date:` too, so a header that only mail has is required. */
export function isMessage(bytes: Uint8Array): boolean {
  if (!/^(?:From \S+ |[\w-]+:)/.test(headOf(bytes, 200))) return false;
  const [headers = ""] = headOf(bytes, HEAD_BYTES).split(/\r?\n\r?\n/, 1);
  const isMail = /^(?:(?:mime-version|message-id|return-path|content-type):|received: (?:from|by) )/im.test(headers);
  const isWhole = /^date: .{0,20} \d\d:\d\d(?::\d\d)? (?:[+-]\d{4}|GMT)/im.test(headers) && /^subject:/im.test(headers);
  return /^from:/im.test(headers) && (isMail || isWhole);
}

const PDF_MARK = [..."%PDF-"].map((letter) => letter.charCodeAt(0));

/** Mail gateways and web servers put bytes before a PDF's header, and viewers allow 1,024 of them. */
export function isPdf(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 1_024);
  return head.some((_, start) => PDF_MARK.every((byte, offset) => head[start + offset] === byte));
}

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
