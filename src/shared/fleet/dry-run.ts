import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import { createPrompt, describeRule } from "../loop/index.ts";
import { reach } from "./check.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Dispatch, DryRun } from "./contracts/fleet.ts";
import type { Rehearsal } from "./contracts/teamwork.ts";
import { fleetHealth, teamCalled } from "./health.ts";
import { activeOf } from "./placement.ts";
import { projectionOf } from "./projection.ts";

async function dispatchOf(
  services: FleetDeps,
  agent: AgentPackage,
  exists: boolean,
  { input, world }: Rehearsal,
): Promise<Dispatch> {
  const { name } = agent;
  // Asking for a revision writes the first one, under a name that somebody may yet register.
  const revision = exists ? await activeOf(services, agent) : null;
  const placement = exists ? await services.fleet.get(name) : null;
  const wrapper = revision?.wrapper ?? agent.firstWrapper;
  return {
    name,
    letta_id: placement?.letta_id ?? null,
    revision_id: revision?.id ?? null,
    holds: projectionOf(agent, wrapper, placement ?? { writes_files: true }),
    tools: (agent.onHost ?? wrapper).toolset.map((tool) => tool.name),
    rules: wrapper.context_strategy.rules.map(describeRule),
    briefing: agent.onModel?.briefing(input, { mode: "shadow", wrapper, world }) ?? null,
    task: createPrompt(agent).task(wrapper, { subject: "dry run", input }).content,
  };
}

/** What each agent of a team would be given for a task. It calls no model and writes nothing to Letta. */
export async function rehearse(services: FleetDeps, team: string, task: Rehearsal): Promise<Omit<DryRun, "not_sent">> {
  const { orchestrator, members } = teamCalled(services, team);
  const { status, problems } = await fleetHealth(services, team, await reach(services));
  const dispatches = await Promise.all([
    dispatchOf(services, orchestrator, true, task),
    ...members.map((member) => dispatchOf(services, member, status !== "not_set_up", task)),
  ]);
  return { dispatches, problems };
}
