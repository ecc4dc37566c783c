import { canonicalJson, jsonDigest } from "../core/digest.ts";
import { interruptionOf, Outage } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import type { AgentPackage, Setting } from "../loop/contracts/agent-package.ts";
import type { Wrapper } from "../loop/contracts/wrapper.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Placement } from "./contracts/fleet.ts";
import { SET_UP } from "./contracts/fleet.ts";
import { exclusively, install, isPushed, lettaOf, type Target, targetOf, vacancy, vacate } from "./placement.ts";
import { differences, projectionOf } from "./projection.ts";
import { inspect, orLater, push } from "./push.ts";

/** Several times as long as a Worker can wait on one run, so an agent that is this idle is in no conversation. */
const IDLE_MS = 60 * 60_000;

/** An agent that holds this wrapper. Wrappers that come to the same in Letta share one. */
export async function throwawayFor(
  services: FleetDeps,
  agent: AgentPackage,
  wrapper: Wrapper,
  server: Pick<Placement, "writes_files">,
): Promise<string> {
  const letta = lettaOf(services);
  const projection = projectionOf(agent, wrapper, server);
  const digest = await jsonDigest(projection);
  const slot = `${agent.name}:${digest.slice(0, 32)}`;

  async function sound(placement: Placement | null): Promise<string | null> {
    const found = placement?.letta_id && placement.digest === digest ? await letta.read(placement.letta_id) : null;
    return found && differences(projection, found).length === 0 ? found.id : null;
  }

  async function make(): Promise<string> {
    const old = await services.fleet.use(slot);
    const made = await sound(old);
    if (made) return made;
    let placement = old ?? (await vacancy(services, agent.name, slot));
    if (!old) await services.fleet.put(placement);
    else if (old.letta_id && !(await letta.read(old.letta_id))) placement = await vacate(services, old);
    const { letta_id, projections } = await install(services, placement, projection);
    await services.fleet.update(slot, { digest, projections });
    return letta_id;
  }

  try {
    return (await sound(await services.fleet.use(slot))) ?? (await exclusively(services, slot, make));
  } catch (error) {
    if (interruptionOf(error)) throw error;
    // As an error it would lose the case for one arm of an experiment.
    const reason = `A throw-away copy of ${agent.name} could not be made. ${messageOf(error)}`;
    throw new Outage({ reason, retry_after_seconds: 60 });
  }
}

/** Deletes the throw-away agents that are idle, and says how many. It goes by our records, never by Letta's list. */
export async function cleanUp(services: FleetDeps): Promise<number> {
  const { fleet } = services;
  const before = services.now().getTime() - IDLE_MS;
  const idle = (await fleet.all()).filter(({ throwaway, used_at }) => throwaway && used_at <= before);
  let removed = 0;
  for (const { slot } of idle) {
    await exclusively(services, slot, async () => {
      const condemned = await fleet.condemn(slot, before);
      if (!condemned) return;
      const letta = lettaOf(services);
      const ids = condemned.letta_id ? [condemned.letta_id] : (await letta.list(condemned.tag)).map(({ id }) => id);
      for (const id of ids) await letta.remove(id);
      await fleet.forget(slot);
      removed++;
    });
  }
  return removed;
}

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
