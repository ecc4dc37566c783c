import { afterAll, describe, expect, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { type Asked, startModel } from "../../support/model.ts";
import { receipt } from "../../support/receipts.ts";
import { type Server, useServer } from "../../support/server.ts";

const PATCH = "Answer in capitals.";
const range = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
/** Right on even numbers, and on all once it is patched. */
const usual = ({ system, user }: Asked) =>
  system.includes(PATCH) || Number(user.match(/\d+/)) % 2 === 0 ? "YES" : "no";

const model = await startModel(usual);
afterAll(model.close);
const mazda = useMazda({ inProcess: true });

function agentOn(server: Server, name: string) {
  const path = `/v1/agents/${name}`;
  const settled = async (tail: string) => {
    await server.idle();
    return server.get(path + tail);
  };
  return {
    path,
    active: async () => (await settled("/wrapper")).revision_id,
    watch: async () => (await settled("/watches")).items[0],
    async approve(command: object) {
      const { id } = await server.ok("POST", `${path}/proposals`, { reason: "A test.", commands: [command] });
      await server.idle();
      await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "A test." });
      return id;
    },
    async regression() {
      await server.ok("POST", `${path}/regressions`);
      return (await settled("/regressions")).items[0];
    },
  };
}

const noticesOf = async (server: Server, kind: string, about: string) =>
  (await server.get("/v1/notices")).items.filter((notice) => notice.kind === kind && notice.title.includes(about));

describe("a registered agent", () => {
  const server = useServer({ variables: { ...model.variables, MAZDA_EXECUTOR_URL: "" } });
  const patch = { type: "prompt_patch", target: "system_message", append: PATCH };

  async function register(name: string, cases = 0) {
    model.script = usual;
    const profile = { llm: "model", evaluation: "exact" };
    await server.ok("POST", "/v1/agents", { name, profile, wrapper: { system_message: "Agree." } });
    const agent = agentOn(server, name);
    const labelled = range(cases).map((n) => ({ id: `c${n}`, input: `item ${n}`, expected: "YES", critical: n === 2 }));
    if (cases > 0) await server.ok("POST", `${agent.path}/cases`, { cases: labelled });
    let made = 1_000;
    async function record(count: number, run: object) {
      const ids = [];
      for (const _ of range(count)) {
        ids.push((await server.ok("POST", `${agent.path}/runs`, { input: `item ${made++}`, ...run })).id);
      }
      return ids;
    }
    return { ...agent, record };
  }
  const [GOOD, BAD] = ["YES", "no"].map((output) => ({ output, expected: "YES" }));

  test("whose new revision fails is rolled back once, by the monitor, and no further", async () => {
    const agent = await register("falling");
    await agent.approve({ type: "memory_note", text: "Be brief." });
    await agent.record(20, GOOD);
    const id = await agent.approve(patch);
    await agent.record(3, BAD);
    expect(await agent.watch()).toMatchObject({
      status: "watching",
      failures: 3,
      baseline: { source: "live", runs: 20 },
    });
    await agent.record(6, BAD);
    expect(await agent.active()).toBe("rev_2");
    expect(await agent.watch()).toMatchObject({ revision_id: "rev_3", status: "rolled_back" });
    const { status, approvals } = await server.get(`/v1/proposals/${id}`);
    expect(status).toBe("rolled_back");
    expect(approvals.at(-1)).toMatchObject({ actor: "monitor", reason: expect.stringContaining("against 0 of 20") });
    expect(await noticesOf(server, "rollback", "falling")).toHaveLength(1);

    await agent.record(30, BAD);
    expect(await agent.active()).toBe("rev_2");
    await server.ok("POST", `${agent.path}/rollback`, { revision_id: "rev_3" });
    await agent.record(1, BAD);
    expect(await agent.active()).toBe("rev_3");
  });

  test("is not blamed for unlabelled or confirmed runs, but is for late corrections, even of one input", async () => {
    const agent = await register("corrected");
    await agent.record(20, GOOD);
    await agent.approve(patch);
    const confirmed = await agent.record(12, { output: "YES" });
    const wrong = await agent.record(12, { input: "the same", output: "no" });
    for (const id of confirmed) await server.ok("POST", `/v1/runs/${id}/correction`, {});
    expect(await agent.watch()).toMatchObject({ status: "watching", runs: 24, failures: 0 });
    for (const id of wrong) await server.ok("POST", `/v1/runs/${id}/correction`, { expected: "YES" });
    expect(await agent.active()).toBe("rev_1");
    expect((await server.get(`${agent.path}/revisions/rev_2/posted`)).items).toHaveLength(24);
    expect((await server.call("GET", `${agent.path}/revisions/rev_9/posted`)).status).toBe(404);
  });

  const mostlyGood = (n: number) => (n % 5 === 4 ? BAD : GOOD);

  test("is not held to unlabelled runs as if they were right, nor to one lucky run, but is to its experiment", async () => {
    const agent = await register("unlabelled", 40);
    await agent.record(100, { output: "no" });
    await agent.record(1, GOOD);
    await agent.approve(patch);
    for (const n of range(60)) await agent.record(1, mostlyGood(n));
    expect(await agent.watch()).toMatchObject({
      status: "watching",
      failures: 12,
      baseline: { source: "experiment", runs: 41, failures: 20 },
    });
    await agent.record(30, BAD);
    expect(await agent.active()).toBe("rev_1");
  });

  test("cannot hide its failures among unlabelled runs", async () => {
    const agent = await register("diluted");
    await agent.record(20, GOOD);
    await agent.approve(patch);
    for (const _ of range(10)) {
      await agent.record(1, BAD);
      await agent.record(7, { output: "no" });
    }
    expect(await agent.active()).toBe("rev_1");
  });

  test("is not condemned because people correct only its few wrong runs", async () => {
    const agent = await register("picked");
    for (const n of range(30)) await agent.record(1, mostlyGood(n));
    await agent.approve(patch);
    for (const _ of range(16)) {
      const [id] = await agent.record(6, { output: "no" });
      await server.ok("POST", `/v1/runs/${id}/correction`, { expected: "YES" });
    }
    expect(await agent.watch()).toMatchObject({ status: "watching", runs: 96, failures: 16 });
  });

  test("with no live runs is held to its experiment's baseline, and loses its revision with a critical case", async () => {
    const agent = await register("critical", 40);
    await agent.approve(patch);
    expect((await agent.watch()).baseline).toMatchObject({ source: "experiment", runs: 40, failures: 20 });
    expect(await agent.regression()).toMatchObject({ outcome: "first", cases: 40, cases_right: 40 });

    const slips = ["no"];
    model.script = ({ user }) => (user === "item 2" && slips.pop()) || "YES";
    expect((await agent.regression()).lost_cases).toMatchObject([{ case_id: "c2", lost_again: false }]);
    expect(await agent.active()).toBe("rev_2");

    model.script = ({ user }) => (user === "item 2" ? "no" : "YES");
    expect((await agent.regression()).lost_cases).toMatchObject([{ case_id: "c2", lost_again: true }]);
    expect(await agent.active()).toBe("rev_1");
    expect((await noticesOf(server, "rollback", "critical"))[0].detail).toContain("critical case c2");
    expect(JSON.stringify((await server.get(`${agent.path}/proposals`)).items[0].status_reason)).not.toContain("c2");
  });

  test("whose model changes underneath it is reported, while an outage is only waited out", async () => {
    const agent = await register("drifting", 40);
    const first = await agent.regression();
    let refusals = 8;
    model.script = (asked) => (refusals-- > 0 ? { status: 429, headers: { "retry-after": "1" } } : usual(asked));
    expect(await agent.regression()).toMatchObject({ outcome: "steady", previous_id: first.id, ties: 40 });
    expect(await noticesOf(server, "regression", "drifting")).toEqual([]);

    model.script = () => "no";
    const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
    const { code, body } = await mazda.json(["regression", "--agent", "drifting"], env);
    expect(code).not.toBe(0);
    expect(body).toMatchObject({ outcome: "worse", losses: 20, wins: 0 });
    expect(await agent.active()).toBe("rev_1");
    const [notice] = await noticesOf(server, "regression", "drifting");
    expect(await (await server.send(notice.path)).text()).toContain("20 losses");
    expect((await server.get(`/v1/runs/${body.lost_cases[0].run_id}`)).mode).toBe("experiment");
    expect(await noticesOf(server, "failed", "rev_1 of drifting broke an invariant")).toHaveLength(1);
  });
});

describe("the bookkeeper", () => {
  const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });

  test("is rolled back by corrected figures, and not by new vendors, statements or rereads", async () => {
    const agent = agentOn(server, "mazda");
    const upload = (numbers: number[]) =>
      Promise.all(numbers.map((n) => server.upload(receipt({ cents: 1_000 + n * 110 }))));
    const correct = (id: string, labels: object) => server.ok("POST", `/v1/documents/${id}/correction`, labels);
    expect((await server.call("POST", `${agent.path}/regressions`)).status).toBe(409);
    await upload(range(20));
    expect((await server.ingest(receipt({ total: 9_999 }))).status).toBe("held");
    await agent.approve({ type: "memory_note", text: "Be brief." });

    const ids = await upload(range(16, 20));
    await server.ingest("Date,Description,Amount\n2026-01-05,BANK FEE,-4.00\n");
    const [{ key: category }] = (await server.get("/v1/categories")).items;
    for (const id of ids.slice(2)) await correct(id, { vendor: "Quill and Twine", category });
    expect(await agent.watch()).toMatchObject({ status: "watching", runs: 16, failures: 0, baseline: { runs: 21 } });

    for (const id of ids.slice(2)) await correct(id, { date: "2026-03-04" });
    expect(await agent.active()).toBe("rev_1");
    const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
    const { items } = (await mazda.json(["posted", "rev_2"], env)).body;
    expect(items.map(({ subject }) => subject).sort()).toEqual(ids.toSorted());
    expect(items.filter(({ corrected }) => !corrected)).toHaveLength(2);
    expect((await noticesOf(server, "rollback", "mazda"))[0].detail).toContain("It posted 16 results");
  });
});
