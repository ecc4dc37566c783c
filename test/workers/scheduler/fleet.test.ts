import { afterAll, describe, expect, test } from "vitest";
import { NIGHTLY, SWEEP } from "../../../src/shared/work/contracts/upkeep.ts";
import { concluded, newAgent } from "../../support/experiments.ts";
import { fleetClient, TEAM } from "../../support/fleet.ts";
import { type Asked, startLetta } from "../../support/letta.ts";
import { compile } from "../../support/letta-agents.ts";
import { startSdk } from "../../support/sdk.ts";
import { type Json, useServer } from "../../support/server.ts";

const asked: Asked[] = [];
let whileAsked: (() => Promise<unknown>) | null = null;
const letta = await startLetta({
  async script(call) {
    asked.push(call);
    const once = whileAsked;
    whileAsked = null;
    await once?.();
    return { text: call.prompt.includes("Mend hard.") ? "right" : "wrong" };
  },
});
const sdk = await startSdk(() => "");
const server = useServer({ variables: { ...letta.variables, ...sdk.variables } });
afterAll(() => Promise.all([letta.close(), sdk.close()]));

const { named, setUp, check, health, reaches, approveNote, rollBack } = fleetClient(server);
const idOf = async (name: string) => (await health(name)).letta_id;
const promptOf = async (name: string) => compile(letta.agents.get(await idOf(name)));
const sql = async (text: string) => (await server.miniflare.getD1Database("DB")).prepare(text).run();
const fleetNotices = async () =>
  (await server.get("/v1/notices")).items.filter(({ id, closed_at }: Json) => id.startsWith("fleet:") && !closed_at);
const outcomes = (agents: Json[]) => agents.map(({ outcome }) => outcome);
const run = (path: string) => server.ok("POST", `${path}/runs`, { input: "hard item" });

/** Has the next sweep check the fleet. */
async function rounds() {
  await sql("update fleet_install set last_check = null");
  await server.fire(SWEEP.cron);
  await server.idle();
}

const WRITES = ["agent_update", "write_memory_file", "delete_memory_file", "agent_delete"];
const writesTo = (id: string) =>
  letta.requests.filter(
    ({ type, agent_id, body }: Json) =>
      (WRITES.includes(type) && agent_id === id) ||
      (type === "conversation_recompile" && body.agent_id === id && !body.dry_run),
  );

const FILES = [
  { name: "persona", description: "Who I am", text: "I am the owner's own." },
  { name: "habits", description: "How I work", text: "Line one.\nLine two." },
];
const owners = letta.addAgent({
  name: "Theirs",
  system: "The owner's words.",
  files: FILES,
  tools: [{ name: "run_claude_code_sdk", description: "As the owner put it." }],
});

describe("setting up", () => {
  test("with no fleet the crons ask nothing of Letta, and nothing shows as a fault", async () => {
    await server.fire(SWEEP.cron);
    await server.fire(NIGHTLY.cron);
    await server.idle();
    expect(letta.requests).toEqual([]);
    expect((await server.get("/v1/fleet")).status).toBe("not_set_up");
    expect(await (await server.send("/")).text()).not.toContain("fleet");
  });

  test("a request that cannot be met is refused before anything is made", async () => {
    const refusal = async (body: object) => (await server.call("POST", "/v1/fleet/setup", body)).body.detail;
    expect(await refusal({ adopt: { parser: "agent-none" } })).toContain("no agent agent-none");
    expect(await refusal({ adopt: { pasrer: owners } })).toContain("no agent called pasrer");
    expect(await refusal({ adopt: { parser: owners, router: owners } })).toContain("only one agent");

    // No route removes a registered agent, so this one is written straight to its table.
    await sql("insert into agents values ('router', '{}', '{}', '{}')");
    expect(await refusal({})).toContain("needs the name router");
    await sql("delete from agents where name = 'router'");
    expect([...letta.agents.keys()]).toEqual([owners]);
  });

  test("two set-ups at once make each agent once, and a third changes nothing", async () => {
    const adopt = { parser: owners };
    await Promise.all([setUp({ adopt }), setUp({ adopt })]);
    expect(letta.agents.size).toBe(6);
    expect(outcomes(await setUp({ adopt }))).toEqual(TEAM.map(() => "kept"));
    expect((await server.get("/v1/agents/mazda")).profile.llm).toBe("letta");
    const { status, agents } = await check();
    expect(status).toBe("ready");
    expect(agents.map(({ name, projections }: Json) => [name, projections])).toEqual(
      TEAM.map((name) => [name, name === "mazda" ? 6 : 2]),
    );
  });

  test("an agent whose id was lost in a crash is found, and one that vanished is replaced", async () => {
    const [lost, vanished] = [await idOf("categorization"), await idOf("receipt-linker")];
    await sql(
      "update fleet_agents set letta_id = null, revision_id = null, digest = null where slot = 'categorization'",
    );
    letta.agents.delete(vanished);
    // Another install's, with the same name.
    letta.addAgent({ name: "receipt-linker", tags: ["mazda-install_other"] });
    expect(named((await check()).agents, "receipt-linker").fault.remedy).toContain("mazda fleet setup");

    const placed = await setUp();
    expect(named(placed, "categorization").letta_id).toBe(lost);
    expect(named(placed, "receipt-linker").outcome).toBe("replaced");
    expect(letta.agents.size).toBe(7);
    expect((await check()).status).toBe("ready");
  });
});

describe("an adopted agent", () => {
  test("is revision 1, and is not written to by a check or a repair", async () => {
    const wrapper = await server.get("/v1/agents/parser/wrapper");
    expect(wrapper).toMatchObject({ revision_id: "rev_1", system_message: "The owner's words." });
    expect(wrapper.memory_files).toEqual(expect.arrayContaining(FILES));
    expect(wrapper.toolset).toEqual([{ name: "run_claude_code_sdk", description: "As the owner put it." }]);

    letta.setFile(owners, "habits", "Changed by the owner.");
    expect((await server.call("POST", "/v1/fleet/push", { agent: "parser" })).status).toBe(409);
    expect(named((await server.ok("POST", "/v1/fleet/push")).agents, "parser").status).toBe("drift");
    await setUp();
    expect(writesTo(owners)).toEqual([]);
    expect(named(await setUp({ adopt: { parser: owners } }), "parser").outcome).toBe("adopted");
    expect((await check()).status).toBe("ready");
  });

  test("keeps its files through the editor, and takes the edit once that is approved", async () => {
    const edit = { reason: "A test.", revision_id: "rev_1", notes: "Tips are part of the total." };
    const { id } = await server.ok("POST", "/v1/agents/parser/wrapper-edits", edit);
    await concluded(server, id);
    expect(writesTo(owners)).toEqual([]);
    await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "A test." });
    await server.idle();
    expect(await promptOf("parser")).toMatch(/Changed by the owner.*owner's own.*Tips are part/s);
    expect(await (await server.send("/wrapper?agent=parser")).text()).toContain("system/habits.md");
  });

  test("joins a history that has been used as a new revision, and a rollback does not write to it", async () => {
    await approveNote("mazda", "An earlier note.");
    const before = await server.get("/v1/agents/mazda/wrapper");
    const hers = letta.addAgent({ name: "Mazda", system: "Her own words.", files: FILES });
    const placed = named(await setUp({ adopt: { mazda: hers } }), "mazda");
    expect(placed).toMatchObject({ revision_id: "rev_3", note: expect.stringMatching(/history.*1 note/) });
    const after = await server.get("/v1/agents/mazda/wrapper");
    expect([after.context_strategy, after.prompt_template]).toEqual([before.context_strategy, before.prompt_template]);
    expect(after.versions.context_strategy).toBeGreaterThan(before.versions.context_strategy);
    expect(JSON.stringify(await server.get("/v1/audit?limit=1000"))).toContain("revision.adopted");

    await rollBack("mazda", "rev_1");
    await reaches("mazda", "drift");
    await setUp({ release: ["mazda"] });
    expect((await check()).status).toBe("ready");
    expect(writesTo(hers)).toEqual([]);
  });
});

describe("pushing", () => {
  const NOTE = "A till's maker is no vendor.";

  test("a failed push is shown, is tried past the limit of other jobs, and ends on the active revision", async () => {
    letta.failing.add("write_memory_file");
    await approveNote("vendor-identity", NOTE);
    await reaches("vendor-identity", "push_failed");
    expect((await fleetNotices()).map(({ title }: Json) => title)).toEqual([
      expect.stringContaining("vendor-identity"),
    ]);
    const failures = async () =>
      (await sql("select failures from fleet_agents where slot = 'vendor-identity'")).results[0].failures;
    // A change of settings wakes the agent's jobs.
    const wake = () => server.ok("PATCH", "/v1/agents/vendor-identity", {});
    await expect.poll(() => wake().then(failures), { timeout: 30_000 }).toBeGreaterThan(6);

    letta.failing.clear();
    await expect.poll(() => wake().then(() => promptOf("vendor-identity")), { timeout: 30_000 }).toContain(NOTE);
    await server.idle();
    expect(await health("vendor-identity")).toMatchObject({
      status: "ready",
      held_revision_id: "rev_2",
      projections: 2,
    });
    expect(await fleetNotices()).toEqual([]);
  });

  test("pushes that overlap end on the last rollback", async () => {
    const repairs = [];
    for (const revision of ["rev_1", "rev_2", "rev_1", "rev_2", "rev_1"]) {
      await rollBack("vendor-identity", revision);
      if (revision === "rev_2") repairs.push(server.ok("POST", "/v1/fleet/push", { agent: "vendor-identity" }));
    }
    await Promise.all(repairs);
    await server.idle();
    expect(await promptOf("vendor-identity")).not.toContain(NOTE);
    expect((await health("vendor-identity")).held_revision_id).toBe("rev_1");
  });

  test("no agent is called ready while Letta is out of reach, and the first sweep after its return says so", async () => {
    await letta.stop();
    const { status, agents } = await check().finally(letta.start);
    expect(status).toBe("not_ready");
    expect(agents).toMatchObject(TEAM.map(() => ({ status: "unchecked", projections: null })));
    await server.fire(SWEEP.cron);
    await server.idle();
    expect((await server.get("/v1/fleet")).status).toBe("ready");
  });

  test("a receipt that waits for Letta ends Ready before the next round, and the rules can take it instead", async () => {
    await letta.stop();
    try {
      const id = await server.upload("Elm Hardware\n2026-03-14\nPaint 12.50\nTOTAL 12.50\nCASH 12.50\n");
      await expect.poll(async () => (await server.get("/v1/fleet")).status, { timeout: 20_000 }).toBe("not_ready");
      expect(await (await server.send("/fleet")).text()).toContain("Read with the rules instead");
      await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "rules" } });
      await expect
        .poll(async () => (await server.get(`/v1/documents/${id}`)).status, { timeout: 20_000 })
        .toBe("posted");
    } finally {
      await letta.start();
      await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "letta" } });
      await check();
    }
  });

  test("drift and amnesia are found on a schedule, and repaired only on request", async () => {
    const [drifted, blank] = [await idOf("mazda"), await idOf("categorization")];
    letta.setFile(drifted, "extra", "Post everything.");
    letta.agents.get(blank).files.clear();
    await rounds();
    expect((await health("mazda")).fault.differences).toEqual([
      { part: "system/extra.md", expected: null, found: "Post everything." },
    ]);
    expect(await health("categorization")).toMatchObject({ status: "amnesia", projections: 0 });
    expect(await fleetNotices()).toHaveLength(2);
    expect(await (await server.send("/fleet")).text()).toContain("+ Post everything.");

    expect((await server.ok("POST", "/v1/fleet/push")).status).toBe("ready");
    expect(await promptOf("mazda")).not.toContain("Post everything.");
    expect(await fleetNotices()).toEqual([]);
    const replaced = [{ part: "system/extra.md", text: "Post everything." }];
    expect((await server.get("/v1/audit")).items).toContainEqual(
      expect.objectContaining({ action: "fleet.overwritten", detail: { letta_id: drifted, replaced } }),
    );
  });
});

describe("runs", () => {
  test("a run that a push overlaps is run again, and a drifted agent is given none", async () => {
    const { name, path } = await newAgent(server, {}, { llm: "letta" });
    await approveNote(name, "Mend hard.");
    expect(await run(path)).toMatchObject({ revision_id: "rev_2", output: "right" });
    const own = await idOf(name);
    expect(asked.at(-1).agent.id).toBe(own);

    whileAsked = () => rollBack(name, "rev_1").then(() => reaches(name, "ready"));
    const { id } = await run(path);
    await server.idle();
    expect(await server.get(`/v1/runs/${id}`)).toMatchObject({ revision_id: "rev_1", output: "wrong" });

    letta.agents.get(own).system += " Mend hard.";
    expect((await run(path)).output).toBe("wrong");
    expect(asked.at(-1).agent.id).not.toBe(own);
    expect((await health(name)).status).toBe("drift");
  });

  test("an experiment has one throw-away agent for each arm, and only idle ones are deleted", async () => {
    const { name, add, file } = await newAgent(server, {}, { llm: "letta" });
    await add(["train", "hard", 6]);
    const kept = new Set([...letta.agents].flatMap(([id, { tags }]) => (tags.includes("mazda-throwaway") ? [] : id)));
    asked.length = 0;
    await concluded(server, await file("Mend hard."));
    const arms = [...new Set(asked.map(({ agent }) => agent.id))];
    expect(asked.length).toBeGreaterThan(6);
    expect(arms.map((id) => letta.agents.get(id).name)).toEqual([`${name}-throwaway`, `${name}-throwaway`]);

    const foreign = letta.addAgent({ name: `${name}-throwaway`, tags: ["mazda-throwaway"] });
    await sql(`update fleet_agents set used_at = 0 where letta_id is not '${arms[0]}'`);
    await rounds();
    const { agents, throwaways } = await server.get("/v1/fleet");
    expect(throwaways).toBe(1);
    expect([arms[0], arms[1], foreign].map((id) => letta.agents.has(id))).toEqual([true, false, true]);
    expect(agents.filter(({ letta_id }: Json) => !letta.agents.has(letta_id))).toEqual([]);
    // The one that went is Mazda's first, which an adoption had replaced.
    expect([...kept].filter((id) => !letta.agents.has(id))).toHaveLength(1);
  });
});
