import { expect, test } from "vitest";
import { retryAfterSeconds } from "../../../src/shared/core/http.ts";

test.each([
  ["7", 7],
  ["0.2", 1],
  ["9999", 600],
  ["Sun, 01 Mar 2026 12:01:30 GMT", 90],
  ["Sun, 01 Mar 2026 11:00:00 GMT", null],
  ["0", null],
  ["-1", null],
  ["soon", null],
  ["", null],
])("Retry-After: %s asks for %s seconds", (value, seconds) => {
  expect(retryAfterSeconds(new Headers({ "retry-after": value }), new Date("2026-03-01T12:00:00Z"), 600)).toBe(seconds);
});
