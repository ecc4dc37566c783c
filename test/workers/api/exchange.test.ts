import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });
const BEAN_CHECK = process.env.BEAN_CHECK ?? "bean-check";

const TABLE = `id,parent_id,Date,Amount,Vendor,Description,Category,Currency
1,,2025-01-05,4.50,Elm Cafe,Coffee,,
2,,2025-01-05,4.50,Elm Cafe,Coffee,,
3,,2025-02-01,30.00,Oak Market,"=Say ""hi"" \\",,
4,3,,10.00,,Glue,Program supplies,
5,3,,20.00,,Bread,food_and_groceries,
6,,2025-02-09,-5.00,Oak Market,Refund,food_and_groceries,
7,,2025-02-10,8.00,Linden Post,Stamps,Mystery,EUR
`;

async function send(entity: string, body: string, query = ""): Promise<Json> {
  return (await server.send(`/v1/imports?entity=${entity}&${query}`, { method: "POST", body })).json();
}
const text = async (path: string) => (await server.send(path)).text();
const expenses = async (entity: string) => (await server.get(`/v1/expenses?entity=${entity}`)).items;
async function cli(entity: string, ...args: string[]) {
  await server.makeBooks(entity);
  return mazda.json([...args, "--entity", entity], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
}

test("equal rows stay two, a second import adds nothing, and a dry run or a bad row leaves nothing", async () => {
  expect(await send("twice", TABLE, "dry_run=true")).toMatchObject({ added: 5 });
  expect((await send("twice", `${TABLE}8,,2025-03-01,much,,,,`)).detail).toMatch(/Line 9/);
  expect(await expenses("twice")).toEqual([]);
  expect(await send("twice", TABLE)).toMatchObject({
    added: 5,
    vendors_added: expect.arrayContaining(["elm_cafe", "oak_market"]),
    unknown_categories: [{ category: "Mystery", lines: [8] }],
  });
  expect(await send("twice", TABLE)).toMatchObject({ added: 0, already_there: 5 });
});

test("a row joins the receipt that is already in the books, and its twin stays apart", async () => {
  await server.ok("POST", "/v1/vendors?entity=joined", { name: "Elm Cafe" });
  const receipt = "Elm Cafe\n2025-01-05\nCoffee 4.50\nSubtotal 4.50\nTotal $4.50\nVISA 4.50";
  expect((await server.ingest(receipt, "entity=joined&kind=receipt")).status).toBe("posted");
  await send("joined", TABLE.split("\n").slice(0, 3).join("\n"));
  expect(await expenses("joined")).toHaveLength(2);
});

test("the report counts line items once, takes refunds off, and keeps currencies apart", async () => {
  await send("report", TABLE);
  const report = await server.get("/v1/reports/expenses?entity=report");
  expect(report.totals).toMatchObject([
    { currency: "EUR", amount_cents: 800 },
    { currency: "USD", amount_cents: 3400 },
  ]);
  expect(await text("/v1/reports/expenses.csv?entity=report&from=2025-02-01")).toContain(
    "2025-02,USD,program,food_and_groceries,2,15.00",
  );
  expect(report.by_category).toContainEqual({ category: "meals", currency: "USD", count: 2, amount_cents: 900 });
});

test("an export imports back to the same books", async () => {
  await send("first", TABLE);
  const csv = await text("/v1/exports/expenses.csv?entity=first");
  expect(await send("first", csv)).toMatchObject({ added: 0 });
  await send("second", csv);
  const withoutIds = (file: string) => file.replace(/\b[a-z]+_[0-9a-f]{16}\b/g, "");
  expect(withoutIds(await text("/v1/exports/expenses.csv?entity=second"))).toBe(withoutIds(csv));
});

test("an export of several pages holds every expense of its range once", async () => {
  const rows = Array.from({ length: 1_300 }, (_, at) => `2025-0${1 + (at % 2)}-01,${at}.00,Elm Cafe`);
  await send("pages", ["date,amount,vendor", ...rows].join("\n"));
  const lines = (await text("/v1/exports/expenses.csv?entity=pages&from=2025-02-01")).trim().split("\n");
  expect([lines.length, new Set(lines).size]).toEqual([651, 651]);
});

test.skipIf(spawnSync(BEAN_CHECK, ["--version"]).error)("bean-check accepts the Beancount export", async () => {
  await send("beans", TABLE);
  const ledger = await text("/v1/exports/expenses.beancount?entity=beans");
  expect(ledger).toContain("Expenses:Program:Program-Supplies  10.00 USD");
  writeFileSync(join(mazda.cwd, "books.beancount"), ledger);
  const checked = spawnSync(BEAN_CHECK, ["books.beancount"], { cwd: mazda.cwd, encoding: "utf8" });
  expect(checked).toMatchObject({ status: 0, stderr: "" });
});

test("moved files are attached later, archived once, audited, and repaired where the field is free", async () => {
  const at = (path: string) => join(mazda.cwd, path);
  mkdirSync(at("files/2025"), { recursive: true });
  for (const name of ["files/2025/scan.txt", "files/bank.txt", "outside.txt"]) writeFileSync(at(name), name);
  symlinkSync(at("outside.txt"), at("files/outside.txt"));
  const rows = [
    "2025-08-01,1.00,Elm Cafe,C:\\old\\scan.txt,",
    "2026-01-02,2.00,Oak Market,scan.txt,file:///x/bank.txt",
  ];
  const table = ["date,amount,vendor,receipt_url,document_url", ...rows, "2025-08-03,3.00,Elm Cafe,../outside.txt,"];
  writeFileSync(at("old.csv"), table.join("\n"));

  expect(await cli("files", "import", "old.csv")).toMatchObject({ code: 3, body: { added: 3, attached: 0 } });
  const { body } = await cli("files", "import", "old.csv", "--files", "files");
  expect(body).toMatchObject({ added: 0, attached: 3, references: [{ line: 4 }] });

  const zip = await server.send("/v1/exports/year.zip?entity=files&year=2025&start_month=7");
  const entries = unzipSync(new Uint8Array(await zip.arrayBuffer()));
  const documents = Object.keys(entries).filter((name) => name.startsWith("documents/"));
  expect(documents.map((name) => strFromU8(entries[name])).sort()).toEqual(["files/2025/scan.txt", "files/bank.txt"]);
  for (const name of documents) expect(strFromU8(entries["expenses.csv"])).toContain(name);

  const audit = (await cli("files", "audit")).body;
  expect(audit).toMatchObject({ documents_checked: 2, dead: [] });
  const [free, taken, bare] = await expenses("files");
  const repaired = await cli("files", "repair", audit.shared_receipts[0].document_id);
  expect(repaired.body).toMatchObject({ moved: [free.id], left: [{ expense_id: taken.id }] });
  const moved = { ...free, receipt_url: null, document_url: free.receipt_url, documents: expect.anything() };
  expect(await expenses("files")).toEqual([moved, taken, bare]);
}, 60_000);

test("the nightly audit names a lost file with its expense, and uploading it again restores it", async () => {
  const { references } = await send("lost", "date,amount,vendor,receipt_url\n2025-01-01,1.00,Elm Cafe,a.txt");
  const [{ expense_id, field }] = references;
  const { id: document_id, sha256 } = await server.ingest("a scan", "entity=lost&kind=other");
  await server.ok("POST", "/v1/imports/references?entity=lost", { references: [{ expense_id, field, document_id }] });
  await (await server.miniflare.getR2Bucket("FILES")).delete(`files/${sha256}`);
  async function dead() {
    await server.fire("0 8 * * *");
    await server.idle();
    return (await server.get("/v1/audits/references?entity=lost")).dead;
  }
  expect(await dead()).toMatchObject([{ document_id, expense_ids: [expense_id] }]);
  const zip = await server.send("/v1/exports/year.zip?entity=lost&year=2025");
  expect(strFromU8(unzipSync(new Uint8Array(await zip.arrayBuffer()))["missing.txt"])).toContain(expense_id);
  await server.ingest("a scan", "entity=lost&kind=other");
  expect(await dead()).toEqual([]);
}, 60_000);

test("an export is of one moment, though expenses are redated while it is read", async () => {
  const rows = Array.from(
    { length: 1_600 },
    (_, at) => `2025-06-15,${at + 1}.00,Elm Cafe,Row ${at} ${"x".repeat(900)}`,
  );
  await send("moving", ["Date,Amount,Vendor,Description", ...rows].join("\n"));
  const [{ id }] = await expenses("moving");
  let isReading = true;
  const editing = (async () => {
    for (let turn = 0; isReading; turn++) {
      const edit = { date: turn % 2 ? "2025-01-01" : "2025-12-31", amount_cents: 100 + turn };
      await server.ok("PATCH", `/v1/expenses/${id}?entity=moving`, edit);
    }
  })();
  const paths = ["expenses.csv?", "expenses.beancount?", "year.zip?year=2025&"];
  const [csv, ledger, zip] = await Promise.all(
    paths.map(async (path) => (await server.send(`/v1/exports/${path}entity=moving`)).bytes()),
  ).finally(() => {
    isReading = false;
  });
  await editing;
  const files = unzipSync(zip);
  for (const file of [csv, ledger, files["expenses.csv"], files["expenses.beancount"]]) {
    expect(strFromU8(file).match(/Row 0 /g)).toHaveLength(1);
  }
  const total = (name: string, column: number) =>
    strFromU8(files[name])
      .trim()
      .split("\n")
      .slice(1)
      .reduce((sum, line) => sum + Math.round(100 * Number(line.split(",")[column])), 0);
  expect(total("report.csv", 5)).toBe(total("expenses.csv", 1));
});
