import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Json, useServer } from "../../../support/server.ts";
import { hasSharedData, readJsonLines, sharedData } from "../../../support/shared-data.ts";

describe.skipIf(!hasSharedData)("on public receipts (skipped without ../shared/data)", () => {
  const server = useServer();
  const receipts = (): Json[] => readJsonLines("receipts/sroie.jsonl");

  test("corrections lead to a proven revision that reads new vendors better, and it can be rolled back", async () => {
    const taught = receipts().slice(0, 90);
    const vendors = new Set(taught.map((receipt) => receipt.company));
    const unseen = receipts()
      .filter((receipt) => !vendors.has(receipt.company))
      .slice(0, 60);
    async function datesRight(entity: string) {
      const ids = await Promise.all(unseen.map((receipt) => server.upload(receipt.text, `entity=${entity}`)));
      await server.idle();
      const documents: Json[] = (await server.get(`/v1/documents?entity=${entity}`)).items;
      const dates = new Map(documents.map((document) => [document.id, document.fields.date]));
      return unseen.filter((receipt, n) => dates.get(ids[n]) === receipt.date_iso).length;
    }

    const ids = await Promise.all(taught.map((receipt) => server.upload(receipt.text)));
    await server.idle();
    for (const [n, { company, date_iso, total_cents }] of taught.entries()) {
      await server.ok("POST", `/v1/documents/${ids[n]}/correction`, { vendor: company, date: date_iso, total_cents });
    }
    const before = await datesRight("before");
    const first = await server.get("/v1/agents/mazda/wrapper");

    await server.fire("0 8 * * *");
    await server.idle();
    const [proposal] = (await server.get("/v1/agents/mazda/proposals")).items;
    expect(proposal).toMatchObject({ status: "awaiting_approval", experiment: { losses: 0 } });
    await server.ok("POST", `/v1/proposals/${proposal.id}/approve`);
    const after = await datesRight("after");
    expect(after).toBeGreaterThanOrEqual(Math.max(before + 10, 58));

    await server.ok("POST", "/v1/agents/mazda/rollback", { revision_id: first.revision_id });
    expect(await datesRight("rolled-back")).toBe(before);
  });

  test("two scans of one purchase are one expense, and look-alikes are two", async () => {
    const lists = JSON.parse(readFileSync(`${sharedData}receipts/sroie-same-purchase.json`, "utf8"));
    const texts = new Map(receipts().map((receipt) => [receipt.id, receipt.text]));
    for (const [list, pairs] of Object.entries<string[][]>(lists)) {
      for (const pair of pairs) {
        const entity = `entity=${pair.join("-")}`;
        await server.ok("PUT", `/v1/settings?${entity}`, { date_order: "DMY", currency: "MYR" });
        await Promise.all(pair.map((id) => server.upload(texts.get(id), entity)));
        await server.idle();
        expect((await server.get(`/v1/expenses?${entity}`)).items, entity).toHaveLength(
          list === "same_purchase" ? 1 : 2,
        );
      }
    }
  });
});
