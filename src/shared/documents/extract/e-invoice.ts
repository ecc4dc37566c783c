import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { formatCents } from "../../core/money.ts";
import { decodeText } from "../../core/platform/decode.ts";
import type { TextLine } from "../../finance/contracts/text.ts";
import { findCurrency } from "../../finance/receipt/currency.ts";
import { type EInvoice, eInvoiceLines, readEInvoice } from "../../finance/receipt/e-invoice.ts";
import { toLines } from "../../finance/receipt/lines.ts";
import { checkTotal } from "../../finance/receipt/total/check-total.ts";
import { FIXED_RULES, vocabularyOf } from "../../finance/receipt/total/labels.ts";
import { findTotal } from "../../finance/receipt/total/total.ts";
import type { Recognised } from "../contracts/executor.ts";

/** The XML may carry attachments of its own. */
const MAX_XML_BYTES = 10 * 1024 * 1024;
const MAX_ATTACHMENTS = 4;

export const xmlInvoice = (bytes: Uint8Array): EInvoice | null =>
  bytes.length > MAX_XML_BYTES ? null : readEInvoice(decodeText(bytes));

/** The Factur-X or ZUGFeRD data in a PDF. Where it is missing, incomplete or damaged, the pages are still there to be read. */
export async function embeddedInvoice(pdf: PDFDocumentProxy): Promise<EInvoice | null> {
  const attachments = [...((await pdf.getAttachments().catch(() => null)) ?? [])];
  for (const [id] of attachments.filter(([, { filename }]) => /\.xml$/i.test(filename)).slice(0, MAX_ATTACHMENTS)) {
    const bytes = await pdf.getAttachmentContent(id).catch(() => null);
    const invoice = bytes && xmlInvoice(bytes);
    if (invoice?.currency && invoice.date) return invoice;
  }
  return null;
}

/** The pages' total, where it is plainly not the data's: in another currency, confirmed by their sums, or all they show. */
function otherTotal({ total, due, currency }: EInvoice, pages: TextLine[]): string | undefined {
  const text = pages.map((line) => line.text).join("\n");
  const lines = toLines({ text, source: "pdf" });
  const found = findTotal(lines, vocabularyOf(FIXED_RULES).total);
  if (found?.entry.role !== "total") return undefined;
  const printed = findCurrency(lines, found.entry.line, currency ?? "USD", false);
  // A bare "$" may be any country's, and a page may give the tax in a second currency.
  const named = printed.line && !printed.rival && !printed.line.text.includes("$");
  if (currency && named && printed.currency !== currency && !text.includes(currency))
    return `${printed.currency} ${formatCents(found.cents)}`;
  if ([total, due].some((own) => own === found.cents || own === -found.cents)) return undefined;
  const shown = lines.some(({ amounts }) => amounts.some(({ cents }) => Math.abs(cents) === Math.abs(total)));
  return !shown || checkTotal(lines, found, found.cents, false).result === "pass"
    ? formatCents(found.cents)
    : undefined;
}

/** An e-invoice's text. A different total on its pages is put beside its own, so that the judge holds it and shows both. */
export function invoiceText(invoice: EInvoice, pages: TextLine[] = []): Recognised {
  const other = otherTotal(invoice, pages);
  const rival = other ? [`Total: ${other} on the page, unlike the PDF's embedded data`] : [];
  const lines = [...eInvoiceLines(invoice), ...rival].map((text) => ({ text, page: 1 }));
  return { outcome: "text", text: { source: "json", lines } };
}
