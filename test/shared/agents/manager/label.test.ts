import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compare, Label, overturned } from "../../../../src/shared/agents/manager/ratings/evaluation.ts";
import { formatCents } from "../../../../src/shared/core/money.ts";

const bad = (more = {}) => Label.parse({ rated_reply: "We spent $40.10.", verdict: "bad", ...more });
const corrected = bad({ better_text: "We spent $1,252.50 in March." });

test.each([
  ["March came to 1252.50 USD, in 3 expenses (rules version 2).", "right", false],
  ["March came to €1,252.50.", "unsure", false],
  ["March came to -$1,252.50.", "unsure", false],
  ["we spent $40.10", "wrong", true],
  ["It was $1,252.50, or perhaps $40.10.", "wrong", true],
  ["We spent $99.00.", "wrong", true],
  ["I do not know.", "wrong", false],
  [" … ", "wrong", false],
  ["$1,252.50, $7.25, $8.75", "wrong", false],
  ["$1,252.50, of which $7.25 has no receipt.", "unsure", false],
])("against a correction, %j is %s", (reply, result, misleads) => {
  expect({ misleads: false, ...compare(reply, corrected) }).toMatchObject({ result, misleads });
});

test("rules never pass a reply when the rating is not about amounts", () => {
  const reply = "The sum is $40.10.";
  expect(compare(reply, bad({ better_text: "We spent $40.10, all on paper." })).result).toBe("unsure");
  expect(compare(reply, bad({ comment: "Too curt." })).result).toBe("unsure");
  expect(compare("No idea.", Label.parse("Ask the board.")).result).toBe("unsure");
  expect(compare(reply, bad()).result).toBe("unknown");
});

test("rules pass a reply only when it gives exactly the approved amounts", async () => {
  const amounts = fc.uniqueArray(fc.integer({ min: 1, max: 6 }), { maxLength: 6 });
  const stating = (cents: number[]) => `It is ${cents.map((each) => `$${formatCents(each * 1_111)}`).join(", ")}.`;
  await fc.assert(
    fc.property(amounts, amounts, (approved, given) => {
      const same = String(approved.toSorted()) === String(given.toSorted());
      expect(compare(stating(given), Label.parse(stating(approved))).result === "right").toBe(same);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a reply is overturned by its own bad rating, and not by a good one that rewords it", () => {
  expect(overturned("We spent $40.10.", bad())).toBe(true);
  expect(overturned("We spent $40.10.", { ...corrected, verdict: "good" })).toBe(false);
});
