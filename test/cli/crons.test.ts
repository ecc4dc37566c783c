import { expect, test } from "vitest";
import { dueCrons } from "../../src/cli/crons.ts";

const NIGHTLY = "0 8 * * *";
const due = (mark: string, now: string) => dueCrons([NIGHTLY], { [NIGHTLY]: mark }, new Date(now));

test("a week of missed nights is made up once", () => {
  expect(due("2026-03-01T08:00:00Z", "2026-03-08T12:00:00Z")).toEqual([NIGHTLY]);
});

test("a cron comes due at its hour in UTC, and not again that day", () => {
  expect(due("2026-03-01T08:00:00.020Z", "2026-03-02T07:59:59Z")).toEqual([]);
  expect(due("2026-03-01T08:00:00.020Z", "2026-03-02T08:00:00Z")).toEqual([NIGHTLY]);
});

test("the first start has missed nothing", () => {
  expect(dueCrons([NIGHTLY], {}, new Date("2026-03-08T12:00:00Z"))).toEqual([]);
});
