import { expect, test } from "vitest";
import { purchase } from "../../support/books.ts";
import { editableBooks, refusal } from "../../support/editing.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const LINES = [
  { amount_cents: 1000, category: "printing", description: "Posters" },
  { amount_cents: 250, category: "meals" },
];
const RECEIPT = "Larkspur Hardware\n03/14/2025\nNails 10.00\nSubtotal 10.00\nTax 0.80\nTotal 10.80\nVisa 10.80";

test("every edit can be undone, redone and undone again, last first", async () => {
  const books = await editableBooks(server);
  const [{ expense_id: id }] = await books.post(purchase("doc_a"));
  const edits = [
    ["POST", "/v1/vendors", { name: "Larkspur Hardware", category: "equipment" }],
    ["POST", "/v1/expenses", { date: "2025-03-02", amount_cents: 900, vendor: "Inkwell Press" }],
    ["PATCH", "/v1/vendors/larkspur_hardware", { name: "Larkspur Tools", add_aliases: ["LKSP"], category: null }],
    ["POST", "/v1/vendors/larkspur_hardware/merge", { into: "Inkwell Press" }],
    ["POST", "/v1/categories", { name: "Garden", parent: "program" }],
    ["POST", "/v1/expenses/categorise", { category: "Garden", vendor: "inkwell_press" }],
    ["PATCH", "/v1/categories/garden", { name: "Allotment", functional_class: "fundraising" }],
    ["PUT", `/v1/expenses/${id}/line-items`, { line_items: LINES }],
    ["PATCH", `/v1/expenses/${id}`, { date: "2025-04-01", amount_cents: 1400, description: "Fair" }],
    ["DELETE", "/v1/categories/garden?into=travel"],
    ["DELETE", "/v1/categories/printing?into=travel"],
    ["POST", `/v1/expenses/${id}/void`],
    ["POST", `/v1/expenses/${id}/unvoid`],
    ["DELETE", `/v1/expenses/${id}/line-items`],
  ];
  const done = [];
  for (const [method, path, body] of edits) {
    const before = await books.state();
    const change = await books.ok(method, path, body);
    const after = await books.state();
    expect(after, path).not.toEqual(before);
    const undone = await books.undo(change);
    expect(await books.state(), `${path} ${undone.body.detail}`).toEqual(before);
    await books.undo(undone.body);
    expect(await books.state(), path).toEqual(after);
    done.unshift({ change, before });
  }
  for (const { change, before } of done) {
    expect(await books.undo(change)).toMatchObject({ status: 200 });
    expect(await books.state()).toEqual(before);
  }
}, 60_000);

test("an undo is refused, with its cause, once something later depends on the change", async () => {
  const books = await editableBooks(server);
  const category = await books.ok("POST", "/v1/categories", { name: "Garden", parent: "program" });
  const vendor = await books.ok("POST", "/v1/vendors", { name: "Larkspur Hardware" });
  const entered = await books.enter({ category: "garden" });
  const later = await books.ok("PATCH", `/v1/expenses/${entered.id}`, { amount_cents: 1300 });
  expect(await books.undo(entered)).toMatchObject(refusal(409, later.change_id));
  expect(await books.undo(category)).toMatchObject(refusal(409, "no category garden"));
  expect(await books.undo(vendor)).toMatchObject(refusal(409, "still in use"));
  expect(await books.vendors()).toHaveLength(1);
  await books.undo(later);
  expect(await books.undo(later)).toMatchObject(refusal(409, "already undone"));
  const history = await books.items(`/v1/history?expense_id=${entered.id}`);
  expect(history.map(({ action }) => action)).toEqual(["change.undone", "expense.changed", "expense.entered"]);
  expect(history[1].rows).toContainEqual(
    expect.objectContaining({ table: "expenses", before: expect.objectContaining({ amount_cents: 1250 }) }),
  );
});

test("a posting and a correction each name their own way back", async () => {
  const books = await editableBooks(server);
  await books.post(purchase("doc_a"));
  await books.correct(purchase("doc_a"), { total_cents: 1300 });
  const [corrected, posted] = await books.items("/v1/history");
  expect(await books.undo({ change_id: corrected.id })).toMatchObject(refusal(409, "Correct the document again"));
  expect(await books.undo({ change_id: posted.id })).toMatchObject(refusal(409, "Void the document"));
});

test("a merged vendor's name and key lead to the one that stays", async () => {
  const books = await editableBooks(server);
  await books.enter();
  await books.enter({ vendor: "Inkwell Press", amount_cents: 700 });
  await books.ok("POST", "/v1/vendors/larkspur_hardware/merge", { into: "inkwell_press" });
  await books.post(purchase("doc_a", { total_cents: 1 }));
  await books.post(purchase("doc_b", { total_cents: 2, vendor: null, vendor_key: "larkspur_hardware" }));
  expect((await books.expenses()).map(({ vendor_key }) => vendor_key)).toEqual(Array(4).fill("inkwell_press"));
  expect(await books.vendors()).toMatchObject([{ name: "Inkwell Press", aliases: ["Larkspur Hardware"] }]);
});

test("bank rows get a vendor that is taught later, among many other names", async () => {
  const books = await editableBooks(server);
  const others = Array.from({ length: 400 }, (_, n) => ["2025-03-03", -100 - n, `STALL ${n}`]);
  await books.statement("doc_s", [["2025-03-02", -4000, "SQ *LARKSPUR HARDWARE 0042"], ...others]);
  await books.ok("POST", "/v1/vendors", { name: "Larkspur Hardware", category: "equipment" });
  expect((await books.expenses()).filter(({ vendor_key }) => vendor_key !== "stall")).toMatchObject([
    { amount_cents: 4000, category: "equipment" },
  ]);
});

test("the tree has no cycles, no leaf without a class, and loses no category in use", async () => {
  const books = await editableBooks(server);
  await books.ok("POST", "/v1/categories", { name: "Outdoors", group: true, parent: "program" });
  await books.enter({ category: "meals", remember: false });
  const { call } = books;
  expect(await call("PATCH", "/v1/categories/program", { parent: "outdoors" })).toMatchObject(refusal(422, "itself"));
  expect(await call("POST", "/v1/categories", { name: "Seeds" })).toMatchObject(refusal(422, "functional_class"));
  expect(await call("POST", "/v1/categories", { name: "MEALS", group: true })).toMatchObject(refusal(409, "already"));
  expect(await call("DELETE", "/v1/categories/meals")).toMatchObject(refusal(409, "has it"));
  expect(await call("DELETE", "/v1/categories/program")).toMatchObject(refusal(409, "under it"));
});

test("a manual entry and its bank row are one expense", async () => {
  const books = await editableBooks(server);
  await books.enter();
  await books.statement("doc_s", [["2025-03-15", -1250, "LARKSPUR HARDWARE"]]);
  expect(await books.expenses()).toMatchObject([{ status: "COUNTERPART_DOCUMENT_LINKED", receipt_url: null }]);
});

test("lines sum to their parent, also after its amount changes, and the money counts once", async () => {
  const books = await editableBooks(server);
  const path = `/v1/expenses/${(await books.enter()).id}`;
  expect(await books.call("PUT", `${path}/line-items`, { line_items: [LINES[0]] })).toMatchObject(refusal(422, "2.50"));
  await books.ok("PUT", `${path}/line-items`, { line_items: LINES });
  await books.ok("PATCH", path, { amount_cents: 1500 });
  expect((await books.expenses()).map(({ role, amount_cents, category }) => [role, amount_cents, category])).toEqual([
    ["PARENT", 1500, "repairs_and_maintenance"],
    ["LINE_ITEM", 1000, "printing"],
    ["LINE_ITEM", 250, "meals"],
    ["LINE_ITEM", 250, null],
  ]);
  expect(await books.items("/v1/months")).toMatchObject([{ totals: [{ expenses: 1, amount_cents: 1500 }] }]);
  await books.ok("PATCH", path, { amount_cents: 1250 });
  expect(await books.expenses()).toHaveLength(3);
  await books.ok("POST", `${path}/void`);
  expect(await books.items("/v1/months")).toEqual([]);
});

test("a voided upload leaves the books, keeps its file, and comes back on a retry", async () => {
  const books = await editableBooks(server);
  const { id } = await server.ingest(RECEIPT, `entity=${books.entity}&kind=receipt`);
  const voided = await server.ok("POST", `/v1/documents/${id}/void`, { reason: "personal" });
  expect(voided).toMatchObject({ status: "failed", reason: expect.stringMatching(/^Voided by .*: personal/) });
  expect(await books.expenses()).toEqual([]);
  expect(await (await server.send(`/v1/documents/${id}/file`)).text()).toBe(RECEIPT);
  await server.ok("POST", `/v1/documents/${id}/retry`);
  await server.idle();
  expect(await books.expenses()).toMatchObject([{ amount_cents: 1080 }]);
});

test("a month names its differences and gaps, and closes over them only with a reason", async () => {
  const books = await editableBooks(server);
  const period = (from, to, opening_cents, closing_cents) => ({ period: { from, to }, opening_cents, closing_cents });
  await books.statement("doc_f", [["2025-02-03", -100, "KIOSK"]], period("2025-02-01", "2025-02-28", 5000, 4900));
  await books.statement("doc_m", [["2025-03-03", -200, "KIOSK"]], period("2025-03-01", "2025-03-20", 4800, 4603));
  await books.enter();
  expect(await books.ok("GET", "/v1/months/2025-03")).toMatchObject({
    totals: [{ currency: "USD", amount_cents: 1450 }],
    accounts: [
      {
        statements: [{ difference_cents: 3, carried_difference_cents: -100 }],
        uncovered: [{ from: "2025-03-21", to: "2025-03-31" }],
      },
    ],
    without_payment: { count: 1 },
  });
  expect(await books.call("POST", "/v1/months/2025-03/close")).toMatchObject(refusal(409, "2025-03-21"));
  expect(await books.close()).toMatchObject({ status: "closed" });
});

test("a closed month refuses every change, and takes what waited once it is reopened", async () => {
  const books = await editableBooks(server);
  const march = await books.enter({ vendor: "Inkwell Press", category: "printing" });
  const april = await books.enter({ date: "2025-04-20", amount_cents: 5, vendor: "Quill Works" });
  await books.post(purchase("doc_a", { vendor: "Fernhill Bakery", total_cents: 300 }));
  await books.close();
  const before = await books.expenses();
  for (const [method, path, body] of [
    ["PATCH", `/v1/expenses/${march.id}`, { date: "2025-04-01" }],
    ["PATCH", `/v1/expenses/${april.id}`, { date: "2025-03-01" }],
    ["POST", `/v1/expenses/${march.id}/void`],
    ["PUT", `/v1/expenses/${march.id}/line-items`, { line_items: LINES }],
    ["DELETE", "/v1/categories/printing?into=travel"],
    ["PATCH", "/v1/categories/printing", { functional_class: "program" }],
    ["POST", `/v1/history/${march.change_id}/undo`],
  ]) {
    expect(await books.call(method, path, body), path).toMatchObject(refusal(409, "2025-03 is closed"));
  }
  await books.ok("POST", "/v1/vendors", { name: "Fernhill Bakery", category: "meals" });
  await books.ok("POST", "/v1/vendors/inkwell_press/merge", { into: "quill_works" });
  const late = await server.ingest(RECEIPT, `entity=${books.entity}&kind=receipt`);
  expect(late).toMatchObject({ status: "held", reason: expect.stringContaining("2025-03") });
  // April is open, so it takes the lesson that came with the merged vendor.
  const followed = { ...before[1], category: "printing", category_source: expect.objectContaining({ by: "lesson" }) };
  expect(await books.expenses()).toEqual(before.with(1, followed));

  expect(await books.call("POST", "/v1/months/2025-03/reopen")).toMatchObject(refusal(422, "reason"));
  await books.ok("POST", "/v1/months/2025-03/reopen", { reason: "A late receipt" });
  await server.idle();
  expect(await books.expenses()).toMatchObject([
    { vendor_key: "quill_works" },
    {},
    { category: "meals" },
    { amount_cents: 1080 },
  ]);
  const { items } = await server.get("/v1/audit?limit=1000");
  expect(items.find(({ action }) => action === "month.reopened").detail.reason).toBe("A late receipt");
});

test("entities are listed whether they were named or only used", async () => {
  const books = await editableBooks(server);
  await books.enter();
  await server.ok("POST", "/v1/entities", { key: "Choir", name: "The Choir Fund" });
  expect((await server.get("/v1/entities")).items).toEqual(
    expect.arrayContaining([
      { key: "choir", name: "The Choir Fund" },
      { key: books.entity, name: books.entity },
      { key: "default", name: "default" },
    ]),
  );
});

test("a match, an unmatch, a settlement and a cash payment can each be undone", async () => {
  const books = await editableBooks(server);
  await books.ok("POST", "/v1/vendors", { name: "Larkspur Hardware" });
  await books.post(purchase("doc_a"));
  await books.statement("doc_s", [["2025-03-20", -1250, "QUILLON FERRIES"]]);
  const undoing = async (method, ...args) => {
    const before = await books.state();
    await books.rpc(method, ...args, "operator");
    expect(await books.state(), method).not.toEqual(before);
    const [{ id }] = await books.items("/v1/history");
    expect(await books.undo({ change_id: id })).toMatchObject({ status: 200 });
    expect(await books.state(), method).toEqual(before);
  };
  const [receipt, payment] = await books.expenses();
  await undoing("markExpensePaid", { id: receipt.id, paid: true });
  await undoing("settleExpenses", { id: payment.id, expense_ids: [receipt.id] });
  await undoing("matchExpenses", { id: receipt.id, expense_id: payment.id });
  await books.rpc("matchExpenses", { id: receipt.id, expense_id: payment.id }, "operator");
  await undoing("unmatchExpense", { id: receipt.id, document_id: "doc_s" });
});
