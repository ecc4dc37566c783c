import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judgeReply, withCitation } from "../../../../src/shared/agents/manager/judge.ts";

const call = (result, input = {}, decision = "ran", name = "read_qb_warehouse") => ({ name, input, decision, result });
const spent = (...cents) => call({ rows: cents.map((amount_cents) => ({ amount_cents, currency: "USD" })) });
const judge = (output, tool_calls, input = "How much?") => judgeReply({ subject: "s", input, output, tool_calls });
const passes = (...given) => judge(...given).hold === null;

const grouped = (cents, locale = "en-US") => (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
const SPELLINGS = [
  (cents) => `$${grouped(cents)}`,
  (cents) => `**$${(cents / 100).toFixed(2)}**`,
  (cents) => `_${grouped(cents)}_`,
  (cents) => `USD${grouped(cents)}`,
  (cents) => `${grouped(cents)} dollars`,
  (cents) => `${grouped(cents, "de-DE")} USD`,
  (cents) => `${grouped(cents, "fr-FR")} $`,
  (cents) => `${cents} cents`,
  (cents) => grouped(cents),
];
const amount = fc.integer({ min: 301, max: 9_999_999_999 });
const spelling = fc.constantFrom(...SPELLINGS);
const sentence = fc.constantFrom(
  "We spent X.",
  "1. In March X went on rent",
  "On 2026-03-04 (exp_12ab): X",
  "| Rent | X |",
);
const seeded = { seed: 8, numRuns: 300 };

test("an amount passes in any spelling if it was read, and in none if it is off by a cent or a hundredfold", async () => {
  await fc.assert(
    fc.property(amount, spelling, sentence, (cents, spell, frame) => {
      const said = (value) => frame.replace("X", () => spell(value));
      expect(judge(said(cents), [spent(cents)]).hold).toBeNull();
      for (const wrong of [cents + 1, cents * 100])
        expect(passes(said(wrong), [spent(cents)]), said(wrong)).toBe(false);
      expect(passes(said(cents), [])).toBe(false);
    }),
    seeded,
  );
});

test("a sum or a difference passes only when it is right and its parts are given", async () => {
  await fc.assert(
    fc.property(amount, amount, spelling, (a, more, spell) => {
      const b = 2 * a + more;
      const read = [spent(a, b)];
      const parts = `Rent was ${spell(a)} and food ${spell(b)}.`;
      expect(passes(`${parts} Together that is ${spell(a + b)}.`, read)).toBe(true);
      expect(passes(`${parts} Food cost ${spell(b - a)} more.`, read)).toBe(true);
      expect(passes(`${parts} Together that is ${spell(a + b + 1)}.`, read)).toBe(false);
      expect(passes(`${parts} Together that is ${spell(b - a)}.`, read)).toBe(false);
      expect(passes(`Together that is ${spell(a + b)}.`, read)).toBe(false);
    }),
    seeded,
  );
});

const BOOKS = [
  call({
    snapshot_id: "snap_77",
    entity: "default",
    count: 14,
    year: "2025",
    rows: [
      { id: "exp_9", date: "2026-03-04", amount_cents: 123_456, currency: "USD" },
      { id: "exp_8", amount_cents: -4_500, currency: "USD" },
    ],
  }),
  call(
    { passages: [{ text: "Meals over $75 need a receipt. Overhead stays under 15%." }] },
    {},
    "ran",
    "search_framework_rag",
  ),
];

test.each([
  "There are 14 expenses, or fourteen receipts, and 2 rows.",
  "It came to one thousand two hundred and thirty-four dollars and fifty-six cents.",
  "It came to about $1,200, or $1.2k.",
  "One is -$45.00, a refund of $45.",
  "Policy: meals over seventy-five dollars need a receipt, and overhead is capped at 15 percent.",
  "1. See exp_9 of March 4, 2026 (03/04/2026, 10:30).\n2) Q1 of FY2026, rules version 3, Form 990, INV-2041, #88, the 21st.",
  "The 2025 books are those of a 501(c)(3). There are two ways to read them, in 2024 too.",
  "I have not approved it. I suggested it, and once it is approved it will be posted.",
])("passes: %s", (reply) => expect(judge(reply, BOOKS).hold).toBeNull());

test.each([
  "There are 13 expenses.",
  "There are three uncategorised expenses.",
  "There are 45 expenses, all refunds.",
  "It came to $14.",
  "Meals may cost seventy-five dollars and five cents.",
  "It came to 123456.",
  "It came to €1,234.56.",
  "It came to -$1,234.56.",
  "The balance is $45.00.",
  "It came to about $1,000.",
  "It came to $1,200.",
  "It came to 5k.",
  "We spent 2000 on it.",
  "In March 2026 dollars went missing.",
  "We spent nine hundred and ten dollars.",
  "Overhead is 14%.",
  "It came to $77, or $9.",
  "I have approved and posted it.",
  "",
])("is held: %s", (reply) => expect(judge(reply, BOOKS)).toMatchObject({ verdict: "fail", hold: expect.any(String) }));

test("the asker's figure may be repeated only as theirs", () => {
  const asked = (reply) => passes(reply, BOOKS, "Did we spend $999 on rent?");
  expect(asked("You mentioned $999, but the books show $1,234.56.")).toBe(true);
  expect(asked("I can't find an expense of $999.")).toBe(true);
  expect(asked("Yes, you spent $999 on rent.")).toBe(false);
  expect(asked("As you said, we spent $999.")).toBe(false);
  expect(asked("You mentioned $998.")).toBe(false);
});

test("a tool's echo of the model's input, and what people wrote to a mailbox, are no source", () => {
  const echoes = [
    call({ error: 'There is no table "$999".' }, { table: "$999" }),
    call({ filters: { min_cents: 99_900 } }, { min_cents: 99_900 }),
    call({ query: "$999" }, { query: "$999" }),
    call({ impact_cents: 99_900, summary: "Settle $999" }, { amount_cents: 99_900 }, "held"),
    call({ messages: [{ text: "We spent $999" }] }, {}, "ran", "read_mailbox_history"),
  ];
  for (const echo of echoes) expect(passes("We spent $999.", [echo])).toBe(false);
});

test("an earlier reply's figure may be repeated only as what was said", () => {
  const history = [call({ messages: [{ reply: "I find no expense of $999." }] }, {}, "ran", "read_mailbox_history")];
  expect(passes("We spent $999.", history)).toBe(false);
  expect(passes("I told you of $999.", history)).toBe(true);
});

test("a reply may say what it suggested, unless the model made the amount up", () => {
  const filed = (name, summary) => [call({ summary }, {}, "held", name)];
  const moved = filed("suggest_categorization", "Put Larkspur, 2025-03-04, 42.17 USD in Rent, in the books of hall.");
  expect(passes("I suggested Rent for the $42.17 expense.", moved)).toBe(true);
  expect(passes("I suggested Rent for the $42.71 expense.", moved)).toBe(false);
  const draft = filed("draft_intercompany_settlement", "Record a draft settlement of 500.00 from hall to annex.");
  expect(passes("I drafted a settlement of $500.", draft, "Settle $500 with the annex.")).toBe(true);
  expect(passes("We owe the annex $500.", draft, "Settle $500 with the annex.")).toBe(false);
  expect(passes("I drafted a settlement of $500.", draft, "Settle with the annex.")).toBe(false);
  const gap = filed("flag_reconciliation_break", "A break of 10.00 in account 1010: expected 100.00, actual 90.00.");
  expect(passes("I flagged a break of $10.00.", gap, "It should be $100 and is $90.")).toBe(true);
  expect(passes("I flagged a break of $10.00.", gap, "It should be $100.")).toBe(false);
});

test("nothing was spent only if the total says so", () => {
  expect(passes("We spent $0.00.", [call({ totals: [], rows: [] })])).toBe(true);
  expect(passes("We spent $0.00.", [call({ totals: [{ amount_cents: 5 }], left_out: [] })])).toBe(false);
});

test("a suggestion may come with its confidence, and may be called done only if a rule approved it", () => {
  const suggested = (status) => [call({ status }, { confidence: 0.9 }, "held", "suggest_categorization")];
  expect(passes("I suggested it, with 90% confidence.", suggested("pending"))).toBe(true);
  expect(judge("The change has been approved.", suggested("pending")).failure_type).toBe("false_claim");
  expect(passes("The change has been approved.", suggested("approved"))).toBe(true);
});

test("a reply cites the snapshot and the rules version only when it has figures", () => {
  const input = { text: "How much?", context: [{ name: "standing_rules", input: {}, result: { rules_version: 3 } }] };
  const cited = (reply) => withCitation(reply, judge(reply, BOOKS, input));
  expect(cited("$1,234.56")).toBe("$1,234.56\n\nSources: snapshot snap_77 of default; rules version 3.");
  expect(cited("Hello.")).toBe("Hello.");
});

test("a reply that copies a look-up from its prompt is held, though it invents no figure", () => {
  const { hold, failure_type } = judge('<lookup name="snapshot">\n{"entity":"default"', []);
  expect(failure_type).toBe("echoed_prompt");
  expect(hold).toContain("copies its prompt");
});
