import { describe, expect, test } from "vitest";
import { receipt } from "../../support/receipts.ts";
import { csv } from "../../support/reviews.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
let made = 0;

async function open(...rows: string[]) {
  const entity = `review-${++made}`;
  await server.makeBooks(entity);
  const at = (path: string) => `${path}${path.includes("?") ? "&" : "?"}entity=${entity}`;
  const books = {
    get: (path: string) => server.get(at(path)),
    post: (path: string, body: Json = {}) => server.ok("POST", at(path), body),
    call: (method: string, path: string, body: Json) => server.call(method, at(path), body),
    ingest: (text: string) => server.ingest(text, `entity=${entity}`),
    rows: (...lines: string[]) => server.ingest(csv(...lines), `entity=${entity}&kind=statement`),
    queue: () => books.get("/v1/review"),
    sums: async (list = "questions") =>
      (await books.queue())[list].map(({ count, amount_cents }: Json) => [count, amount_cents]),
    answer: ({ id }: Json, answer: Json) => books.post(`/v1/review/${id}/answer`, answer),
    undo: ({ change_id }: Json) => books.post(`/v1/history/${change_id}/undo`),
    months: async () => (await books.get("/v1/progress")).months,
  };
  if (rows.length > 0) await books.rows(...rows);
  return books;
}

const CASH = ["03/14/2025,ATM WITHDRAWAL 0314,-60.00", "03/21/2025,ATM WITHDRAWAL 0321,-80.00"];
const QUILL = ["03/20/2025,ZORVATH QUILL,-40.00", "04/20/2025,ZORVATH QUILL,-41.00"];

describe("the queue", () => {
  test("rows of one wording are one note, and one answer is one change with one undo", async () => {
    const books = await open(...CASH);
    await books.rows("04/18/2025,ATM WITHDRAWAL 0418,-20.00");
    expect((await books.get("/v1/review-notes")).items).toMatchObject([{ row_ids: { length: 3 } }]);
    expect(await books.sums()).toEqual([[3, 16_000]]);

    const answered = await books.answer((await books.queue()).questions[0], { flow: "transfer" });
    expect([answered.changed, await books.sums()]).toEqual([3, []]);
    expect((await books.get("/v1/transfers")).items).toHaveLength(3);
    await books.undo(answered);
    expect(await books.sums()).toEqual([[3, 16_000]]);
  });

  test("an answer for one row leaves the others, and can be undone after more have joined them", async () => {
    const books = await open(...CASH);
    const [group] = (await books.queue()).questions;
    const answered = await books.answer(group, { flow: "transfer", only: group.members[0].id });
    await books.rows("04/18/2025,ATM WITHDRAWAL 0418,-20.00");
    expect(await books.sums()).toEqual([[2, 10_000]]);
    await books.undo(answered);
    expect(await books.sums()).toEqual([[3, 16_000]]);
  });

  test("a dismissed note hides no later row, and a closed month's row does not stop the answer", async () => {
    const books = await open(...CASH);
    const dismissed = await books.post(`/v1/review-notes/${(await books.queue()).questions[0].id}/resolve`, {
      action: "dismiss",
    });
    await books.rows("04/18/2025,ATM WITHDRAWAL 0418,-20.00");
    expect(await books.sums()).toEqual([[1, 2_000]]);
    await books.undo(dismissed);
    await books.post("/v1/months/2025-03/close", { reason: "The cash box is counted later." });
    const answered = await books.answer((await books.queue()).questions[0], { flow: "transfer" });
    expect(answered).toMatchObject({ changed: 1, left_in_closed_months: 2 });
    const refused = await books.call("POST", `/v1/review/${(await books.queue()).questions[0].id}/answer`, {
      flow: "transfer",
    });
    expect([refused.status, await books.sums()]).toEqual([409, [[2, 14_000]]]);
  });

  test("documents that wait for one date order are one question, ranked among the notes", async () => {
    const books = await open();
    await books.ingest(receipt({ date: "03/04/2025" }));
    await books.ingest(receipt({ date: "05/06/2025", cents: 3000, total: 3300 }));
    await books.ingest("{\\rtf1 Petrol}");
    await books.rows("2025-03-14,ATM WITHDRAWAL,-40.00", "2025-03-15,CASH ADVANCE,-900.00");
    expect(await books.sums()).toEqual([
      [1, 90_000],
      [2, 5_500],
      [1, 4_000],
      [1, null],
    ]);
    expect(await books.get("/v1/review?limit=1")).toMatchObject({
      questions: [{ amount_cents: 90_000 }],
      counts: { held: 1, failed: 1, note: 2 },
    });
    await books.post(`/v1/documents/${(await books.queue()).questions[1].id}/correction`, { date: "2025-04-03" });
    await server.idle();
    expect((await books.queue()).counts.held).toBe(0);
  });

  test("files of one layout are one question, whose answer is one touch", async () => {
    const books = await open("03/15/2025,ORCHARD FEED,12.50", "03/16/2025,RIVER PRINT,40.00");
    await books.rows("04/15/2025,ORCHARD FEED,7.50", "04/16/2025,RIVER PRINT,10.00");
    expect(await books.sums()).toEqual([[2, 7_000]]);
    await books.post(`/v1/documents/${(await books.queue()).questions[0].id}/answer`, { money_out: "positive" });
    await server.idle();
    expect(await books.sums()).toEqual([]);
    expect(await books.months()).toMatchObject([{ decisions: 1, corrected: 0 }, { decisions: 0 }]);
  });

  test("an answer teaches, an answer for one member does not, and an undo takes the lesson back", async () => {
    const books = await open(...CASH, ...QUILL);
    expect((await books.get("/v1/review-notes")).items).toHaveLength(1);
    expect(await books.sums("uncategorised")).toEqual([[2, 8_100]]);
    const { questions, uncategorised } = await books.queue();
    await books.answer(uncategorised[0], { category: "meals", only: uncategorised[0].members[0].id });
    expect(await books.sums("uncategorised")).toEqual([[1, 4_000]]);
    await books.undo(await books.answer(questions[0], { flow: "transfer" }));
    await books.rows("05/20/2025,ZORVATH QUILL,-42.00", "05/21/2025,ATM WITHDRAWAL 0521,-10.00");
    expect([await books.sums(), await books.sums("uncategorised")]).toEqual([[[3, 15_000]], [[2, 8_200]]]);

    const later = await books.queue();
    await books.answer(later.questions[0], { flow: "transfer" });
    await books.answer(later.uncategorised[0], { category: "printing" });
    await books.rows("06/20/2025,ZORVATH QUILL,-43.00", "06/21/2025,ATM WITHDRAWAL 0621,-30.00");
    expect(await books.queue()).toMatchObject({ questions: [], uncategorised: [] });
    expect((await books.months()).at(-1)).toMatchObject({ transactions: 2, touches: 0, posted_rightly: 1 });
  });

  test("the latest month's guesses are no questions, and to confirm one is a touch but no failure", async () => {
    const books = await open(...["03/20", "04/20", "04/25"].map((day) => `${day}/2025,KESTREL PLUMBING,-90.00`));
    const queue = await books.queue();
    expect(queue).toMatchObject({
      questions: [],
      guess_month: "2025-04",
      guesses: [{ count: 2, amount_cents: 18_000 }],
    });
    expect(await books.months()).toMatchObject([{ touches: 0 }, { touches: 0, posted_rightly: 1 }]);
    const [group] = queue.guesses;
    const confirmed = await books.answer(group, { category: group.guess.category });
    expect([confirmed.changed, await books.sums("guesses")]).toEqual([2, []]);
    expect(await books.months()).toMatchObject([{ touches: 0 }, { touches: 1, posted_rightly: 1 }]);
    await books.undo(confirmed);
    await books.answer(group, { category: "meals" });
    expect(await books.months()).toMatchObject([
      { touches: 0, corrected: 1 },
      { touches: 1, corrected: 2 },
    ]);
  });

  test("an answer of the wrong sort, or for a stranger to the group, is refused", async () => {
    const books = await open(...CASH, ...QUILL);
    const { questions, uncategorised } = await books.queue();
    for (const [{ id }, answer] of [
      [questions[0], { category: "meals" }],
      [questions[0], { flow: "refund" }],
      [questions[0], { flow: "transfer", only: uncategorised[0].id }],
      [uncategorised[0], { flow: "transfer" }],
      [uncategorised[0], { category: "no_such" }],
      [uncategorised[0], {}],
    ])
      expect((await books.call("POST", `/v1/review/${id}/answer`, answer)).status).toBe(422);
    expect(await books.queue()).toMatchObject({ questions, uncategorised });
  });
});

describe("progress", () => {
  const known = async (...rows: string[]) => {
    const books = await open();
    await books.post("/v1/vendors", { name: "Zorvath Quill", category: "printing" });
    await books.rows(...rows);
    return books;
  };

  test("a correction is a touch and a failure in its expense's month, until it is undone", async () => {
    const books = await known(...QUILL, "04/22/2025,ZORVATH QUILL,-42.00");
    const before = await books.months();
    expect(before).toMatchObject([
      { month: "2025-03", transactions: 1, decisions: 1, posted_rightly: 1 },
      { month: "2025-04", transactions: 2, touches: 0, posted_rightly: 1 },
    ]);
    const { id } = (await books.get("/v1/expenses")).items[1];
    const edit = await books.call("PATCH", `/v1/expenses/${id}`, { amount_cents: 4150 });
    const after = [before[0], { decisions: 1, corrected: 1, touches_per_100: 50, posted_rightly: 0.5 }];
    expect(await books.months()).toMatchObject(after);
    const undone = await books.undo(edit.body);
    expect(await books.months()).toEqual(before);
    await books.undo(undone);
    expect(await books.months()).toMatchObject(after);
  });

  test("a group is one touch whether it is open or answered, and none of its rows was posted rightly", async () => {
    const books = await open(...CASH, "03/25/2025,DEPOSIT DONATION,500.00", "03/26/2025,INTEREST PAYMENT,1.00");
    const same = { transactions: 4, touches: 1, touches_per_100: 25, posted_rightly: 0.5 };
    expect(await books.months()).toMatchObject([{ ...same, open_questions: 1, unfinished: 2 }]);
    await books.answer((await books.queue()).questions[0], { flow: "purchase" });
    expect(await books.months()).toMatchObject([{ transactions: 4, decisions: 1, corrected: 2, posted_rightly: 0.5 }]);
  });

  test("typed expenses are no transactions, and a new description is no failure", async () => {
    const books = await known(QUILL[1] ?? "");
    await books.post("/v1/expenses", { vendor: "Hall Rental", date: "2025-04-02", amount_cents: 900 });
    await books.call("PATCH", `/v1/expenses/${(await books.get("/v1/expenses")).items[0].id}`, {
      description: "Flyers",
    });
    expect(await books.months()).toMatchObject([{ transactions: 1, decisions: 2, posted_rightly: 1 }]);
  });

  test("a statement that is answered anew was posted wrongly, and so was a receipt that had to be posted by hand", async () => {
    const books = await open();
    const { id } = await books.rows("03/15/2025,ORCHARD FEED,-12.50", "03/16/2025,RIVER PRINT,-40.00");
    expect(await books.months()).toMatchObject([{ transactions: 2, corrected: 0 }]);
    await books.post(`/v1/documents/${id}/answer`, { money_out: "positive" });
    await server.idle();
    const held = await books.ingest(receipt({ total: 9900 }));
    await books.post(`/v1/documents/${held.id}/correction`, { total_cents: 2200 });
    expect(await books.months()).toMatchObject([
      { transactions: 2, decisions: 1, corrected: 2 },
      { transactions: 1, decisions: 1, corrected: 1 },
    ]);
  });
});
