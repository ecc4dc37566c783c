import { Buffer } from "node:buffer";
import { getDocumentProxy } from "unpdf";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import type { TextLine } from "../../../finance/contracts/text.ts";
import { MAX_PDF_PAGES } from "../../contracts/documents.ts";
import { type Recognised, type Unreadable, unreadable } from "../../contracts/executor.ts";
import { embeddedInvoice, invoiceText } from "../e-invoice.ts";
import { shrinkPictures, streamsFault, TooMuch } from "./pdf-limits.ts";
import { isScan, pageLines } from "./pdf-page.ts";

const MAX_OPEN_OBJECTS = 50;
const DAMAGED_PDF = "The PDF is damaged or cut off. Download or export it again and resend it.";

/** Why a page could not be read. */
export const pageFault = (error: unknown): Unreadable =>
  error instanceof TooMuch
    ? unreadable(error.message, "Send the receipt's pages alone, or a statement as CSV.")
    : unreadable(DAMAGED_PDF);

/** PDF.js mends a file by searching from each object to the next `endobj`, which takes minutes where those are missing. */
function lacksEnds(bytes: Uint8Array): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let open = 0;
  for (let at = file.indexOf("obj"); at >= 0 && open <= MAX_OPEN_OBJECTS; at = file.indexOf("obj", at + 1)) {
    const before = file.toString("latin1", Math.max(0, at - 8), at);
    if (before.endsWith("end")) open = 0;
    else if (/\d\s+$/.test(before)) open++;
  }
  return open > MAX_OPEN_OBJECTS;
}

/** Opens a PDF for `read` and closes it after. A file that cannot be opened gives the reason instead. */
export async function withPdf<T>(
  bytes: Uint8Array,
  read: (pdf: PDFDocumentProxy) => Promise<T>,
  { pictures }: { pictures: boolean } = { pictures: true },
): Promise<T | Unreadable> {
  if (lacksEnds(bytes)) return unreadable(DAMAGED_PDF);
  const fault = streamsFault(bytes);
  if (fault) return unreadable(`${fault} Send a picture of its pages instead.`);
  // PDF.js takes the buffer it is given away from its owner, so it gets a copy.
  const copy = new Uint8Array(bytes);
  if (!pictures) shrinkPictures(copy);
  let pdf: PDFDocumentProxy;
  try {
    pdf = await getDocumentProxy(copy, { verbosity: 0 });
  } catch (error) {
    const locked = error instanceof Error && error.name === "PasswordException";
    return unreadable(locked ? "The PDF needs a password. Open it, print it to a new PDF and send that." : DAMAGED_PDF);
  }
  try {
    if (pdf.numPages <= MAX_PDF_PAGES) return await read(pdf);
    return unreadable(
      `The PDF has ${pdf.numPages} pages; the limit is ${MAX_PDF_PAGES}.`,
      "Send the receipt's pages alone.",
    );
  } finally {
    await pdf.loadingTask.destroy();
  }
}

type PdfContent = Recognised | { outcome: "needs_ocr" } | Unreadable;

async function textOf(pdf: PDFDocumentProxy): Promise<PdfContent> {
  const invoice = await embeddedInvoice(pdf);
  const pages: TextLine[][] = [];
  try {
    for (let number = 1; number <= pdf.numPages; number++) {
      const lines = await pageLines(pdf, number);
      // One scanned page is enough: it may be the one with the total. The executor keeps the others' text.
      if (!invoice && (await isScan(pdf, number, lines))) return { outcome: "needs_ocr" };
      pages.push(lines);
      (await pdf.getPage(number)).cleanup();
    }
  } catch (error) {
    return pageFault(error);
  }
  const lines = pages.flat();
  if (invoice) return invoiceText(invoice, lines);
  if (lines.length === 0) return unreadable("The PDF's pages are blank. Check that it is the right file.");
  return { outcome: "text", text: { source: "pdf", lines } };
}

export const extractPdf = (bytes: Uint8Array): Promise<PdfContent> => withPdf(bytes, textOf, { pictures: false });
