import { expect, test, vi } from "vitest";
import { fleetClient } from "../support/fleet.ts";
import type { Asked } from "../support/letta-script.ts";
import { receipt } from "../support/receipts.ts";
import { startSdk } from "../support/sdk.ts";
import { startServer } from "../support/server.ts";
import { delegationsOf, playMazda, playMinion, roleOf } from "../support/team.ts";
import { startLettaRest } from "./letta-rest.ts";

const NOTE = "A tip is part of the total.";
const READ = { date: "2026-03-14", total_cents: 2200, currency: "USD" };

test("the Python server holds the fleet through a receipt, an approved note and its rollback", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const prompts: string[] = [];
  function script(asked: Asked) {
    const leads = roleOf(asked) === "mazda";
    if (leads) prompts.push(asked.prompt);
    if (asked.messages.at(-1).role !== "tool") return leads ? playMazda(asked, ["parser"]) : playMinion(asked);
    return { text: JSON.stringify(leads ? { ...READ, vendor: "Heron Hardware", category: null } : READ) };
  }
  const letta = await startLettaRest({ script });
  cleanUp.defer(letta.close);
  const sdk = await startSdk(() => JSON.stringify(READ));
  cleanUp.defer(sdk.close);
  const server = await startServer({ variables: { ...letta.variables, ...sdk.variables } });
  cleanUp.defer(server.close);
  const fleet = fleetClient(server);
  const idle = () =>
    vi.waitFor(async () => expect((await server.get("/v1/status")).pending).toBe(0), {
      timeout: 90_000,
      interval: 500,
    });

  /** The system prompt that the model is given in a run, once the fleet has been found ready. */
  async function nextPrompt() {
    await idle();
    const { problems, agents } = await fleet.check();
    expect([problems, agents.map(({ projections }) => projections)]).toEqual([[], [6, 2, 2, 2, 2, 2]]);
    prompts.length = 0;
    await server.ok("POST", "/v1/agents/mazda/runs", { input: receipt({ vendor: "Heron Hardware" }) });
    return prompts[0];
  }

  await fleet.setUp();
  await fleet.approveNote("mazda", NOTE);
  expect(await nextPrompt()).toContain(NOTE);
  await fleet.rollBack("mazda", "rev_1");
  expect(await nextPrompt()).not.toContain(NOTE);

  const id = await server.upload(receipt({ vendor: "Heron Hardware" }));
  await idle();
  const { status, run_id } = await server.get(`/v1/documents/${id}`);
  expect(status).toBe("posted");
  expect(delegationsOf(await server.get(`/v1/runs/${run_id}`)).map(([name]) => name)).toEqual(["parser"]);
  expect(letta.refused()).toBe("");
});
