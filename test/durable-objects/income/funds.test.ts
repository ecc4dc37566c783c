import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { MONEY } from "../../../durable-objects/books/income/funds.ts";
import { SCHEMA } from "../../../durable-objects/books/schema.ts";

test("the funds' sums, which several pages ask for, do not read every expense", () => {
  const db = new DatabaseSync(":memory:");
  for (const step of SCHEMA) db.exec(step);
  const plan = db.prepare(`explain query plan ${MONEY}`).all();
  const steps = plan.map(({ detail }) => String(detail));
  expect(steps).toContainEqual(expect.stringContaining("expenses_by_fund"));
  expect(steps.filter((step) => step.startsWith("SCAN expenses"))).toEqual([]);
});
