// The tests go through one set of books in order. test/fixtures/make-old-books.ts says what is in them.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { createApi } from "../../../src/cli/api.ts";
import { restoreBackup } from "../../../src/cli/backup/restore.ts";
import { verifyBackup } from "../../../src/cli/backup/verify.ts";
import { newBooks } from "../../support/books.ts";
import { refusal } from "../../support/editing.ts";
import { receipt, row, statement, withPaperwork } from "../../support/paperwork.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
let books: Json;

beforeAll(async () => {
  const path = join(import.meta.dirname, "../../fixtures/old-books.tar.gz");
  await restoreBackup(createApi(server), path, await verifyBackup(path));
  books = withPaperwork(await newBooks(server, "books-1"));
});

const noteOn = async (text) => (await books.notes()).find(({ detail }) => detail.includes(text));
const answer = async (text, action) =>
  books.call("POST", `/v1/review-notes/${(await noteOn(text)).id}/resolve`, { action });
const found = (text) => books.list(`/v1/expenses?q=${text}`);
const amountsOf = async (text) => (await found(text)).map(({ amount_cents }) => amount_cents).sort((a, b) => a - b);
const bank = (id, ...rows) => statement(id, rows, { account: "1234" });

async function undo(action, text = "") {
  const changes = await books.list("/v1/history?limit=100");
  const { id } = changes.find((each) => each.action === action && each.summary.includes(text));
  return books.call("POST", `/v1/history/${id}/undo`);
}

test("old books open with every figure and decision, and ask only where the rules differ", async () => {
  expect(await books.amounts()).toEqual([
    1200, 1200, 1900, 3333, 4321, 4321, 5151, 6000, 6000, 7200, 12_000, 20_000, 30_000, 54_000, 84_000,
  ]);
  expect((await books.notes()).map(({ kind }) => kind)).toEqual(Array(4).fill("new_rules"));
  expect((await noteOn("Kestrel")).detail).toContain(
    "Counted then: Kestrel Roofing, 2025-03-02, 840.00 USD. Spending in 2025-03 would fall by 300.00 USD. Spending in 2025-04 would fall by 540.00 USD.",
  );
});

test("an old edit can be undone, and an old match says why it cannot", async () => {
  expect((await undo("expense.changed", "Larkspur")).status).toBe(200);
  expect(await found("larkspur")).toMatchObject([{ amount_cents: 1250, owed_cents: 0, payments: [{}] }]);
  expect(await undo("expense.settled")).toMatchObject(refusal(409, "before the books were upgraded"));
});

test("later payments reach an old bill, and an old receipt whose date was edited", async () => {
  const rows = [row("2025-05-03", -5151, "OSPREY PRINT"), row("2025-05-05", -7000, "OAKMERE WATER")];
  await books.file(bank("may", ...rows, row("2025-05-25", -5000, "OAKMERE WATER")));
  expect(await found("oakmere")).toMatchObject([{ amount_cents: 12_000, owed_cents: 0 }]);
  expect(await found("osprey")).toMatchObject([{ date: "2025-06-20", owed_cents: 0 }]);
});

test("a later download of the same rows changes nothing that was asked about or dismissed", async () => {
  const before = await books.amounts();
  const rows = [row("2025-03-19", -4321, "QUILLON FERRIES"), row("2025-03-20", -3333, "CHECK 52")];
  await books.file(bank("again", ...rows, row("2025-03-21", -6000, "ATM WITHDRAWAL 12 MAIN ST")));
  expect(await books.amounts()).toEqual(before);
});

test("a change is made once it is accepted, as the note last showed it, and can be undone", async () => {
  const [bill] = (await found("kestrel")).filter(({ amount_cents }) => amount_cents === 84_000);
  await books.call("PATCH", `/v1/expenses/${bill.id}`, { date: "2025-02-27" });
  expect((await answer("Kestrel", "choose")).body).toMatchObject({ status: "open" });
  expect(await books.amounts()).toContain(54_000);
  const { change_id, status } = (await answer("Kestrel", "choose")).body;
  expect([status, await found("kestrel")]).toMatchObject(["resolved", [{ amount_cents: 84_000, owed_cents: 0 }]]);
  await books.act(`/v1/history/${change_id}/undo`);
  expect(await books.amounts()).toContain(54_000);
});

test("a dismissed change is not made by a later revision, and its rows still take their receipts", async () => {
  await answer("Tern Books", "dismiss");
  await books.file(receipt("late", "2025-04-10", 1200, "Tern Books"));
  expect(await amountsOf("tern")).toEqual([1200, 6000, 7200]);
});

test("a person's own word on a row that was asked about is followed, and ends the question", async () => {
  const [cash] = (await found("atm")).filter(({ amount_cents }) => amount_cents === 6000);
  await books.rpc("reclassifyRow", { id: cash.id, flow: "transfer" }, "operator");
  expect([await amountsOf("atm"), await noteOn("2025-03-21")]).toEqual([[20_000], undefined]);
});

test("a closed month changes only once it is reopened and the change accepted", async () => {
  expect(await answer("2025-01-15", "choose")).toMatchObject(refusal(409, "2025-01 is closed"));
  await books.act("/v1/months/2025-01/reopen", { reason: "To sort the cash" });
  expect(await amountsOf("atm")).toEqual([20_000]);
  await answer("2025-01-15", "choose");
  expect(await amountsOf("atm")).toEqual([]);
});

test("old expenses are offered payees and guesses, which change no amount and can be undone", async () => {
  const read = async () => (await books.list("/v1/expenses?limit=1000")) as Json[];
  const offered = async () => (await books.call("GET", "/v1/review")).body.unguessed;
  const [before, amounts] = [await read(), await books.amounts()];
  expect(await offered()).toBeGreaterThan(0);
  const { changed, change_id } = (await books.call("POST", "/v1/review/guess")).body;
  expect([changed > 0, await offered(), await books.amounts()]).toEqual([true, 0, amounts]);
  expect(await found("kestrel")).toContainEqual(
    expect.objectContaining({ vendor_key: "kestrel_roofing", category: "repairs_and_maintenance" }),
  );
  const kept = before.filter(({ category }) => category).map(({ id, category }) => ({ id, category }));
  expect(await read()).toEqual(expect.arrayContaining(kept.map((each) => expect.objectContaining(each))));
  await books.act(`/v1/history/${change_id}/undo`);
  expect(await read()).toEqual(before);
});
