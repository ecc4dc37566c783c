import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openBooks } from "../../support/paperwork.ts";
import { useServer } from "../../support/server.ts";
import { audit, generateYear } from "../../support/year.ts";

const server = useServer();

test("a year's paperwork, shuffled and partly repeated, gives the true books", { timeout: 120_000 }, async () => {
  const property = fc.asyncProperty(fc.noShrink(fc.gen()), async (gen) => {
    const draw = (below) => gen(() => fc.noBias(fc.nat(Math.ceil(below) - 1)));
    const { papers, truths, deposits } = generateYear(draw);
    const arrivals = [...papers, ...papers.filter(() => draw(5) === 0)]
      .map((paper) => ({ paper, at: draw(1_000_000) }))
      .sort((a, b) => a.at - b.at)
      .map(({ paper }) => paper);
    const taughtAt = draw(arrivals.length);
    const books = await openBooks(server, ...arrivals.slice(0, taughtAt));
    await books.act("/v1/vendors", { name: "Larkspur Hardware", category: "equipment" });
    await books.file(...arrivals.slice(taughtAt));

    expect(audit(truths, await books.expenses())).toEqual([]);
    expect(await books.list("/v1/deposits")).toHaveLength(deposits);
    expect((await books.notes()).filter(({ kind }) => kind === "ambiguous_match")).toEqual([]);
  });
  await fc.assert(property, { seed: 11, numRuns: 6 });
});

test("the auditor notices a purchase that is counted twice or not at all", () => {
  const truth = { date: "2025-03-14", cents: 450, receipt: null, paid: true, scanned: false, check: false };
  const expense = { date: "2025-03-14", amount_cents: 450, receipt_url: null, document_url: "s" };
  expect([0, 1, 2].map((count) => audit([truth], Array(count).fill(expense)).length)).toEqual([1, 0, 1]);
});
