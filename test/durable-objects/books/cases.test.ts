import { expect, test } from "vitest";
import { receipt } from "../../support/receipts.ts";
import { type Json, useServer } from "../../support/server.ts";
import { casesOf, listed, postRows } from "../../support/touches.ts";

const server = useServer();

function booksOf(entity: string) {
  const query = `entity=${entity}`;
  const call = (method: string, path: string, body?: object) => server.ok(method, `${path}?${query}`, body);
  const cases = async () => (await casesOf(server)).filter(({ input }) => input.entity === entity);
  return {
    query,
    call,
    cases,
    labels: async () => (await cases()).map(({ expected }) => expected),
    expenses: () => listed(server, `/v1/expenses?${query}`),
    undo: ({ change_id }: Json) => call("POST", `/v1/history/${change_id}/undo`),
  };
}

test("each edit of a row is its case, and an undo takes back just that edit", async () => {
  const { query, call, labels, expenses, undo } = booksOf("rows");
  await postRows(server, ["SQ *RAKU BRANDT PORTLAND OR"], { query });
  const [{ id }] = await expenses();
  expect(await labels()).toEqual([]);
  const first = await call("PATCH", `/v1/expenses/${id}`, { category: "meals" });
  const second = await call("PATCH", `/v1/expenses/${id}`, { vendor: "Brandt Pottery" });
  expect(await labels()).toEqual([{ vendor: "Brandt Pottery", category: "meals" }]);
  const third = await call("POST", `/v1/rows/${id}/reclassify`, { flow: "transfer" });
  expect(await labels()).toEqual([{ flow: "transfer" }]);
  await undo(third);
  await undo(second);
  expect(await labels()).toEqual([{ category: "meals" }]);
  const undone = await undo(first);
  expect(await labels()).toEqual([]);
  await undo(undone);
  expect(await labels()).toEqual([{ category: "meals" }]);
});

test("a category set on a receipt's expense joins that document's case", async () => {
  const { query, call, cases, labels, undo } = booksOf("receipts");
  const { id, expense_ids, fields } = await server.ingest(receipt(), query);
  const edit = () => call("PATCH", `/v1/expenses/${expense_ids[0]}`, { category: "meals" });
  const first = await edit();
  expect(await cases()).toMatchObject([{ id, input: { text: expect.any(String) }, expected: { category: "meals" } }]);
  await undo(first);
  expect(await labels()).toEqual([]);
  await call("POST", `/v1/documents/${id}/correction`, { date: fields.date });
  const second = await edit();
  expect(await labels()).toEqual([{ date: fields.date, category: "meals" }]);
  await undo(second);
  expect(await labels()).toEqual([{ date: fields.date }]);
});

test("a check's case has the ledger's payee and memo", async () => {
  const { query, call, cases, expenses } = booksOf("checks");
  await server.ingest("Date,Description,Amount\n2025-03-14,CHECK 1042,-80.00", query);
  await server.ingest(
    "Check,Date,Payee,Amount,Memo\n1042,2025-03-10,Nadia Okafor,80.00,raku glaze",
    `${query}&kind=moms_ledger`,
  );
  await call("PATCH", `/v1/expenses/${(await expenses())[0].id}`, { category: "meals" });
  const payment = { source: "check", name: "Nadia Okafor", text: "raku glaze" };
  expect(await cases()).toMatchObject([{ identity: "payee:nadiaokafor", input: { payment } }]);
});

test("an import makes one case for a payee and 200 in all, and its undo takes them back", async () => {
  const { query, cases, undo } = booksOf("imported");
  const name = (n: number) =>
    `${[...n.toString(26)].map((digit) => "abcdefghijklmnopqrstuvwxyz"[Number.parseInt(digit, 26)]?.repeat(3)).join("o")} Works`;
  const rows = Array.from({ length: 600 }, (_, n) => `2025-03-14,${name(n >> 1)},${n + 1}.25,meals`);
  const body = ["date,vendor,amount,category", ...rows].join("\n");
  const imported = await (await server.send(`/v1/imports?${query}`, { method: "POST", body })).json();
  const made = await cases();
  expect([made.length, new Set(made.map(({ identity }) => identity)).size]).toEqual([200, 200]);
  await undo(imported as Json);
  expect(await cases()).toEqual([]);
});

test("a voided statement and erased books leave no case", async () => {
  const { query, call, labels, expenses } = booksOf("erased");
  const statement = await postRows(server, ["RAKU BRANDT PORTLAND OR"], { query });
  await call("PATCH", `/v1/expenses/${(await expenses())[0].id}`, { category: "meals" });
  const typed = await call("POST", "/v1/expenses", {
    date: "2025-02-01",
    amount_cents: 900,
    vendor: "Okafor",
    category: "rent",
  });
  await call("POST", `/v1/documents/${statement.id}/void`, { reason: "Not ours." });
  expect(await labels()).toEqual([{ category: "rent" }]);
  await call("POST", `/v1/expenses/${typed.id}/void`, {});
  await server.ok("DELETE", "/v1/entities/erased");
  expect(await labels()).toEqual([]);
});
