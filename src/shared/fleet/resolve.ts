import { canonicalJson } from "../core/digest.ts";
import { Outage } from "../core/outage.ts";
import type { AgentPackage, Setting } from "../loop/contracts/agent-package.ts";
import { differences } from "./compare.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Placement } from "./contracts/fleet.ts";
import { SET_UP } from "./faults.ts";
import { inspect } from "./inspect.ts";
import { exclusively } from "./lock.ts";
import { isPushed, lettaOf, type Target, targetOf, vacancy } from "./placement.ts";
import { orLater, push } from "./push.ts";
import { throwawayFor } from "./throwaways.ts";

/** A registered agent is in no team and needs no set-up: its first run makes its place. */
async function placementOf(services: FleetDeps, { name }: AgentPackage): Promise<Placement> {
  const found = await services.fleet.get(name);
  if (found) return found;
  if (!(await services.agents.get(name))?.first_wrapper) {
    throw new Outage({ reason: `${name} has no agent in Letta yet. ${SET_UP}`, retry_after_seconds: null });
  }
  return exclusively(services, name, async () => {
    const placement = (await services.fleet.get(name)) ?? (await vacancy(services, name));
    await services.fleet.put(placement);
    return placement;
  });
}

/** The fleet's agent, if Letta has just been seen to hold the target in it. */
async function holder(services: FleetDeps, agent: AgentPackage, target: Target): Promise<string | null> {
  const placement = await services.fleet.get(agent.name);
  if (!placement?.letta_id) return null;
  const found = await lettaOf(services).read(placement.letta_id);
  const same = found !== null && differences(target.projection, found).length === 0;
  const known = same ? placement.fault === null : found !== null && placement.fault?.kind === "drift";
  const fault = known ? placement.fault : await inspect(services, agent);
  if (fault?.kind === "missing") {
    throw new Outage({ reason: `${agent.name}: ${fault.detail} ${fault.remedy}`, retry_after_seconds: null });
  }
  return same && !fault && placement.digest === target.digest ? placement.letta_id : null;
}

/**
 * The id of a Letta agent that holds the setting's wrapper. A live or shadow run on the active wrapper gets the
 * fleet's own, unless that has drifted; any other run gets a throw-away.
 */
export async function lettaAgentFor(
  services: FleetDeps,
  agent: AgentPackage,
  { mode, wrapper }: Pick<Setting, "mode" | "wrapper">,
): Promise<string> {
  const placement = await placementOf(services, agent);
  if (mode !== "experiment") {
    const target = await targetOf(services, agent, placement);
    if (canonicalJson(target.revision.wrapper) === canonicalJson(wrapper)) {
      if (!isPushed(placement, target)) await orLater(services, agent.name, push(services, agent));
      const id = await holder(services, agent, target);
      if (id) return id;
    }
  }
  return throwawayFor(services, agent, wrapper, placement);
}
