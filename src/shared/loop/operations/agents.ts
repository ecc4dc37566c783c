import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { AgentChange, AgentSettings, Registration } from "../contracts/agents.ts";
import { AgentSummary } from "../contracts/improvement.ts";

export const AgentParam = z.object({ agent: z.string() });

export const AgentDetail = z
  .object({
    ...AgentSummary.shape,
    settings: AgentSettings,
    waits_for: z.string().nullable().describe("What keeps it from running; null when nothing does"),
  })
  .meta({ id: "AgentDetail" });

export const listAgents = operation({
  route: "GET /v1/agents",
  summary: "The agents",
  roles: READERS,
  query: PageQuery,
  output: pageOf(AgentDetail),
  replies: { 200: "A page of agents" },
});

export const addAgent = operation({
  route: "POST /v1/agents",
  summary: "Register an agent",
  roles: [],
  input: Registration,
  output: AgentDetail,
  replies: { 201: "The agent" },
});

export const configureAgent = operation({
  route: "PATCH /v1/agents/{agent}",
  summary: "Change an agent's profile or settings; a changed profile supersedes its open proposals",
  roles: [],
  params: AgentParam,
  input: AgentChange,
  output: AgentDetail,
  replies: { 200: "The agent" },
});

export const getAgent = operation({
  route: "GET /v1/agents/{agent}",
  summary: "An agent's cases, its holdout's tries and what its last study found",
  roles: READERS,
  params: AgentParam,
  output: AgentDetail,
  replies: { 200: "The agent" },
});

export const improveAgent = operation({
  route: "POST /v1/agents/{agent}/improve",
  summary: "Study the failures, propose and test",
  roles: [],
  params: AgentParam,
  output: z.object({ status: z.string() }),
  replies: { 202: "Queued; the agent's `last_study` will say what it found" },
});
