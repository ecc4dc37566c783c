import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fill, unfill } from "../../../src/shared/loop/template.ts";

const text = fc
  .array(fc.constantFrom("{{a}}", "{{b}}", "{{input}}", "$&", "\\", "x", " "))
  .map((parts) => parts.join(""));

test("a value stays text, whatever it holds, and can be read back", () => {
  const template = "A: {{a}}\nB: {{b}}.";
  const holds = fc.property(text, text, (a, b) => {
    expect(fill(template, { a, b })).toBe(`A: ${a}\nB: ${b}.`);
    expect(unfill(template, `A: ${a}\nB: ${b}.`)).toEqual({ a, b });
  });
  fc.assert(holds, { seed: 1 });
});

test.each([
  ["{{input}}", { input: "x" }, '{"input":"x"}'],
  ["{{input}} in {{language}}", { input: "x", language: "Dutch" }, "x in Dutch"],
  ["{{input}} as {{answer}}", "x", "x as {{answer}}"],
  ["C:\\{{input}}", "x", "C:\\x"],
  ['{{"n": {{n}}}}', { n: 0 }, '{{"n": 0}}'],
])("%s is filled", (template, input, filled) => expect(fill(template, input)).toBe(filled));

test("an inherited property is no value", () => expect(() => fill("{{constructor}}", {})).toThrow("{{constructor}}"));

test("braces that were sent as text are not read back as a variable", () =>
  expect(unfill("{{input}} as {{answer}}", "x as {{answer}}")).toBe("x"));

test("a template of many slots is not filled with a long text to find that it does not fit", () => {
  const text = `${" ".repeat(19_999)}${"x".repeat(200_000)}`;
  expect(unfill("{{input}} ".repeat(20_000).trim(), text)).toBeNull();
});
