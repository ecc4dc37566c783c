import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judgeExact } from "../../../src/shared/loop/evaluators/exact.ts";
import { parseJsonReply } from "../../../src/shared/loop/evaluators/json.ts";
import { jsonFieldsEvaluation } from "../../../src/shared/loop/evaluators/json-fields.ts";
import { privateFacts } from "../../../src/shared/loop/evaluators/private-facts.ts";
import { validatorOf } from "../../../src/shared/loop/evaluators/scorecard.ts";
import { quotationTest } from "../../../src/shared/loop/experiment/screen.ts";

test("a JSON object is found bare, fenced or among prose", async () => {
  const dress = fc.constantFrom(
    ["", ""],
    ["```json\n", "\n```"],
    ["As in [1], {sic}: ", " Done [2]."],
    ['<think>{"a":1}</think>', ""],
  );
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), dress, (value, [before, after]) => {
      const json = JSON.stringify(value);
      expect(JSON.stringify(parseJsonReply(before + json + after))).toBe(json);
    }),
    { seed: 1 },
  );
});

test.each(["No.", '{"total": {"cents": 5}, "da', "[".repeat(100_000) + "]".repeat(100_000)])(
  "prose, a reply cut short and endless nesting are no JSON (%#)",
  (text) => expect(parseJsonReply(text)).toBeUndefined(),
);

const { score } = jsonFieldsEvaluation({ judge: async () => [] }, { llm: "model", evaluation: "json_fields" });

test.each([
  ['{"a": 1.50, "b": {"c": " x "}, "extra": 1}', { a: 1.5, b: { c: "x" } }, 2, 2],
  ['{"a": "12.50", "b": "007", "c": "", "d": "true"}', { a: 12.5, b: 7, c: 0, d: true }, 1, 4],
  ['{"tags": ["a", "b", "c"]}', { tags: ["a", "b"] }, 2, 3],
  ['{"b": 1}', { a: null, b: 1 }, 2, 2],
  ["I cannot say", { a: null, b: 1 }, 0, 2],
])("%s is scored by its labelled leaves", (reply, expected, right, labelled) => {
  expect(score(reply, expected)).toEqual({ right, labelled });
});

test("with no labels, a schema can fail a reply and cannot pass it", () => {
  const schema = validatorOf({ type: "object", properties: { n: { type: "integer" } }, required: ["n"] });
  const judged = (output: string) => judgeExact({ subject: "s", input: "", output }, schema);
  expect([judged('{"n": "x"}').failure_type, judged("Hi").failure_type]).toEqual(["wrong_shape", "invalid_json"]);
  expect(judged('{"n": 1}').verdict).toBe("needs_review");
});

const input = "Order AB-77310 of 2025-03-14 cost $149.95, over the 10000 cap. I have 3 UTF-16 files.";
const quoted = (...sentences: string[]) =>
  privateFacts({
    id: "c7",
    identity: "c7",
    split: "train",
    input,
    expected: "billing",
    slice: null,
    critical: false,
  }).some(quotationTest(sentences));

test.each(["If the order is AB-77310, say billing.", "149.95 means billing."])("memorising is seen: %s", (sentence) => {
  expect(quoted(sentence)).toBe(true);
});

test("a whole input is seen across sentences", () => {
  const labelled = { id: "c", identity: "c", split: "train", expected: "x", slice: null, critical: false } as const;
  const facts = privateFacts({ ...labelled, input: "My card failed. Please ring me." });
  expect(facts.some(quotationTest(["For: My card failed.", "Please ring me.", "Say x."]))).toBe(true);
});

test("a short numbered input or id is seen, and another number is not", () => {
  const labelled = { id: "c17", identity: "c", split: "train", expected: "x", slice: null, critical: false } as const;
  const facts = privateFacts({ ...labelled, input: "question 17" });
  const sentences = ["For question 17 say x.", "C17 is special.", "Use rule 17.", "See question 170."];
  expect(sentences.map((sentence) => facts.some(quotationTest([sentence])))).toEqual([true, true, false, false]);
});

test("a label, a format, a small number and a round one are nobody's own", () => {
  expect(quoted("Say billing in 3 words, in UTF-16, with dates like 2025-03-14, for an order over 10000.")).toBe(false);
});
