import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import { htmlResponse } from "../../core/responses.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Proposal } from "../contracts/proposal.ts";
import * as ops from "../operations/proposals.ts";

async function proposalOf(services: LoopDeps, id: string): Promise<Proposal> {
  const proposal = await services.proposals.get(id);
  if (!proposal) throw new Refusal(404, `There is no proposal ${id}.`);
  return proposal;
}

async function decide(
  services: LoopDeps,
  verb: "approve" | "reject",
  id: string,
  actor: string,
  reason?: string | null,
): Promise<Proposal> {
  const { improvement } = await services.runtimeOf((await proposalOf(services, id)).agent);
  await improvement[verb]({ proposal_id: id, actor, reason: reason || null });
  return proposalOf(services, id);
}

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listProposals, async (services, { params, query: { status, ...query } }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    return persistence.proposals.list(agent.name, { ...query, statuses: status && [status] });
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
  handle(ops.approveProposal, (services, { params, actor, input }) =>
    decide(services, "approve", params.id, actor, input.unproven_reason),
  ),
  handle(ops.rejectProposal, (services, { params, actor, input }) =>
    decide(services, "reject", params.id, actor, input.reason),
  ),
];
