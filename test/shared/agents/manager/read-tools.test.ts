import { expect, test } from "vitest";
import { entityMeant } from "../../../../src/shared/agents/manager/entity-names.ts";
import { contextFor, readTools } from "../../../../src/shared/agents/manager/read-tools.ts";
import { createApp } from "../../../../src/shared/app.ts";
import { purchase } from "../../../support/books.ts";
import { editableBooks, refusal } from "../../../support/editing.ts";
import { type Json, useServer } from "../../../support/server.ts";

const server = useServer();

/** What an object returns is a proxy for a value in the other process. */
const plain = (stub: Json) =>
  new Proxy(
    {},
    {
      get:
        (_, method) =>
        async (...args: unknown[]) =>
          JSON.parse(JSON.stringify((await stub[method](...args)) ?? null)),
    },
  );

async function services(): Promise<Json> {
  const real = createApp(await server.miniflare.getBindings());
  return { ...real, books: (entity: string) => plain(real.books(entity)), library: () => plain(real.library()) };
}

async function call(name: string, input: unknown, mode = "live", recorded: unknown[] = []): Promise<Json> {
  const tool: Json = readTools(await services()).find((each) => each.name === name);
  const result = await tool.run(input, { mode }, { subject: "case", input: { text: "How much?", recorded } });
  return JSON.parse(JSON.stringify(result), (key, value) => (key === "ref" ? undefined : value));
}

const usd = (count: number, amount_cents: number) => ({ currency: "USD", count, amount_cents });

test("totals keep currencies apart, leave out what is voided, and count an itemised expense once", async () => {
  const books = await editableBooks(server);
  const split = await books.enter({ amount_cents: 10_000, category: "rent" });
  const line_items = [
    { amount_cents: 7_000, category: "meals" },
    { amount_cents: 3_000, category: "printing" },
  ];
  await books.ok("PUT", `/v1/expenses/${split.id}/line-items`, { line_items });
  await books.ok("POST", `/v1/expenses/${(await books.enter({ amount_cents: 99_999 })).id}/void`);
  const fuel = await books.enter({
    date: "2025-04-30",
    amount_cents: 4_120,
    vendor: "Quarry Fuel",
    category: "vehicle",
  });
  await books.enter({ amount_cents: -500, category: "meals" });
  await books.enter({ amount_cents: 800, currency: "EUR", category: "meals" });
  const read = (table: string, query = "") => books.ok("GET", `/v1/warehouse/${table}?${query}`);

  const all = await call("read_qb_warehouse", { entity: books.entity.toUpperCase(), table: "Expenses", month: null });
  expect(all.totals).toEqual([usd(3, 13_620), { currency: "EUR", count: 1, amount_cents: 800 }]);
  expect(all.by_category).toContainEqual({ category: "meals", ...usd(2, 6_500) });
  expect(all.rows[0]).toMatchObject({ id: fuel.id, vendor: "Quarry Fuel" });
  expect((await read("expenses", "month=2025-03&currency=usd")).totals).toEqual([usd(2, 9_500)]);
  expect((await read("expenses", "category=Program services&currency=USD")).totals).toEqual([usd(3, 10_620)]);
  expect((await read("vendor", "vendor=quarry")).rows).toMatchObject([
    { vendor_key: fuel.vendor_key, ...usd(1, 4_120) },
  ]);
  expect((await read("categories")).rows).toContainEqual(expect.objectContaining({ category: "rent", count: 0 }));
  expect((await read("months", "to=2025-04&from=2025-04")).rows).toEqual([{ month: "2025-04", ...usd(1, 4_120) }]);
  expect((await read("expenses", "group_by=functional_class")).rows[0].functional_class).toBe("program");

  const snapshot = await books.ok("GET", "/v1/snapshot");
  expect((await read("expenses")).snapshot_id).toBe(snapshot.snapshot_id);
  expect(snapshot.spent).toEqual(expect.arrayContaining(all.totals));
  expect(snapshot.spent_by_category).toEqual(expect.arrayContaining(all.by_category));
});

test("an unknown name or filter is refused with the real ones", async () => {
  expect(await server.call("GET", "/v1/warehouse/payroll")).toMatchObject(refusal(404, "expenses, vendors"));
  expect((await server.sendBare("/v1/warehouse/expenses?entity=nobody")).status).toBe(404);
  expect(await server.call("GET", "/v1/warehouse/expenses?category=yachts")).toMatchObject(refusal(422, "meals"));
  expect(await server.call("GET", "/v1/warehouse/expenses?quarter=1")).toMatchObject(refusal(422, "quarter"));
});

test("a word for the organisation means its only entity, and a name of another does not", async () => {
  const [ours, annex]: Json[] = ["default", "annex"].map((key) => ({ key, name: key }));
  expect(["main", "Our nonprofit"].map((word) => entityMeant([ours], word))).toEqual(["default", "default"]);
  expect(() => entityMeant([ours], "Annex")).toThrow("There are: default");
  expect(() => entityMeant([ours, annex], "all")).toThrow("There are: default, annex");
  expect(await call("read_qb_warehouse", { table: "expenses" })).toMatchObject({ entity: "default" });
});

test("the snapshot flags exceptions, is renewed by any change, and stays readable under its id", async () => {
  const books = await editableBooks(server);
  await server.ok("POST", "/v1/entities", { key: books.entity, name: "Annex" });
  await books.post(purchase("receipt", { total_cents: 700, category: "meals" }));
  const rows = [
    ["2025-03-02", -4_120, "QUILLON VESK"],
    ["2025-03-05", 50_000, "DEPOSIT"],
  ];
  await books.statement("march", rows, { opening_cents: 0, closing_cents: 45_000 });
  await books.statement("march-again", rows);
  const first = await books.ok("GET", "/v1/snapshot");
  expect(first).toMatchObject({
    deposits: [usd(1, 50_000)],
    balances: [{ account: "4411", closing_cents: 45_000 }],
    exceptions: {
      uncategorised: { totals: [usd(1, 4_120)] },
      missing_receipt: { totals: [usd(1, 4_120)] },
      unreconciled: { totals: [usd(1, 700)] },
      statement_breaks: { count: 1 },
    },
  });
  for (const kind of ["uncategorised", "missing_receipt", "unreconciled"]) {
    expect((await books.ok("GET", `/v1/warehouse/${kind}`)).totals).toEqual(first.exceptions[kind].totals);
  }
  expect((await books.ok("GET", "/v1/warehouse/deposits")).totals).toEqual(first.deposits);
  expect(await books.ok("GET", "/v1/snapshot")).toEqual(first);

  const edit = await books.ok("PATCH", `/v1/expenses/${first.exceptions.uncategorised.newest[0].id}`, {
    category: "vehicle",
  });
  expect((await books.ok("GET", "/v1/snapshot")).exceptions.uncategorised.count).toBe(0);
  await books.undo(edit);
  expect((await books.ok("GET", "/v1/snapshot")).exceptions.uncategorised.count).toBe(1);
  expect(await books.ok("GET", `/v1/snapshots/${first.snapshot_id}`)).toEqual(first);
});

test("a held document, which the books never see, renews the snapshot too", async () => {
  await server.get("/v1/snapshot");
  const { status } = await server.ingest("LARKSPUR HARDWARE\n03/14/2025\nSubtotal 10.00\nTax 1.00\nTotal 19.00\n");
  expect([status, (await server.get("/v1/snapshot")).exceptions.held_documents]).toEqual(["held", 1]);
});

test("the night takes a snapshot of each entity", async () => {
  const before = await server.get("/v1/snapshot");
  await server.fire("0 8 * * *");
  await server.idle();
  expect((await server.get("/v1/snapshot")).snapshot_id).not.toBe(before.snapshot_id);
});

test("a question's context has the rules, its passages, and the snapshot of the entity that it names", async () => {
  await server.ok("POST", "/v1/entities", { key: "pantry", name: "Eastside Food Pantry" });
  await server.ok("PUT", "/v1/rules", { text: "Fuel is a program cost.", based_on: 0 });
  await server.send("/v1/library?name=travel.md", { method: "POST", body: "Mileage is repaid at 67 cents." });
  const context = async (text: string) =>
    Object.fromEntries((await contextFor(await services(), text)).map(({ name, result }) => [name, result]));

  expect(await context("What is the eastside food pantry's mileage?")).toMatchObject({
    standing_rules: { rules_version: 1 },
    passages: [{ document: "travel.md" }],
    snapshot: { entity: "pantry", snapshot_id: expect.stringMatching(/^snap_/) },
  });
  expect(await context("What is it?")).toMatchObject({ snapshot: { entity: "default" } });
  expect(await call("read_categorization_rules", {})).toMatchObject({ rules_version: 1, categories: { rent: "Rent" } });
});

test("an experiment is told what the rated run was told, and reads no mailbox", async () => {
  const input = { entity: "default", table: "expenses" };
  const recorded = [{ name: "read_qb_warehouse", input: { table: "Expenses", entity: "default" }, result: "then" }];
  expect(await call("read_qb_warehouse", input, "experiment", recorded)).toBe("then");
  expect(await call("read_qb_warehouse", input, "live", recorded)).toHaveProperty("totals");
  expect(await call("read_qb_warehouse", { ...input, month: "2025-03" }, "experiment", recorded)).toHaveProperty(
    "totals",
  );

  await server.ok("POST", "/v1/agents/accounting-manager/inbox", { id: "m1", from: "treasurer", text: "Rent?" });
  const history = { role: "Accounting", since: "2020-01-01" };
  expect((await call("read_mailbox_history", history)).messages).toMatchObject([{ text: "Rent?" }]);
  expect((await call("read_mailbox_history", { ...history, since: "2999-01-01" })).messages).toEqual([]);
  expect((await call("read_mailbox_history", history, "experiment")).messages).toEqual([]);
});
