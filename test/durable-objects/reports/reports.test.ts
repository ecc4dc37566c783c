import { expect, test } from "vitest";
import { receipt, row, statement } from "../../support/paperwork.ts";
import { bill } from "../../support/payments.ts";
import { amountsOf, figuresOf, reportingBooks, sum } from "../../support/reports.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

const checking = (...rows: Json[]) => statement("s", rows, { account: "checking" });
const RENT = [row("2024-02-29", -90_000, "HOLT PROPERTIES"), row("2025-02-03", -100_001, "HOLT PROPERTIES")];
const FEBRUARY = { from: "2025-02-01", to: "2025-02-28" };

async function renting(...more: Json[]) {
  const books = await reportingBooks(server, checking(...RENT, ...more));
  await books.categorise("holt", "rent");
  const send = async (method: string, path: string, body?: string) => {
    const headers = { authorization: `Bearer ${server.token}`, "content-type": "text/csv" };
    const reply = await fetch(`${server.url}${path}?entity=${books.entity}`, { method, body, headers });
    return { status: reply.status, text: await reply.text() };
  };
  return { ...books, send };
}

test("empty books give empty reports, and a bad period is refused", async () => {
  const books = await reportingBooks(server);
  expect(await books.report("activities")).toMatchObject({ totals: [], tables: [], basis: "accrual" });
  for (const name of ["cash", "payees", "givers"])
    expect(await books.report(name)).toMatchObject({ tables: [], basis: "cash" });
  for (const query of ["from=2025-02-01&to=2025-01-01", "year=2025&from=2025-01-01", "fund=none", "basis=modified"])
    expect((await books.call("GET", `/v1/reports/activities?${query}`)).status).toBe(422);
  expect((await books.call("GET", "/v1/reports/rows?report=cash&figure=USD/accounts/constructor")).status).toBe(404);
});

test("a month stands against its share of the budget and the same month a year before, and the budget can be undone", async () => {
  const books = await renting();
  const { change_id } = await books.ok("PATCH", "/v1/budgets/2024-07", {
    lines: [{ category: "Rent", amount_cents: 1_140_000 }],
  });
  expect(amountsOf(await books.report("activities", FEBRUARY))).toMatchObject({
    Rent: { actual: 100_001, budget: 95_000, variance: 5_001, last_year: 90_000 },
    "Change in net assets": { actual: -100_001, budget: -95_000, variance: -5_001 },
  });
  await books.act(`/v1/history/${change_id}/undo`);
  expect(amountsOf(await books.report("activities", FEBRUARY)).Rent).toEqual({ actual: 100_001, last_year: 90_000 });
});

test("a merged category's budget joins the other's", async () => {
  const books = await renting();
  const lines = [
    { category: "rent", amount_cents: 1_201 },
    { category: "utilities", amount_cents: 600 },
  ];
  await books.ok("PATCH", "/v1/budgets/2025", { lines });
  await books.ok("DELETE", "/v1/categories/utilities?into=rent");
  expect(amountsOf(await books.report("activities", { year: 2025 })).Rent.budget).toBe(1_801);
});

test("a budget is imported by the year or by the month, whole or not at all", async () => {
  const books = await renting();
  const load = (text: string) => books.send("POST", "/v1/budgets/2025/import", text);
  const planned = async () =>
    (await books.ok("GET", "/v1/budgets/2025")).lines.filter((line: Json) => line.amount_cents !== null);
  for (const [text, cause] of [
    ["Category,Budget\nRent,100\nYachts,5\n", "Yachts"],
    ["Category,Budget\nRent,100\nrent,5\n", "twice"],
    ["Category,Budget\nRent,100\nUtilities,about 5\n", "Line 3"],
    ["Category,Budget\nRent,€100\nUtilities,5\n", "not in USD"],
    ["Category,Draft budget,Final budget\nRent,100,120\n", "could be the budget"],
  ])
    expect(await load(text)).toMatchObject({ status: 422, text: expect.stringContaining(cause) });
  expect(await planned()).toEqual([]);

  await load(
    'Category,2024 Budget,2024 Actual,2025 Budget\nExpenses,,,\nRent,1,2,"$12,000"\nTotal expenses,1,2,12000\n',
  );
  expect(await planned()).toMatchObject([{ category: "rent", amount_cents: 1_200_000 }]);
  for (const [written, amount_cents] of [
    ["1.3E+04", 1_300_000],
    ["1,25E+04", 1_250_000],
  ]) {
    await load(`Category;Budget\nRent;${written}\n`);
    expect(await planned()).toMatchObject([{ category: "rent", amount_cents }]);
  }
  await load("Category,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,Total\nUtilities,90,80,,,,,,,,,,70,240\n");
  await books.ok("PATCH", "/v1/budgets/2025", { lines: [{ category: "utilities", amount_cents: 24_000 }] });
  expect(amountsOf(await books.report("activities", FEBRUARY)).Utilities.budget).toBe(8_000);
});

test("a shared category is cut to the cent, and so are its rows, page by page", async () => {
  const books = await renting(...[1, 2, 3, 4, 5].map((day) => row(`2025-02-1${day}`, -101 * day, "HOLT PROPERTIES")));
  const shares = { program: 33.33, management_and_general: 33.33, fundraising: 33.34 };
  expect((await books.call("PATCH", "/v1/allocations/rent", { shares: { program: 60 } })).status).toBe(422);
  expect((await books.call("PATCH", "/v1/allocations/rent", { line: "2", shares })).status).toBe(422);
  await books.ok("PATCH", "/v1/allocations/rent", { shares });
  const report = await books.report("functional-expenses", FEBRUARY);
  expect(amountsOf(report)["Line 16"]).toEqual({
    total: 101_516,
    program: 33_835,
    management_and_general: 33_836,
    fundraising: 33_845,
  });
  for (const figure of figuresOf(report).slice(0, 4)) {
    const rows = await books.rowsOf(figure, 4);
    expect([rows.length, sum(rows), rows[0].document_ids]).toEqual([6, figure.amount_cents, ["s"]]);
  }
});

test("a closed month keeps its shares", async () => {
  const books = await renting();
  await books.act("/v1/months/2024-02/close", { reason: "Seen" });
  const shares = { program: 100 };
  expect((await books.call("PATCH", "/v1/allocations/rent", { shares, from: "2024-01" })).status).toBe(409);
  const changed = await books.ok("PATCH", "/v1/allocations/rent", { shares });
  expect(changed.from).toBe("2024-03");
  expect(amountsOf(await books.report("functional-expenses")).Rent).toMatchObject({
    program: 100_001,
    management_and_general: 90_000,
  });
  await books.act("/v1/months/2025-02/close", { reason: "Seen" });
  expect((await books.call("POST", `/v1/history/${changed.change_id}/undo`)).status).toBe(409);
});

test("a payee's total is of the year paid, with cards and networks apart, against that year's threshold", async () => {
  const books = await reportingBooks(
    server,
    bill("b", "2025-12-20", 150_000, "Tarn Roofing"),
    checking(
      row("2026-01-09", -150_000, "TARN ROOFING"),
      row("2025-05-02", -60_000, "ZELLE PAYMENT TO VALE TUNING"),
      row("2025-06-02", -70_000, "POS PURCHASE MOSS DESIGN"),
      row("2025-07-02", -80_000, "PAYPAL *KERN AUDIO"),
    ),
    statement("c", [row("2025-08-02", -90_000, "LUND PLUMBING")], { account: "visa", account_type: "card" }),
  );
  const sections = async (query: Json) =>
    (await books.report("payees", query)).tables[0].sections.map(({ key, total }: Json) => [
      key,
      ...total.figures.map((each: Json) => each.amount_cents),
    ]);
  expect(await sections({ year: 2025 })).toEqual([
    ["review", 60_000, 0, 60_000],
    ["other", 0, 240_000, 240_000],
  ]);
  expect(await sections({})).toEqual([["below", 150_000, 0, 150_000]]);
});

test("what a person laid out is owed once, petty cash falls, and an account with no balance says so", async () => {
  const books = await reportingBooks(
    server,
    receipt("a", "2025-03-01", 4_000, "Moss Cafe"),
    receipt("b", "2025-03-02", 700, "Vale Gas"),
    checking(...RENT),
  );
  await books.act("/v1/accounts", { name: "Volunteer", kind: "person" });
  await books.act("/v1/accounts", { name: "Box", kind: "cash" });
  await books.act("/v1/accounts/box/balances", { date: "2025-02-01", balance_cents: 5_000 });
  await books.act(`/v1/expenses/${await books.expenseOf("a")}/paid`, { account: "Volunteer" });
  await books.act(`/v1/expenses/${await books.expenseOf("b")}/paid`, { account: "Box" });
  const report = await books.report("cash", { year: 2025 });
  expect(amountsOf(report, "owed")).toMatchObject({ Volunteer: { owed: 4_000 }, "Owed in all": { owed: 4_000 } });
  const accounts = amountsOf(report, "accounts");
  expect([accounts.Box, accounts.Checking]).toEqual([
    { opening: 5_000, in: 0, out: 700, closing: 4_300 },
    { in: 0, out: 100_001 },
  ]);
  for (const figure of figuresOf(report)) expect(sum(await books.rowsOf(figure))).toBe(figure.amount_cents);
});

test("a closed month's bill that is marked paid counts as paid on the first open day", async () => {
  const books = await reportingBooks(server, bill("a", "2025-02-20", 4_000, "Moss Cafe"), checking(...RENT));
  const paid = `/v1/expenses/${await books.expenseOf("a")}/paid`;
  const february = () =>
    Promise.all([books.report("activities", { ...FEBRUARY, basis: "cash" }), books.report("cash", FEBRUARY)]);
  await books.ok("POST", "/v1/months/2025-02/close", { reason: "Audit" });
  const before = await february();
  await books.ok("POST", paid, {});
  await books.ok("POST", paid, {});
  expect(await february()).toEqual(before);
  const march = await books.report("activities", { from: "2025-03-01", to: "2025-03-01", basis: "cash" });
  expect(march.totals).toMatchObject([{ expense_cents: 4_000 }]);
  expect(amountsOf(await books.report("cash", { year: 2025 }), "owed")).toEqual({});
  await books.ok("POST", "/v1/months/2025-03/close", { reason: "Audit" });
  expect((await books.call("POST", paid, { paid: false })).status).toBe(409);
});

test("a CSV has names, its basis and what is unsorted, and a name cannot be a formula", async () => {
  const books = await renting(row("2025-02-10", 25_000, "MOBILE DEPOSIT"), row("2025-02-11", -500, "MISC DEBIT"));
  const [deposit] = await books.list("/v1/deposits");
  await books.ok("PATCH", `/v1/income/${deposit.id}`, { giver: "=HYPERLINK(1)" });
  const { text } = await books.send("GET", "/v1/reports/givers.csv");
  expect(text).toContain("Givers' totals, 2025-01-01 to 2025-12-31, cash basis");
  expect(text).toMatch(/\nGivers,'=HYPERLINK\(1\),USD,[\d.]+,[\d.]+,250\.00,/);
  expect(text).toContain("5.00 USD out");
  expect((await books.send("GET", "/v1/reports/activities.csv")).text).toContain(",Change in net assets,USD,-1650.01,");
});

test("the widest and the earliest periods are answered, and a long one is not compared with itself", async () => {
  const books = await renting();
  for (const name of ["activities", "cash", "functional-expenses", "payees", "givers"])
    for (const to of ["0000-02-29", "9999-12-31"]) await books.report(name, { from: "0000-01-01", to });
  expect(amountsOf(await books.report("activities", { from: "2024-01-01", to: "2025-12-31" })).Rent).toEqual({
    actual: 190_001,
  });
});

test("a restricted fund holds its opening balance and gifts, less what it paid, and the rest waits for a balance", async () => {
  const books = await renting(row("2025-02-10", 250_000, "MOBILE DEPOSIT"));
  await books.act("/v1/funds", { name: "Roof", restricted: true, opening_cents: 500_000 });
  await books.categorise("holt", "rent", { fund: "Roof" });
  const [deposit] = await books.list("/v1/deposits");
  const [gifts] = await books.list("/v1/income-categories");
  await books.ok("PATCH", `/v1/income/${deposit.id}`, { fund: "Roof", giver: "Harbor Trust", category: gifts.key });
  const Roof = { opening: 410_000, in: 250_000, out: 100_001, closing: 559_999 };
  const funds = async () => amountsOf(await books.report("cash", FEBRUARY), "funds");
  const unknown = await funds();
  expect([unknown.Roof, unknown["In all"]]).toEqual([Roof, { in: 250_000, out: 100_001 }]);
  await books.act("/v1/accounts/checking/balances", { date: "2025-02-28", balance_cents: 600_000 });
  expect(await funds()).toMatchObject({ Roof, "In no fund": { opening: 40_001, closing: 40_001 } });
  expect(amountsOf(await books.report("activities", FEBRUARY))["Change in net assets"]).toMatchObject({
    unrestricted: 0,
    restricted: 149_999,
  });
  expect(amountsOf(await books.report("givers", { fund: "Roof" }))["Harbor Trust"]).toEqual({
    gifts: 250_000,
    other: 0,
    total: 250_000,
  });
});
