import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";

const stream = (entries: string, data: Buffer) =>
  `<< ${entries} /Length ${data.length} >>\nstream\n${data.toString("latin1")}\nendstream`;
const packed = (text: string, entries = "") => stream(`${entries} /Filter /FlateDecode`, deflateSync(text));

const RECEIPT = "BT /F1 12 Tf 72 700 Td (Oak Books) Tj 0 -20 Td (2025-03-14) Tj 0 -20 Td (TOTAL 12.00) Tj ET\n";

/** Every page draws `content`. The `others` are objects 5 and on, and the XObjects /X5 and on. */
function pdfOf(content: string, others: string[] = [], pages = 1) {
  const names = others.map((_, at) => `/X${at + 5} ${at + 5} 0 R`).join(" ");
  const kids = Array.from({ length: pages }, (_, at) => `${at + 5 + others.length} 0 R`);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages} /Kids [${kids.join(" ")}] /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> /XObject << ${names} >> >> >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    content,
    ...others,
    ...kids.map(() => "<< /Type /Page /Parent 2 0 R /Contents 4 0 R >>"),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF`, "latin1");
}

const form = (text: string) => packed(text, "/Subtype /Form /BBox [0 0 612 792]");
/** Nine forms, each of which draws the next ten times. */
const nested = (innermost: string) =>
  pdfOf(packed(`${RECEIPT}/X5 Do`), [
    ...Array.from({ length: 9 }, (_, at) => form(`/X${at + 6} Do `.repeat(10))),
    form(innermost),
  ]);

export const inflatingPdf = () => pdfOf(packed(RECEIPT + " ".repeat(30_000_000)));
export const scribbledPdf = () => pdfOf(packed(RECEIPT + "1 1 m 2 2 l S\n".repeat(200_000)), [], 100);
export const nestedTextPdf = () => nested(RECEIPT);
export const nestedPathsPdf = () => nested("1 1 m 2 2 l S");
/** Each two bytes stand for 128 spaces, under a filter that no count looks through. */
export const runLengthPdf = () =>
  pdfOf(stream("/Filter [/FlateDecode /RunLengthDecode]", deflateSync(Buffer.alloc(16_000_000, Buffer.of(129, 32)))));

/** A picture of 400 megapixels. With `text`, it is a logo on a receipt. */
export const hugePicturePdf = ({ text }: { text: boolean }) =>
  pdfOf(packed(`${text ? `${RECEIPT}q 50 0 0 50 400 700 cm` : "q 612 0 0 792 0 0 cm"} /X5 Do Q`), [
    stream(
      "/Subtype /Image /Width 20000 /Height 20000 /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter [/FlateDecode /RunLengthDecode]",
      deflateSync(Buffer.alloc(18_750_000, Buffer.of(129, 200))),
    ),
  ]);

export function sharedStringsXlsx() {
  const rows = Array.from(
    { length: 2_000 },
    (_, at) => `<row r="${at + 1}"><c r="A${at + 1}" t="s"><v>0</v></c></row>`,
  );
  const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = {
    "[Content_Types].xml":
      '<Types><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONS}"><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="${RELATIONS}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="b" Type="${RELATIONS}/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
    "xl/sharedStrings.xml": `<sst><si><t>${"word ".repeat(6_000)}</t></si></sst>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

export const mailWith = (pdf: Buffer) =>
  `From: shop@example.com\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: application/pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n${pdf.toString("base64")}\r\n--b--\r\n`;
