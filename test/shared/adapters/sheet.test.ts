import { strToU8, zipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startExtraction } from "../../support/extraction.ts";

let worker: Awaited<ReturnType<typeof startExtraction>>;
beforeAll(async () => {
  worker = await startExtraction();
}, 120_000);
afterAll(() => worker.close());

const TYPE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const words = (place, text) => `<c r="${place}" t="inlineStr"><is><t>${text}</t></is></c>`;
const sheet = (rows) => `<worksheet><sheetData>${rows}</sheetData></worksheet>`;

function workbook({ from1904 = 0, count = 1, padding = 0, below = "" }) {
  const rows = Array.from({ length: count }, (_, index) => index + 2).map(
    (at) =>
      `<row r="${at}"><c r="A${at}" s="1"><v>${46023.99 - from1904 * 1462}</v></c>${words(`B${at}`, "Elm")}<c r="C${at}"><v>-5.1000000000000005</v></c></row>`,
  );
  const parts = {
    "[Content_Types].xml":
      '<Types><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
    "xl/workbook.xml": `<workbook><workbookPr date1904="${from1904}"/><sheets><sheet name="Notes" sheetId="1" r:id="a"/><sheet name="Rows" sheetId="2" r:id="b"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="${TYPE}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="b" Type="${TYPE}/worksheet" Target="worksheets/sheet2.xml"/><Relationship Id="c" Type="${TYPE}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    "xl/worksheets/sheet1.xml": sheet(`<row r="1">${words("A1", "Read me")}</row>${" ".repeat(padding)}`),
    "xl/worksheets/sheet2.xml": sheet(
      `<row r="1">${words("A1", "Date")}${words("B1", "Payee")}${words("C1", "Amount")}</row>${rows.join("")}${below}`,
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

test.each([0, 1])("the sheet of transactions keeps its days and cents (1904 dates: %i)", async (from1904) => {
  const { text } = await worker.extract(workbook({ from1904, count: 10_000 }));
  expect(text.lines.slice(0, 2).map((line) => line.text)).toEqual(["Date\tPayee\tAmount", "2026-01-01\tElm\t-5.1"]);
  expect(text.lines.filter((line) => line.text)).toHaveLength(10_001);
});

test("a workbook that unpacks past the limit is refused", async () => {
  expect((await worker.extract(workbook({ padding: 21 * 1024 * 1024 }))).reason).toMatch(/20 MB/);
});

test.for([
  [`<row r="1048576">${words("XFD1048576", "x")}</row>`, /stray cell/],
  ['<row r="1e21"></row>', /damaged/],
  [`<row r="9">${words("B      9", "x")}</row>`, /damaged/],
])("a workbook with %s is refused before its empty cells are filled in", async ([below, reason]) => {
  expect((await worker.extract(workbook({ below }))).reason).toMatch(reason);
});

test("a far cell that has only a colour does not count", async () => {
  const { outcome } = await worker.extract(workbook({ below: '<row r="9000"><c r="XFD9000" s="1"/></row>' }));
  expect(outcome).toBe("text");
});

test.for(["</", "<v>"])("a workbook with a %s that never ends is damaged", async (start) => {
  expect((await worker.extract(workbook({ below: start + "@.".repeat(200_000) }))).reason).toMatch(/damaged/);
});
