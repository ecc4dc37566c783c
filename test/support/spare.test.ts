import { expect, onTestFinished, test } from "vitest";
import { startQuickBooks } from "./quickbooks.ts";
import { receipt } from "./receipts.ts";
import { withClient } from "./server.ts";
import { borrowInstance } from "./spare.ts";

test("a server that is used again keeps nothing in its books, its database or its files", async () => {
  const first = withClient(await borrowInstance());
  expect((await first.ingest(receipt())).status).toBe("posted");
  await first.close();

  const second = withClient(await borrowInstance());
  onTestFinished(second.close);
  expect(second.url).toBe(first.url);
  for (const list of ["expenses", "documents", "audit"]) expect((await second.get(`/v1/${list}`)).items).toEqual([]);
  expect((await (await second.miniflare.getR2Bucket("FILES")).list()).objects).toEqual([]);
  expect((await second.ingest(receipt())).status).toBe("posted");
  expect((await second.get("/v1/expenses")).items).toHaveLength(1);
});

test("a server that is used again has its borrower's variables, in Workers and objects, and no earlier ones", async () => {
  const intuit = await startQuickBooks();
  onTestFinished(intuit.close);
  const first = withClient(await borrowInstance({ variables: intuit.variables }));
  expect((await first.call("POST", "/v1/quickbooks/authorisations")).status).toBeLessThan(300);
  await first.close();

  const second = withClient(await borrowInstance());
  onTestFinished(second.close);
  expect(second.url).toBe(first.url);
  expect((await first.call("GET", "/v1/status")).status).toBe(401);
  expect((await second.call("POST", "/v1/quickbooks/authorisations")).body.detail).toMatch(/MAZDA_/);
});
