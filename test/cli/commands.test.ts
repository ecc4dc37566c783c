import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inventReceipts } from "../../simulation/receipts/receipts.ts";
import { USUAL_SHOPS } from "../../simulation/receipts/shops.ts";
import { MAX_DOCUMENT_BYTES } from "../../src/shared/documents/contracts/documents.ts";
import { useServer } from "../support/server.ts";
import { example, useMazda } from "./mazda.ts";

const mazda = useMazda({ inProcess: true });
// With no executor, a picture has to wait.
const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
const env = () => ({ MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const run = (...args: string[]) => mazda.run(args, env());
const json = (...args: string[]) => mazda.json(args, env());
const here = (path: string) => join(mazda.cwd, path);

describe("documents", () => {
  test("ingest searches folders, skips junk, and carries on past a file that it cannot send", async () => {
    mkdirSync(here("box/march"), { recursive: true });
    copyFileSync(example("receipts/grocery.txt"), here("box/march/a & b #1.txt"));
    symlinkSync(here("box"), here("box/march/loop"));
    for (const name of [".DS_Store", "Thumbs.db", "empty.txt", "huge.pdf"]) writeFileSync(here(`box/${name}`), "");
    truncateSync(here("box/huge.pdf"), MAX_DOCUMENT_BYTES + 1);

    await server.makeBooks("folders");
    const { code, body } = await json("ingest", "missing.txt", "box", "--entity", "folders");
    expect(code).toBe(1);
    expect(body.items).toMatchObject([
      { file: "missing.txt", status: "not_sent", reason: expect.stringContaining("no such file") },
      { file: "box/empty.txt", reason: expect.stringContaining("empty") },
      { file: "box/huge.pdf", status: "not_sent", reason: expect.stringContaining("25 MB") },
      { status: "posted", document: { name: "a & b #1.txt", entity: "folders" } },
    ]);

    const again = await run("ingest", "box/march/a & b #1.txt", "--entity", "folders");
    expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining("1 was there already") });
  });

  test("ingest does not wait for ever on a service that is not there", async () => {
    await server.makeBooks("waiting");
    const { code, stdout } = await run("ingest", example("receipts/cafe-scan.png"), "--entity", "waiting");
    expect(code).toBe(3);
    expect(stdout).toContain("1 waiting for a service");
  });

  test("the list of expenses tells a receipt that is owed from one that shows cash", async () => {
    await server.makeBooks("owed");
    await run("ingest", example("receipts/grocery.txt"), example("receipts/plumber.txt"), "--entity", "owed");
    const { stdout } = await run("expenses", "--entity", "owed");
    expect(stdout).toMatch(/AMOUNT +OWED .*\n.* 38.88 USD +- +PEBBLEBROOK.*\n.* 345.00 USD +345.00 +COPPERLINE/);
  });

  test("an import does not count as new a vendor that a document has named", async () => {
    await server.makeBooks("named");
    await run("ingest", example("receipts/stationery.json"), "--entity", "named");
    const table =
      "Date,Vendor,Amount\n2024-11-04,Millrace Properties,950.00\n2024-11-18,Inkwell Corner Stationery,22.10\n";
    writeFileSync(here("named.csv"), table);
    const { body } = await json("import", "named.csv", "--entity", "named");
    expect(body).toMatchObject({ added: 2, vendors_added: ["millrace_properties"] });
  });

  test("the help says where the manual and the examples are", async () => {
    const folder = (await mazda.launch(["--help"])).stdout.match(/examples\/ are in (.+)/)?.[1];
    for (const file of ["docs/guide/first-month.md", "examples/receipts"]) {
      expect(existsSync(`${folder}/${file}`), file).toBe(true);
    }
  });

  test("a held receipt is reviewed, corrected and then booked", async () => {
    await server.makeBooks("held");
    const entity = ["--entity", "held"];
    const { code, body } = await json("ingest", example("receipts/hardware-wrong-sum.txt"), ...entity);
    const { id, reason } = body.items[0].document;
    expect(code).toBe(3);
    expect(await mazda.launch(["review", ...entity], env())).toMatchObject({
      code: 3,
      stdout: expect.stringContaining(reason),
    });
    expect(await json("retry", id)).toMatchObject({ code: 3, body: { status: "held" } });

    const corrected = await json("correct", id, "--total", "$34.56", "--vendor", "Tin Kettle Hardware");
    expect(corrected).toMatchObject({ code: 0, body: { status: "posted", fields: { total_cents: 3456 } } });
    expect((await run("expenses", ...entity)).stdout).toContain("1 expense: 34.56 USD");
    expect((await run("expenses", "--month", "2025-04", ...entity)).stdout).toContain("1 expense: 34.56 USD");
    expect((await run("expenses", "--month", "2025-05", ...entity)).stdout).toContain("No expense fits that.");
    expect(await run("review", ...entity)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Nothing waits for a person\.\n\nOptional: .* 1 guess/),
    });
  });

  test("verify writes a report in the date order asked for, and posts nothing", async () => {
    const text = readFileSync(example("receipts/grocery.txt"), "utf8").replace("18 Mar 2025", "03/04/2025");
    writeFileSync(here("one.txt"), text);
    await server.makeBooks("verify");
    const { code, body } = await json("verify", "one.txt", "--date-order", "dmy", "--entity", "verify");
    expect(code).toBe(0);
    expect(body.fields).toMatchObject({ date: "2025-04-03", total_cents: 3888 });
    expect(readFileSync(here("one.report.html"), "utf8")).toContain("38.88");
    expect((await server.get("/v1/documents?entity=verify")).items).toEqual([]);
  });
});

test("failed cases lead to a proposal, which is approved and rolled back", async () => {
  expect(await run("rollback")).toMatchObject({ code: 1, stderr: expect.stringContaining("first revision") });
  expect(await json("improve")).toMatchObject({ code: 0, body: { proposals: [] } });

  const cases = inventReceipts(USUAL_SHOPS, 8).map(({ name, text, truth: { date, total_cents } }) => ({
    id: name,
    input: { text },
    expected: { date, total_cents },
  }));
  await server.ok("POST", "/v1/agents/mazda/cases", { cases });
  const { code, body } = await json("improve");
  const [{ id, baseline_id, status }] = body.proposals;
  expect([code, status]).toEqual([3, "awaiting_approval"]);
  expect((await run("proposals", id)).stdout).toMatch(/date_order = "DMY".*usefulness +passed/s);

  expect((await json("approve", id)).body.status).toBe("active");
  expect((await run("reject", id)).code).toBe(1);
  expect((await json("revisions")).body.items).toMatchObject([{ active: false }, { active: true, proposal_id: id }]);
  expect((await json("rollback")).body.revision_id).toBe(baseline_id);
  expect((await run("proposals")).stdout).toContain("rolled_back");
});

test.each([
  [["correct", "x", "--total", "12.505"], "an amount such as"],
  [["correct", "x", "--date", "2025-02-30"], "a real date"],
  [["ingst"], "Did you mean ingest?"],
])("bad usage exits with 2 and says what is wrong: %j", async (args, message) => {
  expect(await mazda.launch(args, env())).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a wrong token ends the command with the server's reason", async () => {
  const result = await mazda.launch(["ingest", example("receipts"), "--json"], { ...env(), MAZDA_TOKEN: "wrong" });
  expect(result).toEqual({
    code: 1,
    stdout: "",
    stderr: "mazda: The bearer token is not valid, or has been revoked.\n",
  });
});

describe("eval", () => {
  const lines = (...rows: unknown[]) => rows.map((row) => JSON.stringify(row)).join("\r\n\r\n");

  test("it counts right, posted and wrongly posted receipts, away from the user's books", async () => {
    copyFileSync(example("receipts/stationery.json"), here("stationery.json"));
    const text = (name: string) => readFileSync(example(`receipts/${name}`), "utf8");
    const labels = lines(
      { id: "right", file: "stationery.json", date_iso: null, total_cents: 4860 },
      { id: "mislabelled", text: text("grocery.txt"), date: "2025-03-19", total_cents: 3888 },
      { id: 3, text: text("hardware-wrong-sum.txt") },
    );
    writeFileSync(here("labels.jsonl"), `\ufeff${labels}`);
    const { stdout } = await mazda.launch(["eval", "labels.jsonl", "--misses", "--json"], env());
    expect(JSON.parse(stdout)).toMatchObject({
      right: { count: 1, of: 2 },
      posted: { count: 2, of: 3 },
      wrong_among_posted: { count: 1, of: 2 },
      hold_reasons: [{ count: 1 }],
      misses: [{ id: "mislabelled" }],
    });
    expect((await server.get("/v1/documents")).items).toEqual([]);
  });

  test("it names a bad line", async () => {
    writeFileSync(
      here("bad.jsonl"),
      lines({ id: 1, text: "a", total_cents: 1 }, { id: 2, text: "b", total_cents: 1.5 }),
    );
    expect(await run("eval", "bad.jsonl")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("line 3: total_cents"),
    });
  });
});
