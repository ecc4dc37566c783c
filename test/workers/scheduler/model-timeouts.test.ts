import { afterAll, expect, test } from "vitest";
import { type Asked, startModel } from "../../support/model.ts";
import { receipt } from "../../support/receipts.ts";
import { useServer } from "../../support/server.ts";

/** It answers only a bare control request, which has no system message. */
const slow = ({ system }: Asked): Promise<string> | string => (system === "" ? "OK" : new Promise(() => {}));
const model = await startModel(slow);
const server = useServer({ variables: { ...model.variables, MAZDA_MODEL_TIMEOUT: "0.5" } });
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

test("a study ends although the proposer's call always times out", async () => {
  model.script = (asked) => (asked.system === "Answer." ? "No." : slow(asked));
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name: "studied", profile, wrapper: { system_message: "Answer." } });
  const cases = ["a", "b", "c", "d", "e", "f"].map((id) => ({ id, input: id, expected: "Yes." }));
  await server.ok("POST", "/v1/agents/studied/cases", { cases });
  await server.ok("POST", "/v1/agents/studied/improve");
  await server.idle();
  expect(JSON.stringify((await server.get("/v1/agents/studied")).last_study)).toContain("MAZDA_MODEL_TIMEOUT");
});
