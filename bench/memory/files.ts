// Files at the limits, all made here.
import { randomBytes } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { drawObject, PDFDocument } from "pdf-lib";
import sharp from "sharp";
import { formatCents } from "../../src/shared/core/money.ts";
import { statementRows } from "../statement.ts";

export const MB = 1024 * 1024;
export const SENDER = "treasurer@example.org";

/** As many whole copies of the line as fit. */
export const repeated = (line: string, bytes: number): string =>
  line.repeat(Math.floor(bytes / Buffer.byteLength(line)));

/** A wallet's export of 15 columns. One name is not Latin, which doubles the size of the whole text in memory. */
export function wideCsv(count: number): string {
  const lines = statementRows(count, "wide").map(({ date, description, amount_cents }, at) => {
    const [name, id] = [at === 0 ? "ŁÓDŹ PAPIER" : description, `TX${String(at).padStart(15, "0")}`];
    const amount = formatCents(amount_cents);
    const cells = [date, "10:15:00", "PST", name, "Express Checkout", "Completed", "USD", amount, "0.00", amount];
    return [...cells, SENDER, `shop${at}@example.com`, id, `Order ${at}: paper, pens and toner`, `INV-${at}`]
      .map((cell) => `"${cell}"`)
      .join();
  });
  const headings = "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,From,To,Transaction ID,Item,Invoice";
  return [headings, ...lines, ""].join("\r\n");
}

export function ofx(count: number, firstPayee: string): string {
  const transactions = statementRows(count, "ofx").map(({ date, description, amount_cents }, at) => {
    const day = `${date.replaceAll("-", "")}120000.000[-5:EST]`;
    const fields = { TRNTYPE: "DEBIT", DTPOSTED: day, DTUSER: day, TRNAMT: formatCents(amount_cents) };
    const more = {
      FITID: `2025${String(at).padStart(14, "0")}`,
      NAME: at === 0 ? firstPayee : description.slice(0, 32),
      MEMO: `${description} CARD ENDING 4417`,
    };
    const tags = Object.entries({ ...fields, ...more }).map(([tag, value]) => `<${tag}>${value}\n`);
    return `<STMTTRN>\n${tags.join("")}</STMTTRN>\n`;
  });
  return `OFXHEADER:100\nDATA:OFXSGML\n\n<OFX>\n<BANKMSGSRSV1><STMTTRNRS><STMTRS>\n<CURDEF>USD
<BANKACCTFROM><BANKID>000000000<ACCTID>4417<ACCTTYPE>CHECKING</BANKACCTFROM>
<BANKTRANLIST>\n${transactions.join("")}</BANKTRANLIST>\n</STMTRS></STMTTRNRS></BANKMSGSRSV1>\n</OFX>\n`;
}

/** Noise does not compress: three bytes a pixel. */
export function picture(bytes: number): Promise<Buffer> {
  const side = Math.floor(Math.sqrt(bytes / 3.02));
  const raw = { width: side, height: side, channels: 3 } as const;
  return sharp(randomBytes(side * side * 3), { raw })
    .png({ compressionLevel: 0 })
    .toBuffer();
}

let receipts = 0;

/** A receipt in text, over a picture that gives the file its size. */
export async function pdf(bytes: number): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  const page = document.addPage();
  const side = Math.floor(Math.sqrt(bytes));
  const shape = { Subtype: "Image", Width: side, Height: side, ColorSpace: "DeviceGray", BitsPerComponent: 8 };
  const image = document.context.register(document.context.stream(randomBytes(side * side), shape));
  page.pushOperators(drawObject(page.node.newXObject("Noise", image)));
  const total = formatCents(100 * ++receipts);
  page.drawText(`QUILLON FERRIES\n03/14/2025\nCrossings ${total}\nTOTAL ${total}\nVISA ${total}`, { x: 50, y: 700 });
  return document.save();
}

const OFFICE = "application/vnd.openxmlformats-officedocument";
const zipped = (parts: Record<string, string>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
const contentTypes = (part: string, type: string): string =>
  `<Types><Override PartName="${part}" ContentType="${OFFICE}.${type}.main+xml"/></Types>`;

/** A workbook whose one sheet has these `<row>`s. */
export const xlsx = (rows: string): Uint8Array =>
  zipped({
    "[Content_Types].xml": contentTypes("/xl/workbook.xml", "spreadsheetml.sheet"),
    "xl/workbook.xml": `<workbook xmlns:r="r"><sheets><sheet name="Bank" sheetId="1" r:id="s"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="s" Target="worksheets/sheet1.xml"
      Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  });

export function sheetRows(count: number, last: string[]): string {
  const rows = statementRows(count - 1, "sheet").map((row) => [
    row.date,
    row.description,
    formatCents(row.amount_cents),
  ]);
  rows.push(last);
  const cell = (text: string, place: string): string => `<c r="${place}" t="str"><v>${text}</v></c>`;
  return [["Date", "Description", "Amount"], ...rows]
    .map(
      (cells, at) => `<row r="${at + 1}">${cells.map((text, n) => cell(text, `${"ABC"[n]}${at + 1}`)).join("")}</row>`,
    )
    .join("");
}

export function denseRows(bytes: number): string {
  const row = (at: number): string =>
    `<row r="${at}">${Array.from("ABCDEFGHIJ", (column, n) => `<c r="${column}${at}"><v>${at}.${n}1</v></c>`).join("")}</row>`;
  return Array.from({ length: bytes / row(99_999).length }, (_, at) => row(at + 1)).join("");
}

export const docx = (unpackedBytes: number): Uint8Array =>
  zipped({
    "[Content_Types].xml": contentTypes("/word/document.xml", "wordprocessingml.document"),
    "word/document.xml": `<w:body>${repeated("<w:p><w:r><w:t>The board’s word.</w:t></w:r></w:p>", unpackedBytes)}</w:body>`,
  });

/** A message of nearly that size, with one PDF attached. */
export async function email(bytes: number): Promise<string> {
  const attached = Buffer.from(await pdf(bytes * 0.72)).toString("base64");
  return [
    ...[`From: ${SENDER}`, "To: books@example.org", "Subject: Receipt", "MIME-Version: 1.0"],
    ...['Content-Type: multipart/mixed; boundary="part"', "", "--part", "Content-Type: application/pdf"],
    ...['Content-Disposition: attachment; filename="receipt.pdf"', "Content-Transfer-Encoding: base64", ""],
    attached.replace(/.{76}/g, "$&\r\n"),
    "--part--",
  ].join("\r\n");
}

const ITEMS = 500;

/** Texts that fill nearly `bytes`. Each has a character outside Latin-1, as prose does. */
const letters = (bytes: number): string[] =>
  Array.from(
    { length: ITEMS },
    (_, at) => `The board’s letter ${at}. ${repeated("The roof was mended. ", bytes / ITEMS - 700)}`,
  );

export const casesJson = (bytes: number): string =>
  JSON.stringify({ cases: letters(bytes).map((input, id) => ({ id, input, expected: "roof" })) });

export function spansJson(bytes: number): string {
  const spans = letters(bytes).map((content) => ({
    traceId: randomBytes(16).toString("hex"),
    spanId: randomBytes(8).toString("hex"),
    attributes: Object.entries({
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": JSON.stringify([{ role: "user", content }]),
      "gen_ai.output.messages": JSON.stringify([{ role: "assistant", content: "roof" }]),
    }).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  }));
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
}
