import { expect, test } from "vitest";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();
const RENT = "2025-01-01,800.00,Hall Trust,Rent";
const SEEDS = "2025-01-09,12.50,Orchard Feed,Seeds";
const STAMPS = "2025-01-20,8.00,Linden Post,Stamps";
let count = 0;

function newBooks(header = "Date,Amount,Vendor,Description") {
  const own = `entity=import-${++count}`;
  async function post(body: string, query = ""): Promise<Json> {
    return (await server.send(`/v1/imports?${own}&${query}`, { method: "POST", body })).json();
  }
  const expenses = async (): Promise<Json[]> => (await server.get(`/v1/expenses?${own}`)).items;
  return {
    own,
    post,
    expenses,
    send: (rows: string[], query = "") => post([header, ...rows].join("\n"), query),
    rows: async () =>
      (await expenses())
        .map((each) => [each.date, (each.amount_cents / 100).toFixed(2), each.vendor, each.description].join())
        .sort(),
  };
}

test.each([
  ["amount", "2025-01-09,21.50,Orchard Feed,Seeds"],
  ["date", "2025-02-09,12.50,Orchard Feed,Seeds"],
  ["vendor", "2025-01-09,12.50,Quillon Farm,Seeds"],
  ["description", "2025-01-09,12.50,Orchard Feed,Bulbs"],
])("a row whose %s is corrected changes its expense, which can be undone", async (_, fixed) => {
  const books = newBooks();
  await books.send([RENT, SEEDS, STAMPS]);
  const { change_id, ...outcome } = await books.send([RENT, fixed, STAMPS]);
  expect(outcome).toMatchObject({ added: 0, already_there: 2, corrected: [{ line: 3 }] });
  expect(await books.rows()).toEqual([RENT, fixed, STAMPS].sort());
  expect(await books.send([RENT, fixed, STAMPS])).toMatchObject({ already_there: 3, change_id: null });
  await server.ok("POST", `/v1/history/${change_id}/undo?${books.own}`);
  expect(await books.send([RENT, SEEDS, STAMPS])).toMatchObject({ already_there: 3 });
  expect(await books.rows()).toEqual([RENT, SEEDS, STAMPS]);
});

test("a correction keeps a person's other edits, and the old row can come back as a purchase of its own", async () => {
  const books = newBooks();
  await books.send([RENT, SEEDS]);
  const { id } = (await books.expenses())[1];
  await server.ok("PATCH", `/v1/expenses/${id}?${books.own}`, { description: "Poppies" });
  const fixed = SEEDS.replace("12.50", "13.00");
  await books.send([RENT, fixed, STAMPS]);
  expect(await books.send([RENT, fixed, STAMPS, SEEDS])).toMatchObject({ added: 1, corrected: [] });
  expect(await books.rows()).toEqual([RENT, SEEDS, fixed.replace("Seeds", "Poppies"), STAMPS]);
});

test("one of two equal rows can be corrected, and so can a currency", async () => {
  const books = newBooks();
  await books.send([SEEDS, SEEDS, STAMPS]);
  const fixed = SEEDS.replace("12.50", "13.00");
  await books.send([fixed, SEEDS, STAMPS]);
  await books.send([fixed, SEEDS, STAMPS.replace("8.00", "€8.00")]);
  expect(await books.rows()).toEqual([SEEDS, fixed, STAMPS]);
  expect((await books.expenses()).at(-1).currency).toBe("EUR");
});

test("rows that recur are added, from next month's table, a longer one, or a window that has moved on", async () => {
  const month = (n: number) => [RENT, SEEDS].map((row) => row.replace("2025-01", `2025-0${n}`));
  const books = newBooks();
  for (const months of [[1], [2], [2, 3], [3, 4], [4, 5]]) {
    expect(await books.send(months.flatMap(month))).toMatchObject({ added: 2, corrected: [] });
  }
});

test("a row that may be either is asked about, and nothing is imported until the answer", async () => {
  const books = newBooks();
  await books.send([SEEDS]);
  const [{ id }] = await books.expenses();
  const [fixed, other] = ["13.00", "14.00"].map((amount) => SEEDS.replace("12.50", amount));
  expect(await books.send([fixed])).toMatchObject({ status: 409, detail: expect.stringMatching(`Line 2 .* ${id}`) });
  expect(await books.rows()).toEqual([SEEDS]);
  await books.send([fixed], `corrects=2:${id}`);
  await books.send([other], "new=2");
  expect(await books.rows()).toEqual([fixed, other]);
});

test.each([
  ["a corrected date that has moved its row", [SEEDS, STAMPS, RENT.replace("01-01", "01-31")]],
  ["two corrected fields", [RENT, "2025-01-10,13.00,Orchard Feed,Seeds", STAMPS]],
  ["two rows for one", [RENT, SEEDS.replace("12.50", "6.00"), SEEDS.replace("12.50", "6.50"), STAMPS]],
])("%s is asked about", async (_, rows) => {
  const books = newBooks();
  await books.send([RENT, SEEDS, STAMPS]);
  expect(await books.send(rows)).toMatchObject({ status: 409 });
});

test("a table's own ids settle it", async () => {
  const books = newBooks("id,Date,Amount,Vendor,Description");
  await books.send([`1,${RENT}`, `2,${SEEDS}`]);
  const fixed = "2025-01-10,13.00,Orchard Feed,Seeds";
  await books.send([`2,${fixed}`, `1,${RENT}`]);
  expect(await books.rows()).toEqual([RENT, fixed]);
});

test("an edit in our own export is taken, and an old export takes back no later edit", async () => {
  const books = newBooks();
  await books.send([RENT, SEEDS]);
  const csv = await (await server.send(`/v1/exports/expenses.csv?${books.own}`)).text();
  await server.ok("PATCH", `/v1/expenses/${(await books.expenses())[0].id}?${books.own}`, { amount_cents: 85_000 });
  expect(await books.post(csv.replace("12.50", "13.00"))).toMatchObject({ added: 0, corrected: [{ line: 3 }] });
  expect((await books.expenses()).map((each) => each.amount_cents)).toEqual([85_000, 1_300]);
  await books.post(csv.replace("Orchard Feed", "Quillon Farm"));
  expect((await books.expenses())[1]).toMatchObject({ vendor: "Quillon Farm", amount_cents: 1_300 });
});

test.each([
  ["one corrected date sent alone", [SEEDS.replace("01-09", "01-10")]],
  ["only the corrected rows", [SEEDS.replace("12.50", "21.50"), STAMPS.replace("01-20", "01-21")]],
  ["another currency in every row", [RENT, SEEDS, STAMPS].map((row) => row.replace(",", ",€"))],
  ["days and months the other way round", [SEEDS.replace("01-09", "09-01")]],
])("a table that shares no row is asked about if it has %s", async (_, rows) => {
  const books = newBooks();
  await books.send([RENT, SEEDS, STAMPS]);
  expect(await books.send(rows)).toMatchObject({ status: 409 });
  expect(await books.rows()).toEqual([RENT, SEEDS, STAMPS]);
});

test("next week's table is added, and so is another that has one row alike by chance", async () => {
  const books = newBooks();
  await books.send([RENT, SEEDS]);
  expect(await books.send([RENT.replace("01-01", "01-08"), SEEDS.replace("01-09", "01-16")])).toMatchObject({
    added: 2,
  });
  expect(await books.send([SEEDS.replace("12.50", "3.00"), STAMPS])).toMatchObject({ added: 2 });
});

test("a date that is edited between two pages of the newest moves no other expense", async () => {
  const books = newBooks();
  await books.send([RENT, SEEDS, STAMPS]);
  const list = `/v1/expenses?${books.own}&order=newest&limit=2`;
  const first = await server.get(list);
  await server.ok("PATCH", `/v1/expenses/${first.items[1].id}?${books.own}`, { date: "2025-03-01" });
  expect(await server.get(`${list}&cursor=${first.next_cursor}`)).toMatchObject({
    items: [{ description: "Rent" }],
    next_cursor: null,
  });
});
