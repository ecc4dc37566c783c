import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ledger, openBooks, orders, row, statement } from "../../support/paperwork.ts";
import { bank, bill, outcome, paper } from "../../support/payments.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const [ROOFER, WATER, CAFE] = ["Kestrel Roofing", "Oakmere Water", "Moss Cafe"];
const day = (at) => new Date(Date.UTC(2025, 0, 1 + at)).toISOString().slice(0, 10);
const paid = (id, date, cents, text) => statement(id, [row(date, -cents, text)]);
const weekly = (count) => bank(...Array.from({ length: count }, (_, at) => [day(7 * at), 20_000, ROOFER]));
const total = async (books) => (await books.amounts()).reduce((sum, cents) => sum + cents, 0);
const answer = async (books, action) =>
  books.act(`/v1/review-notes/${(await books.notes())[0].id}/resolve`, { action });
const close = (books) => books.act("/v1/months/2025-01/close", { reason: "Done" });

test.each([
  [
    "a bill and a like row five months on",
    [bill("b", day(0), 6500, WATER), bank([day(150), 6500, WATER])],
    6500,
    13_000,
  ],
  ["an invoice beside weekly rent", [bill("b", day(20), 60_000, ROOFER), weekly(12)], 240_000, 300_000],
  [
    "one payment that divides a bill",
    [bill("b", day(0), 60_000, ROOFER), bank([day(9), 5000, ROOFER])],
    60_000,
    65_000,
  ],
  [
    "a payment before its invoice",
    [bill("b", day(20), 45_000, ROOFER), bank([day(2), 45_000, ROOFER])],
    45_000,
    90_000,
  ],
  [
    "a sum picked from many rows",
    [
      bill("b", day(0), 9000, WATER),
      bank(...[4100, 1203, 777, 2950, 4900].map((cents, at) => [day(80 + at), cents, WATER])),
    ],
    13_930,
    22_930,
  ],
  [
    "a bare check that clears months on",
    [bill("b", day(0), 84_000, ROOFER), bank([day(150), 84_000, "CHECK 50"])],
    84_000,
    168_000,
  ],
  [
    "a check to a volunteer for a bill",
    [
      bill("b", day(0), 8437, WATER),
      bank([day(20), 8437, "CHECK 45"]),
      ledger("l", [["45", day(15), "Lena Voss", 8437]]),
    ],
    8437,
    16_874,
  ],
])("%s counts once, and apart after one answer", async (_, papers, once, apart) => {
  for (const order of [papers, papers.toReversed()]) {
    const books = await openBooks(server, ...order);
    expect([await total(books), (await outcome(books))[1].length]).toEqual([once, 1]);
    await answer(books, "dismiss");
    expect([await total(books), (await outcome(books))[1]]).toEqual([apart, []]);
  }
});

test("the earlier payments of a bill that recurs do not pay the latest", async () => {
  const rows = bank([day(19), 6500, WATER], [day(50), 6500, WATER]);
  const books = await openBooks(server, rows, bill("b", day(60), 6500, WATER));
  expect([await total(books), await books.notes()]).toEqual([19_500, []]);
});

test("an invoice, its receipt and its two payments are one expense", async () => {
  const papers = [
    bill("b", day(0), 84_000, ROOFER),
    paper("r", day(50), 84_000, ROOFER),
    bank([day(4), 30_000, ROOFER], [day(50), 54_000, ROOFER]),
  ];
  for (const order of orders(papers))
    expect(await outcome(await openBooks(server, ...order))).toEqual([[[84_000, 0]], []]);
});

test("a doubt goes when the row that raised it gets a receipt of its own", async () => {
  const books = await openBooks(
    server,
    bill("b", day(0), 40_000, ROOFER),
    weekly(2),
    paid("t", day(40), 20_000, ROOFER),
  );
  expect(await books.notes()).toHaveLength(1);
  await books.file(paper("r", day(40), 20_000, ROOFER));
  expect([await total(books), await books.notes()]).toEqual([60_000, []]);
});

test.each([
  ["a little less than its bill", [bill("b", day(19), 11_500, WATER)], [day(40), 11_000, WATER], ["possible_payment"]],
  [
    "a bill under another name",
    [bill("b", day(19), 31_873, WATER)],
    [day(40), 31_873, "CITY UTIL"],
    ["possible_match"],
  ],
  [
    "the seller of a tipped meal",
    [paper("r", day(29), 5000, CAFE), bank([day(30), 6000, CAFE])],
    [day(33), 900, CAFE],
    [],
  ],
  [
    "the rest of an order",
    [paper("r", day(29), 7200, WATER), bank([day(30), 4000, WATER])],
    [day(33), 3200, WATER],
    [],
  ],
])("a closed month keeps its figures, and any doubt, when the next pays %s", async (_, papers, later, notes) => {
  const books = await openBooks(server, ...papers);
  await close(books);
  const report = async () => (await books.call("GET", "/v1/reports/expenses?to=2025-01-31")).body;
  const closed = await report();
  const february = paid("t", ...later);
  await books.file(february, { ...february, document_id: "p", kind: "scanned_statement" });
  expect([await report(), (await outcome(books))[1]]).toEqual([closed, notes]);
});

test.each([0, 1])("voiding bill %i of two that share a row leaves the other paid, and can be undone", async (at) => {
  const bills = [bill("a", day(0), 10_000, WATER), bill("b", day(30), 11_500, WATER)];
  const books = await openBooks(server, ...bills, bank([day(45), 21_500, WATER]));
  const before = await outcome(books);
  const { change_id } = await books.act(`/v1/expenses/${await books.expenseOf(bills[at].document_id)}/void`, {
    reason: "Not ours",
  });
  expect(await outcome(books)).toEqual([[before[0][1 - at]], []]);
  await books.act(`/v1/history/${change_id}/undo`);
  expect(await outcome(books)).toEqual(before);
});

test("a voided bill keeps its payments, though another was once turned down", async () => {
  const books = await openBooks(server, bill("b", day(0), 84_000, ROOFER), paid("t", day(3), 1100, ROOFER));
  await answer(books, "dismiss");
  await books.file(bank([day(10), 30_000, ROOFER], [day(20), 54_000, ROOFER]));
  await books.act(`/v1/expenses/${await books.expenseOf("b")}/void`, { reason: "Not ours" });
  await books.file(paid("u", day(60), 700, ROOFER));
  expect(await books.amounts()).toEqual([700, 1100]);
});

test("a later row that is turned down for a closed month's bill counts in its own month", async () => {
  const books = await openBooks(server, bill("b", day(19), 11_500, WATER));
  await close(books);
  await books.file(paid("t", day(40), 11_000, WATER));
  await answer(books, "dismiss");
  expect(await books.expenses()).toMatchObject([
    { date: day(19), owed_cents: 11_500 },
    { date: day(40), amount_cents: 11_000 },
  ]);
});

test("a doubt about a closed month's row stands when more is posted near it", async () => {
  const books = await openBooks(server, bank([day(29), 1250, "QUILLON FERRIES"]));
  await close(books);
  await books.file(paper("r", day(29), 1250, CAFE), paid("t", day(33), 1250, "PELL PARKING"));
  expect((await outcome(books))[1]).toEqual(["possible_match"]);
});

const TEXTS = { repayment: "ZELLE TO LENA VOSS", worded: "ZELLE TO LENA VOSS REIMBURSEMENT" };
const papersOf = (...kinds) =>
  fc
    .array(
      fc.record({
        kind: fc.constantFrom(...kinds),
        payee: fc.constantFrom(ROOFER, CAFE),
        cents: fc.constantFrom(2013, 4026, 6039, 4500, 8526, 10_539),
        gap: fc.constantFrom(1, 2, 6, 25),
        turn: fc.nat(99),
      }),
      { minLength: 6, maxLength: 10 },
    )
    .map((drawn) => {
      let at = 0;
      return drawn.map(({ kind, payee, cents, gap, turn }, index) => {
        at += gap;
        const [id, make] = [`d${index}`, { invoice: bill, receipt: paper }[kind]];
        const text = kind === "check" ? `CHECK ${100 + index}` : (TEXTS[kind] ?? payee);
        return { turn, made: make ? make(id, day(at), cents, payee) : paid(id, day(at), cents, text) };
      });
    });
const anyPapers = papersOf("invoice", "receipt", "row", "row", "repayment");
const RUNS = { seed: 15, numRuns: 12, endOnFailure: true };

async function booksOf(papers) {
  const books = await openBooks(server);
  for (const { made } of papers) {
    // Which of two likely duplicates is held does depend on the order.
    if (made.fields) fc.pre((await books.post(made))[0].result !== "held");
    else await books.file(made);
  }
  return books;
}

async function contents(books) {
  await outcome(books);
  const expenses = (await books.expenses()).map((each) => `${each.date} ${each.amount_cents} ${each.owed_cents}`);
  return [expenses.sort(), (await books.notes()).map(({ detail }) => detail).sort()];
}

test("the books depend on no order, nor on a paper that was withdrawn", async () => {
  const property = fc.asyncProperty(anyPapers, async (papers) => {
    const shuffled = papers.toSorted((a, b) => a.turn - b.turn);
    const books = await booksOf(shuffled);
    await books.rpc("withdrawDocument", shuffled[0].made.document_id, "test");
    expect(await contents(books)).toEqual(await contents(await booksOf(papers.filter((each) => each !== shuffled[0]))));
  });
  await fc.assert(property, RUNS);
}, 120_000);

test("purchases that come in one batch make the same books as one by one", async () => {
  const drawn = papersOf("invoice", "invoice", "receipt", "receipt", "row", "row", "repayment", "worded", "check");
  const property = fc.asyncProperty(drawn, fc.nat(2), fc.boolean(), async (papers, early, closed) => {
    const purchases = papers.filter(({ made }) => made.fields).toSorted((a, b) => a.turn - b.turn);
    const first = [...papers.filter(({ made }) => !made.fields), ...purchases.splice(0, early)];
    const [together, apart] = [await booksOf(first), await booksOf(first)];
    if (closed) for (const books of [together, apart]) await close(books);
    const alone = [];
    for (const { made } of purchases) alone.push(...(await apart.post(made)));
    const postings = await together.post(...purchases.map(({ made }) => made));
    expect(postings.map(({ result }) => result === "held")).toEqual(alone.map(({ result }) => result === "held"));
    expect(await contents(together)).toEqual(await contents(apart));
  });
  await fc.assert(property, RUNS);
}, 120_000);

const unrelated = paper("z", day(300), 901, CAFE);

test("a bill that loses its row to a receipt of a batch is repaid by a check", async () => {
  const rows = bank([day(40), 6039, ROOFER], [day(45), 5137, "ZELLE TO LENA VOSS REIMBURSEMENT"]);
  const bills = [bill("a", day(0), 2013, ROOFER), bill("b", day(9), 4026, ROOFER)];
  const open = () => openBooks(server, ...bills, paper("c", day(30), 1111, WATER), rows);
  const [together, apart, batch] = [await open(), await open(), [paper("r", day(40), 6039, ROOFER), unrelated]];
  expect(await together.amounts()).toEqual([1111, 2013, 4026, 5137]);
  await apart.file(...batch);
  expect(await apart.amounts()).toEqual([901, 1111, 2013, 4026, 6039]);
  await together.post(...batch);
  expect(await contents(together)).toEqual(await contents(apart));
});

test.each([20, 40])("a batch takes a closed month's receipt that the row of day %i repaid", async (at) => {
  const open = async () => {
    const books = await openBooks(server, bank([day(at), 5567, "ZELLE TO LENA VOSS REIMBURSEMENT"]));
    await close(books);
    return books;
  };
  const [together, apart, late] = [await open(), await open(), paper("r", day(3), 5567, WATER)];
  await apart.file(late, unrelated);
  expect((await together.post(late, unrelated)).map(({ result }) => result)).toEqual(["inserted", "inserted"]);
  expect(await contents(together)).toEqual(await contents(apart));
});

test("an import names the expense that a repaid row ends on, and its undo frees the check", async () => {
  const books = await openBooks(server, bank([day(20), 5567, "ZELLE TO LENA VOSS REIMBURSEMENT"]));
  const before = await contents(books);
  const body = `vendor,date,amount,receipt_url,document_url\n${WATER},${day(3)},55.67,water.pdf,january.pdf`;
  const load = async (query) =>
    (await server.send(`/v1/imports?entity=${books.entity}${query}`, { method: "POST", body })).json();
  await load("&dry_run=true");
  expect(await contents(books)).toEqual(before);
  const { references, change_id } = await load("");
  const [expense, ...others] = await books.expenses();
  expect(others).toEqual([]);
  expect(references).toMatchObject([{ expense_id: expense.id, field: "receipt_url" }]);
  await books.act(`/v1/history/${change_id}/undo`);
  expect(await contents(books)).toEqual(before);
});

test("of a batch, only the receipt whose repayment would change a closed month is held", async () => {
  const books = await openBooks(server, bank([day(28), 5567, "ZELLE TO LENA VOSS REIMBURSEMENT"]));
  await books.file(paper("a", day(-3), 2000, ROOFER));
  await close(books);
  const before = await contents(books);
  const postings = await books.post(paper("b", day(-5), 3567, WATER), paper("c", day(-4), 901, CAFE));
  expect(postings.map(({ result }) => result)).toEqual(["held", "inserted"]);
  expect((await contents(books))[0]).toEqual([`${day(-4)} 901 901`, ...before[0]]);
});

test("every row adds up after any answer, void or unmatching, and an undo puts all back", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("choose", "dismiss", "void", "unmatch"), fc.nat(9), fc.boolean()), {
    minLength: 4,
    maxLength: 4,
  });
  const property = fc.asyncProperty(anyPapers, steps, async (papers, actions) => {
    const books = await booksOf(papers);
    for (const [action, at, undo] of actions) {
      const before = await contents(books);
      const isAnswer = action === "choose" || action === "dismiss";
      const targets = await (isAnswer ? books.notes() : books.expenses());
      const id = targets[at % targets.length]?.id;
      const { status, body } = await (isAnswer
        ? books.call("POST", `/v1/review-notes/${id}/resolve`, { action })
        : books.call("POST", `/v1/expenses/${id}/${action}`, {}));
      expect(status).toBeLessThan(500);
      if (!undo || status >= 300) continue;
      await books.act(`/v1/history/${body.change_id}/undo`);
      expect(await contents(books)).toEqual(before);
    }
    await outcome(books);
  });
  await fc.assert(property, RUNS);
}, 120_000);

test("a closed January keeps its figures through any later papers, and holds no statement", async () => {
  const property = fc.asyncProperty(anyPapers, async (papers) => {
    const dateOf = ({ made }) => made.fields?.date ?? made.statement.rows[0].date;
    const books = await booksOf(papers.filter((each) => dateOf(each) < "2025-02"));
    await close(books);
    const report = async () => (await books.call("GET", "/v1/reports/expenses?to=2025-01-31")).body;
    const closed = await report();
    for (const { made } of papers.filter((each) => dateOf(each) >= "2025-02"))
      await (made.fields ? books.post(made) : books.file(made));
    await outcome(books);
    expect(await report()).toEqual(closed);
  });
  await fc.assert(property, RUNS);
}, 120_000);

test.each([
  ["total", paper("r", day(10), 9250, CAFE), { amount_cents: 1250 }],
  ["date", paper("r", day(200), 1250, CAFE), { date: day(10) }],
])("a receipt whose misread %s was mended by an edit takes its row, before or after", async (_, misread, mend) => {
  const row = bank([day(11), 1250, CAFE]);
  for (const [early, late] of [
    [[row], []],
    [[], [row]],
  ]) {
    const books = await openBooks(server, misread, ...early);
    await books.call("PATCH", `/v1/expenses/${await books.expenseOf("r")}`, mend);
    await books.file(...late);
    expect(await outcome(books)).toEqual([[[1250, 0]], []]);
  }
});
