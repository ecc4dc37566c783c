import { expect, test } from "vitest";
import { isSetAside } from "../../../src/cli/eval/score.ts";

// SHA-256 of "abc" begins with 0xba (186), and that of "a" with 0xca (202).
test("a vendor is set aside by its letters and digits, and by the id when it has no name", () => {
  expect(isSetAside({ id: "a", company: "A.B. C" })).toBe(true);
  expect(isSetAside({ id: "abc", company: "A" })).toBe(false);
  expect(isSetAside({ id: "abc", company: null })).toBe(true);
});
