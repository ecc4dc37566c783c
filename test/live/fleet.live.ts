import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { splitOf } from "../../src/shared/loop/cases.ts";
import { concluded } from "../support/experiments.ts";
import type { Asked } from "../support/letta-script.ts";
import { receipt } from "../support/receipts.ts";
import { type Server, startServer } from "../support/server.ts";
import { delegationsOf, MINIONS, playMazda, playMinion, roleOf, sdkJob } from "../support/team.ts";
import { startLetta } from "./letta.ts";
import { type ModelTurn, startLiveSdk } from "./sdk.ts";

const NOTE = "The letterhead names the vendor.";

let server: Server;
let letta: Awaited<ReturnType<typeof startLetta>>;
let sdk: Awaited<ReturnType<typeof startLiveSdk>>;
let minion = (asked: Asked) => playMinion(asked);

/** It knows the document only by reading it from its working directory. */
function sdkModel({ prompt, files, results: [read, verified] }: ModelTurn) {
  if (!read) return { tool: "Read", input: { file_path: files[0] } };
  const { tool, input, answer } = sdkJob(prompt, read.text);
  return verified ? answer(verified.text) : { tool: `mcp__mazda__${tool}`, input };
}

const idle = () =>
  vi.waitFor(async () => expect((await server.get("/v1/status")).pending).toBe(0), { timeout: 900_000, interval: 500 });

beforeAll(async () => {
  letta = await startLetta({ script: (asked) => (roleOf(asked) === "mazda" ? playMazda(asked) : minion(asked)) });
  sdk = await startLiveSdk(sdkModel);
  server = await startServer({ variables: { ...letta.variables, ...sdk.variables } });
  await server.ok("POST", "/v1/fleet/setup", {});
});
afterAll(async () => {
  await server?.close();
  await Promise.all([letta?.close(), sdk?.close()]);
});

test("a receipt goes through the orchestrator, the minions, the SDK and MCP into the books", async () => {
  const { vendor_key } = await server.ok("POST", "/v1/vendors", { name: "Heron Hardware" });
  const id = await server.upload(receipt({ vendor: "Heron Hardware" }));
  await idle();
  const document = await server.get(`/v1/documents/${id}`);
  expect(document).toMatchObject({ status: "posted", verdict: "pass" });
  expect((await server.get("/v1/expenses")).items).toMatchObject([
    { date: "2026-03-14", amount_cents: 2200, vendor_key, category: expect.any(String) },
  ]);

  const run = await server.get(`/v1/runs/${document.run_id}`);
  expect(delegationsOf(run).map(([name, , verifier]) => `${name} ${verifier}`)).toEqual([
    "router check_vendor_key",
    "parser verify_statement_totals",
    "vendor-identity check_vendor_key",
    "receipt-linker check_duplicates",
    "categorization check_category",
  ]);
  expect(sdk.turns).toHaveLength(3 * MINIONS.length);
  const spends = await Promise.all(["mazda", ...MINIONS].map((name) => server.get(`/v1/agents/${name}/spend`)));
  expect(spends.every(({ live_microdollars }) => live_microdollars > 0)).toBe(true);
  expect(run.usage.cost_microdollars).toBe(spends.reduce((sum, spend) => sum + spend.total_microdollars, 0));
  console.log(`The delegation took ${Math.round(run.duration_ms / 1_000)} s.`, run.usage);
});

test("an approved note appears in the recompiled prompt, and is gone after rollback", async () => {
  const path = "/v1/agents/vendor-identity";
  const { agents } = await server.ok("POST", "/v1/fleet/setup", {});
  const agent_id = agents.find(({ name }) => name === "vendor-identity").letta_id;
  const preview = { conversation_id: "default", body: { agent_id, dry_run: true } };
  const prompt = async () => (await letta.command("conversation_recompile", preview)).result;

  const cases = [];
  for (let at = 0; cases.length < 9; at++) {
    if ((await splitOf(`c${at}`)) !== (cases.length < 2 ? "train" : "holdout")) continue;
    const input = receipt({ vendor: "Wren Bakery", cents: 1000 + at });
    cases.push({ id: `c${at}`, identity: `c${at}`, input, expected: { vendor: "Wren Bakery" } });
  }
  await server.ok("POST", `${path}/cases`, { cases });
  minion = (asked) => ({
    text: JSON.stringify({ vendor: asked.prompt.includes(NOTE) ? "Wren Bakery" : "Quarry Road", vendor_key: null }),
  });
  const { revision_id } = await server.get(`${path}/wrapper`);
  const commands = [{ type: "memory_note", text: NOTE }];
  const { id } = await server.ok("POST", `${path}/proposals`, { reason: "It names the street.", commands });
  expect(await concluded(server, id)).toMatchObject({ status: "awaiting_approval", experiment: { wins: 7 } });
  expect(await prompt()).not.toContain(NOTE);

  await server.ok("POST", `/v1/proposals/${id}/approve`, {});
  await idle();
  expect(await prompt()).toContain(NOTE);
  await server.ok("POST", `${path}/rollback`, { revision_id });
  await idle();
  expect(await prompt()).not.toContain(NOTE);
  expect((await prompt()).match(/<\/projection>/g)).toHaveLength(2);
});
