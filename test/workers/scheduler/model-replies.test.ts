import { afterAll, describe, expect, test } from "vitest";
import { ask, useManager } from "../../support/manager.ts";
import { ANSWER, SERVICES, startProviders } from "../../support/providers.ts";
import { receipt } from "../../support/receipts.ts";
import { type Server, useServer } from "../../support/server.ts";

async function register(server: Server, name: string, profile = {}, settings = {}) {
  const wrapper = { system_message: "Answer." };
  await server.ok("POST", "/v1/agents", {
    name,
    profile: { llm: "model", evaluation: "exact", ...profile },
    wrapper,
    settings,
  });
  return `/v1/agents/${name}`;
}

const callsOf = async (server: Server, path: string) => (await server.get(`${path}/model-calls`)).items;

const providers = await startProviders();
afterAll(providers.close);

describe("on each service's stand-in", () => {
  const server = useServer({ variables: providers.variables });

  test.each(Object.entries(SERVICES))("%s: thinking leaves room for the answer", async (_, { provider, model }) => {
    const path = await register(server, `${provider}-${model}`.replace(/\W/g, "-"), { provider, model });
    expect((await server.ok("POST", `${path}/runs`, { input: "Which?" })).output).toBe(ANSWER);
  });

  test.each(Object.entries(SERVICES))("%s: tools are called, and audited as sent", async (name, service) => {
    const { provider, model, path } = service;
    await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model", provider, model } });
    const { run_id } = await server.ingest(`${receipt()}\nThank you, ${name}`);
    const run = await server.get(`/v1/runs/${run_id}`);
    expect(run.tool_calls.slice(-2)).toMatchObject(Array(2).fill({ name: "check_vendor_key", decision: "ran" }));
    const calls = (await callsOf(server, "/v1/agents/mazda")).filter(({ subject }) => subject === run.subject);
    const last = calls.find(({ request, error }) => !error && request.messages.at(-1).role === "tool");
    expect(last.request).toMatchObject({ path, tools: expect.arrayContaining(["check_vendor_key"]), attempts: 1 });
    expect(last.reply.text).toBe(ANSWER);
    if (name === "OpenAI's chat completions") expect(last.request.parameters.reasoning_effort).toBe("none");
    expect(providers.seen.filter(({ refusal }) => refusal)).toEqual([]);
  });
});

describe.each(["length", "content_filter"])("a reply that ends in %s", (finish_reason) => {
  const { server, model } = useManager();
  const cut = (content: string) => ({ message: { content }, finish_reason });

  test("is not the manager's answer", async () => {
    model.script = () => cut("It is fine to pay that invoice, unless");
    const { message, reply } = await ask(server, "May I pay it?");
    expect([reply, message.reason]).toEqual([null, expect.stringContaining("cut off")]);
  });

  test("is no run's output, and is paid for and audited", async () => {
    model.script = () => cut("Yes");
    const path = await register(server, "cut");
    const run = await server.ok("POST", `${path}/runs`, { input: "Well?", expected: "Yes" });
    expect(run).toMatchObject({ output: null, judgement: { hold: expect.stringContaining("cut off") } });
    const calls = await callsOf(server, path);
    expect(calls).toHaveLength(finish_reason === "length" ? 2 : 1);
    expect(calls[0]).toMatchObject({ reply: { text: "Yes" }, error: expect.stringContaining("cut off") });
    expect(run.usage.cost_microdollars).toBe(calls.reduce((sum, call) => sum + call.cost_microdollars, 0));
  });

  test("is no grade", async () => {
    model.script = () => cut('{"reason": "Fine.", "verdict": "pass"}');
    const path = await register(server, "graded", { evaluation: "model_judge", rubric: "It is kind." });
    const run = await server.ok("POST", `${path}/runs`, { input: "Well?", output: "Yes" });
    expect(run.judgement.verdict).toBe("needs_review");
  });

  test("is no reading", async () => {
    const fields = { vendor: "Larkspur Paper Supply", date: "2026-03-14", total_cents: 2200, currency: "USD" };
    model.script = () => cut(JSON.stringify(fields));
    await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model" } });
    expect(await server.ingest(receipt())).toMatchObject({
      status: "held",
      reason: expect.stringContaining("cut off"),
    });
  });
});

describe("money", () => {
  const { server, model } = useManager();

  test("a larger bound is not tried where the cap has no room for it", async () => {
    model.script = () => ({ message: { content: "" }, finish_reason: "length" });
    const path = await register(server, "poor", {}, { daily_cap_cents: 2 });
    expect((await server.ok("POST", `${path}/runs`, { input: "Well?" })).reason).toContain("daily cap");
    const bounds = (await callsOf(server, path)).map(({ request }) => request.parameters.max_tokens);
    expect(new Set(bounds)).toEqual(new Set([2_048]));
  });

  test("a 504 is charged and given up, and a night goes on without a case that always meets one", async () => {
    model.script = ({ user }) => (user.includes("slow") ? { status: 504 } : "Yes");
    const [once, nightly] = [await register(server, "gateway"), await register(server, "nightly")];
    const { id } = await server.ok("POST", `${once}/runs`, { input: "slow" });
    const cases = ["quick", "slow"].map((input) => ({ id: input, input, expected: "Yes" }));
    await server.ok("POST", `${nightly}/cases`, { cases });
    await server.ok("POST", `${nightly}/regressions`);
    await server.idle();
    expect((await server.get(`/v1/runs/${id}`)).outage).toMatchObject({ timeouts: 4, retry_after_seconds: null });
    const own = (await callsOf(server, once)).filter(({ subject }) => subject === id);
    expect(own.map(({ cost_microdollars }) => cost_microdollars > 5_000)).toEqual(Array(4).fill(true));
    expect((await server.get(`${nightly}/regressions`)).items).toMatchObject([{ cases: 1, cases_left_out: 1 }]);
  });

  test("a model that cannot call tools is offered none only when its profile says so", async () => {
    model.script = ({ body }) => (body.tools ? { status: 400 } : "{}");
    await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model", tools: false } });
    await server.ingest(receipt());
    expect((await callsOf(server, "/v1/agents/mazda")).at(-1)).toMatchObject({ request: { tools: [] }, error: null });
  });
});
