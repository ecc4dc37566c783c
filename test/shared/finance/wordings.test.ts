import { expect, test } from "vitest";
import { classifyRow } from "../../../src/shared/finance/descriptor/classify.ts";
import { ORGANISATION, WORDINGS } from "../../support/wordings.ts";

test.each(WORDINGS)("on a %s account, money %s in these words is %s", (account, way, flow, lines) => {
  const amount_cents = way === "out" ? -4_210 : 4_210;
  const misread = lines
    .split("\n")
    .map((line) => line.trim())
    .filter((description) => classifyRow({ description, amount_cents, type: null }, account, ORGANISATION) !== flow);
  expect(misread).toEqual([]);
});

test("a round sum that names a kind of account in unknown words is unsorted", () => {
  const flowOf = (amount_cents: number): string =>
    classifyRow({ description: "NEST EGG SAVINGS PLAN", amount_cents, type: null }, "bank");
  expect([flowOf(-50_000), flowOf(-4_210)]).toEqual(["unsorted", "purchase"]);
});
