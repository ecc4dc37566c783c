import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { configureAgent, registerAgent, waitsFor } from "../../../src/shared/loop/agents.ts";
import { AgentChange, AgentSettings, Registration } from "../../../src/shared/loop/contracts/agents.ts";
import { AgentSummary } from "../../../src/shared/loop/contracts/improvement.ts";
import type { Runtime } from "../../../src/shared/loop/contracts/runtime.ts";
import { agentNames, createRuntime } from "../../../src/shared/runtime.ts";
import { type Api, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const agents = router();

export const AgentParam = z.object({ agent: z.string() });

/** The runtime of the agent that the path names. */
export const runtimeOf = (c: Context<Api>): Promise<Runtime> =>
  createRuntime(c.var.services, c.req.param("agent") ?? "");

const AgentDetail = z
  .object({
    ...AgentSummary.shape,
    settings: AgentSettings,
    waits_for: z.string().nullable().describe("What keeps it from running; null when nothing does"),
  })
  .meta({ id: "AgentDetail" });

const detailOf = async (runtime: Runtime): Promise<z.infer<typeof AgentDetail>> => ({
  ...(await runtime.improvement.summary()),
  settings: runtime.settings,
  waits_for: waitsFor(runtime),
});

agents.openapi(
  {
    method: "get",
    path: "/v1/agents",
    summary: "The agents",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(AgentDetail), "A page of agents"), ...refusals },
  },
  async (c) => {
    const page = slicePage(await agentNames(c.var.services), c.req.valid("query"));
    const summaries = page.items.map(async (name) => detailOf(await createRuntime(c.var.services, name)));
    return c.json({ ...page, items: await Promise.all(summaries) }, 200);
  },
);

agents.openapi(
  {
    method: "post",
    path: "/v1/agents",
    summary: "Register an agent",
    request: { body: jsonBody(Registration) },
    responses: { 201: jsonReply(AgentDetail, "The agent"), ...refusals },
  },
  async (c) => {
    const { services, actor } = c.var;
    const registration = c.req.valid("json");
    await registerAgent(services, registration, { taken: await agentNames(services), actor });
    return c.json(await detailOf(await createRuntime(services, registration.name)), 201);
  },
);

agents.openapi(
  {
    method: "patch",
    path: "/v1/agents/{agent}",
    summary: "Change an agent's profile or settings; a changed profile supersedes its open proposals",
    request: { params: AgentParam, body: jsonBody(AgentChange) },
    responses: { 200: jsonReply(AgentDetail, "The agent"), ...refusals },
  },
  async (c) => {
    await configureAgent(c.var.services, await runtimeOf(c), c.req.valid("json"), c.var.actor);
    return c.json(await detailOf(await runtimeOf(c)), 200);
  },
);

agents.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}",
    summary: "An agent's cases, its holdout's tries and what its last study found",
    request: { params: AgentParam },
    responses: { 200: jsonReply(AgentDetail, "The agent"), ...refusals },
  },
  async (c) => c.json(await detailOf(await runtimeOf(c)), 200),
);

agents.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/improve",
    summary: "Study the failures, propose and test",
    request: { params: AgentParam },
    responses: {
      202: jsonReply(z.object({ status: z.string() }), "Queued; the agent's `last_study` will say what it found"),
      ...refusals,
    },
  },
  async (c) => {
    await (await runtimeOf(c)).improvement.requestStudy();
    return c.json({ status: "queued" }, 202);
  },
);
