import { describe, expect, test } from "vitest";
import { isOnAccount } from "../../../src/shared/finance/receipt/payment.ts";
import { openBooks, orders, row, statement } from "../../support/paperwork.ts";
import { bank, bill, outcome, paper } from "../../support/payments.ts";
import { useServer } from "../../support/server.ts";
import { csvText, uploadedBooks } from "../../support/uploads.ts";

const server = useServer();
const ROOFER = "Kestrel Roofing";

async function inAnyOrder(papers, expected) {
  for (const order of orders(papers)) expect(await outcome(await openBooks(server, ...order))).toEqual(expected);
}

async function answered(papers, action) {
  const books = await openBooks(server, ...papers);
  const [{ id }] = await books.notes();
  await books.act(`/v1/review-notes/${id}/resolve`, { action });
  return books;
}

const close = (books, month) => books.act(`/v1/months/${month}/close`, { reason: "The audit." });

const later = (...rows) =>
  statement(
    "t",
    rows.map(([date, cents, text]) => row(date, -cents, text)),
  );

describe("a receipt for a payment that quotes no invoice", () => {
  const invoice = bill("b", "2025-01-06", 84_000, ROOFER);
  const onAccount = (id, date, cents) => {
    const read = paper(id, date, cents, ROOFER);
    return { ...read, marks: { ...read.marks, on_account: true } };
  };
  const part = onAccount("r", "2025-01-20", 30_000);
  const paid = bank(["2025-01-21", 30_000, ROOFER]);

  test("counts once with the seller's unpaid invoice, and is asked about", async () => {
    await inAnyOrder([invoice, part, paid], [[[84_000, 54_000]], ["possible_payment"]]);
    await inAnyOrder([invoice, part], [[[84_000, 84_000]], ["possible_payment"]]);
  });

  test("stays with that invoice once a person agrees, though a later one comes", async () => {
    const books = await answered([invoice, part, paid], "choose");
    await books.file(bill("c", "2025-01-18", 50_000, ROOFER));
    expect(await outcome(books)).toEqual([
      [
        [50_000, 50_000],
        [84_000, 54_000],
      ],
      [],
    ]);
  });

  test("is a purchase of its own once a person says so", async () => {
    expect(await outcome(await answered([invoice, part, paid], "dismiss"))).toEqual([
      [
        [30_000, 0],
        [84_000, 84_000],
      ],
      [],
    ]);
  });

  test("leaves an invoice that a row pays in full", async () => {
    const both = bank(["2025-01-21", 30_000, ROOFER], ["2025-02-02", 84_000, ROOFER]);
    await inAnyOrder(
      [invoice, part, both],
      [
        [
          [30_000, 0],
          [84_000, 0],
        ],
        [],
      ],
    );
  });

  test("that was marked paid in cash before its invoice came pays only its part", async () => {
    const books = await openBooks(server, part);
    await books.act(`/v1/expenses/${await books.expenseOf("r")}/paid`, {});
    await books.file(invoice);
    expect((await outcome(books))[0]).toEqual([[84_000, 54_000]]);
    await books.file(bank(["2025-02-19", 54_000, ROOFER]));
    expect((await outcome(books))[0]).toEqual([[84_000, 0]]);
  });

  describe.each([
    ["quotes it", ["invoice:7104"], []],
    ["does not quote it", [], ["possible_payment"]],
  ])("that a person tied to its row before an invoice came, and %s,", (_, numbers, notes) => {
    const numbered = (read, numbers) => ({ ...read, marks: { ...read.marks, numbers } });
    test.each(["match", "pay"])("pays its part after a %s", async (how) => {
      const books = await openBooks(server, numbered(part, numbers), bank(["2025-02-12", 30_000, "POS JLM HOLDINGS"]));
      expect(await books.amounts()).toEqual([30_000, 30_000]);
      const [{ id }] = await books.list("/v1/rows");
      const body = how === "match" ? { expense_id: await books.expenseOf("s") } : { row_id: id };
      await books.act(`/v1/expenses/${await books.expenseOf("r")}/${how}`, body);
      await books.file(numbered(invoice, ["invoice:7104"]));
      expect(await outcome(books)).toEqual([[[84_000, 54_000]], notes]);
      await books.file(later(["2025-02-19", 54_000, ROOFER]));
      expect((await outcome(books))[0]).toEqual([[84_000, 0]]);
      await books.rpc("voidDocument", "b", "a mistake", "operator");
      expect(await books.amounts()).toEqual([30_000, 54_000]);
    });
  });

  test("stays a part once its month is closed, and holds up no later statement or invoice", async () => {
    const books = await openBooks(server, invoice, onAccount("r", "2025-01-30", 30_000));
    await close(books, "2025-01");
    await books.file(bill("c", "2025-02-02", 50_000, ROOFER), later(["2025-02-04", 84_000, ROOFER]));
    expect([await books.amounts(), (await outcome(books))[1]]).toEqual([[50_000, 84_000], ["possible_payment"]]);
  });

  test("stays a purchase once its month is closed, and holds up no later invoice", async () => {
    const books = await openBooks(server, onAccount("r", "2025-01-30", 30_000));
    await close(books, "2025-01");
    await books.file(bill("c", "2025-02-02", 50_000, ROOFER));
    expect(await books.amounts()).toEqual([30_000, 50_000]);
  });

  test.each([
    ["FUEL TOTAL 39.92\nCREDIT 39.92", false],
    ["SALE\nTotal $45.18\nVISA 45.18", false],
    ["Service fee 45.00\nTotal 45.00", false],
    ["Second instalment\nTotal $283.33", true],
    ["Total $300.00\nVISA 300.00", true],
  ])("is known by its words or its round sum: %j is %s", (text, expected) => {
    expect(isOnAccount({ text: `${ROOFER}\nRECEIPT\nJanuary 20, 2025\n${text}` })).toBe(expected);
  });

  test("is told from a receipt for goods by what it prints", async () => {
    const books = uploadedBooks(server);
    const head = `${ROOFER}\n12 Main St`;
    await books.ingest(
      `${head}\nINVOICE\nInvoice #7104\nDate: January 6, 2025\nShingles 500.00\nLabor 340.00\nTotal due $840.00`,
      "invoice",
    );
    await books.ingest(`${head}\nRECEIPT\nJanuary 20, 2025\nPayment received 300.00\nTotal $300.00`, "receipt");
    await books.ingest(`${head}\nRECEIPT\nJanuary 22, 2025\nGutter 41.00\nNails 4.00\nTotal $45.00`, "receipt");
    await books.ingest(csvText("2025-01-21,KESTREL ROOFING,-300.00", "2025-01-23,KESTREL ROOFING,-45.00"), "statement");
    expect(await books.list("/v1/expenses")).toMatchObject([
      { amount_cents: 84_000, owed_cents: 54_000 },
      { amount_cents: 4_500, owed_cents: 0 },
    ]);
  });
});

describe("a refund's receipt and a credit of another amount", () => {
  const papers = [paper("r", "2025-03-10", -8_000, "Pinemart"), bank(["2025-03-13", -6_800, "PINEMART REFUND"])];

  test("count once, at the bank's amount", () => inAnyOrder(papers, [[[-6_800, 0]], ["possible_match"]]));

  const [refund, credit] = [paper("r", "2025-03-30", -8_000, "Pinemart"), ["2025-04-02", -6_800, "PINEMART REFUND"]];

  test("are only asked about if the refund's month is closed, and the statement is not held", async () => {
    const books = await openBooks(server, refund);
    await close(books, "2025-03");
    await books.file(bank(credit));
    expect(await books.amounts()).toEqual([-8_000, -6_800]);
    expect(await books.notes()).toMatchObject([{ detail: expect.stringContaining("both count") }]);
  });

  test("stay one if the month was closed so", async () => {
    const books = await openBooks(server, refund, bank(credit));
    await close(books, "2025-03");
    await books.file(later(["2025-04-09", -7_100, "PINEMART REFUND"]));
    expect(await books.amounts()).toEqual([-7_100, -6_800]);
  });

  test.each([
    ["choose", [-6_800]],
    ["dismiss", [-8_000, -6_800]],
  ])("follow the answer %s", async (action, amounts) => {
    const books = await answered(papers, action);
    expect([await books.amounts(), await books.notes()]).toEqual([amounts, []]);
  });
});

describe("a meal and a row that does not name the restaurant", () => {
  const meal = paper("r", "2025-03-10", 4_237, "Moss Bistro");

  test.each([5_037, 5_100, 5_084])("count once at %i, which holds a usual tip", (cents) =>
    inAnyOrder([meal, bank(["2025-03-11", cents, "SQ *JLM HOLDINGS"])], [[[cents, 0]], ["possible_payment"]]),
  );

  test.each([
    ["an odd difference", meal, "2025-03-11", 4_919],
    ["a later week", meal, "2025-03-18", 5_037],
    ["a shop that takes no tips", paper("r", "2025-03-10", 4_237, "Harlow Hardware"), "2025-03-11", 5_037],
  ])("stay apart for %s", async (_, receipt, date, cents) => {
    const books = await openBooks(server, receipt, bank([date, cents, "SQ *JLM HOLDINGS"]));
    expect([await books.amounts(), await books.notes()]).toEqual([[4_237, cents], []]);
  });
});

test.each(["CITY WATER ACH", "ZELLE TO J ORTIZ", "MONTHLY SERVICE FEE"])("%s is no meal with a tip", async (text) => {
  const books = await openBooks(
    server,
    paper("r", "2025-03-10", 4_237, "Moss Bistro"),
    bank(["2025-03-11", 5_000, text]),
  );
  expect(await books.amounts()).toEqual([4_237, 5_000]);
});

test("goods that are returned within days leave their receipt paid", () =>
  inAnyOrder(
    [
      paper("r", "2025-03-10", 5_218, "Pinemart"),
      bank(["2025-03-10", 5_218, "PINEMART #212"], ["2025-03-12", -5_218, "PINEMART #212 RETURN"]),
    ],
    [
      [
        [-5_218, 0],
        [5_218, 0],
      ],
      [],
    ],
  ));

describe("a payment that came back unpaid", () => {
  const invoice = bill("b", "2025-03-01", 21_040, "Eastport Power");
  const bounce = bank(["2025-03-12", 21_040, "EASTPORT POWER ACH"], ["2025-03-14", -21_040, "RETURNED ACH NSF"]);
  const sentBack = [
    [-21_040, 0],
    [21_040, 0],
  ];
  const sorted = async (books) => (await outcome(books))[0].sort(([a, x], [b, y]) => a - b || x - y);

  test("leaves its bill owed, until it is paid again", async () => {
    for (const order of orders([invoice, bounce])) {
      const books = await openBooks(server, ...order);
      expect(await sorted(books)).toEqual([...sentBack, [21_040, 21_040]]);
      await books.file(later(["2025-04-02", 21_040, "EASTPORT POWER ACH"]));
      expect(await sorted(books)).toEqual([...sentBack, [21_040, 0]]);
    }
  });
});

describe("a credit with no word of a refund, a statement after a larger purchase", () => {
  const bought = bank(["2025-03-20", 18_345, "FERNWOOD GARDEN CENTER"]);

  test("reduces spending, in either order, and not once the purchase is gone", async () => {
    for (const order of orders([bought, later(["2025-04-08", -4_215, "FERNWOOD GARDEN CENTER"])])) {
      const books = await openBooks(server, ...order);
      expect(await books.amounts()).toEqual([-4_215, 18_345]);
      await books.rpc("voidDocument", "s", "a mistake", "operator");
      expect(await books.amounts()).toEqual([]);
    }
  });

  test("is asked about if it is round", () =>
    inAnyOrder([bought, later(["2025-04-08", -5_000, "FERNWOOD GARDEN CENTER"])], [[[18_345, 0]], ["unsorted_row"]]));
});
