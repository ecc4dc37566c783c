import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { concluded } from "../support/experiments.ts";
import { fleetClient } from "../support/fleet.ts";
import { startLettaRest } from "../support/letta-rest.ts";
import type { Asked } from "../support/letta-script.ts";
import { startSdk } from "../support/sdk.ts";
import { useServer } from "../support/server.ts";
import { example, useMazda } from "./mazda.ts";

const READ = { date: "2025-03-18", total_cents: 3888, currency: "USD" };
const asked: Asked[] = [];
const letta = await startLettaRest({
  script(call) {
    asked.push(call);
    const leads = call.agent.name === "mazda";
    if (call.messages.at(-1).role === "tool") {
      return { text: JSON.stringify(leads ? { ...READ, vendor: "Pebblebrook Grocery", category: null } : READ) };
    }
    const delegation = { name: "delegate", input: { minion: "parser", message: "Read it." } };
    return { calls: [leads ? delegation : { name: "run_claude_code_sdk", input: { task: "Find the total." } }] };
  },
});
const sdk = await startSdk(() => JSON.stringify(READ));
const server = useServer({ variables: { ...letta.variables, ...sdk.variables } });
const mazda = useMazda({ inProcess: true });
afterAll(() => Promise.all([letta.close(), sdk.close()]));

const fleet = fleetClient(server);
const environment = () => ({ MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const run = (...args: string[]) => mazda.run(args, environment());
const receipt = example("receipts/grocery.txt");

test("with no fleet, each mode says so and nothing is sent; an address is never fetched", async () => {
  const [check, dry, live, address] = await Promise.all([
    run("team", "--check-ready"),
    run("team", "--dry-run"),
    run("team", "--live", "--source-uri", receipt),
    run("team", "--live", "--source-uri", `${letta.url}/receipt.pdf`),
  ]);
  for (const each of [check, dry, live]) {
    expect(each).toMatchObject({ code: 1, stdout: expect.stringContaining("Or run: mazda fleet setup") });
  }
  expect(address).toMatchObject({ code: 2, stderr: expect.stringContaining("Nothing is fetched") });
  expect((await server.get("/v1/documents")).items).toEqual([]);
});

test("a dry run shows what a live run then sends, and the live run shows its delegation", async () => {
  expect((await run("fleet", "setup", "--team", "mazda")).stdout).toMatch(
    /parser +created +rev_1.*The fleet is ready/s,
  );
  const { body: plan } = await mazda.json(["team", "--dry-run", "--source-uri", receipt], environment());
  expect([asked, (await server.get("/v1/documents")).items]).toEqual([[], []]);

  const live = await run("team", "--live", "--source-uri", pathToFileURL(receipt).href);
  expect(live.stdout).toMatch(/mazda · rev_1.*parser · rev_1.*claude-agent-sdk · \$0\.0045.*Cost: \$0\.0.* posted /s);
  expect(live.code).toBe(0);
  for (const name of ["mazda", "parser"]) {
    const { letta_id, task, briefing, rules, tools } = fleet.named(plan.dispatches, name);
    const sent = asked.find(({ agent }) => agent.id === letta_id);
    for (const part of [task, briefing, ...rules]) expect(sent.messages[0].content).toContain(part);
    expect(sent.tools.map((tool) => tool.name)).toEqual(tools);
  }
});

test("over REST a note rides in the system message until it is rolled back, and is never taken for drift", async () => {
  const NOTE = "A tip is part of the total.";
  const { letta_id } = await fleet.health("mazda");
  async function isPromptedWithNote() {
    await server.idle();
    const { status, agents, notes } = await fleet.check();
    expect([status, ...agents.map(({ projections }) => projections)]).toEqual(["ready", 6, 2, 2, 2, 2, 2]);
    expect(notes.join()).toContain("notes are carried in the system message");
    asked.length = 0;
    await server.ok("POST", "/v1/agents/mazda/runs", { input: "Pebblebrook Grocery\n03/18/2025\nTOTAL 38.88" });
    expect(asked[0].agent.id).toBe(letta_id);
    return asked[0].prompt.includes(NOTE);
  }
  await fleet.approveNote("mazda", NOTE);
  expect(await isPromptedWithNote()).toBe(true);
  expect(letta.agents.get(letta_id).system).toContain(NOTE);
  await fleet.rollBack("mazda", "rev_1");
  expect(await isPromptedWithNote()).toBe(false);
});

test("whoever approves a change to a minion is told where it shows, and its watch begins", async () => {
  const filed = { reason: "A test.", commands: [{ type: "memory_note", text: "Read the foot too." }] };
  const pageOf = async (id: string) => (await server.send(`/proposals/${id}`)).text();
  const { id } = await server.ok("POST", "/v1/agents/parser/proposals", filed);
  await concluded(server, id);
  const { stdout } = await run("approve", id, "--unproven-reason", "A test.");
  expect(stdout).toContain("mazda fleet status");
  await server.idle();
  expect((await server.get("/v1/agents/parser/watches")).items).toMatchObject([
    { status: "watching", leader: "mazda" },
  ]);

  const mazdas = await server.ok("POST", "/v1/agents/mazda/proposals", filed);
  await concluded(server, mazdas.id);
  expect(await pageOf(mazdas.id)).toContain("Activate it, unproven");
});

test("over REST an agent that lost its memory is reported, by setup too, and a push makes it anew", async () => {
  await fleet.approveNote("router", "A quotation is no purchase.");
  await server.idle();
  const { letta_id } = await fleet.health("router");
  expect(letta.agents.get(letta_id).system).toContain("A quotation is no purchase.");

  letta.agents.get(letta_id).blocks = [];
  const check = await run("team", "--check-ready");
  expect(check.code).toBe(1);
  expect(check.stdout).toMatch(/router +amnesia +rev_2 +0 of 2.*mazda fleet push router.*in the system message/s);
  expect((await run("fleet", "setup", "--team", "mazda")).stdout).toMatch(
    /router +kept.*is not ready.*mazda fleet push router/s,
  );
  expect(await run("fleet", "push", "router")).toMatchObject({ code: 0 });
  expect((await fleet.health("router")).letta_id).not.toBe(letta_id);
});
