import { expect, test } from "vitest";
import { ledger, openBooks, receipt, row, statement } from "../../support/paperwork.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

const MARCH = [
  row("2025-03-03", -30_000, "TARN ROOFING"),
  row("2025-03-10", 50_000, "MOBILE DEPOSIT"),
  row("2025-03-12", -10_000, "ONLINE TRANSFER TO SAVINGS"),
  row("2025-03-27", -4_300, "VALE GAS"),
];
const account = "4411";
const march = statement("m", MARCH, { account, opening_cents: 100_000, closing_cents: 105_700 });

async function open(...papers: Json[]) {
  const books = await openBooks(server, ...papers);
  const month = async (key = "2025-03") => (await books.call("GET", `/v1/months/${key}`)).body;
  const type = (date: string, balance_cents: number) =>
    books.act(`/v1/accounts/${account}/balances`, { date, balance_cents });
  return { ...books, month, type, close: (key: string) => books.act(`/v1/months/${key}/close`, { reason: "Seen" }) };
}

test("a month is reconciled when its rows follow the bank's balances and the books explain them", async () => {
  expect(await (await open(march)).month()).toMatchObject({
    reconciled: true,
    accounts: [
      {
        opening_cents: 100_000,
        income_cents: 50_000,
        transfers_cents: -10_000,
        paid_cents: 34_300,
        closing_cents: 105_700,
      },
    ],
  });
});

test("a month with no account, or with no statement of one, is not reconciled", async () => {
  expect((await (await open()).month()).reconciled).toBe(false);
  expect((await (await open(march)).month("2025-04")).reconciled).toBe(false);
});

test("a voided or re-priced expense breaks it, and is named", async () => {
  const books = await open(march);
  const [roof, gas] = await books.expenses();
  const voided = await books.act(`/v1/expenses/${roof.id}/void`);
  expect(await books.month()).toMatchObject({
    reconciled: false,
    accounts: [
      { books_difference_cents: -30_000, mismatches: [{ expense_id: roof.id, books_cents: 0, bank_cents: 30_000 }] },
    ],
  });
  await books.act(`/v1/history/${voided.change_id}/undo`);
  expect((await books.month()).reconciled).toBe(true);
  await books.call("PATCH", `/v1/expenses/${gas.id}`, { amount_cents: 3_400 });
  expect(await books.month()).toMatchObject({
    reconciled: false,
    open_items: expect.arrayContaining(["VALE GAS, 2025-03-27, is 34.00 in the books, and 43.00 at the bank."]),
  });
});

test("a download of several months gives each its running balance", async () => {
  const rows = [row("2025-02-20", -500, "MOSS CAFE"), ...MARCH, row("2025-04-02", -700, "MOSS CAFE")];
  const books = await open(statement("q", rows, { account, opening_cents: 100_500, closing_cents: 105_000 }), march);
  expect(await books.month()).toMatchObject({
    reconciled: true,
    accounts: [{ opening_cents: 100_000, closing_cents: 105_700 }],
  });
});

test("a download that was cut in the middle of a day is not blamed for the rest of it", async () => {
  const cut = statement("c", MARCH.slice(0, 2), { account, opening_cents: 100_000, closing_cents: 120_000 });
  const rows = [...MARCH, row("2025-03-10", -700, "MOSS CAFE")];
  const books = await open(cut, statement("m", rows, { account, opening_cents: 100_000, closing_cents: 105_000 }));
  expect((await books.month()).reconciled).toBe(true);
});

test("a statement that ends in the middle of the month reconciles it only with the next", async () => {
  const part = (id: string, from: string, to: string, rows: Json[], opening_cents: number, closing_cents: number) =>
    statement(id, rows, { account, period: { from, to }, opening_cents, closing_cents });
  const books = await open(part("a", "2025-02-16", "2025-03-15", MARCH.slice(0, 3), 100_000, 110_000));
  expect(await books.month()).toMatchObject({ reconciled: false, accounts: [{ only_until: "2025-03-15" }] });
  await books.file(
    part("b", "2025-03-16", "2025-04-15", [MARCH[3], row("2025-04-09", -700, "MOSS CAFE")], 110_000, 105_000),
  );
  expect(await books.month()).toMatchObject({ reconciled: true, accounts: [{ closing_cents: 105_700 }] });
});

test("a file that prints no balance takes typed ones, and one figure alone proves nothing", async () => {
  const books = await open(statement("m", MARCH, { account }));
  expect((await books.month()).reconciled).toBe(false);
  await books.type("2025-03-31", 105_000);
  expect(await books.month()).toMatchObject({ reconciled: false, accounts: [{ opening_cents: null }] });
  await books.type("2025-02-28", 100_000);
  expect(await books.month()).toMatchObject({ reconciled: false, accounts: [{ difference_cents: -700 }] });
  expect(await books.type("2025-03-31", 105_700)).toMatchObject({ balance_cents: 105_700 });
  expect((await books.month()).reconciled).toBe(true);
});

test("a pending row that a person drops no longer stands between the books and the bank", async () => {
  const pending = statement("p", [...MARCH.slice(0, 3), row("2025-03-26", -100, "PENDING VALE GAS")], { account });
  const books = await open(pending, march);
  const note = (await books.notes()).find(({ kind }: Json) => kind === "possible_repeat");
  expect((await books.month()).reconciled).toBe(false);
  await books.act(`/v1/review-notes/${note.id}/resolve`, { action: "choose" });
  expect((await books.month()).reconciled).toBe(true);
});

test("it lists checks that had not cleared, one that cleared for more, and unpaid bills", async () => {
  const books = await open(
    ledger("l", [
      ["201", "2025-03-02", "Tarn Roofing", 25_600],
      ["202", "2025-03-29", "Ada Quill", 8_000],
    ]),
    statement("m", [row("2025-03-09", -26_500, "CHECK 201"), row("2025-04-04", -8_000, "CHECK 202")], { account }),
    receipt("b", "2025-03-20", 6_100, "Vale Gas", { kind: "invoice" }),
  );
  expect(await books.month()).toMatchObject({
    outstanding_checks: [{ check_number: "202", payee: "Ada Quill", amount_cents: 8_000 }],
    differing_checks: [{ check_number: "201", ledger_cents: 25_600, bank_cents: 26_500 }],
    unpaid_bills: [{ owed_cents: 6_100 }],
  });
  expect((await books.month("2025-04")).outstanding_checks).toEqual([]);
});

test("a closed month does not hold the next one's statement, and keeps its figures", async () => {
  const books = await open(march, receipt("r", "2025-03-30", 2_150, "Larkspur Hardware"));
  const { totals } = await books.close("2025-03");
  const rows = [
    row("2025-03-30", -2_150, "LARKSPUR HARDWARE"),
    row("2025-03-31", -900, "MOSS CAFE"),
    row("2025-03-31", 4_000, "MOBILE DEPOSIT"),
    row("2025-04-08", -700, "HERON HOSTING"),
  ];
  await books.file(statement("a", rows, { account }), statement("again", rows, { account }));
  expect((await books.month()).totals).toEqual(totals);
  expect(await books.list("/v1/expenses?month=2025-04")).toMatchObject([
    { date: "2025-04-01", amount_cents: 900 },
    { amount_cents: 700 },
  ]);
  expect(await books.list("/v1/deposits?month=2025-04")).toMatchObject([{ date: "2025-04-01", amount_cents: 4_000 }]);
  expect(await books.notes()).toContainEqual(
    expect.objectContaining({ kind: "late_rows", detail: expect.stringContaining("2 rows") }),
  );
  await expect(books.file(statement("late", [row("2025-03-18", -55, "KIOSK")], { account }))).rejects.toThrow(
    "2025-03 is closed",
  );
});

test("a tip that the next statement shows does not hold it either", async () => {
  const meal = receipt("r", "2025-03-30", 5_000, "Moss Cafe", { marks: { numbers: [], times: [], tip_line: true } });
  const books = await open(march, meal);
  const { totals } = await books.close("2025-03");
  await books.file(
    statement("a", [row("2025-03-31", -6_000, "MOSS CAFE"), row("2025-04-08", -700, "HERON HOSTING")], { account }),
  );
  expect((await books.month()).totals).toEqual(totals);
  expect((await books.month("2025-04")).totals).toMatchObject([{ amount_cents: 1_700 }]);
});

test("petty cash falls by what it pays, and a person is owed until a row repays her", async () => {
  const books = await open(
    receipt("a", "2025-03-04", 1_840, "Moss Cafe"),
    receipt("b", "2025-03-06", 6_215, "Larkspur Hardware"),
  );
  await books.act("/v1/accounts", { name: "Petty cash", kind: "cash" });
  await books.act("/v1/accounts", { name: "Ada Quill", kind: "person" });
  await books.act("/v1/accounts/petty-cash/balances", { date: "2025-02-28", balance_cents: 10_000 });
  await books.act(`/v1/expenses/${await books.expenseOf("a")}/paid`, { account: "Petty cash" });
  await books.act(`/v1/expenses/${await books.expenseOf("b")}/paid`, { account: "ada-quill" });
  const balances = async () =>
    Object.fromEntries((await books.list("/v1/accounts")).map((each: Json) => [each.key, each.balance_cents]));
  expect(await balances()).toEqual({ "petty-cash": 8_160, "ada-quill": -6_215 });
  await books.file(statement("m", [row("2025-03-20", -6_215, "ZELLE TO ADA QUILL REIMBURSEMENT")], { account }));
  expect(await balances()).toMatchObject({ "ada-quill": 0 });
  expect(await books.amounts()).toEqual([1_840, 6_215]);
});

test("a download that stopped short is not the whole month once the next opens at another balance", async () => {
  const early = statement("m", MARCH.slice(0, 3), { account, opening_cents: 100_000, closing_cents: 110_000 });
  const april = statement("a", [row("2025-04-02", -700, "MOSS CAFE")], {
    account,
    opening_cents: 105_700,
    closing_cents: 105_000,
  });
  const books = await open(early, april);
  expect(await books.month()).toMatchObject({ reconciled: false, accounts: [{ difference_cents: -4_300 }] });
  await books.file(statement("rest", MARCH.slice(3), { account, opening_cents: 110_000, closing_cents: 105_700 }));
  expect((await books.month()).reconciled).toBe(true);
});

test("a busy download that ends on the 18th reconciles the month only with its closing balance", async () => {
  const rows = Array.from({ length: 36 }, (_, at) =>
    row(`2025-03-${`${1 + (at >> 1)}`.padStart(2, "0")}`, -100, "MOSS CAFE"),
  );
  const books = await open(statement("m", rows, { account, opening_cents: 100_000, closing_cents: 96_400 }));
  expect(await books.month()).toMatchObject({ reconciled: false, accounts: [{ only_until: "2025-03-18" }] });
  await books.type("2025-03-31", 96_400);
  expect((await books.month()).reconciled).toBe(true);
});

test("a download that was sent before its month ended does not reconcile it", async () => {
  const month = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 7);
  const rows = [row(`${month}-01`, -700, "MOSS CAFE")];
  const books = await open(statement("m", rows, { account, opening_cents: 100_000, closing_cents: 99_300 }));
  expect(await books.month(month)).toMatchObject({ reconciled: false, accounts: [{ only_until: `${month}-01` }] });
});
