import type { Context } from "hono";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import { htmlResponse } from "../../core/responses.ts";
import { createRuntime } from "../../runtime.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Proposal } from "../contracts/proposal.ts";
import * as ops from "../operations/proposals.ts";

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

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listProposals, async (services, { params, query: { status, ...query } }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    return await persistence.proposals.list(agent.name, { ...query, statuses: status && [status] });
  }),
  handle(ops.addProposal, async (services, { actor, params, input }) => ({
    id: await (await services.runtimeOf(params.agent)).improvement.file(input, actor),
  })),
  handle(ops.getProposal, (services, { params }) => proposalOf(services, params.id)),
  handle(ops.getProposalReport, async (services, { params }) => {
    const proposal = await proposalOf(services, params.id);
    const { reporting } = await services.runtimeOf(proposal.agent);
    return htmlResponse(await reporting.proposal(proposal));
  }),
  handle(ops.approveProposal, (_, { input }) => decide(c, "approve", input.unproven_reason)),
  handle(ops.rejectProposal, (_, { input }) => decide(c, "reject", input.reason)),
];
