import { afterAll, expect, test } from "vitest";
import { startModel } from "../../support/model.ts";
import { receipt } from "../../support/receipts.ts";
import { useServer } from "../../support/server.ts";

const model = await startModel(() => new Promise(() => {}));
const server = useServer({ variables: { ...model.variables, MAZDA_MODEL_TIMEOUT: "0.2" } });
afterAll(() => model.close());

test("work whose call always times out ends: a run is given up, and a document is held for a correction", async () => {
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name: "slow", profile, wrapper: { system_message: "Answer." } });
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model" } });
  const run = await server.ok("POST", "/v1/agents/slow/runs", { input: "Why?" });
  const document = await server.ingest(receipt());

  expect((await server.get(`/v1/runs/${run.id}`)).outage).toMatchObject({ timeouts: 4, retry_after_seconds: null });
  expect(document).toMatchObject({ status: "held", reason: expect.stringContaining("timed out"), expense_ids: [] });
  const fields = { vendor: "Larkspur Paper Supply", date: "2026-03-14", total_cents: 2200 };
  await server.ok("POST", `/v1/documents/${document.id}/correction`, fields);
  expect((await server.get(`/v1/documents/${document.id}`)).status).toBe("posted");
});
