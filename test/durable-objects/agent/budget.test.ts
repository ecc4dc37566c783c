import { afterAll, beforeAll, expect, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { startModel } from "../../support/model.ts";
import { borrowServer, type Server } from "../../support/server.ts";

const mazda = useMazda({ inProcess: true });
let server: Server;
let model: Awaited<ReturnType<typeof startModel>>;
beforeAll(async () => {
  model = await startModel();
  const prices = JSON.stringify({ scripted: { input: 1, output: 1 } });
  server = await borrowServer({
    variables: { ...model.variables, MAZDA_MODEL_PRICES: prices, MAZDA_EXECUTOR_URL: "" },
  });
});
afterAll(async () => {
  await server.close();
  model.close();
});

const NOON = Date.parse("2026-03-14T12:00:00Z");
const CAPS = { cap_microdollars: 1_000, experiment_cap_microdollars: 500 };
let count = 0;

/** A new agent's real object, with the time in the test's hands. */
async function newBudget() {
  const agent = `spender-${++count}`;
  const stub = (await server.miniflare.getDurableObjectNamespace("AGENT")).getByName(agent);
  const rpc = async (method, ...args) => JSON.parse(JSON.stringify(await stub[method](...args)));
  const head = (id, { seconds = 0, purpose = "live" }) => {
    return {
      id: `${agent}-${id}`,
      agent,
      purpose,
      subject: "",
      model: "m",
      at: new Date(NOON + seconds * 1_000).toISOString(),
    };
  };
  const blank = { duration_ms: 0, request: null, error: "Down.", estimated: false };
  const tokens = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };
  return {
    reserve: (id, microdollars, when = {}, caps = CAPS) => rpc("reserve", { ...head(id, when), microdollars }, caps),
    settle: (id, cost_microdollars, when = {}, downtime = null) =>
      rpc(
        "settle",
        { ...head(id, when), ...blank, reply: downtime ? null : {}, ...tokens, cost_microdollars },
        downtime,
      ),
    spend: (day = "2026-03-14") => rpc("spend", day),
  };
}

test("fifty reservations at once cannot pass the cap", async () => {
  const budget = await newBudget();
  const grants = await Promise.all(Array.from({ length: 50 }, (_, id) => budget.reserve(id, 90)));
  expect(grants.filter(({ result }) => result === "granted")).toHaveLength(11);
  expect(grants.filter(({ result }) => result === "busy")).toHaveLength(39);
  expect(await budget.spend()).toMatchObject({ calls: 11, total_microdollars: 990 });
});

test("a call is charged its real cost, once, and gives back the rest", async () => {
  const budget = await newBudget();
  await budget.reserve("a", 900);
  await budget.settle("a", 40);
  await budget.settle("a", 40);
  expect(await budget.spend()).toMatchObject({ calls: 1, live_microdollars: 40, reserved_microdollars: 0 });
  expect((await budget.reserve("b", 900)).result).toBe("granted");
});

test("experiments stop at their share, and live work goes on", async () => {
  const budget = await newBudget();
  const experiment = { purpose: "experiment" };
  await budget.reserve("a", 500, experiment);
  await budget.settle("a", 500, experiment);
  expect((await budget.reserve("b", 1, experiment)).result).toBe("spent");
  expect((await budget.reserve("c", 500)).result).toBe("granted");
});

test("a crashed call stays spent until the UTC day ends, and a person is told once", async () => {
  const budget = await newBudget();
  await budget.reserve("crashed", 1_000);
  expect(await budget.reserve("a", 1, { seconds: 3_600 })).toEqual({ result: "spent", notice: "raise" });
  expect(await budget.reserve("b", 1, { seconds: 43_199 })).toEqual({ result: "spent", notice: null });
  expect(await budget.reserve("c", 1, { seconds: 43_200 })).toEqual({ result: "granted", notice: "close" });
  expect(await budget.spend()).toMatchObject({ live_microdollars: 1_000 });
});

test("outages in a row back off to a minute, and one that lasts is told until the service answers", async () => {
  const budget = await newBudget();
  const down = { asked_seconds: 0 };
  const told = [];
  for (let seconds = 0; told.length < 8; seconds += told.at(-1).wait_seconds) {
    told.push(await budget.settle("a", 0, { seconds }, down));
    expect((await budget.settle("beside", 0, { seconds }, down)).wait_seconds).toBe(told.at(-1).wait_seconds);
  }
  expect(told.map(({ wait_seconds }) => wait_seconds)).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);
  expect(told.map(({ notice }) => notice)).toEqual([null, null, null, null, null, "raise", null, null]);
  expect((await budget.settle("a", 0, { seconds: 200 })).notice).toBe("close");
});

test("no call is made before the time that the service asked for", async () => {
  const budget = await newBudget();
  await budget.settle("a", 0, {}, { asked_seconds: 30 });
  await budget.settle("under way", 0, { seconds: 1 });
  expect(await budget.reserve("b", 1, { seconds: 29 })).toEqual({ result: "paused", seconds: 1, reason: "Down." });
  expect((await budget.reserve("b", 1, { seconds: 30 })).result).toBe("granted");
});

async function newAgent(settings = {}) {
  const name = `caller-${++count}`;
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name, profile, wrapper: { system_message: name }, settings });
  const path = `/v1/agents/${name}`;
  const notices = async () => {
    const db = await server.miniflare.getD1Database("DB");
    const open = db.prepare("select kind from notices where closed_at is null and instr(id, ?)").bind(`:${name}:`);
    return (await open.all()).results.map(({ kind }) => kind);
  };
  const calls = () => model.calls.filter(({ system }) => system === name).length;
  return { path, notices, calls, run: (input) => server.call("POST", `${path}/runs`, { input }) };
}

test("every call is audited with its cost, in a bounded size", async () => {
  const { path, run } = await newAgent();
  const refusals = [{ status: 400 }];
  model.script = () => refusals.pop() ?? "echo";
  await run("x".repeat(90_000));
  const [answered, control, refused] = (await server.get(`${path}/model-calls`)).items;
  expect(refused).toMatchObject({ reply: null, cost_microdollars: 0, error: expect.stringContaining("400") });
  expect(answered).toMatchObject({ purpose: "live", model: "scripted", reply: { text: "echo" }, estimated: false });
  expect(answered.cost_microdollars).toBe(answered.input_tokens + answered.output_tokens);
  expect(JSON.stringify(answered).length).toBeLessThan(40_000);
  expect(await server.get(`${path}/spend`)).toMatchObject({
    calls: 3,
    total_microdollars: answered.cost_microdollars + control.cost_microdollars,
  });
});

test("a spent cap stops calls and raises a notice, and a higher cap closes it", async () => {
  const { path, run, notices, calls } = await newAgent({ daily_cap_cents: 1 });
  model.script = () => "x".repeat(8_000);
  await Promise.all(Array.from({ length: 8 }, () => run("go")));
  await server.idle();
  expect(calls()).toBe(4);
  expect((await server.get(`${path}/spend`)).total_microdollars).toBeLessThanOrEqual(10_000);
  expect(await notices()).toEqual(["budget"]);
  await server.ok("PATCH", path, { settings: { daily_cap_cents: 100 } });
  await server.idle();
  expect([calls(), await notices()]).toEqual([8, []]);
});

test("a cap that is raised while a step runs under the old one does not leave the job waiting for the next day", async () => {
  const { path } = await newAgent({ daily_cap_cents: 1, concurrency: 1 });
  model.script = async () => {
    model.script = () => "x";
    await server.ok("PATCH", path, { settings: { daily_cap_cents: 100 } });
    return "x".repeat(8_000);
  };
  const cases = [1, 2, 3, 4, 5, 6].map((id) => ({ id: `case-${id}`, input: `item ${id}`, expected: "right" }));
  await server.ok("POST", `${path}/cases`, { cases });
  const commands = [{ type: "prompt_patch", target: "system_message", append: "Be brief." }];
  const { id } = await server.ok("POST", `${path}/proposals`, { reason: "A test.", commands });
  await server.idle();
  expect((await server.get(`/v1/proposals/${id}`)).status).not.toBe("testing");
});

test("work that waits for a person is not pending, even shortly before it is looked at again", async () => {
  const { run } = await newAgent({ automation: false });
  await run("go");
  await server.idle();
  const db = await server.miniflare.getD1Database("DB");
  const soon = db.prepare("update jobs set next_attempt_at = ? where kind = 'run'").bind(Date.now() + 120_000);
  expect((await soon.run()).meta.changes).toBe(1);
  expect((await server.get("/v1/status")).pending).toBe(0);
});

test("a long outage raises a notice, which the next answer closes", async () => {
  const { path, run, notices, calls } = await newAgent();
  model.script = () => ({ status: 503, headers: { "retry-after": "900" } });
  await run("go");
  await run("go");
  expect([calls(), await notices()]).toEqual([1, ["outage"]]);
  model.script = () => "here";
  await server.ok("PATCH", path, { profile: { model: "another" } });
  await run("go");
  expect(await notices()).toEqual([]);
});

test("mazda spend shows the day against the cap", async () => {
  const { stdout } = await mazda.run(["spend"], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
  expect(stdout).toMatch(/0 calls\. The model is scripted\..*Total +\$0\.0000 +of \$20\.0000/s);
}, 60_000);

test("with automation off no model is called", async () => {
  const { run, calls } = await newAgent({ automation: false });
  expect(JSON.stringify((await run("go")).body)).toContain("automation");
  expect(calls()).toBe(0);
});
