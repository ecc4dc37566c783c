import * as fc from "fast-check";
import { degrees, PDFDocument, PDFHexString } from "pdf-lib";
import sharp from "sharp";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startExecutor } from "../../../src/executor/server.ts";
import { decodeText } from "../../../src/shared/core/platform/decode.ts";
import { startExtraction } from "../../support/extraction.ts";
import { drawReceipt, RECEIPT_ROWS, writePdf } from "../../support/pictures.ts";

let worker: Awaited<ReturnType<typeof startExtraction>>;
beforeAll(async () => {
  worker = await startExtraction();
});
afterAll(() => worker.close());

const picture = drawReceipt();
const PDF_LINES = RECEIPT_ROWS.map((row) => row.join("  "));
const linesOf = async (body) => (await worker.extract(body)).text.lines.map((line) => line.text);
const edit = async (bytes: Uint8Array, change: (pdf: PDFDocument) => void) => {
  const pdf = await PDFDocument.load(bytes);
  change(pdf);
  return pdf.save();
};

const TEXT = "Café Müller\nTotal €12.50\n";
test.for([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a BOM and CRLF", Buffer.from(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`)],
  ["UTF-8 with CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["UTF-16LE", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(TEXT.replace("€", "\x80"), "latin1")],
])("text saved as %s gives the same lines", async ([, bytes]) => {
  expect(await linesOf(bytes)).toEqual(["Café Müller", "Total €12.50"]);
});

test.for(["Shop ~{12~}", "\u001b@\u001bE Café Müller", "\u001b$B Shop", "BMW Müller"])(
  "UTF-8 that holds %j is not taken for another encoding",
  (text) => expect(decodeText(Buffer.from(text))).toBe(text),
);

test.for(["utf8", "latin1"])("an accent in the last row of a long %s file is read", (encoding) => {
  const text = `${"2025-01-02,SHOP,4.00\n".repeat(20_000)}2025-01-03,CAFÉ,5.00\n`;
  expect(decodeText(Buffer.from(text, encoding)).slice(-22)).toBe(text.slice(-22));
});

const between = (before: string, hex: string, after: string) =>
  Buffer.concat([Buffer.from(before), Buffer.from(hex, "hex"), Buffer.from(after)]);

test.for([
  ["PEÑA", "5045d141"],
  ["ÉTÉ À PARÍS", "c954c920c020504152cd53"],
  ["Smørrebrød på Ærø", "536df87272656272f8642070e520c672f8"],
  ["Café Elm •••• 1234 £4", "436166e920456c6d2095959595203132333420a334"],
])("%s is read from a statement in Windows-1252", ([text, hex]) => {
  const head = `Date;Payee;Amount\n${"2025-01-02;OFFICE SHOP;4.00\n".repeat(200)}2025-01-03;`;
  expect(decodeText(between(head, hex, ";5.00\n"))).toBe(`${head}${text};5.00\n`);
});

test.for(["ÓÞÝÐUR", "Søæåøen ApS", "Crééàç Paris", "Müller Größe ÄÖÜß", "café\u00a0»\u00a0à côté"])(
  "%s stays Western, though it has four accents or signs in a row",
  (payee) => {
    const text = `Date;Payee;Amount\n2025-01-03;${payee};5.00\n`;
    expect(decodeText(Buffer.from(text, "latin1"))).toBe(text);
  },
);

test("UTF-8 that is cut inside its last character keeps the others, and a last accent alone is Windows-1252", () => {
  expect(decodeText(Buffer.from("Café £4.50\nMüller €").subarray(0, -1))).toBe("Café £4.50\nMüller \ufffd");
  expect(decodeText(Buffer.from("Total 4.50\nCafé", "latin1"))).toBe("Total 4.50\nCafé");
});

test("UTF-8 stays UTF-8, whatever it claims to be", () => {
  const page = '<meta charset="windows-1251">Аптека';
  expect(decodeText(Buffer.from(page))).toBe(page);
});

test.for(["BMW Service", "MZ Bakery", "GIFT SHOP", "[COPY]", "{Store 12}", "Shop +A-"])(
  "a receipt headed %j is plain text",
  async (head) => {
    expect(await linesOf(`${head}\nTotal 4.00`)).toEqual([head, "Total 4.00"]);
  },
);

test("JSON is read as a receipt, however it was saved", async () => {
  const result = await worker.extract(Buffer.from('\ufeff{"vendor":"Café","total":4}', "utf16le"));
  expect(result).toMatchObject({
    media_type: "application/json",
    text: { source: "json", lines: [{ text: "Café" }, { text: "Total 4.00" }] },
  });
});

test.for(['```json\n{"total": 4.5}\n```', '// May\n{"total": 4.5}', '# May\r\n{\r\n  // paid\r\n"total": 4.5}'])(
  "JSON in a fence or with comments is still JSON: %j",
  async (text) => expect(await linesOf(text)).toEqual(["Total 4.50"]),
);

test("a terminal's colour codes are dropped whole", async () => {
  expect(await linesOf("Shop\nTotal \u001b[1;32m4.00\u001b[0m")).toEqual(["Shop", "Total 4.00"]);
});

test("a PDF's rows are rebuilt from where the text stands, with pages and boxes", async () => {
  const { text } = await worker.extract(await writePdf({ rows: RECEIPT_ROWS }, { rows: [["Terms"]] }));
  expect(text.source).toBe("pdf");
  expect(text.lines.map((line) => line.text)).toEqual([...PDF_LINES, "Terms"]);
  expect(text.lines.at(-1)).toMatchObject({
    page: 2,
    box: { x: expect.closeTo(60 / 612), y: expect.closeTo(42 / 792) },
  });
});

test("a logo, a slanted watermark, overprinting and a turned page leave a PDF's rows whole", async () => {
  const pdf = await edit(await writePdf({ rows: RECEIPT_ROWS, picture, pictureWidth: 300 }), (pdf) => {
    pdf.getPage(0).drawText("PAID", { x: 200, y: 644, size: 40, rotate: degrees(30) });
    pdf.getPage(0).drawText("12.69", { x: 460.3, y: 645, size: 12 });
    pdf.getPage(0).setRotation(degrees(90));
  });
  expect(await linesOf(pdf)).toEqual([...PDF_LINES, "PAID"]);
});

test("what was typed into a PDF form stands beside its label", async () => {
  const pdf = await edit(await writePdf({ rows: [["Total"]] }), (pdf) => {
    const field = pdf.getForm().createTextField("total");
    field.setText("80.00");
    field.addToPage(pdf.getPage(0), { x: 400, y: 735, width: 80, height: 18 });
  });
  expect(await linesOf(pdf)).toEqual(["Total  80.00"]);
});

test.for([
  ["a PNG", "image/png", () => picture],
  ["a JPEG", "image/jpeg", () => sharp(picture).jpeg().toBuffer()],
  ["a WebP", "image/webp", () => sharp(picture).webp().toBuffer()],
  ["a TIFF", "image/tiff", () => sharp(picture).tiff().toBuffer()],
  ["a scanned PDF", "application/pdf", () => writePdf({ picture })],
  ["a stamped scan", "application/pdf", () => writePdf({ picture, rows: [["Received 03/20/2026"]] })],
  ["a scan behind a cover page", "application/pdf", () => writePdf({ rows: [["Claim"]] }, { picture })],
])("%s needs OCR", async ([, media_type, make]) => {
  expect(await worker.extract(await make())).toEqual({ media_type, outcome: "needs_ocr" });
});

const locked = async () =>
  edit(await writePdf({ rows: RECEIPT_ROWS }), ({ context }) => {
    const key = PDFHexString.of("ab".repeat(32));
    context.trailerInfo.Encrypt = context.register(
      context.obj({ Filter: "Standard", V: 1, R: 2, P: -4, O: key, U: key }),
    );
    context.trailerInfo.ID = context.obj([key, key]);
  });

test.for([
  ["an empty file", () => "", /empty/],
  ["a blank file", () => " \r\n\t", /blank/],
  ["a blank Notepad file", () => Uint8Array.of(0xff, 0xfe), /blank/],
  ["a file of zeros", () => new Uint8Array(500), /not text/],
  ["an AVIF", () => sharp(picture).avif({ effort: 0 }).toBuffer(), /AVIF files/],
  ["over 2 MB of text", () => "Tea 1.00\n".repeat(250_000), /2 MB/],
  ["cut-off JSON", () => '{"vendor":"Shop","total":12', /cut off/],
  ["a blank PDF", () => writePdf({}), /blank/],
  ["a cut-off PDF", async () => (await writePdf({ rows: RECEIPT_ROWS })).subarray(0, 400), /damaged/],
  ["a PDF with a password", locked, /password/],
  ["a PDF of 501 pages", () => writePdf(...Array(501).fill({})), /limit is 500/],
])("%s is unreadable, with the reason", async ([, make, reason]) => {
  expect(await worker.extract(await make())).toMatchObject({
    outcome: "unreadable",
    reason: expect.stringMatching(reason),
  });
});

test("random bytes are never taken for text", async () => {
  const noise = fc.noBias(fc.uint8Array({ minLength: 300, maxLength: 2_000 }));
  const refused = async (bytes) => (await worker.extract(bytes)).outcome === "unreadable";
  await fc.assert(fc.asyncProperty(noise, refused), { seed: 1, numRuns: 30 });
});

test("a Worker gets text, a refusal and a token fault from the real executor", async () => {
  const { url, close } = await startExecutor({ port: 0, token: "right", hold_ms: 55_000 });
  onTestFinished(close);
  expect(await worker.ocr(picture, { url, token: "right" })).toMatchObject({
    outcome: "text",
    text: { source: "ocr" },
  });
  expect(await worker.ocr(picture.subarray(0, 99), { url, token: "right" })).toMatchObject({ outcome: "unreadable" });
  expect((await worker.ocr(picture, { url, token: "wrong" })).reason).toMatch(/refused the token/);
});
