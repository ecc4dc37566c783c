import { expect, onTestFinished, test } from "vitest";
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
