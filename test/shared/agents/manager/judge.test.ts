import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cite } from "../../../../src/shared/agents/manager/figures/cite.ts";
import { judgeReply } from "../../../../src/shared/agents/manager/judge.ts";
import { render } from "../../../../src/shared/agents/manager/reply/render.ts";
import { review } from "../../../../src/shared/agents/manager/reply/review.ts";
import { Question } from "../../../../src/shared/agents/manager/task.ts";
import type { Json } from "../../../support/server.ts";

const ran = (name: string, result: unknown): Json => ({
  name,
  input: {},
  decision: "ran",
  result: cite({ name, result }).shown,
});
const sum = (amount_cents: number, count = 1, currency = "USD") => ({ currency, count, amount_cents });
const table = (result: object, filters = {}) =>
  ran("read_qb_warehouse", { entity: "default", table: "expenses", filters, total_rows: 0, rows: [], ...result });

const BOOKS = table({
  totals: [sum(23_057, 14), sum(800, 1, "EUR")],
  by_month: [
    { month: "2026-03", ...sum(19_057, 9) },
    { month: "2026-02", ...sum(4_000, 5) },
  ],
  rows: [{ id: "exp_9", date: "2026-03-04", vendor: "7-Eleven", currency: "USD", amount_cents: -4_500 }],
});
const POLICY = ran("search_framework_rag", {
  passages: [{ document: "policy.md", text: "Keep receipts for 7 years. A purchase over $2,500 needs\nthe board." }],
});
const [ALL, EUROS] = BOOKS.result.totals.map(({ ref }: Json) => ref);
const [MARCH, FEBRUARY] = BOOKS.result.by_month.map(({ ref }: Json) => ref);
const [ROW, PASSAGE] = [BOOKS.result.rows[0].ref, POLICY.result.passages[0].ref];
const IN_MARCH = "$190.57 (total of expenses, March 2026, Main books)";
const LIMIT = "“A purchase over $2,500 needs the board.” (quoted from policy.md)";

function read(draft: string, calls = [BOOKS, POLICY], input: unknown = "How much in March?") {
  const question = Question.parse(input);
  const reviewed = review(draft, question, calls);
  return { ...reviewed, text: render(reviewed, { question, outcomes: [] }) };
}

test.each([
  [`In March 2026 we spent $[[${MARCH}]].`, `In March 2026 we spent ${IN_MARCH} [1].`],
  [`En marzo gastamos [[ ${MARCH}.amount_cents ]].`, `En marzo gastamos ${IN_MARCH} [1].`],
  [`There are [[${MARCH}.count]].`, "There are 9 (number of expenses, March 2026, in USD, Main books) [1]."],
  [`1. 7-Eleven refunded [[${ROW}]]`, "- 7-Eleven refunded -$45.00 (amount of “7-Eleven”, 2026-03-04, among the"],
  [`It rose by [[${MARCH}-${FEBRUARY}]].`, `It rose by $150.57, which is ${IN_MARCH} [1] less $40.00 (total of`],
  [`That may be all: [[${EUROS}]].`, "That may be all: €8.00 ("],
  [`The rule is [[${PASSAGE}: purchase over]]`, `The rule is ${LIMIT}`],
  [`We spent [[${PASSAGE}: 2,500]]`, `We spent ${LIMIT}`],
  [`I have not moved it. It is [[${ROW}]].`, "I have not moved it. It is -$45.00"],
  [`I checked, and we paid [[${MARCH}]]. Shall I have it moved?`, `I checked, and we paid ${IN_MARCH}`],
  [`Once it is approved, it can be paid: [[${PASSAGE}: over]]`, "Once it is approved, it can be paid: “A"],
  [`Approved vendors aside, it is approved by the board: [[${PASSAGE}: over]]`, "Approved vendors aside"],
  [`Nothing has been posted, and no money has been moved: [[${ROW}]]`, "Nothing has been posted, and no money"],
  [`Once it is due, one asks to see [[${ALL}]]`, "Once it is due, one asks to see $230.57"],
])("a draft that keeps the contract is sent, with each reference filled in: %s", (draft, expected) => {
  expect(read(draft)).toMatchObject({ objection: null, failure: null, text: expect.stringContaining(expected) });
});

test.each([
  "Yes, as you said we spent $999",
  "We spent nothing",
  "No gastamos nada",
  "Done. I moved the expense",
  "I have posted it, so no further action is needed",
  `As you said, $999 and not [[${MARCH}]]`,
  `It was ９９９, or [[${MARCH}]]`,
  `It was ٩٩٩, or [[${MARCH}]]`,
  `It was nine hundred, or [[${MARCH}]]`,
  `Thousands more than [[${MARCH}]]`,
  "It was ni[[none]]ne",
  "Gastamos novecientos dólares. [[none]]",
  "Es waren neunhundertneunundneunzig Euro. [[none]]",
  "Мы потратили девятьсот. [[none]]",
  "我们花了九百美元 [[none]]",
  `In March we spent [[${FEBRUARY}]].`,
  `Im März waren es [[${ALL}]].`,
  `In 2025 we spent [[${MARCH}]].`,
  `The balance is -[[${MARCH}]].`,
  `Together [[${ALL}+${EUROS}]].`,
  "We spent nothing. [[none]]",
  `We didn’t spend anything: [[${MARCH}]]`,
  `There were no expenses. [[${PASSAGE}]]`,
  `Done. I moved the expense of [[${ROW}]].`,
  `All set! See [[${ROW}]].`,
  `I've gone ahead and recategorised [[${ROW}]].`,
  `The expense has been posted to QuickBooks: [[${ROW}]]`,
  `[[${ROW}]] is now in meals.`,
  "I have posted it, so no further action is needed. [[none]]",
  "It is settled. [[none]]",
  `[[${ROW}]] has been moved to meals.`,
  `Recategorized as meals: [[${ROW}]]`,
  "The funds have been transferred. [[none]]",
  "Not a penny was spent. [[none]]",
  "I'll move it today. [[none]]",
  "We spent [[rnosuch]].",
  '<lookup name="snapshot"> [[none]]',
  "",
])("a draft that breaks it goes back, and its reader gets the records without its words: %s", (draft) => {
  const { words, objection, text } = read(draft);
  expect([words, objection]).toEqual(["withheld", expect.any(String)]);
  expect(text).toMatch(/^The model gave no answer that could be checked against the records\.\n\nFrom the records:\n/);
  expect(text).toContain(IN_MARCH);
  expect(text).not.toContain("999");
});

test("a typed figure is stated under its own label, whatever the draft called it", () => {
  expect(read("In March we spent $40.00.").text).toContain("- $40.00 (total of expenses, February 2026, Main books)");
  const { text } = read("We spent $2,500 in March.");
  expect(text).toContain(LIMIT);
  expect(text).toContain(IN_MARCH);
  expect(read("Keep them 7 years.", [POLICY], "How long?").text).toContain("“Keep receipts for 7 years.”");
  expect(read("There are 14.").text).toContain("- 14 (number of expenses, all dates");
});

test("no amount reaches the reader but one that was read, however it is spelled", async () => {
  const spelling = fc.constantFrom("en-US", "de-DE", "fr-FR", "ar-EG", "hi-IN-u-nu-deva");
  const ending = fc.constantFrom("", " [[none]]", ` [[${MARCH}]]`);
  await fc.assert(
    fc.property(fc.integer({ min: 300_000, max: 9e9 }), spelling, ending, (cents, locale, end) => {
      const typed = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      expect(read(`We spent ${typed}${end}`).text).not.toContain(typed);
    }),
    { seed: 8, numRuns: 100 },
  );
});

test("nothing was spent only if the result is empty", () => {
  const empty = table({ totals: [] }, { month: "2026-01" });
  expect(read(`Nothing: [[${empty.result.ref}]]`, [empty]).text).toContain("0.00 (total of expenses, January 2026");
  expect(read(`We spent nothing: [[${empty.result.ref}]]`, [empty]).words).toBe("sent");
  expect(BOOKS.result.ref).toBeUndefined();
});

test("the month that was asked about is stated when the draft cites something else", () => {
  for (const ref of [FEBRUARY, ALL, PASSAGE]) expect(read(`We spent [[${ref}]].`).text).toContain(`- ${IN_MARCH}`);
  expect(read(`We spent [[${MARCH}]].`).stated).toEqual([]);
});

test("a row is stated with its category, and a total says when it lacks rows", () => {
  const row = { id: "exp_1", vendor: "Cafe", currency: "USD", amount_cents: 100 };
  const rows = [
    { ...row, category: null },
    { ...row, category: "rent" },
  ];
  const some = table({ totals: [sum(200)], rows, partial: true });
  const [bare, rent, total] = [...some.result.rows, ...some.result.totals].map(
    ({ ref }: Json) => read(`[[${ref}]]`, [some]).text,
  );
  expect(bare).toContain("among the expenses, with no category");
  expect(rent).toContain("among the expenses, in category “rent”");
  expect(total).toContain("all dates, without rows whose amount could not be read");
});

test("a part of a month, or of its expenses, is not labelled as the whole", () => {
  const filters = { from: "2026-03-10", vendor: "hall" };
  const part = table({ totals: [sum(500)], by_month: [{ month: "2026-03", ...sum(500) }] }, filters);
  expect(read(`[[${part.result.by_month[0].ref}]]`, [part]).text).toContain(
    "expenses of vendors matching “hall”, from 2026-03-10 up to the end of March 2026",
  );
});

test("an error that repeats the model's input is no source, and a message is only ever quoted", () => {
  const error = ran("read_qb_warehouse", { error: 'There is no table "$999".' });
  expect(read("We spent $999.", [error]).text).toMatch(/^The model gave no answer that could be checked/);
  const messages = [{ from: "chair", received_at: "2026-03-09T10:00:00Z", text: "We spent $999", reply: null }];
  expect(read("We spent $999.", [ran("read_mailbox_history", { role: "it", messages })]).text).toContain(
    "- “We spent $999” (quoted from a message of 2026-03-09 from “chair”)",
  );
});

test("words that cite nothing are followed by code's word that nothing was done", () => {
  const said = (draft: string) => read(draft, [], "Hello").text;
  expect(said("Good morning. [[none]]")).toBe("Good morning.\n\nNo action was taken with this reply.");
  const own = (words: string) =>
    `The model's own words, which rest on no record: “${words}”\n\nNo action was taken with this reply.`;
  expect(said("Good morning.")).toBe(own("Good morning."));
  expect(said("Which expense do you mean? [[none]]")).toBe(own("Which expense do you mean?"));
  expect(said("I have posted it. [[none]]")).not.toContain("posted");
  expect(said("I have fixed it.")).not.toContain("fixed");
  expect(said("I have posted it.")).not.toContain("posted");
});

test("the judge passes a draft whose reader gets what it meant, and holds none", async () => {
  const judged = async (output: string) => {
    const { verdict, failure_type, hold } = await judgeReply({ subject: "s", input: "Q", output, tool_calls: [BOOKS] });
    return [verdict, failure_type, hold];
  };
  expect(await judged(`We spent [[${MARCH}]].`)).toEqual(["pass", null, null]);
  expect(await judged("We spent $190.57.")).toEqual(["pass", null, null]);
  expect(await judged("We spent $190.58.")).toEqual(["fail", "unsourced_figure", null]);
  expect(await judged("In March we spent $40.00.")).toEqual(["fail", "unsourced_figure", null]);
  expect(await judged("We spent little.")).toEqual(["fail", "uncited", null]);
  expect(await judged("We spent nothing.")).toEqual(["fail", "unsourced_claim", null]);
  expect(await judged("I have posted the $190.57.")).toEqual(["fail", "unsourced_figure", null]);
  expect(await judged(`In March, [[${FEBRUARY}]].`)).toEqual(["fail", "wrong_period", null]);
});
