import { expect, test } from "vitest";
import { newBooks, purchase } from "../../support/books.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const other = (id, changes = {}) => purchase(id, { total_cents: 4400, ...changes });
const auditOf = async (id) => (await server.get("/v1/audit?limit=1000")).items.filter(({ subject }) => subject === id);

test("a correction changes its expense in place", async () => {
  const books = await newBooks(server);
  const [{ expense_id }] = await books.post(purchase("a"));
  const corrected = await books.correct(purchase("a"), { total_cents: 1350, date: "2025-04-03" });
  expect(corrected).toMatchObject({ expense_id, fields: { total_cents: 1350, date: "2025-04-03" } });
  expect(await books.expenses()).toMatchObject([{ id: expense_id, amount_cents: 1350, date: "2025-04-03" }]);
});

test("a reading that arrives after a correction does not undo it", async () => {
  const books = await newBooks(server);
  await books.correct(purchase("a"), { total_cents: 1350 });
  await books.post(purchase("a"));
  expect(await books.expenses()).toMatchObject([{ amount_cents: 1350 }]);
});

test("two expenses become one when a correction shows them to be one purchase", async () => {
  const books = await newBooks(server);
  const [kept, merged] = await books.post(purchase("a"), other("b"));
  await books.correct(other("b"), { total_cents: 1250, category: "printing" });
  expect(await books.expenses()).toMatchObject([
    { id: kept.expense_id, receipt_url: "/v1/documents/a/file", category: "printing" },
  ]);
  expect((await books.call("GET", `/v1/expenses/${merged.expense_id}`)).body.id).toBe(kept.expense_id);
  expect(await books.notes()).toHaveLength(1);
});

test("a second scan corrected to another purchase gets its own expense, and its note is withdrawn", async () => {
  const books = await newBooks(server);
  await books.post(purchase("a"), purchase("b"));
  await books.correct(purchase("b"), { total_cents: 1850 });
  expect(await books.expenses()).toMatchObject([
    { amount_cents: 1250, documents: [{ document_id: "a" }] },
    { amount_cents: 1850, receipt_url: "/v1/documents/b/file" },
  ]);
  expect(await books.notes()).toEqual([]);
  expect((await books.call("GET", "/v1/review-notes?status=withdrawn")).body.items).toHaveLength(1);
});

test.each([
  ["a", "b"],
  ["b", "a"],
])("two scans misread alike stay one purchase when %s, then %s is corrected", async (...ids) => {
  const books = await newBooks(server);
  await books.post(purchase("a"), purchase("b"));
  for (const id of ids) await books.correct(purchase(id), { total_cents: 1850 });
  expect(await books.expenses()).toMatchObject([{ amount_cents: 1850 }]);
});

test("scans that a person gave different totals are different purchases", async () => {
  const books = await newBooks(server);
  await books.post(purchase("a"), purchase("b"));
  await books.correct(purchase("b"), { total_cents: 1250 });
  await books.correct(purchase("a"), { total_cents: 1850 });
  expect(await books.expenses()).toMatchObject([
    { amount_cents: 1250, receipt_url: "/v1/documents/b/file" },
    { amount_cents: 1850, receipt_url: "/v1/documents/a/file" },
  ]);
});

test("a labelled vendor keeps the printed name as an alias and resolves earlier expenses", async () => {
  const books = await newBooks(server);
  await books.post(purchase("a"), other("b", { category: "meals" }));
  await books.correct(purchase("a"), { vendor: "Tollgate Tools", category: "Equipment and furniture" });
  expect(await books.vendors()).toEqual([
    { vendor_key: "tollgate_tools", name: "Tollgate Tools", aliases: ["Larkspur Hardware"], category: "equipment" },
  ]);
  const resolved = { vendor: "Tollgate Tools", category: "equipment", status: "WAITING_FOR_PAYMENT_COUNTERPART" };
  expect(await books.expenses()).toMatchObject([resolved, resolved]);
});

test("confirming a reading from before its vendor was taught makes no second vendor", async () => {
  const books = await newBooks(server);
  await books.post(purchase("a"), other("b"));
  await books.correct(purchase("a"), { vendor: "Tollgate Tools", category: "equipment" });
  const { fields } = await books.correct(
    other("b"),
    { vendor: "Larkspur Hardware", category: "meals" },
    { confirms_reading: true },
  );
  expect(fields).toMatchObject({ vendor_key: "tollgate_tools", category: "equipment" });
  expect(await books.vendors()).toMatchObject([{ aliases: ["Larkspur Hardware"], category: "equipment" }]);
});

test("a category alone teaches the vendor under the name that was read", async () => {
  const books = await newBooks(server);
  await books.correct(purchase("a"), { category: "EQUIPMENT" });
  expect(await books.vendors()).toMatchObject([{ vendor_key: "larkspur_hardware", category: "equipment" }]);
});

test("a new default leaves alone the category that a person set on another expense", async () => {
  const books = await newBooks(server);
  await books.correct(purchase("a"), { category: "equipment" });
  await books.correct(other("b"), { category: "printing" });
  expect(await books.expenses()).toMatchObject([{ category: "equipment" }, { category: "printing" }]);
  expect(await books.vendors()).toMatchObject([{ category: "printing" }]);
});

test("changing the vendor, by its key in any case, takes the new vendor's default", async () => {
  const books = await newBooks(server);
  await books.call("POST", "/v1/vendors", { name: "Larkspur Hardware", category: "equipment" });
  await books.call("POST", "/v1/vendors", { name: "Inkwell Press", category: "printing" });
  await books.post(purchase("a"));
  const { fields } = await books.correct(purchase("a"), { vendor: "INKWELL_PRESS" });
  expect(fields).toMatchObject({ vendor: "Inkwell Press", vendor_key: "inkwell_press", category: "printing" });
  expect((await books.vendors()).flatMap(({ aliases }) => aliases)).toEqual([]);
});

test("a correction takes an alias that was taught, but not one that was declared", async () => {
  const books = await newBooks(server);
  await books.call("POST", "/v1/vendors", { name: "Inkwell Press", aliases: ["IWP Online"] });
  await books.correct(purchase("a"), { vendor: "Inkwell Press" });
  await books.correct(purchase("a"), { vendor: "Tollgate Tools" });
  await books.correct(other("b", { vendor: "IWP Online" }), { vendor: "Tollgate Tools" });
  expect(await books.vendors()).toMatchObject([{ aliases: ["IWP Online"] }, { aliases: ["Larkspur Hardware"] }]);
});

test("an unknown category is refused by name, and nothing changes", async () => {
  const books = await newBooks(server);
  const id = await server.upload(
    "Larkspur Hardware\n2025-03-14\nTotal 12.50\nCash 12.50",
    `entity=${books.entity}&kind=receipt`,
  );
  await server.idle();
  const before = [await books.vendors(), await books.expenses()];
  const reply = await server.call("POST", `/v1/documents/${id}/correction`, {
    vendor: "Tollgate Tools",
    category: "gadgets",
  });
  expect(reply).toMatchObject({ status: 422, body: { detail: expect.stringContaining("gadgets") } });
  expect([await books.vendors(), await books.expenses()]).toEqual(before);
  expect(await books.rpc("directory")).toMatchObject({ lessons: [] });
});

test("the train directory holds nothing that only a holdout case taught", async () => {
  const books = await newBooks(server);
  await books.call("POST", "/v1/vendors", { name: "Inkwell Press" });
  await books.correct(purchase("t1"), { vendor: "Tollgate Tools", category: "equipment" }, { split: "train" });
  await books.correct(
    other("h1", { vendor: "TGT Outlet" }),
    { vendor: "Tollgate Tools", category: "rent" },
    { split: "holdout" },
  );
  const ferry = purchase("h2", { vendor: "Quillon Ferries", total_cents: 700 });
  await books.correct(ferry, { category: "travel" }, { split: "holdout" });
  await books.correct(ferry, { category: "vehicle" }, { split: "train" });

  expect((await books.rpc("directory")).vendors).toMatchObject([
    { name: "Inkwell Press" },
    { aliases: ["Larkspur Hardware", "TGT Outlet"], category: "rent" },
    { name: "Quillon Ferries", category: "vehicle" },
  ]);
  expect((await books.rpc("trainDirectory")).vendors).toMatchObject([
    { name: "Inkwell Press" },
    { aliases: ["Larkspur Hardware"], category: "equipment" },
  ]);
});

test("what a holdout case taught reaches the train directory once a train case teaches it too", async () => {
  const books = await newBooks(server);
  const labels = { vendor: "Tollgate Tools", category: "equipment" };
  await books.correct(purchase("h3"), labels, { split: "holdout" });
  await books.correct(other("t3"), labels, { split: "train" });
  expect((await books.rpc("trainDirectory")).vendors).toEqual(await books.vendors());
});

test("a repeated correction changes nothing, even after another has taught otherwise", async () => {
  const books = await newBooks(server);
  const first = await books.correct(purchase("repeated"), { category: "equipment" });
  await books.correct(other("b"), { category: "printing" });
  expect(await books.correct(purchase("repeated"), { category: "equipment" })).toEqual({ ...first, lessons: [] });
  expect(await books.vendors()).toMatchObject([{ category: "printing" }]);
  expect(await auditOf("repeated")).toMatchObject([{ actor: "operator", detail: { entity: books.entity } }]);
});

test("the case and the corrected document are in D1 by the time a correction returns", async () => {
  const books = await newBooks(server);
  const { id } = await server.ingest("Larkspur Hardware\nno figures here", `entity=${books.entity}&kind=receipt`);
  const { fields, expense_id } = await books.correct(
    purchase(id),
    { vendor: "larkspur", category: "Rent" },
    { split: "train" },
  );
  expect(await server.get(`/v1/documents/${id}`)).toMatchObject({
    status: "posted",
    fields,
    expense_ids: [expense_id],
  });
  const db = await server.miniflare.getD1Database("DB");
  const expected = await db.prepare("select expected from cases where id = ?").bind(id).first("expected");
  expect(JSON.parse(expected)).toEqual({ vendor: "larkspur", category: "rent" });
});

test("a correction made while D1 fails is kept, and delivered with the next change", async () => {
  const books = await newBooks(server);
  const db = await server.miniflare.getD1Database("DB");
  await db.exec("alter table audit rename to audit_away");
  await books.correct(purchase("delayed"), { total_cents: 1350 });
  // Looked at before D1 is mended, since a job then delivers it at any moment.
  const { results } = await db.prepare("select * from audit_away where subject = 'delayed'").all();
  expect([await books.expenses(), results]).toMatchObject([[{ amount_cents: 1350 }], []]);
  await db.exec("alter table audit_away rename to audit");
  await books.call("PUT", "/v1/settings", { currency: "EUR" });
  expect(await auditOf("delayed")).toHaveLength(1);
});
