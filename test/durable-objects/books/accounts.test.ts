import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openBooks, orders, row, statement } from "../../support/paperwork.ts";
import { type Json, useServer } from "../../support/server.ts";
import { csvText, uploadedBooks } from "../../support/uploads.ts";

const server = useServer();

const balanced = (id: string, opening_cents: number, rows: Json[], more: Json = {}) =>
  statement(id, rows, {
    opening_cents,
    closing_cents: rows.reduce((sum, { amount_cents }) => sum + amount_cents, opening_cents),
    ...more,
  });
const fee = (month: string) => row(`2025-${month}-27`, -1_200, "ACCOUNT MAINTENANCE FEE");
const rent = (month: string) => row(`2025-${month}-02`, -90_000, "TARN PROPERTIES");
const gas = (month: string) => row(`2025-${month}-14`, -4_300, "VALE GAS");
const usual = (month: string) => [rent(month), gas(month), fee(month)];

type Books = Awaited<ReturnType<typeof openBooks>>;
const filed = async (books: Books) =>
  (await books.list("/v1/accounts"))
    .map(({ statements }: Json) =>
      statements
        .map((each: Json) => each.document_id)
        .sort()
        .join(""),
    )
    .sort();

async function inEveryOrder(papers: Json[], check: (books: Books) => Promise<void>) {
  for (const order of orders(papers)) await check(await openBooks(server, ...order));
}

test.each([
  ["with balances", (id: string, rows: Json[]) => balanced(id, id === "a" ? 500_000 : 80_000, rows)],
  ["with none", (id: string, rows: Json[]) => statement(id, rows)],
])("two unnamed accounts that are charged one fee on one day pay it twice, %s", async (_, file) => {
  const savings = [row("2025-03-05", 7_000, "DEPOSIT"), fee("03")];
  await inEveryOrder([file("a", usual("03")), file("b", savings)], async (books) => {
    expect(await books.amounts()).toEqual([1_200, 1_200, 4_300, 90_000]);
    expect(await filed(books)).toEqual(["a", "b"]);
    expect(await books.notes()).toEqual([]);
  });
});

test("a month that carries the balance from one unnamed account to another joins them", async () => {
  const months = [
    balanced("a", 500_000, usual("01")),
    balanced("b", 404_500, usual("02")),
    balanced("c", 309_000, usual("03")),
  ];
  expect(await filed(await openBooks(server, months[0], months[2]))).toEqual(["a", "c"]);
  await inEveryOrder(months, async (books) => {
    expect(await books.list("/v1/accounts")).toMatchObject([
      { key: "default", balance_cents: 213_500, periods: [{ from: "2025-01-02", to: "2025-03-27" }] },
    ]);
  });
});

test("a printed statement and an export of one month are one account and raise no question", async () => {
  const period = { from: "2025-03-01", to: "2025-03-31" };
  const reworded = [rent("03"), row("2025-03-16", -4_300, "VG UTIL 0042"), fee("03")];
  const printed = balanced("p", 500_000, reworded, { account: "4411", period, on_paper: true });
  await inEveryOrder([printed, { ...statement("x", usual("03")), account: "Main Checking" }], async (books) => {
    expect(await books.amounts()).toEqual([1_200, 4_300, 90_000]);
    expect(await books.list("/v1/accounts")).toMatchObject([
      { key: "Main Checking", kind: "checking", balance_cents: 404_500 },
    ]);
    expect(await books.notes()).toEqual([]);
  });
});

test("monthly downloads with no name and no balance follow their own payees", async () => {
  const card = (month: string) => [
    row(`2025-${month}-04`, -999, "HERON HOSTING"),
    row(`2025-${month}-22`, -2_500, "MOSS CAFE"),
  ];
  const papers = [
    statement("a", usual("01")),
    statement("b", usual("02")),
    statement("x", card("01")),
    statement("y", card("02")),
  ];
  await inEveryOrder(papers, async (books) => expect(await filed(books)).toEqual(["ab", "xy"]));
});

test("ids that start again in each file do not make two purchases one", async () => {
  const numbered = (id: string, rows: Json[]) =>
    statement(
      id,
      rows.map((each, at) => ({ ...each, bank_id: `${at + 1}` })),
      { account: "4411" },
    );
  const march = numbered("a", [row("2025-03-28", -700, "VALE GAS"), row("2025-03-31", -300, "MOSS CAFE")]);
  const april = numbered("b", [row("2025-04-01", -700, "TARN ROOFING"), row("2025-04-02", -300, "MOSS CAFE")]);
  await inEveryOrder([march, april], async (books) => {
    expect(await books.amounts()).toEqual([300, 300, 700, 700]);
    expect(await books.notes()).toEqual([]);
  });
});

test("a merge counts shared rows once, later files follow it, and it can be undone", async () => {
  const books = await openBooks(
    server,
    statement("a", usual("03"), { account: "4411" }),
    statement("b", [gas("03")], { account: "9002" }),
  );
  const merged = await books.act("/v1/accounts/9002/merge", { into: "4411" });
  expect(await books.amounts()).toEqual([1_200, 4_300, 90_000]);
  await books.file(statement("c", [gas("05")], { account: "9002" }));
  expect(await books.list("/v1/accounts")).toMatchObject([{ key: "4411", statements: { length: 3 } }]);
  await books.act(`/v1/history/${merged.change_id}/undo`);
  expect(await filed(books)).toEqual(["a", "bc"]);
  expect(await books.amounts()).toEqual([1_200, 4_300, 4_300, 4_300, 90_000]);
});

test("a name and a kind stay with an account when a later file gives it a key", async () => {
  const books = await openBooks(server, statement("a", usual("03")));
  await books.call("PATCH", "/v1/accounts/default", { name: "Building fund", kind: "savings" });
  await books.file({ ...statement("b", usual("03")), account: "fund" });
  expect(await books.list("/v1/accounts")).toMatchObject([{ key: "fund", name: "Building fund", kind: "savings" }]);
});

test("a statement that is moved to another account takes its own rows with it", async () => {
  const books = await openBooks(server, statement("a", usual("03")), statement("b", [fee("03")]));
  await books.act("/v1/accounts", { name: "Reserve", kind: "savings" });
  await books.act("/v1/accounts/Reserve/statements", { document_id: "b" });
  expect(await filed(books)).toEqual(["a", "b"]);
  expect(await books.amounts()).toEqual([1_200, 1_200, 4_300, 90_000]);
});

test("an account that is not there, a name that is taken and a merge into itself are refused", async () => {
  const books = await openBooks(server, statement("a", usual("03"), { account: "4411" }));
  const status = async (path: string, body: Json) => (await books.call("POST", path, body)).status;
  expect(await status("/v1/accounts/4412/merge", { into: "4411" })).toBe(404);
  expect(await status("/v1/accounts", { name: "checking 4411", kind: "cash" })).toBe(409);
  expect(await status("/v1/accounts/4411/merge", { into: "Checking 4411" })).toBe(422);
});

test("a bank that funds a wallet's payments is another account, and each payment counts once", async () => {
  const wallet = `Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Reference Txn ID,Balance,Balance Impact
03/14/2025,09:00:00,PDT,Pike Books,Express Checkout Payment,Completed,USD,-120.00,0.00,-120.00,A1,,-120.00,Debit
03/14/2025,09:00:00,PDT,,Bank Deposit to PP Account,Pending,USD,120.00,0.00,120.00,A2,A1,0.00,Credit
03/18/2025,09:00:00,PDT,Zoom Video,PreApproved Payment Bill User Payment,Completed,USD,-15.99,0.00,-15.99,A3,,-15.99,Debit
03/18/2025,09:00:00,PDT,,General Card Deposit,Completed,USD,15.99,0.00,15.99,A4,A3,0.00,Credit`;
  const bank = csvText(
    "2025-03-17,PAYPAL INST XFER PIKEBOOKS WEB ID: PAYPALSI77,-120.00",
    "2025-03-19,PAYPAL *ZOOMVIDEO 402-935-7733,-15.99",
    "2025-03-20,DEPOSIT,90.00",
  );
  for (const order of orders([wallet, bank])) {
    const books = uploadedBooks(server);
    for (const file of order) await books.ingest(file, "statement");
    expect((await books.list("/v1/accounts")).map(({ kind }) => kind).sort()).toEqual(["checking", "wallet"]);
    expect(await books.amounts()).toEqual([1_599, 12_000]);
  }
});

/** Each lacks rows of the other's days, as two cards would, or two filtered downloads of one. */
const sharingOneRow = (month: string, more: [Json, Json] = [{}, {}]) => {
  const at = (day: number, cents: number, name: string) => row(`2025-${month}-${day}`, -cents, name);
  const ours = [at(10, 100, "TARN ROOFING"), gas(month), at(15, 200, "TARN ROOFING"), at(20, 300, "TARN ROOFING")];
  const theirs = [at(11, 400, "MOSS CAFE"), at(12, 500, "MOSS CAFE"), gas(month), at(19, 600, "MOSS CAFE")];
  return [statement(`a${month}`, ours, more[0]), statement(`b${month}`, theirs, more[1])];
};
const ONCE = [100, 200, 300, 400, 500, 600, 4_300];
const asked = async (books: Books) => (await books.notes()).filter(({ kind }: Json) => kind === "same_account");

test("two unnamed downloads that share a single row are asked about, and the answer can be undone", async () => {
  await inEveryOrder(sharingOneRow("03"), async (books) => {
    const [note, ...others] = await books.notes();
    const shared = [{ date: "2025-03-14", amount_cents: 4_300 }];
    expect([note, others]).toMatchObject([{ kind: "same_account", subjects: shared, candidates: shared }, []]);
    expect((await books.call("GET", "/v1/months/2025-03")).body.open_notes.ids).toEqual([note.id]);

    const { change_id } = await books.act(`/v1/review-notes/${note.id}/resolve`, { action: "choose" });
    expect([await books.amounts(), await filed(books), await asked(books)]).toEqual([ONCE, ["a03b03"], []]);
    await books.act(`/v1/history/${change_id}/undo`);
    expect(await books.amounts()).toEqual([...ONCE, 4_300]);
    expect(await asked(books)).toMatchObject([{ id: note.id }]);
  });
});

test("two accounts are asked about once, whatever rows they go on to share", async () => {
  const books = await openBooks(server, ...sharingOneRow("03"), ...sharingOneRow("04"));
  const [note, ...others] = await asked(books);
  expect([note.subjects.length, others]).toEqual([2, []]);
  await books.act(`/v1/review-notes/${note.id}/resolve`, { action: "dismiss" });
  await books.file(...sharingOneRow("05"));
  expect([await filed(books), await books.notes()]).toEqual([["a03a04a05", "b03b04b05"], []]);
  expect(await books.amounts()).toHaveLength(24);
});

const answer = async (books: Books, action: string) =>
  books.act(`/v1/review-notes/${(await asked(books))[0].id}/resolve`, { action });
const openIn = async (books: Books, month: string) =>
  (await books.call("GET", `/v1/months/${month}`)).body.open_notes.ids;

test.each([0, 1])("a payment still counts once its accounts are one, though its double %i was voided", async (at) => {
  const books = await openBooks(server, ...sharingOneRow("03"));
  const doubles = (await books.expenses()).filter(({ amount_cents }: Json) => amount_cents === 4_300);
  await books.act(`/v1/expenses/${doubles[at].id}/void`, { reason: "Counted twice" });
  const { change_id } = await answer(books, "choose");
  expect(await books.amounts()).toEqual(ONCE);
  await books.act(`/v1/history/${change_id}/undo`);
  expect([await books.amounts(), await filed(books)]).toEqual([ONCE, ["a03", "b03"]]);
});

test("to move a statement to a third account leaves the question open", async () => {
  const books = await openBooks(server, ...sharingOneRow("03"));
  await books.act("/v1/accounts", { name: "Checking", kind: "checking" });
  await books.act("/v1/accounts/checking/statements", { document_id: "b03" });
  expect(await asked(books)).toHaveLength(1);
  await answer(books, "choose");
  expect([await books.amounts(), await books.list("/v1/accounts")]).toMatchObject([ONCE, [{ key: "checking" }]]);
});

test("the question leaves a month whose statement is voided", async () => {
  const books = await openBooks(server, ...sharingOneRow("03"), ...sharingOneRow("04"));
  await books.rpc("withdrawDocument", "b03", "test");
  const [{ id, expense_ids }] = await asked(books);
  expect([await openIn(books, "2025-03"), await openIn(books, "2025-04"), expense_ids.length]).toEqual([[], [id], 2]);
});

test.each([
  ["a deposit", row("2025-03-14", 50_000, "DEPOSIT HERON FOUNDATION")],
  ["a large payment with the words of a bank's fee", row("2025-03-14", -92_000, "GREEN LAWN MAINTENANCE LLC")],
])("%s that may count twice is asked about before its month is closed", async (_, shared) => {
  const papers = sharingOneRow("03").map(({ document_id, statement: { rows } }) =>
    statement(
      document_id,
      rows.map((each: Json) => (each.amount_cents === -4_300 ? { ...shared, line: each.line } : each)),
    ),
  );
  const books = await openBooks(server, ...papers);
  expect(await openIn(books, "2025-03")).toEqual([(await asked(books))[0].id]);
});

test("a file that joins the two accounts ends the question", async () => {
  const papers = sharingOneRow("03");
  const whole = statement("c", [
    ...(papers[0]?.statement.rows ?? []),
    ...(papers[1]?.statement.rows.toSpliced(2, 1) ?? []),
  ]);
  await inEveryOrder([...papers, whole], async (books) => {
    expect([await books.amounts(), await asked(books)]).toEqual([ONCE, []]);
  });
});

test("an unnamed download that is one with a numbered account takes its number", async () => {
  await inEveryOrder(sharingOneRow("03", [{}, { account: "4411" }]), async (books) => {
    await books.act(`/v1/review-notes/${(await asked(books))[0].id}/resolve`, { action: "choose" });
    expect(await books.list("/v1/accounts")).toMatchObject([{ key: "4411" }]);
  });
});

test.each<[string, [Json, Json]]>([
  ["numbers", [{ account: "4411" }, { account: "9002" }]],
  [
    "balances",
    [
      { opening_cents: 90_000, closing_cents: 85_100 },
      { opening_cents: 20_000, closing_cents: 14_200 },
    ],
  ],
])("accounts that their %s tell apart share a row with no question", async (_, more) => {
  const books = await openBooks(server, ...sharingOneRow("03", more));
  expect([await books.amounts(), await books.notes()]).toEqual([[...ONCE, 4_300], []]);
});

test("however downloads of one account are filtered, a row counts once or is asked about", async () => {
  const names = ["TARN ROOFING", "MOSS CAFE", "VALE GAS"];
  const rows = Array.from({ length: 9 }, (_, at) =>
    row(`2025-03-${10 + 2 * at}`, -100 * (at + 1), names[at % 3] ?? ""),
  );
  const downloads = fc.array(fc.subarray(rows, { minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(downloads, async (files) => {
    const books = await openBooks(server, ...files.map((each, at) => statement(`s${at}`, each)));
    const [amounts, notes] = [await books.amounts(), await asked(books)];
    const doubted = notes.flatMap(({ subjects }: Json) => subjects.map(({ amount_cents }: Json) => amount_cents));
    expect(new Set(amounts.filter((cents: number, at: number) => cents === amounts[at - 1]))).toEqual(new Set(doubted));
    for (let open = notes; open.length > 0; open = await asked(books)) {
      await books.act(`/v1/review-notes/${open[0].id}/resolve`, { action: "choose" });
    }
    expect(await books.amounts()).toEqual([...new Set(amounts)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
