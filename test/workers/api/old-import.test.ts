// test/fixtures/make-old-import.ts says what is in the books.
import { join } from "node:path";
import { expect, test } from "vitest";
import { createApi } from "../../../src/cli/api.ts";
import { restoreBackup } from "../../../src/cli/backup/restore.ts";
import { verifyBackup } from "../../../src/cli/backup/verify.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });

async function send(...rows: string[]): Promise<Json> {
  const body = ["Date,Amount,Vendor,Description", ...rows].join("\n");
  return (await server.send("/v1/imports", { method: "POST", body })).json();
}

test("a row that release 0.1.0 imported is corrected, not doubled", async () => {
  const path = join(import.meta.dirname, "../../fixtures/old-import.tar.gz");
  await restoreBackup(createApi(server), path, await verifyBackup(path));
  const outcomes = [
    await send(
      "2025-01-01,800.00,Hall Trust,Rent",
      "2025-01-09,21.50,Orchard Feed,Seeds",
      "2025-01-20,8.00,Linden Post,Stamps",
    ),
    await send("2025-02-01,800.00,Hall Trust,Rent", "2025-02-15,30.00,Tern Books Ltd.,"),
  ];
  expect(outcomes).toMatchObject(Array(2).fill({ added: 0, corrected: [{ line: 3 }] }));
  const { items } = await server.get("/v1/expenses");
  expect(items.map(({ date, amount_cents }: Json) => `${date} ${amount_cents}`)).toEqual([
    "2025-01-01 80000",
    "2025-01-09 2150",
    "2025-01-20 800",
    "2025-02-01 80000",
    "2025-02-15 3000",
  ]);
});
