import * as fc from "fast-check";
import { expect, test } from "vitest";
import { newBooks, purchase, UNMARKED } from "../../support/books.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const results = (postings) => postings.map(({ result }) => result);
const invoice = (id, changes = {}) =>
  purchase(id, { kind: "invoice", date: "2025-03-13", marks: { numbers: ["invoice:a5531"], times: [] }, ...changes });

test("a receipt becomes one expense, however often it is posted", async () => {
  const books = await newBooks(server);
  const [first, again] = await books.post(purchase("a"), purchase("a", { total_cents: 999 }));
  expect(again).toMatchObject({ result: "already_attached", expense_id: first.expense_id });
  expect(await books.expenses()).toEqual([
    {
      id: first.expense_id,
      id_light: "larkspur_hardware_03_14_25_12_50",
      date: "2025-03-14",
      amount_cents: 1250,
      owed_cents: 1250,
      payments: [],
      currency: "USD",
      description: "Larkspur Hardware",
      vendor: "Larkspur Hardware",
      vendor_key: "larkspur_hardware",
      category: "repairs_and_maintenance",
      category_source: {
        by: "guess",
        lesson_id: null,
        reason: { code: "trade_word", evidence: "hardware" },
        why: expect.stringContaining("hardware"),
      },
      status: "WAITING_FOR_PAYMENT_COUNTERPART",
      role: "STANDALONE",
      voided: false,
      parent_id: null,
      receipt_url: "/v1/documents/a/file",
      document_url: null,
      scanned_statement_url: null,
      fund: null,
      moms_ledger: null,
      documents: [{ document_id: "a", kind: "receipt", url: "/v1/documents/a/file", line: null }],
    },
  ]);
});

test("a second receipt never replaces the first, and makes one note", async () => {
  const books = await newBooks(server);
  const postings = await books.post(purchase("a"), purchase("b"), purchase("b"));
  expect(results(postings)).toEqual(["inserted", "conflicted", "conflicted"]);
  const expenses = await books.expenses();
  expect(expenses).toMatchObject([{ receipt_url: "/v1/documents/a/file", documents: [{}, { document_id: "b" }] }]);
  expect(await books.notes()).toMatchObject([
    { document_id: "b", other_document_id: "a", expense_ids: [expenses[0].id] },
  ]);
});

test("scans of one purchase posted at once make one expense", async () => {
  const books = await newBooks(server);
  const postings = await Promise.all(["a", "b", "c", "d"].map((id) => books.post(purchase(id))));
  expect(results(postings.flat()).sort()).toEqual(["conflicted", "conflicted", "conflicted", "inserted"]);
  expect(await books.expenses()).toHaveLength(1);
});

test("two equal purchases on one day are two expenses when their marks differ", async () => {
  const books = await newBooks(server);
  const later = purchase("b", { marks: { numbers: ["receipt:70498"], times: ["16:40"] } });
  expect(results(await books.post(purchase("a"), later))).toEqual(["inserted", "inserted"]);
});

test("a likely duplicate is held, naming the other expense, until a person confirms it", async () => {
  const books = await newBooks(server);
  const twin = purchase("b", { marks: UNMARKED });
  const [first, held] = await books.post(purchase("a", { marks: UNMARKED }), twin);
  expect(held).toEqual({
    result: "held",
    duplicate_of: first.expense_id,
    reason: expect.stringContaining(first.expense_id),
  });
  expect(held.reason).toContain("separate purchase");
  expect(await books.expenses()).toHaveLength(1);
  await books.correct(twin, {});
  expect(await books.expenses()).toHaveLength(2);
});

test("the judge is told of duplicates, but never of a purchase's own expense", async () => {
  const books = await newBooks(server);
  const [{ expense_id }] = await books.post(purchase("a"));
  expect(await books.rpc("findDuplicates", [purchase("a"), purchase("b"), purchase("c", { marks: UNMARKED })])).toEqual(
    [
      { exact_duplicate_expense_id: null, fuzzy_duplicate_expense_id: null },
      { exact_duplicate_expense_id: expense_id, fuzzy_duplicate_expense_id: null },
      { exact_duplicate_expense_id: null, fuzzy_duplicate_expense_id: expense_id },
    ],
  );
});

test("a bad purchase is held and the rest of its batch is posted", async () => {
  const books = await newBooks(server);
  const postings = await books.post(
    purchase("a", { date: "2025-02-30" }),
    purchase("b", { total_cents: 12.5 }),
    purchase("c"),
  );
  expect(postings).toMatchObject([
    { result: "held", reason: expect.stringContaining("date") },
    { result: "held", reason: expect.stringContaining("total_cents") },
    { result: "inserted" },
  ]);
});

test("a vendor key or category that the books lack is not stored", async () => {
  const books = await newBooks(server);
  await books.post(purchase("a", { vendor: "Quillon Vesk", vendor_key: "made_up", category: "program" }));
  expect(await books.expenses()).toMatchObject([{ vendor_key: "quillon_vesk", category: null }]);
});

test("a vendor taught since the reading is resolved at posting, with its default over the reader's guess", async () => {
  const books = await newBooks(server);
  await books.call("POST", "/v1/vendors", { name: "Larkspur Hardware", category: "equipment" });
  await books.post(purchase("a", { category: "meals" }));
  expect(await books.expenses()).toMatchObject([
    { id_light: "larkspur_hardware_03_14_25_12_50", category: "equipment", status: "WAITING_FOR_PAYMENT_COUNTERPART" },
  ]);
});

test("invoices and their receipts converge with no conflict, in any order and however repeated", async () => {
  const paperwork = [
    invoice("i1"),
    purchase("r1"),
    invoice("i2", { total_cents: 9900 }),
    purchase("r2", { total_cents: 9900, date: "2025-04-20", marks: { numbers: ["invoice:a5531"], times: ["09:00"] } }),
  ];
  const twice = [...paperwork, ...paperwork];
  const property = fc.asyncProperty(fc.shuffledSubarray(twice, { minLength: twice.length }), async (arrivals) => {
    const books = await newBooks(server);
    await books.post(...arrivals);
    expect((await books.expenses()).sort((a, b) => a.amount_cents - b.amount_cents)).toMatchObject([
      { date: "2025-03-14", receipt_url: "/v1/documents/r1/file", document_url: "/v1/documents/i1/file" },
      { date: "2025-04-20", receipt_url: "/v1/documents/r2/file", document_url: "/v1/documents/i2/file" },
    ]);
    expect(await books.notes()).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 10 });
});

test("a receipt that fits two invoices equally goes to a person", async () => {
  const books = await newBooks(server);
  const other = invoice("i2", { marks: { numbers: ["invoice:b9020"], times: [] } });
  expect(results(await books.post(invoice("i1"), other, purchase("r")))).toEqual(["inserted", "inserted", "held"]);
});

test("an invoice takes one receipt, and a second purchase like it stays apart", async () => {
  const books = await newBooks(server);
  const second = purchase("r2", { marks: { numbers: ["receipt:70498"], times: ["16:40"] } });
  await books.post(invoice("i"), purchase("r1"), second);
  expect((await books.expenses()).map(({ documents }) => documents.length)).toEqual([2, 1]);
});

test("duplicates are still found among two thousand equal amounts", async () => {
  const books = await newBooks(server);
  const fare = (id, n) => purchase(id, { marks: { numbers: [`receipt:${100_000 + n}`], times: [] } });
  const bare = (id) => purchase(id, { vendor: "Quillon Ferries", marks: UNMARKED });
  const crowd = Array.from({ length: 2_000 }, (_, n) => fare(`fare-${n}`, n));
  const postings = await books.post(bare("bare"), ...crowd);
  expect(new Set(results(postings))).toEqual(new Set(["inserted"]));
  expect(await books.post(fare("again", 1_234), bare("bare-again"))).toMatchObject([
    { result: "conflicted", expense_id: postings[1_235].expense_id },
    { result: "held", reason: expect.stringContaining(postings[0].expense_id) },
  ]);
});
