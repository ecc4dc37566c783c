import { expect, test } from "vitest";
import { newBooks, purchase } from "../../support/books.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const refusal = (status, cause) => ({ status, body: { detail: expect.stringContaining(cause) } });

test("settings change one at a time, for one entity, and only a change is audited", async () => {
  const [books, apart] = [await newBooks(server), await newBooks(server)];
  await books.call("PUT", "/v1/settings", { currency: "eur" });
  await books.call("PUT", "/v1/settings", { date_order: "DMY" });
  await books.call("PUT", "/v1/settings", { date_order: "DMY" });
  expect((await books.rpc("directory")).settings).toEqual({ date_order: "DMY", currency: "EUR" });
  expect((await apart.call("GET", "/v1/settings")).body).toEqual({ date_order: null, currency: "USD" });
  const { items } = await server.get("/v1/audit");
  expect(items.filter(({ detail }) => detail.entity === books.entity)).toHaveLength(2);
});

test("a setting that does not exist, or a bad value, is refused by name", async () => {
  const books = await newBooks(server);
  expect(await books.call("PUT", "/v1/settings", { dateorder: "DMY" })).toMatchObject(refusal(422, "dateorder"));
  expect(await books.call("PUT", "/v1/settings", { date_order: "YMD" })).toMatchObject(refusal(422, "date_order"));
});

test("a held document is read again after a setting changes", async () => {
  const books = await newBooks(server);
  const held = await server.ingest("Larkspur Hardware\n03/04/2025\nThank you", `entity=${books.entity}&kind=receipt`);
  expect(held).toMatchObject({ status: "held", fields: { date: null } });
  await books.call("PUT", "/v1/settings", { date_order: "DMY" });
  await server.idle();
  expect((await server.get(`/v1/documents/${held.id}`)).fields.date).toBe("2025-04-03");
});

test("a vendor posted again keeps its key and gains aliases", async () => {
  const books = await newBooks(server);
  const first = await books.call("POST", "/v1/vendors", {
    name: "Inkwell Press",
    aliases: ["IWP"],
    category: "printing",
  });
  expect(first).toMatchObject({ status: 200, body: { vendor_key: "inkwell_press", change_id: expect.any(String) } });
  expect(
    await books.call("POST", "/v1/vendors", { name: "INKWELL PRESS, Inc.", aliases: ["iwp", "Inky"] }),
  ).toMatchObject({ status: 200, body: { vendor_key: "inkwell_press" } });
  expect(await books.vendors()).toEqual([
    { vendor_key: "inkwell_press", name: "Inkwell Press", aliases: ["IWP", "Inky"], category: "printing" },
  ]);
});

test.each([
  [{ name: "Tollgate Tools", aliases: ["iwp"] }, 409, "inkwell_press"],
  [{ name: "Tollgate Tools", aliases: ["Inkwell Press"] }, 409, "inkwell_press"],
  [{ name: "IWP" }, 409, "inkwell_press"],
  [{ name: "Tollgate Tools", category: "fundraising" }, 422, "donor_appeals"],
  [{ name: "***" }, 422, "no letter"],
])("the vendor %j is refused and nothing of it is kept", async (vendor, status, cause) => {
  const books = await newBooks(server);
  await books.call("POST", "/v1/vendors", { name: "Inkwell Press", aliases: ["IWP"] });
  expect(await books.call("POST", "/v1/vendors", vendor)).toMatchObject(refusal(status, cause));
  expect(await books.vendors()).toHaveLength(1);
});

test("a new vendor resolves the expenses that waited for it, and a later default fills their category", async () => {
  const books = await newBooks(server);
  await books.post(purchase("a"), purchase("b", { vendor: null, total_cents: 700 }));
  await books.call("POST", "/v1/vendors", { name: "Larkspur Hardware" });
  await books.call("POST", "/v1/vendors", { name: "Larkspur Hardware", category: "equipment" });
  expect(await books.expenses()).toMatchObject([{ vendor_key: "larkspur_hardware", category: "equipment" }, {}]);
  const waiting = await books.call("GET", "/v1/expenses?status=NEEDS_VENDOR_KEY");
  expect(waiting.body.items).toMatchObject([{ vendor: null, amount_cents: 700 }]);
});

test("only leaves are listed as categories, and their pages add up to the whole", async () => {
  const { items, next_cursor } = await server.get("/v1/categories");
  expect(next_cursor).toBeNull();
  expect(new Set(items.map((leaf) => leaf.functional_class))).toEqual(
    new Set(["program", "management_and_general", "fundraising"]),
  );
  const first = await server.get("/v1/categories?limit=5");
  const rest = await server.get(`/v1/categories?cursor=${first.next_cursor}`);
  expect([...first.items, ...rest.items]).toEqual(items);
});

test("expenses come a page at a time, and only from their own entity", async () => {
  const books = await newBooks(server);
  const [{ expense_id }] = await books.post(
    ...[1, 2, 3].map((total_cents) => purchase(`d${total_cents}`, { total_cents })),
  );
  const first = (await books.call("GET", "/v1/expenses?limit=2")).body;
  const last = (await books.call("GET", `/v1/expenses?limit=2&cursor=${first.next_cursor}`)).body;
  expect([...first.items, ...last.items].map(({ amount_cents }) => amount_cents)).toEqual([1, 2, 3]);
  expect(last.next_cursor).toBeNull();
  expect((await books.call("GET", `/v1/expenses/${expense_id}`)).body).toEqual(first.items[0]);
  expect(await server.call("GET", `/v1/expenses/${expense_id}`)).toMatchObject(refusal(404, expense_id));
});
