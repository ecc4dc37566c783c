import { expect, test } from "vitest";
import { recently } from "../../../../src/shared/finance/memo.ts";

test("a short text is parsed once for each detail, and a long one is not kept", () => {
  const parse = recently((text: string, detail: string | undefined) => ({ text, detail }));
  expect(parse("a", "ocr")).toBe(parse("a", "ocr"));
  expect([parse("a", undefined), parse("b", "ocr")]).toEqual([{ text: "a" }, { text: "b", detail: "ocr" }]);
  const long = "a".repeat(100_000);
  expect(parse(long, "ocr")).not.toBe(parse(long, "ocr"));
});
