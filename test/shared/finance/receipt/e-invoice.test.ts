import * as fc from "fast-check";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { cii, ubl, ZUGFERD_1 } from "../../../../fuzz/samples/e-invoices.ts";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { extractText } from "../../../../src/shared/documents/extract/index.ts";
import { readEInvoice } from "../../../../src/shared/finance/receipt/e-invoice.ts";
import { judge } from "./judge.ts";

async function read(file) {
  const { text } = await extractText(typeof file === "string" ? Buffer.from(file) : file);
  const lines = text.lines.map((line) => line.text);
  const { read, ...checks } = judge(lines.join("|"), { source: text.source, date_order: null });
  return { ...read, lines, held: Object.values(checks).filter(({ result }) => result !== "pass") };
}

async function hybrid(xml, printed) {
  const pdf = await PDFDocument.create();
  const page = pdf.addPage();
  for (const [row, line] of printed.split("|").entries()) page.drawText(line, { x: 50, y: 700 - 20 * row, size: 11 });
  await pdf.attach(new TextEncoder().encode(xml), "factur-x.xml", { mimeType: "text/xml" });
  return pdf.save();
}

const INVOICE = { date: "2025-04-03", total_cents: 11900, currency: "EUR", held: [] };

test.each([
  ["CII", cii()],
  ["ZUGFeRD 1", ZUGFERD_1],
  ["UBL, with its rounding", ubl("Invoice")],
  ["CII with a prepayment", cii({ due: "69.00" })],
])("an invoice in %s gives its seller, date, currency and whole total", async (_, xml) => {
  const found = await read(xml);
  expect(found).toMatchObject(INVOICE);
  expect(found.lines).toContain("Seller: Holm & Tochter GmbH");
});

test.each([
  ["a credit note", cii({ type: "381" })],
  ["a credit note in UBL", ubl("CreditNote")],
  ["a correction with minus signs", cii({ type: "384", net: "-100.00", tax: "-19.00", gross: "-119.00" })],
])("%s gives money back", async (_, xml) => {
  expect(await read(xml)).toMatchObject({ ...INVOICE, total_cents: -11900 });
});

test("a currency that no paper receipt is read in is still kept", async () => {
  expect(await read(cii({ currency: "RON" }))).toMatchObject({ currency: "RON", held: [] });
});

test.each([
  ["data that does not add up", cii({ gross: "129.00" }), "total"],
  ["a pro-forma", cii({ type: "325" }), "document"],
])("%s is held", async (_, xml, name) => {
  expect((await read(xml)).held).toMatchObject([{ name }]);
});

test("XML that is cut off is refused with the reason", async () => {
  expect(await extractText(Buffer.from(cii().slice(0, 900)))).toMatchObject({
    outcome: "unreadable",
    reason: expect.stringContaining("cut off"),
  });
});

test.each([
  ["the same total", "Holm|03/04/2025|Total 119,00 EUR"],
  ["only what is left to pay", "Holm|Amount due 69,00"],
  ["no amounts", "Holm"],
])("a PDF whose page shows %s is read from its embedded data", async (_, printed) => {
  expect(await read(await hybrid(cii({ due: "69.00" }), printed))).toMatchObject(INVOICE);
});

test.each([
  ["another total", "Holm|Total 238,00 EUR"],
  ["the data's total as its subtotal", "Holm|Subtotal 119,00|VAT 22,61|Total 141,61"],
  ["another currency", "Holm|Total GBP 119.00"],
])("a PDF whose page shows %s is held", async (_, printed) => {
  const { held } = await read(await hybrid(cii(), printed));
  expect(held).not.toEqual([]);
});

test("a PDF whose embedded data is damaged is read from its page", async () => {
  const pdf = await hybrid(cii().slice(0, 900), "Holm|3 April 2025|Total 119,00 EUR");
  expect(await read(pdf)).toMatchObject(INVOICE);
});

test("every amount is read to the cent", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), (cents) => {
      expect(readEInvoice(cii({ gross: `${formatCents(cents)}00` })).total).toBe(cents);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("an XML invoice attached to an e-mail is read, unless its PDF comes with it", async () => {
  const part = (type, name, content) =>
    `--b\r\nContent-Type: ${type}\r\nContent-Disposition: attachment; filename="${name}"\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString("base64")}\r\n`;
  const mail = (...parts) =>
    `From: billing@example.org\r\nTo: us@example.org\r\nSubject: Invoice\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/plain\r\n\r\nIt is attached.\r\n${parts.join("")}--b--\r\n`;
  const xml = part("application/xml", "invoice.xml", cii());
  expect(await read(mail(xml, part("text/xml", "terms.xml", "<terms/>")))).toMatchObject(INVOICE);
  const pdf = part("application/pdf", "invoice.pdf", await hybrid(cii(), "Holm|Total 119,00 EUR"));
  expect(await read(mail(xml, pdf))).toMatchObject(INVOICE);
});
