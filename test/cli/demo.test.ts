import { expect, test } from "vitest";
import { useMazda } from "./mazda.ts";

const { json } = useMazda();

test("the demo proves a revision that reads unseen receipts better, and rolls it back", async () => {
  const { code, body } = await json(["demo"]);
  expect(code).toBe(0);
  expect(body.examples).toEqual({ posted: 6, held: 1 });
  expect(body.proposal.gates.map((gate) => gate.passed)).toEqual([true, true, true, true]);
  expect(body.statements).toEqual({ expenses: 3, with_all_four: 1 });
  const { before, approved, rolled_back } = body.unseen;
  expect(before.count).toBeLessThan(before.of);
  expect(approved.count).toBe(approved.of);
  expect(rolled_back).toEqual(before);
});
