import { expect, test } from "vitest";
import { openBooks, orders, receipt, row, scan, statement, url } from "../../support/paperwork.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const SHOP = "LARKSPUR HARDWARE #12 DAYTON OH";
const FERRY = "QUILLON FERRIES";
const fare = (date, more = {}) => row(date, -450, FERRY, more);

test("purchases and refunds are expenses, deposits are money in, and transfers are neither", async () => {
  const rows = [
    row("2025-03-03", -1250, SHOP),
    row("2025-03-04", 300, `REFUND ${FERRY}`),
    row("2025-03-05", 50_000, "MOBILE DEPOSIT"),
    row("2025-03-06", -20_000, "ONLINE TRANSFER TO SAVINGS"),
  ];
  const books = await openBooks(server, statement("s", rows), scan("p", rows));
  expect(await books.expenses()).toMatchObject([
    { amount_cents: 1250, description: SHOP, status: "NONE", currency: "USD" },
    { amount_cents: -300 },
  ]);
  expect(await books.list("/v1/deposits")).toMatchObject([{ amount_cents: 50_000, documents: [{ line: 2 }, {}] }]);
  expect(await books.list("/v1/transfers?month=2025-03")).toMatchObject([{ amount_cents: -20_000 }]);
  expect(await books.notes()).toEqual([]);
});

test("a row takes its vendor and category from the descriptor, also when the vendor is taught later", async () => {
  const books = await openBooks(server, statement("s", [row("2025-03-03", -1250, SHOP)]));
  await books.act("/v1/vendors", { name: "Larkspur Hardware", category: "equipment" });
  await books.file(statement("t", [row("2025-04-03", -990, SHOP)]));
  const known = { vendor_key: "larkspur_hardware", category: "equipment", status: "NONE", description: SHOP };
  expect(await books.expenses()).toMatchObject([known, known]);
});

const [early, late] = [row("2025-03-01", -100, SHOP), row("2025-03-31", -200, SHOP)];

test.each([
  ["twins in both", [fare("2025-03-14"), fare("2025-03-14")], [fare("2025-03-14"), fare("2025-03-14")], 2],
  ["a twin that only one shows", [fare("2025-03-14")], [fare("2025-03-14"), fare("2025-03-14")], 2],
  ["a changed bank id", [fare("2025-03-14", { bank_id: "1" })], [fare("2025-03-14", { bank_id: "9" })], 1],
  ["a reused bank id", [fare("2025-03-14", { bank_id: "1" })], [row("2025-03-14", -450, SHOP, { bank_id: "1" })], 2],
  [
    "a pending row that posts",
    [early, row("2025-03-14", -450, "PENDING QUILLON FERR")],
    [early, fare("2025-03-16"), late],
    3,
  ],
  [
    "a row reworded past knowing",
    [early, row("2025-03-14", -450, "QF 0042 TKT"), late],
    [early, fare("2025-03-14"), late],
    3,
  ],
  ["a posting date", [fare("2025-03-14", { posted_date: "2025-03-17" })], [fare("2025-03-17")], 1],
  [
    "a daily fare either side of a month's end",
    [early, fare("2025-03-31")],
    [fare("2025-04-01"), fare("2025-04-02")],
    4,
  ],
  ["two checks", [row("2025-03-14", -450, "CHECK 101")], [row("2025-03-14", -450, "CHECK 102")], 2],
])("two downloads with %s count each purchase once", async (_, first, second, count) => {
  for (const order of orders([statement("a", first), statement("b", second)])) {
    expect(await (await openBooks(server, ...order)).expenses()).toHaveLength(count);
  }
});

test("a scan with no account, other wording and posting dates joins its download", async () => {
  const download = statement("s", [row("2025-03-03", -1250, SHOP), fare("2025-03-28")], { account: "4417" });
  const paper = scan("p", [
    row("2025-03-05", -1250, "Larkspur Hardware"),
    row("2025-03-31", -450, "Quillon Ferries Inc"),
  ]);
  for (const order of orders([download, paper])) {
    const both = { document_url: url("s"), scanned_statement_url: url("p") };
    expect(await (await openBooks(server, ...order)).expenses()).toMatchObject([
      { ...both, date: "2025-03-03", description: SHOP },
      { ...both, date: "2025-03-28" },
    ]);
  }
});

test("one month's scan and the next month's download share no row", async () => {
  const march = scan("p", [early, fare("2025-03-31")]);
  const april = statement("s", [fare("2025-04-01"), row("2025-04-20", -990, SHOP)]);
  expect(await (await openBooks(server, march, april)).expenses()).toHaveLength(4);
});

test("rows of two named accounts are never one, even through a scan that names none", async () => {
  const rows = [fare("2025-03-14")];
  for (const order of orders([
    statement("a", rows, { account: "1111" }),
    statement("b", rows, { account: "2222" }),
    scan("p", rows),
  ])) {
    expect(await (await openBooks(server, ...order)).expenses()).toHaveLength(2);
  }
});

test("overlapping statements make one note, and the first keeps the field until a person prefers the other", async () => {
  const rows = [early, fare("2025-03-14"), late];
  const books = await openBooks(server, statement("a", rows), statement("b", rows));
  const references = async () => new Set((await books.expenses()).map(({ document_url }) => document_url));
  const notes = await books.notes();
  expect(notes).toMatchObject([{ document_id: "b", other_document_id: "a", expense_ids: { length: 3 } }]);
  expect(await references()).toEqual(new Set([url("a")]));
  await books.act(`/v1/review-notes/${notes[0].id}/resolve`, { action: "prefer_other" });
  await books.file(receipt("r", "2025-03-14", 450, "Quillon Ferries"));
  expect(await references()).toEqual(new Set([url("b")]));
  expect(await books.notes()).toEqual([]);
});

test("a withdrawn statement takes only its own rows, and one posted under another kind replaces itself", async () => {
  const books = await openBooks(server, statement("a", [early, late]), statement("b", [late]));
  const [gone, kept] = await books.expenses();
  await books.rpc("withdrawDocument", "a", "operator");
  expect(await books.expenses()).toMatchObject([{ id: kept.id, document_url: url("b") }]);
  expect((await books.call("GET", `/v1/expenses/${gone.id}`)).status).toBe(404);
  expect(await books.notes()).toEqual([]);
  await books.file(scan("b", [late]));
  expect(await books.expenses()).toMatchObject([{ document_url: null, scanned_statement_url: url("b") }]);
});

test("an impossible date holds the whole statement and names the row", async () => {
  const books = await openBooks(server);
  await expect(books.file(statement("s", [early, fare("2025-02-30")]))).rejects.toThrow("row 2");
  expect(await books.expenses()).toEqual([]);
});

test("the answers about a layout add up", async () => {
  const books = await openBooks(server);
  await books.rpc("rememberLayout", "x", { money_out: "positive" }, "operator");
  await books.rpc("rememberLayout", "x", { date_order: "DMY" }, "operator");
  expect(await books.rpc("layoutAnswers")).toEqual({ x: { money_out: "positive", date_order: "DMY" } });
});

test.each([
  ["month=2025-04", [450]],
  ["q=hardw+lark", [100]],
  [`q=${encodeURIComponent('"quillon* (')}`, [450]],
  ["q=%25", []],
  ["vendor_key=quillon_ferries", [450]],
  ["category=travel", [450]],
  ["category=travel&month=2025-03", []],
  ["voided=true", []],
])("expenses are filtered by %s", async (query, amounts) => {
  const books = await openBooks(server, statement("s", [early, fare("2025-04-01")]));
  await books.act("/v1/vendors", { name: "Quillon Ferries", category: "travel" });
  expect((await books.list(`/v1/expenses?${query}`)).map(({ amount_cents }) => amount_cents)).toEqual(amounts);
});
