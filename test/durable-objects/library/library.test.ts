import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { cutPassages } from "../../../durable-objects/library/passages.ts";
import { refusal } from "../../support/editing.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

async function add(name: string, body: string | Uint8Array): Promise<Json> {
  const response = await server.send(`/v1/library?name=${encodeURIComponent(name)}`, { method: "POST", body });
  return { status: response.status, body: await response.json() };
}

const search = async (words: string) => (await server.get(`/v1/library/search?q=${encodeURIComponent(words)}`)).items;
const found = async (words: string) => (await search(words)).map(({ document }: Json) => document);

const docx = (body: string, parts = {}) =>
  zipSync({
    ...parts,
    "[Content_Types].xml": strToU8(
      '<Types><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    ),
    "word/document.xml": strToU8(`<w:document><w:body>${body}</w:body></w:document>`),
  });

test("every word of a text is whole in some passage, and no passage is long", async () => {
  const parts = fc.array(fc.constantFrom(" ", " ", ". ", "\n", "\n\n"), {
    minLength: 100,
    maxLength: 900,
    size: "max",
  });
  const property = fc.property(parts, (gaps) => {
    const passages = cutPassages(gaps.map((gap, at) => `word${at}x${gap}`).join(""));
    expect(new Set(passages.join(" ").match(/\w+/g))).toEqual(new Set(gaps.map((_, at) => `word${at}x`)));
    expect(Math.max(...passages.map(({ length }) => length))).toBeLessThanOrEqual(1_000);
  });
  await fc.assert(property, { seed: 8, numRuns: 30 });
  expect(cutPassages("x".repeat(2_500)).join("")).toHaveLength(2_500);
});

test("text, Markdown, HTML, PDF and DOCX are all searched", async () => {
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText("A quorum is five trustees of the board.", { x: 50, y: 700, size: 12 });
  await add("bylaws.pdf", await pdf.save());
  await add("grants.md", "[Home](index.md)\n\n# Grants\n\nRestricted gifts are tracked apart.");
  await add("cash.html", "<html><body><script>secret()</script><p>Petty cash is counted weekly.</p></body></html>");
  await add("cafe.txt", Buffer.from("\ufeffThe café's takings are banked daily.", "utf16le"));
  await add(
    "cards.docx",
    docx("<w:p><w:r><w:t>Card</w:t></w:r><w:r><w:t>holders &amp; limits</w:t><w:delText>old</w:delText></w:r></w:p>"),
  );
  const asked = ["What is a quorum?", "restricting a gift", "petty", "cafe", "secret"];
  expect(await Promise.all(asked.map(found))).toEqual([["bylaws.pdf"], ["grants.md"], ["cash.html"], ["cafe.txt"], []]);
  expect(await search("cardholder")).toMatchObject([{ text: "Cardholders & limits" }]);
});

test("a Word document's footnotes and headers are kept", async () => {
  const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const parts = {
    "word/footnotes.xml": strToU8(`<w:footnotes>${paragraph("Except for ferries.")}</w:footnotes>`),
    "word/header1.xml": strToU8(`<w:hdr>${paragraph("Superseded draft")}</w:hdr>`),
  };
  await add("fares.docx", docx(paragraph("Fares are repaid."), parts));
  expect((await search("ferries"))[0].text).toMatch(/^Fares are repaid\.\s+Except for ferries\.\s+Superseded draft$/);
});

test("the passage with most of the words comes first, and no query is syntax", async () => {
  await add("one.txt", "Lodging needs a receipt.");
  await add("two.txt", "Lodging for volunteers is capped each night.");
  for (const words of ["volunteer lodging cap", 'volunteers" AND NOT (lodging* NEAR/2 title:^x -']) {
    expect(await found(words)).toEqual(["two.txt", "one.txt"]);
  }
  for (const words of ["", '"', "*", "\u0301", "\0"]) expect(await found(words)).toEqual([]);
});

test("a text that was replaced can be put back, in place of the other or beside it", async () => {
  const earlier = async () => (await server.get("/v1/library/versions")).items;
  const restore = async (body: Json) =>
    server.ok("POST", `/v1/library/versions/${(await earlier())[0].id}/restore`, body);
  await add("Minutes.txt", "The trustees met in January.");
  await add("minutes.txt", "The trustees met in February.");
  expect([await found("january"), (await earlier())[0].name]).toEqual([[], "Minutes.txt"]);
  expect(await restore({})).toMatchObject({ outcome: "replaced" });
  expect([await found("january"), await found("february")]).toEqual([["Minutes.txt"], []]);
  await restore({ name: "February.txt" });
  expect((await found("january february")).sort()).toEqual(["February.txt", "Minutes.txt"]);

  await add("Minutes.txt", "The trustees met in March.");
  const [{ id }] = await earlier();
  await server.ok("DELETE", `/v1/library/versions/${id}`);
  expect(await server.call("POST", `/v1/library/versions/${id}/restore`)).toMatchObject(refusal(404, id));
});

test("a file replaces the one of its name, unless it cannot be read", async () => {
  const { body: first } = await add("Vans.txt", "Diesel only.");
  expect((await add("Vans.txt", "Diesel only.\r\n")).body.outcome).toBe("unchanged");
  expect((await add("vans.TXT", "Electric only.")).body).toMatchObject({ id: first.id, outcome: "replaced" });
  expect(await add("vans.txt", " \n")).toMatchObject(refusal(422, "blank"));
  expect(await add("vans.txt", "{\\rtf1 Petrol}")).toMatchObject(refusal(422, "The library takes"));
  expect(await add("vans.txt", "word ".repeat(400_001))).toMatchObject(refusal(413, "2,000,000"));
  expect([await found("diesel"), await found("electric")]).toEqual([[], ["vans.TXT"]]);

  await server.ok("DELETE", `/v1/library/${first.id}`);
  expect(await found("electric")).toEqual([]);
  expect(await server.call("DELETE", `/v1/library/${first.id}`)).toMatchObject(refusal(404, first.id));
});

test("of two edits to one version of the rules the second is refused, and every version is kept and audited", async () => {
  await server.ok("PUT", "/v1/rules", { text: "One.", based_on: 0 });
  const edits = await Promise.all(
    ["Two.", "Deux."].map((text) => server.call("PUT", "/v1/rules", { text, based_on: 1 })),
  );
  expect(edits.map(({ status }) => status).sort()).toEqual([200, 409]);
  const { text } = await server.get("/v1/rules");
  expect(await server.ok("PUT", "/v1/rules", { text, based_on: 1 })).toMatchObject({ version: 2 });
  expect((await server.get("/v1/rules/versions")).items).toMatchObject([{ version: 2 }, { version: 1, text: "One." }]);
  expect(await server.call("GET", "/v1/rules?version=3")).toMatchObject(refusal(404, "version 3"));
  const { items } = await server.get("/v1/audit?limit=1000");
  expect(items.filter(({ action }: Json) => action === "rules.changed")).toHaveLength(2);
});
