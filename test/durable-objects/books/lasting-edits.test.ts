import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openBooks, receipt, row, statement } from "../../support/paperwork.ts";
import { receipt as receiptText } from "../../support/receipts.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const [SHOP, CAFE] = ["Larkspur Hardware", "Juniper Cafe"];
const EDIT = { date: "2025-04-20", amount_cents: 1100, category: "travel", description: "Paint", vendor: "Youth Club" };

const paper = receipt("r", "2025-03-14", 1250, SHOP);
const paid = row("2025-03-15", -1250, "LARKSPUR HARDWARE");
const bank = (id, ...rows) => statement(id, rows, { account: "1234" });
const voidDocument = (books, id) => books.rpc("voidDocument", id, "a mistake", "operator");
const rowIds = async (books) => (await books.list("/v1/rows")).map(({ id }) => id);

async function edit(books, id, values = EDIT) {
  expect((await books.call("PATCH", `/v1/expenses/${id}`, values)).status).toBe(200);
}

async function itemise(books, id, ...amounts) {
  const line_items = amounts.map((amount_cents) => ({ amount_cents, category: "travel" }));
  expect((await books.call("PUT", `/v1/expenses/${id}/line-items`, { line_items })).status).toBe(200);
}

/** Each itemised expense as its vendor or its amount, with the amounts of its lines. */
async function itemised(books) {
  const all = await books.expenses();
  const linesOf = (id) => all.filter(({ parent_id }) => parent_id === id).map(({ amount_cents }) => amount_cents);
  return all
    .filter(({ role }) => role === "PARENT")
    .map(({ id, amount_cents, receipt_url }) => [amount_cents, receipt_url !== null, linesOf(id)])
    .sort(([a], [b]) => a - b);
}

test("a correction of the category, or a confirmation, leaves an edited date and amount", async () => {
  const books = await openBooks(server, paper);
  await edit(books, await books.expenseOf("r"));
  await books.correct(paper, { category: "office_supplies" });
  await books.correct(paper, { date: "2025-03-14", total_cents: 1250 });
  expect(await books.expenses()).toMatchObject([{ ...EDIT, category: "office_supplies" }]);
});

test("a form that mends the total and sends back the rest as it was read takes back no other edit", async () => {
  const { id, expense_ids } = await server.ingest(receiptText(), "entity=form");
  const correct = (labels) => server.ok("POST", `/v1/documents/${id}/correction`, labels);
  const { vendor_key: _, ...form } = (await correct({ category: "office_supplies" })).fields;
  await server.ok("PATCH", `/v1/expenses/${expense_ids[0]}?entity=form`, EDIT);
  await correct({ ...form, total_cents: 999 });
  expect((await server.get("/v1/expenses?entity=form")).items).toMatchObject([{ ...EDIT, amount_cents: 999 }]);
});

test("a correction that gives another total outranks an earlier edit of the amount", async () => {
  const books = await openBooks(server, paper);
  await edit(books, await books.expenseOf("r"));
  await books.correct(paper, { total_cents: 1350 });
  expect(await books.expenses()).toMatchObject([{ ...EDIT, amount_cents: 1350 }]);
});

test("an edited receipt is still matched with its row, and known when it is scanned again", async () => {
  const books = await openBooks(server, paper);
  await edit(books, await books.expenseOf("r"));
  await books.file(bank("s", paid), { ...paper, document_id: "again" });
  expect(await books.expenses()).toMatchObject([{ ...EDIT, owed_cents: 0, payments: [{ amount_cents: 1250 }] }]);
});

test("a receipt that was given another vendor is still paid by its shop's two charges", async () => {
  const books = await openBooks(server, paper);
  await edit(books, await books.expenseOf("r"), { vendor: "Youth Club" });
  await books.file(bank("s", { ...paid, amount_cents: -1000 }, { ...paid, amount_cents: -250 }));
  expect(await books.expenses()).toMatchObject([{ vendor: "Youth Club", amount_cents: 1250, owed_cents: 0 }]);
});

test("voiding an early download leaves its rows' edits, sorting, splits and matches to the later one", async () => {
  const rows = [
    paid,
    row("2025-03-16", -4000, "KESTREL ROOFING"),
    row("2025-03-17", -9000, "OAKMERE WATER"),
    row("2025-03-18", -700, "JM HOLDINGS"),
    row("2025-03-19", -800, "JUNIPER CAFE"),
  ];
  const papers = [receipt("far", "2025-01-02", 700, "Tern Books"), receipt("other", "2025-03-19", 800, CAFE)];
  const books = await openBooks(server, bank("early", ...rows), ...papers);
  const [first, second, third, fourth] = await books.list("/v1/rows");
  await edit(books, first.expense_id);
  await books.rpc("reclassifyRow", { id: second.id, flow: "transfer" }, "operator");
  const parts = [
    { kind: "expense", amount_cents: -6000 },
    { kind: "transfer", amount_cents: -3000 },
  ];
  await books.rpc("splitRow", { id: third.id, parts }, "operator");
  await books.rpc("matchExpenses", { id: await books.expenseOf("far"), expense_id: fourth.expense_id }, "operator");
  await books.rpc("unmatchExpense", { id: await books.expenseOf("other") }, "operator");

  for (const [next, gone] of [
    ["later", "early"],
    ["latest", "later"],
  ]) {
    await books.file(bank(next, ...rows));
    await voidDocument(books, gone);
    expect(await books.amounts()).toEqual([700, 800, 800, 1100, 6000]);
    expect((await books.call("GET", `/v1/expenses/${first.expense_id}`)).body).toMatchObject(EDIT);
  }
});

test("a download whose rows were edited can be voided after their month is closed", async () => {
  const books = await openBooks(server, bank("early", paid), bank("later", paid));
  await edit(books, await books.expenseOf("early"), { category: "travel", amount_cents: 1100 });
  await books.rpc("closeMonth", "2025-03", [], "Done", "operator");
  await voidDocument(books, "early");
  expect(await books.expenses()).toMatchObject([{ category: "travel", amount_cents: 1100 }]);
});

test("a statement that is answered anew keeps its rows' edits, lines, sorting and voiding", async () => {
  const rows = (month) =>
    [SHOP, CAFE, "Tern Books", "Oakmere Water"].map((name, at) => row(`2025-${month}-0${at + 1}`, -1250 - at, name));
  const books = await openBooks(server, bank("s", ...rows("03")));
  const [first, second, third, fourth] = await books.list("/v1/rows");
  await edit(books, first.expense_id);
  await books.rpc("reclassifyRow", { id: second.id, flow: "transfer" }, "operator");
  await books.act(`/v1/expenses/${third.expense_id}/void`, {});
  await itemise(books, fourth.expense_id, 1000, 253);
  await books.file({ ...bank("s", ...rows("05")), anew: true });
  expect(await books.expenses()).toMatchObject([
    { ...EDIT, id: first.expense_id },
    { id: fourth.expense_id, date: "2025-05-04", role: "PARENT" },
    { amount_cents: 1000 },
    { amount_cents: 253 },
  ]);
});

test.each([
  ["statement", bank("d", paid)],
  ["receipt", { ...paper, document_id: "d" }],
])("a %s that is withdrawn and read again has its edits", async (_, document) => {
  const books = await openBooks(server, document);
  await edit(books, await books.expenseOf("d"));
  await voidDocument(books, "d");
  expect(await books.expenses()).toEqual([]);
  await books.file(document);
  expect(await books.expenses()).toMatchObject([EDIT]);
});

test("the edits of one of two receipts that a row pays reach neither the other nor the row", async () => {
  const second = receipt("q", "2025-03-13", 750, CAFE);
  const books = await openBooks(server, paper, second, bank("s", row("2025-03-20", -2000, "CHECK 50")));
  const ids = [await books.expenseOf("q"), await books.expenseOf("r")];
  await books.rpc("settleExpenses", { id: (await rowIds(books))[0], expense_ids: ids }, "operator");
  for (const id of ids) {
    await edit(books, id, { ...EDIT, description: id });
    expect((await books.call("GET", `/v1/expenses/${id}`)).body).toMatchObject({ ...EDIT, description: id });
  }
  await voidDocument(books, "q");
  const rest = (await books.expenses()).filter(({ id }) => id !== ids[1]);
  expect(rest).toMatchObject([{ amount_cents: 750, date: "2025-03-20", category: null, description: "CHECK 50" }]);
});

test("an edited row that turns out to be one of a purchase's two charges changes it by the difference", async () => {
  const books = await openBooks(server, bank("s", { ...paid, amount_cents: -1000 }, { ...paid, amount_cents: -250 }));
  await edit(books, await books.expenseOf("s"), { amount_cents: 900 });
  await books.file(paper);
  expect(await books.expenses()).toMatchObject([{ amount_cents: 1150, owed_cents: 0 }]);
});

test("a receipt that is parted from its row takes its edits and its lines along", async () => {
  const books = await openBooks(server, bank("s", paid), paper);
  const id = await books.expenseOf("r");
  await edit(books, id, { description: "Paint" });
  await itemise(books, id, 1000, 250);
  await books.rpc("unmatchExpense", { id }, "operator");
  expect(await itemised(books)).toEqual([[1250, true, [1000, 250]]]);
  expect((await books.call("GET", `/v1/expenses/${await books.expenseOf("r")}`)).body.description).toBe("Paint");
});

test("the lines of two charges are both kept when their receipt comes", async () => {
  const books = await openBooks(server, bank("s", { ...paid, amount_cents: -1000 }, { ...paid, amount_cents: -250 }));
  for (const { id, amount_cents } of await books.expenses()) await itemise(books, id, amount_cents - 100, 100);
  await books.file(paper);
  const [[amount, , lines]] = await itemised(books);
  expect([amount, lines.toSorted((a, b) => a - b)]).toEqual([1250, [100, 100, 150, 900]]);
});

test("the lines of a row go to the receipts that it turns out to repay", async () => {
  const books = await openBooks(server, bank("s", row("2025-03-20", -2000, "CHECK 50")));
  await itemise(books, await books.expenseOf("s"), 750, 1250);
  await books.file(paper, receipt("q", "2025-03-13", 750, CAFE));
  expect(await itemised(books)).toEqual([
    [750, true, [750]],
    [1250, true, [1250]],
  ]);
});

test("of a void and a correction at once the void stands, and of two corrections both do", async () => {
  for (let round = 1; round <= 4; round++) {
    const query = `entity=together-${round}`;
    const { id } = await server.ingest(receiptText({ date: `2025-03-1${round}` }), query);
    const post = (what, body) => server.call("POST", `/v1/documents/${id}/${what}`, body);
    await Promise.all([post("correction", { total_cents: 999 }), post("correction", { date: "2025-02-02" })]);
    expect((await server.get(`/v1/expenses?${query}`)).items).toMatchObject([
      { amount_cents: 999, date: "2025-02-02" },
    ]);
    const [, voided] = await Promise.all([post("correction", { total_cents: 888 }), post("void", {})]);
    expect(voided.status).toBe(200);
    expect((await server.get(`/v1/expenses?${query}`)).items).toEqual([]);
    expect((await server.get(`/v1/documents/${id}`)).status).toBe("failed");
  }
});

test("whatever the order of documents, edits and voidings, one expense has the last of each edit", async () => {
  const papers = [paper, { ...paper, document_id: "again" }, bank("early", paid), bank("later", paid)];
  const fields = {
    date: fc.constantFrom("2025-01-05", "2025-06-30"),
    amount_cents: fc.integer({ min: 1, max: 5000 }),
    category: fc.constantFrom("travel", "office_supplies"),
    description: fc.constantFrom("Paint", "Nails"),
    vendor: fc.constantFrom("Youth Club", "Tern Books"),
  };
  const step = fc.oneof(fc.constantFrom(...papers), fc.record(fields, { requiredKeys: ["description"] }));
  const story = async (first, steps) => {
    const books = await openBooks(server, first);
    const [present, wanted] = [new Set([first]), {}];
    for (const next of steps) {
      if (!next.document_id) {
        await edit(books, (await books.expenses())[0].id, next);
        Object.assign(wanted, next);
      } else if (!present.has(next)) await books.file(next).then(() => present.add(next));
      else if (present.size > 1) await voidDocument(books, next.document_id).then(() => present.delete(next));
      expect(await books.expenses()).toMatchObject([wanted]);
    }
  };
  const steps = fc.array(step, { minLength: 8, maxLength: 12 });
  await fc.assert(fc.asyncProperty(fc.constantFrom(...papers), steps, story), {
    seed: 15,
    numRuns: 10,
    endOnFailure: true,
  });
});
