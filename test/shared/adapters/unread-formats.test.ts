import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { extractText } from "../../../src/shared/documents/extract/index.ts";

const office = (stream) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(600), Buffer.from(stream, "utf16le")]);
const zip = (name) => zipSync({ [name]: strToU8("2026-01-13,Elm,-5.00") });

test.each([
  ["BAI2", "01,BANK,CUST,260113,0800,1,,,2/\n02,CUST,BANK,1,260113,,USD,2/\n16,475,500,,1042,/\n", /as CSV, OFX/],
  ["IIF", "!TRNS\tTRNSTYPE\tDATE\tAMOUNT\nTRNS\tCHECK\t1/13/2026\t-5.00\n", /as CSV, OFX/],
  ["pain.001", '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.03"><Amt>5.00</Amt></Document>', /CAMT/],
  ["SWIFT", ":20:REF\n:23B:CRED\n:32A:260113EUR5,00\n", /MT940/],
  ["XML", "<export>\n<total>5.00</total></export>", /as CSV/],
  ["Excel 2003", '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Table></Table></Workbook>', /XLSX/],
  ["XLS", office("Workbook"), /XLSX or CSV/],
  ["DOC", office("WordDocument"), /PDF/],
  ["QBB", office("Other"), /as CSV/],
  ["Numbers", zip("Index/CalculationEngine.iwa"), /XLSX, CSV/],
  ["ZIP", zip("march.csv"), /Unpack/],
])("%s is refused by its name, with what to send instead", async (name, file, instead) => {
  const { outcome, reason } = await extractText(Buffer.from(file));
  expect([outcome, reason, reason]).toEqual([
    "unreadable",
    expect.stringContaining(name),
    expect.stringMatching(instead),
  ]);
});
