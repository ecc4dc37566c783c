import { expect, test } from "vitest";
import { betterOf, refusedRun } from "../../../src/shared/loop/kernel.ts";

const run = (output, ...results) => ({
  output,
  outage: null,
  usage: { input_tokens: 1, output_tokens: 1, cost_microdollars: output === "model" ? 7 : 0 },
  judgement: {
    scorecard: results.map((result) => ({ result })),
    hold: results.every((result) => result === "pass") ? null : "Held.",
  },
});

test.each([
  ["passes", ["pass", "pass", "pass"], "model"],
  ["is held with more confirmed", ["pass", "pass", "doubt"], "model"],
  ["is held with less contradicted", ["pass", "doubt", "doubt"], "model"],
  ["is no different", ["pass", "doubt", "fail"], "rules"],
  ["is nonsense", ["fail"], "rules"],
])("when the model's reading %s, the run keeps the right one and the model's cost", (_, results, output) => {
  expect(betterOf(run("rules", "pass", "doubt", "fail"), run("model", ...results))).toMatchObject({
    output,
    usage: { cost_microdollars: 7 },
  });
});

test("an outage of the model is the run's outage, and not a hold", () => {
  const outage = { reason: "Down.", retry_after_seconds: 1 };
  expect(betterOf(run("rules", "doubt"), { ...run(null, "doubt"), outage }).outage).toBe(outage);
});

test("a refusal by the model leaves the rules' reading held, and the run unscored", () => {
  const refused = { ...run(null), judgement: refusedRun("It is too long.") };
  expect(betterOf(run("rules", "fail"), refused)).toMatchObject({
    output: "rules",
    judgement: { verdict: "needs_review", failure_type: "refused", hold: expect.stringContaining("too long") },
  });
});
