import { describe, expect, test } from "vitest";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

const till = (shop: string, date: string, total: string, more = "") =>
  `${shop}\n${more}\n${date} 10:15\nGoods ${total}\nSubtotal ${total}\nTOTAL ${total}\nCard ${total}\n`;
const table = (...rows: string[]) => ["Date,Description,Amount", ...rows].join("\n");
const LEDGER = "Check register\n1042 3/4/2025 Acme Plumbing 125.00\n1043 5/4/2025 Birch Roofing 80.00\n";

let made = 0;
function newBooks() {
  const query = `entity=dates-${++made}`;
  async function change(method: string, path: string, body: object) {
    await server.ok(method, `${path}?${query}`, body);
    await server.idle();
  }
  const expenses = async (): Promise<Json[]> => (await server.get(`/v1/expenses?${query}`)).items;
  return {
    query,
    change,
    expenses,
    send: (text: string, more = "") => server.ingest(text, `${query}&${more}`),
    set: (date_order: string | null) => change("PUT", "/v1/settings", { date_order }),
    answer: ({ id }: Json, body: object) => change("POST", `/v1/documents/${id}/answer`, body),
    correct: ({ id }: Json, body: object) => change("POST", `/v1/documents/${id}/correction`, body),
    booked: async () => (await expenses()).map(({ date, amount_cents }) => `${date} ${amount_cents}`).sort(),
  };
}
const now = ({ id }: Json) => server.get(`/v1/documents/${id}`);

describe("with nothing to settle the order", () => {
  async function waiting() {
    const books = newBooks();
    const receipt = await books.send(till("Alder Stores", "03/04/2025", "12.00"));
    const statement = await books.send(table("02/05/2025,BROOK FUEL,-20.00"));
    const ledger = await books.send(LEDGER, "kind=moms_ledger");
    return { books, receipt, statement, ledger };
  }

  test("a receipt, a statement and a ledger are held, and each names both readings", async () => {
    const { books, receipt, statement, ledger } = await waiting();
    expect(receipt).toMatchObject({ status: "held", fields: { date: null, total_cents: 1200 } });
    expect(receipt.reason).toContain('"03/04/2025" may be 4 March 2025 or 3 April 2025');
    expect(statement).toMatchObject({ status: "held", question: "date_order" });
    expect(ledger).toMatchObject({ status: "held", question: "date_order" });
    expect(await books.booked()).toEqual([]);
  });

  type Waiting = Awaited<ReturnType<typeof waiting>>;
  test.each([
    ["the setting", ({ books }: Waiting) => books.set("DMY")],
    ["an answer to the statement", ({ books, statement }: Waiting) => books.answer(statement, { date_order: "DMY" })],
    ["a corrected date", ({ books, receipt }: Waiting) => books.correct(receipt, { date: "2025-04-03" })],
    [
      "a later document that shows it",
      ({ books }: Waiting) =>
        books.send(table("25/05/2025,GIFT,5.00", "26/05/2025,TRANSFER TO SAVINGS,-1.00"), "account=9001"),
    ],
  ])("%s releases all that waited", async (_, settle) => {
    const all = await waiting();
    await settle(all);
    expect(await all.books.booked()).toEqual(["2025-04-03 1200", "2025-05-02 2000"]);
    expect(await now(all.ledger)).toMatchObject({ status: "posted", transactions: [{ date: "2025-04-03" }, {}] });
  });

  test("an import is refused until the books know an order", async () => {
    const books = newBooks();
    const body = "date,description,amount\n03/04/2025,Paper,7.00\n";
    const send = () => server.send(`/v1/imports?${books.query}`, { method: "POST", body });
    expect((await send()).status).toBe(422);
    await books.send(till("Alder Stores", "23/04/2025", "12.00"));
    await send();
    expect(await books.booked()).toEqual(["2025-04-03 700", "2025-04-23 1200"]);
  });
});

test("a vendor's and an account's own documents outrank the setting, for them alone", async () => {
  const books = newBooks();
  await books.set("MDY");
  await books.send(till("Alder Stores", "23/04/2025", "1.00"));
  await books.send(till("Alder Stores", "03/04/2025", "2.00"));
  await books.send(till("Cedar Chemist", "03/04/2025", "3.00"));
  await books.send(table("25/05/2025,BROOK FUEL,-40.00"), "account=1111");
  await books.send(table("02/06/2025,BROOK FUEL,-50.00"), "account=1111");
  await books.send(table("02/06/2025,MOSS CAFE,-60.00"), "account=2222");
  expect(await books.booked()).toEqual([
    "2025-02-06 6000",
    "2025-03-04 300",
    "2025-04-03 200",
    "2025-04-23 100",
    "2025-05-25 4000",
    "2025-06-02 5000",
  ]);
});

test("a receipt from abroad settles its own order and no other's", async () => {
  const books = newBooks();
  await books.send(till("Alder Stores", "03/04/2025", "£12.00", "14 High Street, Leeds LS1 4AB"));
  expect((await books.send(till("Alder Stores", "05/06/2025", "$9.00"))).status).toBe("held");
  expect(await books.booked()).toEqual(["2025-04-03 1200"]);
});

test("a folder whose documents disagree ends the same in any sequence", async () => {
  const [american, british, open] = [
    till("Alder Stores", "04/23/2025", "1.00"),
    till("Brook Fuel", "24/04/2025", "2.00"),
    till("Cedar Chemist", "03/04/2025", "3.00"),
  ];
  const sibling = till("Brook Fuel", "05/06/2025", "4.00");
  const ends = [];
  for (const folder of [
    [american, open, sibling, british],
    [british, sibling, open, american],
    [open, sibling, american, british],
  ]) {
    const books = newBooks();
    for (const text of folder) await books.send(text);
    ends.push(await books.booked());
  }
  const together = newBooks();
  await Promise.all([open, sibling, american, british].map((text) => server.upload(text, together.query)));
  await server.idle();
  ends.push(await together.booked());
  expect(ends).toEqual(Array(4).fill(["2025-04-23 100", "2025-04-24 200", "2025-06-05 400"]));
});

describe("a changed setting", () => {
  test("turns round what was posted on the old one alone, and keeps what a person gave", async () => {
    const books = newBooks();
    await books.set("MDY");
    const plain = await books.send(till("Alder Stores", "03/04/2025", "1.00"));
    const named = await books.send(till("Brook Fuel", "03/05/2025", "2.00"));
    const dated = await books.send(till("Cedar Chemist", "03/06/2025", "3.00"));
    await books.send(till("Dune Cafe", "03/07/2025", "4.00", "Springfield, IL 62704"));
    await books.send(table("03/08/2025,ELM DEPOT,-50.00"));
    await books.correct(named, { vendor: "Brook Petrol", total_cents: 250 });
    await books.correct(dated, { date: "2025-03-06" });
    const row = (await books.expenses()).find(({ amount_cents }) => amount_cents === 5000);
    await books.change("PATCH", `/v1/expenses/${row.id}`, { category: "meals" });

    await books.set("DMY");
    expect(await books.booked()).toEqual([
      "2025-03-06 300",
      "2025-03-07 400",
      "2025-04-03 100",
      "2025-05-03 250",
      "2025-08-03 5000",
    ]);
    expect(await now(plain)).toMatchObject({ fields: { date: "2025-04-03" }, expense_ids: plain.expense_ids });
    expect(await now(named)).toMatchObject({
      status: "posted",
      fields: { date: "2025-05-03", vendor: "Brook Petrol" },
    });
    expect((await books.expenses()).find(({ amount_cents }) => amount_cents === 5000).category).toBe("meals");
  });

  test("leaves a closed month alone, says so, and mends it when the month is reopened", async () => {
    const books = newBooks();
    await books.set("MDY");
    const documents = [
      await books.send(till("Alder Stores", "03/04/2025", "1.00")),
      await books.send(table("03/08/2025,ELM DEPOT,-50.00")),
    ];
    await books.change("POST", "/v1/months/2025-03/close", { reason: "The board has seen it." });
    await books.set("DMY");
    expect(await books.booked()).toEqual(["2025-03-04 100", "2025-03-08 5000"]);
    for (const document of documents) {
      expect(await now(document)).toMatchObject({
        status: "held",
        reason: expect.stringMatching(/stays in the books.*2025-03 is closed/),
      });
    }
    await books.change("POST", "/v1/months/2025-03/reopen", { reason: "Wrong dates." });
    expect(await books.booked()).toEqual(["2025-04-03 100", "2025-08-03 5000"]);
  });
});

describe("a posted statement that is answered anew", () => {
  const unsigned = (day: number, amount: string) =>
    table(`03/${day}/2025,ORCHARD FEED,${amount}`, `03/${day + 1}/2025,RIVER PRINT,1.00`);

  test.each(["the file that was answered", "a file that followed it"])(
    "on %s mends both, and later files",
    async (which) => {
      const books = newBooks();
      const first = await books.send(unsigned(15, "12.50"));
      await books.answer(first, { money_out: "negative" });
      const second = await books.send(unsigned(20, "30.00"));
      expect([second.status, await books.booked()]).toEqual(["posted", []]);

      await books.answer(which.includes("answered") ? first : second, { money_out: "positive" });
      await books.send(unsigned(25, "7.00"));
      expect(await books.booked()).toEqual([
        "2025-03-15 1250",
        "2025-03-16 100",
        "2025-03-20 3000",
        "2025-03-21 100",
        "2025-03-25 700",
        "2025-03-26 100",
      ]);
      expect((await now(first)).answer).toEqual({ money_out: "positive" });
    },
  );

  test("leaves another account's own answer", async () => {
    const books = newBooks();
    const card = await books.send(unsigned(15, "12.50"), "account=1111");
    await books.answer(card, { money_out: "positive" });
    const gifts = await books.send(table("03/20/2025,OKAFOR,30.00", "03/21/2025,DYKSTRA,45.00"), "account=2222");
    await books.answer(gifts, { money_out: "negative" });
    expect(await books.booked()).toEqual(["2025-03-15 1250", "2025-03-16 100"]);
  });

  test("takes its date order back from the documents that followed it", async () => {
    const books = newBooks();
    const statement = await books.send(table("02/05/2025,BROOK FUEL,-20.00"));
    await books.send(till("Alder Stores", "03/04/2025", "12.00"));
    await books.answer(statement, { date_order: "MDY" });
    expect(await books.booked()).toEqual(["2025-02-05 2000", "2025-03-04 1200"]);
    await books.answer(statement, { date_order: "DMY" });
    expect(await books.booked()).toEqual(["2025-04-03 1200", "2025-05-02 2000"]);
  });

  test("takes its amounts from other columns", async () => {
    const books = newBooks();
    const statement = await books.send("Date,Description,Amount,Settled\n03/15/2025,ORCHARD FEED,-10.00,-11.50\n");
    await books.answer(statement, { columns: { amount: "Settled" } });
    expect(await books.booked()).toEqual(["2025-03-15 1150"]);
  });

  test.each([
    ["dates", { date_order: "DMY" }, "2025-04-03"],
    ["descriptions", { columns: { description: "Party" } }, "2025-03-04"],
  ])("keeps what a person set on rows that now have other %s", async (_, answer, date) => {
    const books = newBooks();
    await books.set("MDY");
    const rows = ["03/04/2025,ALDER STORES,-10.00,ORCHARD FEED", "03/05/2025,BROOK FUEL,-20.00,RIVER PRINT"];
    const statement = await books.send(["Date,Description,Amount,Party", ...rows].join("\n"));
    const [edited, voided] = await books.expenses();
    const edit = { category: "meals", description: "Harvest supper", amount_cents: 900 };
    await books.change("PATCH", `/v1/expenses/${edited.id}`, edit);
    await books.change("POST", `/v1/expenses/${voided.id}/void`, { reason: "Private." });
    await books.answer(statement, answer);
    expect((await now(statement)).transactions).not.toEqual(statement.transactions);
    expect(await books.expenses()).toMatchObject([{ ...edit, date }]);
  });

  test("takes another currency", async () => {
    const books = newBooks();
    const statement = await books.send(table("03/15/2025,ORCHARD FEED,-10.00"));
    await books.answer(statement, { currency: "CAD" });
    expect(await books.expenses()).toMatchObject([{ amount_cents: 1000, currency: "CAD" }]);
  });

  test("keeps its expenses when the answer changes nothing", async () => {
    const books = newBooks();
    const statement = await books.send(table("03/15/2025,ORCHARD FEED,-10.00"));
    await books.answer(statement, { money_out: "negative" });
    expect(await now(statement)).toMatchObject({ status: "posted", expense_ids: statement.expense_ids });
  });
});
