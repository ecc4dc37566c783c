import { expect, test } from "vitest";
import { useServer } from "../../support/server.ts";

const server = useServer();
const agent = (name: string, profile = {}, wrapper = {}) => ({
  name,
  profile: { llm: "model", evaluation: "exact", ...profile },
  wrapper: { system_message: "Sort the ticket.", ...wrapper },
});
const register = (body: unknown) => server.call("POST", "/v1/agents", body);
const audited = async (subject: string) =>
  (await server.get("/v1/audit?limit=1000")).items
    .filter((entry: { subject: string }) => entry.subject === subject)
    .map((entry: { action: string }) => entry.action);

test("an agent is registered with no model configured, and says what it waits for", async () => {
  const { status, body } = await register(agent("sorter"));
  expect(status).toBe(201);
  expect(body.waits_for).toContain("MAZDA_MODEL_URL");
  expect(body.settings.automation).toBe(true);
  expect((await server.get("/v1/agents/mazda")).waits_for).toBeNull();
  expect(await audited("sorter")).toEqual(["agent.registered"]);
});

test("a name is taken once, and never a built-in one", async () => {
  const replies = await Promise.all([register(agent("twin")), register(agent("twin")), register(agent("mazda"))]);
  expect(replies.map((reply) => reply.status).sort()).toEqual([201, 409, 409]);
});

test.each([
  ["name", agent("a/b")],
  ["name", agent("")],
  ["profile.llm", agent("x", { llm: "rules" })],
  ["profile.rubric", agent("x", { evaluation: "model_judge" })],
  ["profile.output_schema", agent("x", { output_schema: { type: "thing" } })],
  ["{{input}}", agent("x", {}, { prompt_template: "Sort it." })],
])("a registration that cannot work is refused, naming %s", async (cause, body) => {
  expect(await register(body)).toMatchObject({ status: 422, body: { detail: expect.stringContaining(cause) } });
});

test("a change keeps what it does not name, and a null clears a field", async () => {
  await register(agent("tuned", { model: "small" }));
  const patch = (body: unknown) => server.ok("PATCH", "/v1/agents/tuned", body);
  await patch({ settings: { daily_cap_cents: 50, limits: { growth: 1, wrapper_tokens: 900 } } });
  const { profile, settings } = await patch({ profile: { model: null }, settings: { limits: { growth: null } } });
  expect(profile).toEqual({ llm: "model", evaluation: "exact" });
  expect(settings.daily_cap_cents).toBe(50);
  expect(settings.limits).toEqual({ wrapper_tokens: 900 });
  expect(await audited("tuned")).toContain("agent.configured");
});

test("mazda takes settings and keeps its evaluation", async () => {
  const patch = (body: unknown) => server.call("PATCH", "/v1/agents/mazda", body);
  expect((await patch({ settings: { concurrency: 2 } })).body.settings.concurrency).toBe(2);
  expect((await patch({ profile: { evaluation: "exact" } })).status).toBe(422);
  expect((await patch({ settings: { concurency: 2 } })).body.detail).toContain("concurency");
});

test("another model supersedes the open proposals, and another budget does not", async () => {
  await register(agent("moved"));
  const commands = [{ type: "prompt_patch", target: "system_message", append: "Be brief." }];
  const { id } = await server.ok("POST", "/v1/agents/moved/proposals", { reason: "Shorter", commands });
  await server.ok("PATCH", "/v1/agents/moved", { settings: { daily_cap_cents: 1 }, profile: { llm: "model" } });
  expect((await server.get(`/v1/proposals/${id}`)).status).not.toBe("superseded");
  await server.ok("PATCH", "/v1/agents/moved", { profile: { model: "larger" } });
  expect((await server.get(`/v1/proposals/${id}`)).status).toBe("superseded");
});

test("an agent that is registered under a minion's name is its own", async () => {
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name: "router", profile, wrapper: { system_message: "Route calls." } });
  expect(await server.get("/v1/agents/router")).toMatchObject({ profile });
  expect(await server.get("/v1/agents/router/wrapper")).toMatchObject({ system_message: "Route calls.", toolset: [] });
  const run = await server.ok("POST", "/v1/agents/router/runs", { input: "Hello", output: "desk", expected: "desk" });
  expect(run).toMatchObject({ mode: "live", judgement: { verdict: "pass" } });
});
