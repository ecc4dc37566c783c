import { fileTypeFromBuffer } from "file-type";
import type { Extraction } from "../contracts/executor.ts";
import { unreadable } from "../contracts/executor.ts";
import { isEInvoice, isHtml, isMessage, isPdf, isPicture } from "./at-once.ts";
import { refuseBinary } from "./unread-formats.ts";

/** The text of a file, or what stands in the way. Goes by the content: names and declared types are often wrong. */
export async function extractText(bytes: Uint8Array): Promise<Extraction> {
  if (bytes.length === 0) {
    return { media_type: "application/octet-stream", ...unreadable("The file is empty. Save it again and resend it.") };
  }
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (isMessage(bytes)) {
    const content = await (await import("./message.ts")).readMessage(bytes, extractText);
    return { ...(content.outcome === "needs_ocr" ? { outcome: "needs_ocr" } : content), media_type: "message/rfc822" };
  }
  if (isHtml(bytes)) return { media_type: "text/html", ...(await import("./html/html.ts")).extractHtml(bytes) };
  if (type && isPicture(bytes, type.mime)) return { media_type: type.mime, outcome: "needs_ocr" };
  if (type?.ext === "pdf" || (!type && isPdf(bytes))) {
    const { extractPdf } = await import("./pdf/pdf.ts");
    return { media_type: "application/pdf", ...(await extractPdf(bytes)) };
  }
  if (type && ["xlsx", "xlsm", "ods"].includes(type.ext))
    return (await import("./sheet.ts")).extractSheet(bytes, type.mime);
  if (isEInvoice(bytes)) {
    const { invoiceText, xmlInvoice } = await import("./e-invoice.ts");
    const invoice = xmlInvoice(bytes);
    const reason = "The XML invoice states no total, is cut off or has over 10 MB. Send the invoice as a PDF.";
    return { media_type: "application/xml", ...(invoice ? invoiceText(invoice) : unreadable(reason)) };
  }
  // Signatures are as short as two letters, so a receipt from "BMW Service" looks like a bitmap. Text comes first.
  const plain = type?.ext === "rtf" || type?.ext === "cfb" ? null : (await import("./plain.ts")).extractPlain(bytes);
  return plain ?? { media_type: type?.mime ?? "application/octet-stream", ...refuseBinary(bytes, type?.ext) };
}
