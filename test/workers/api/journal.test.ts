import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import Papa from "papaparse";
import { beforeAll, expect, test } from "vitest";
import { quarterPapers } from "../../../src/shared/documents/quarter/papers.ts";
import { useMazda } from "../../cli/mazda.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });
const BEAN_CHECK = process.env.BEAN_CHECK ?? "bean-check";
const withBeancount = test.skipIf(spawnSync(BEAN_CHECK, ["--version"]).error);

const text = async (path: string) => (await server.send(path)).text();
const rowsOf = (csv: string): Json[] => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
const sum = (rows: Json[], column: string) => rows.reduce((all, row) => all + Math.round(100 * Number(row[column])), 0);
const net = (journal: Json[], account: string) => {
  const own = journal.filter((row) => row.account.startsWith(account));
  return sum(own, "debit") - sum(own, "credit");
};

function beanCheck(ledger: string) {
  writeFileSync(join(mazda.cwd, "books.beancount"), ledger);
  const { stdout, stderr } = spawnSync(BEAN_CHECK, ["--no-cache", "books.beancount"], {
    cwd: mazda.cwd,
    encoding: "utf8",
  });
  return stdout + stderr;
}

beforeAll(async () => {
  for (const { papers } of quarterPapers()) {
    await Promise.all(papers.map((paper) => server.upload(paper.text)));
    await server.idle();
  }
}, 180_000);

test.each(["from=2025-01-01&to=2025-12-31", "from=2025-02-01&to=2025-02-28", "from=2025-02-11&to=2025-03-09"])(
  "the journal, the income and the expenses agree with the reports: %s",
  async (range) => {
    const [journal, income, expenses] = await Promise.all(
      ["journal", "income", "expenses"].map(async (name) => rowsOf(await text(`/v1/exports/${name}.csv?${range}`))),
    );
    const [{ income_cents, expense_cents }] = (await server.get(`/v1/reports/activities?${range}`)).totals;
    expect(Math.min(income_cents, expense_cents)).toBeGreaterThan(0);
    expect([-net(journal, "Income"), sum(income, "amount")]).toEqual([income_cents, income_cents]);
    expect([net(journal, "Expenses"), sum(expenses, "amount")]).toEqual([expense_cents, expense_cents]);
    expect([net(journal, ""), net(journal, "Equity:Differences")]).toEqual([0, 0]);
    const { tables } = await server.get(`/v1/reports/cash?${range}`);
    const total = (key: string) =>
      tables.find((table: Json) => table.key === key)?.total.figures.at(-1).amount_cents ?? 0;
    expect(net(journal, "Assets:Bank") + net(journal, "Liabilities:Card")).toBe(total("accounts"));
    expect(0 - net(journal, "Liabilities:Owed")).toBe(total("owed"));
  },
);

test("untouched, the example quarter's income has categories and givers, and its reports open on March", async () => {
  const { items } = await server.get("/v1/income?limit=1000");
  expect(new Set(items.map(({ category }: Json) => category))).toEqual(
    new Set(["donations", "foundation_grants", "business_gifts"]),
  );
  expect(items.filter(({ giver }: Json) => giver)).toHaveLength(48);
  expect(await text("/reports/packet")).toContain("Board packet for March 2025");
});

withBeancount(
  "bean-check holds the example quarter, and any part of it, to the banks' balances",
  async () => {
    const ledger = await text("/v1/exports/expenses.beancount");
    for (const { balance_cents } of (await server.get("/v1/accounts")).items)
      expect(ledger).toMatch(new RegExp(`balance \\S+  ${(balance_cents / 100).toFixed(2)} USD`));
    expect(ledger).not.toContain("do not explain");
    expect(beanCheck(ledger)).toBe("");
    expect(beanCheck(await text("/v1/exports/expenses.beancount?from=2025-02-11&to=2025-03-09"))).toBe("");
    const lacking = ledger.split("\n\n").filter((entry) => !/^ {2}Income:/m.test(entry));
    expect(beanCheck(lacking.join("\n\n"))).toContain("Balance failed");
  },
  60_000,
);

test("the year's ZIP has accounts, check numbers, income and every paper that they name", async () => {
  const files = unzipSync(await (await server.send("/v1/exports/year.zip?year=2025")).bytes());
  const table = (name: string) => rowsOf(strFromU8(files[name]));
  const checks = table("expenses.csv").filter((row) => row.check_number && row.paid_on);
  expect(checks.length).toBeGreaterThan(2);
  for (const row of checks) expect(row).toMatchObject({ account: expect.stringContaining("4417"), owed: "" });
  expect(strFromU8(files["expenses.beancount"])).toContain(`check_number: "${checks[0].check_number}"`);
  for (const { document } of table("income.csv")) expect(files).toHaveProperty([document]);
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["journal.csv", "balances.csv", "reports/cash.csv"]));
});

withBeancount(
  "a gap, a voided payment, a split, petty cash, a person and like names all balance",
  async () => {
    const call = (path: string, body: Json = {}, method = "POST") => server.ok(method, `/v1/${path}?entity=odd`, body);
    const statement = (...rows: string[]) => ["Date,Description,Amount,Balance", ...rows].join("\n");
    const send = (...rows: string[]) => server.ingest(statement(...rows), "entity=odd&account=main");
    await send(
      "2025-01-13,ELM CAFE,-10.00,90.00",
      "2025-01-14,OAK MARKET,-20.00,70.00",
      "2025-01-15,DEPOSIT,50.00,120.00",
    );
    await send("2025-03-13,LINDEN POST,-5.00,195.00", "2025-03-14,BIRCH PRINTING,-6.00,189.00");
    const [cafe] = (await server.get("/v1/expenses?entity=odd")).items;
    await call(`expenses/${cafe.id}/void`, { reason: "Not ours" });
    const [deposit] = (await server.get("/v1/deposits?entity=odd")).items;
    const parts = Object.entries({ income: 3000, transfer: 1500, unsorted: 500 });
    await call(`rows/${encodeURIComponent(deposit.id)}/split`, {
      parts: parts.map(([kind, amount_cents]) => ({ kind, amount_cents })),
    });
    for (const [at, [name, kind]] of Object.entries({ Tín: "cash", Tin: "cash", Volunteer: "person" }).entries()) {
      const { key } = await call("accounts", { name: `${name} ${"!".repeat(at)}`, kind });
      const { id } = await call("expenses", {
        date: "2025-02-01",
        amount_cents: 700 + at,
        vendor: `Shop of ${name}`,
      });
      await call(`expenses/${id}/paid`, { account: key });
    }

    const ledger = await text("/v1/exports/expenses.beancount?entity=odd");
    expect(beanCheck(ledger)).toBe("");
    expect(ledger).toMatch(/! "" "The rows of Main do not explain.*\n.*\n {2}Assets:Bank:Main {2}80.00 USD/);
    const journal = rowsOf(await text("/v1/exports/journal.csv?entity=odd"));
    const accounts = [
      "Assets:Cash",
      "Liabilities:Person",
      "Liabilities:Owed",
      "Assets:Transfers",
      "Equity:Unsorted",
      "Income",
      "Equity:Differences",
    ];
    expect(accounts.map((account) => net(journal, account))).toEqual([-1401, -702, 0, -1500, -500, -3000, -7000]);
  },
  90_000,
);

test("the board packet is saved as one file that refers to nothing else", async () => {
  const saved = await mazda.json(["packet", "2025-02"], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
  const file = readFileSync(join(mazda.cwd, saved.body.file), "utf8");
  const [{ income_cents }] = (await server.get("/v1/reports/activities?from=2025-02-01&to=2025-02-28")).totals;
  for (const words of ["Board packet for February 2025", "The month reconciles", "Cash by account", "What is owed"])
    expect(file).toContain(words);
  expect(file).toContain((income_cents / 100).toLocaleString("en-US", { minimumFractionDigits: 2 }));
  expect(file).not.toMatch(/<script|href=|src=/);
  expect((await server.send("/v1/months/2025-13/packet")).status).toBe(422);
});
