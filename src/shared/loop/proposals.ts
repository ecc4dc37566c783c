import { Refusal } from "../core/refusal.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import type { Proposal } from "./contracts/proposal.ts";
import { differencesIn } from "./contracts/proposal-view.ts";

/** A proposal with its agent's terms. They are worded when it is read, so that they follow a change of name. */
export async function proposalOf(services: LoopDeps, id: string): Promise<Proposal> {
  const proposal = await services.proposals.get(id);
  if (!proposal) throw new Refusal(404, `There is no proposal ${id}.`);
  const { package: agent, persistence } = await services.runtimeOf(proposal.agent);
  if (!agent.learning?.terms) return proposal;
  const listed = differencesIn(proposal).map(({ subject }) => subject);
  return { ...proposal, terms: await agent.learning.terms(proposal, await persistence.cases.get(agent.name, listed)) };
}
