import { expect, test } from "vitest";
import { faultOf } from "../../fuzz/audit.ts";
import { READERS } from "../../fuzz/readers/index.ts";
import { fuzz } from "../../fuzz/run.ts";
import { parseJson } from "../../src/shared/core/http.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { htmlLines } from "../../src/shared/documents/extract/html/html.ts";
import { extractText } from "../../src/shared/documents/extract/index.ts";
import { readMt940 } from "../../src/shared/finance/statement/formats/mt940.ts";
import { ofxRecords } from "../../src/shared/finance/statement/formats/ofx.ts";
import { accountIn } from "../../src/shared/finance/statement/printed/head.ts";
import { decodeExport } from "../../src/shared/loop/otlp/protobuf.ts";

test.for(READERS)("the $name reader takes its samples, and reads or refuses them when damaged", async (reader) => {
  for (const sample of reader.samples) expect(await reader.read(sample)).not.toMatchObject({ outcome: "unreadable" });
  expect(await fuzz(reader, 1, 40)).toEqual([]);
});

const auditOf = (read) => faultOf({ name: "", samples: [], limit: 0, read }, "");

test.for([
  ["a fraction of a cent", () => ({ rows: [{ amount_cents: 0.5 }] })],
  ["an unsafe amount", () => ({ total_cents: 2 ** 53 })],
  ["a day that is not in the calendar", () => ({ date: "2025-02-29" })],
  ["a reason with a slip in it", () => ({ reason: "Line NaN has no date." })],
  ["a crash", () => Promise.reject(new TypeError("x is not a function"))],
])("the auditor catches %s", async ([, read]) => {
  expect(await auditOf(read)).not.toBeNull();
});

test("the auditor lets a refusal pass", async () => {
  expect(await auditOf(() => Promise.reject(new Refusal(422, "It has no rows.")))).toBeNull();
});

// Each of the rest once crashed, or ran for far longer than a test may.
test("a long mask with no digits is no account number", () => {
  expect(accountIn(`Account ${"X".repeat(400)}`)).toBeNull();
  expect(accountIn(`Account ${"X".repeat(30)}4417`)).toBe("4417");
});

test("OFX that closes no tag keeps every row and its line", () => {
  const lines = ["<OFX><STMTRS>", ...Array(50_000).fill("<STMTTRN><TRNAMT>-1.00<NAME>A &amp; B<A><B><C><D><E><F><G>")];
  const [account] = ofxRecords({ source: "text", lines: lines.map((text) => ({ text, page: 1 })) }).accounts;
  expect(account.transactions).toHaveLength(50_000);
  expect(account.transactions.at(-1)).toEqual({ line: 50_000, fields: { TRNAMT: "-1.00", NAME: "A & B" } });
});

test("a tag may have the name of an inherited property", () => {
  expect(htmlLines("<p><constructor>Total</constructor> 4.00</p>")).toEqual(["Total 4.00"]);
});

test("a PDF whose objects never end is damaged", async () => {
  const { reason } = await extractText(Buffer.from(`%PDF-1.4\n${"2 0 obj << /".repeat(50_000)}endobj`));
  expect(reason).toMatch(/damaged/);
});

test("an MT940 trailer with a long run of control codes is read at once", () => {
  const lines = [":20:1", ":60F:C250301EUR1,00", `-}${"\0".repeat(300_000)}\u2028x`].map((text) => ({ text, page: 1 }));
  const options = { date_order: null, today: "2025-07-01", layouts: {}, answer: {} };
  expect(readMt940({ source: "text", lines }, options)).toEqual(
    readMt940({ source: "text", lines: lines.with(2, { text: "-}", page: 1 }) }, options),
  );
});

test("a body of over a million empty objects is refused before they are made", () => {
  expect(() => decodeExport(Buffer.from("\n\0".repeat(1_000_001)))).toThrow("over 1,000,000 objects");
  expect(() => parseJson(Buffer.from(`[${"{},".repeat(1_000_000)}1]`))).toThrow("over 1,000,000 objects");
});
