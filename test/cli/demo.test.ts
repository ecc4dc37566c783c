import { expect, test } from "vitest";
import { happenings } from "../../src/shared/documents/quarter/events.ts";
import { useMazda } from "./mazda.ts";

const { json } = useMazda();

test("the demo's books reconcile, its touches fall, and its rule is proven, used and undone", async () => {
  const { code, body } = await json(["demo"]);
  expect(code).toBe(0);
  const [january, february, march] = body.months;
  expect(body.months).toMatchObject([{ reconciled: true }, { reconciled: true }, { reconciled: true }]);
  expect(january.expenses + february.expenses + march.expenses).toBe(
    happenings().filter((each) => each.category).length,
  );
  expect(february.touches).toBeLessThan(january.touches);
  expect(march.touches).toBeLessThan(february.touches);
  expect(body.proposal.gates.map((gate) => gate.passed)).toEqual([true, true, true, true]);
  expect(body.fund).toEqual({ payments: 8, approved: 8, rolled_back: 0 });
});

test("an amount of the quarter tells its payee, as the demo's treasurer takes it to", () => {
  const byAmount = Map.groupBy(happenings(), ({ cents }) => cents);
  expect([...byAmount.values()].filter((alike) => new Set(alike.map(({ party }) => party)).size > 1)).toEqual([]);
});
