import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { Draft } from "../../../src/shared/loop/contracts/command.ts";
import { Proposal, ProposalStatus } from "../../../src/shared/loop/contracts/proposal.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { type Api, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";
import { htmlReply } from "./runs.ts";

export const proposals = router();

const Reason = z.string().trim().max(4_000).nullish();
const ApproveBody = z.object({ unproven_reason: Reason });
const RejectBody = z.object({ reason: Reason });

async function proposalOf(c: Context<Api>): Promise<Proposal> {
  const id = c.req.param("id") ?? "";
  const proposal = await c.var.services.proposals.get(id);
  if (!proposal) throw new Refusal(404, `There is no proposal ${id}.`);
  return proposal;
}

async function decide(c: Context<Api>, verb: "approve" | "reject", reason?: string | null): Promise<Proposal> {
  const { id, agent } = await proposalOf(c);
  const { improvement } = await createRuntime(c.var.services, agent);
  await improvement[verb]({ proposal_id: id, actor: c.var.actor, reason: reason || null });
  return proposalOf(c);
}

proposals.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/proposals",
    summary: "An agent's proposals, newest first",
    request: { params: AgentParam, query: PageQuery.extend({ status: ProposalStatus.optional() }) },
    responses: { 200: jsonReply(pageOf(Proposal), "A page of proposals"), ...refusals },
  },
  async (c) => {
    const { status, ...query } = c.req.valid("query");
    const { persistence, package: agent } = await runtimeOf(c);
    return c.json(await persistence.proposals.list(agent.name, { ...query, statuses: status && [status] }), 200);
  },
);

proposals.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/proposals",
    summary: "Propose an edit to the active wrapper; it is tested like any other",
    request: { params: AgentParam, body: jsonBody(Draft) },
    responses: {
      202: jsonReply(IdParam, "Filed; the same edit as an open proposal's gives that one's id"),
      ...refusals,
    },
  },
  async (c) => c.json({ id: await (await runtimeOf(c)).improvement.file(c.req.valid("json"), c.var.actor) }, 202),
);

proposals.openapi(
  {
    method: "get",
    path: "/v1/proposals/{id}",
    summary: "A proposal, with its experiment and gates",
    request: { params: IdParam },
    responses: { 200: jsonReply(Proposal, "The proposal"), ...refusals },
  },
  async (c) => c.json(await proposalOf(c), 200),
);

proposals.openapi(
  {
    method: "get",
    path: "/v1/proposals/{id}/report",
    summary: "A proposal as a page for its approver",
    request: { params: IdParam },
    responses: { 200: htmlReply, ...refusals },
  },
  async (c) => {
    const proposal = await proposalOf(c);
    const { reporting } = await createRuntime(c.var.services, proposal.agent);
    return c.html(await reporting.proposal(proposal), 200);
  },
);

proposals.openapi(
  {
    method: "post",
    path: "/v1/proposals/{id}/approve",
    summary: "Activate a proposal that awaits approval, or an inconclusive one with an `unproven_reason`",
    request: { params: IdParam, body: { ...jsonBody(ApproveBody), required: false } },
    responses: { 200: jsonReply(Proposal, "The proposal, now active"), ...refusals },
  },
  async (c) => c.json(await decide(c, "approve", c.req.valid("json").unproven_reason), 200),
);

proposals.openapi(
  {
    method: "post",
    path: "/v1/proposals/{id}/reject",
    summary: "Turn down a proposal that is still open",
    request: { params: IdParam, body: { ...jsonBody(RejectBody), required: false } },
    responses: { 200: jsonReply(Proposal, "The proposal, now rejected"), ...refusals },
  },
  async (c) => c.json(await decide(c, "reject", c.req.valid("json").reason), 200),
);
