import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { RevisionRecord } from "../../../src/shared/contracts/agent-state.ts";
import { AgentChange, AgentSettings, Registration } from "../../../src/shared/contracts/agents.ts";
import { Case, CaseImport, MAX_IMPORTED_CASES, Split } from "../../../src/shared/contracts/case.ts";
import { AgentSummary } from "../../../src/shared/contracts/improvement.ts";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/contracts/page.ts";
import type { Runtime } from "../../../src/shared/contracts/runtime.ts";
import { PartVersions, type Revision, Wrapper } from "../../../src/shared/contracts/wrapper.ts";
import { configureAgent, registerAgent, waitsFor } from "../../../src/shared/loop/agents.ts";
import { agentNames, createRuntime } from "../../../src/shared/runtime.ts";
import { type Api, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const agents = router();

export const AgentParam = z.object({ agent: z.string() });

/** The runtime of the agent that the path names. */
export const runtimeOf = (c: Context<Api>): Promise<Runtime> =>
  createRuntime(c.var.services, c.req.param("agent") ?? "");

const ActiveWrapper = z.object({ revision_id: z.string(), versions: PartVersions, ...Wrapper.shape });
const toActiveWrapper = ({ id, versions, wrapper }: Revision): z.infer<typeof ActiveWrapper> => ({
  revision_id: id,
  versions,
  ...wrapper,
});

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
    method: "get",
    path: "/v1/agents/{agent}/wrapper",
    summary: "The active wrapper",
    request: { params: AgentParam },
    responses: { 200: jsonReply(ActiveWrapper, "The wrapper and its revision"), ...refusals },
  },
  async (c) => c.json(toActiveWrapper(await (await runtimeOf(c)).persistence.activeRevision()), 200),
);

agents.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/revisions",
    summary: "Every revision that has been active, oldest first",
    request: { params: AgentParam, query: PageQuery },
    responses: { 200: jsonReply(pageOf(RevisionRecord), "A page of revisions"), ...refusals },
  },
  async (c) => c.json(slicePage(await (await runtimeOf(c)).improvement.revisions(), c.req.valid("query")), 200),
);

agents.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/rollback",
    summary: "Make an earlier revision the active one again",
    request: { params: AgentParam, body: jsonBody(z.object({ revision_id: z.string().min(1).max(100) })) },
    responses: { 200: jsonReply(ActiveWrapper, "The wrapper that is now active"), ...refusals },
  },
  async (c) => {
    const { improvement } = await runtimeOf(c);
    return c.json(toActiveWrapper(await improvement.rollback(c.req.valid("json").revision_id, c.var.actor)), 200);
  },
);

agents.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/cases",
    summary: "An agent's cases, oldest first",
    request: { params: AgentParam, query: PageQuery.extend({ split: Split.optional() }) },
    responses: { 200: jsonReply(pageOf(Case), "A page of cases"), ...refusals },
  },
  async (c) => {
    const { persistence, package: agent } = await runtimeOf(c);
    return c.json(await persistence.cases.list(agent.name, c.req.valid("query")), 200);
  },
);

agents.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/cases",
    summary: "Import labelled cases; an id seen before takes the new labels and keeps its split",
    request: { params: AgentParam, body: jsonBody(z.object({ cases: z.array(CaseImport).max(MAX_IMPORTED_CASES) })) },
    responses: { 200: jsonReply(z.object({ imported: z.int() }), "Stored"), ...refusals },
  },
  async (c) => {
    const { cases } = c.req.valid("json");
    await (await runtimeOf(c)).improvement.importCases(cases);
    return c.json({ imported: cases.length }, 200);
  },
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
