import { Refusal } from "../core/refusal.ts";
import { counted } from "../core/wording.ts";
import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import { RunMode } from "../loop/contracts/trace.ts";
import { Wrapper } from "../loop/contracts/wrapper.ts";
import { differences } from "./compare.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Placed } from "./contracts/fleet.ts";
import type { LettaAgent } from "./contracts/letta.ts";
import { recordFault } from "./faults.ts";
import { activeOf, isUntouchable, lettaOf, THROWAWAY_TAG, targetOf, vacancy, vacate } from "./placement.ts";

/** The rules and the template stay, since Letta has no such thing. Notes go, since the agent does not hold them. */
function wrapperOf(base: Wrapper, { id, system, files, tools }: LettaAgent): Wrapper {
  // Our tools are offered with each message, so no agent lists them; without them it could not do its work here.
  const ours = base.toolset.filter(({ name }) => !tools.some((tool) => tool.name === name));
  const taken = { ...base, system_message: system, memory_files: files, toolset: [...tools, ...ours], memory: [] };
  const { data, error } = Wrapper.safeParse(taken);
  if (data) return data;
  const [issue] = error.issues;
  throw new Refusal(422, `${id} is too large to adopt. ${issue?.path.join(".")}: ${issue?.message}.`);
}

/** Reads the agent, and refuses one that cannot be adopted under this name. It changes nothing. */
export async function adoptable(services: FleetDeps, agent: AgentPackage, id: string): Promise<LettaAgent> {
  const found = await lettaOf(services).read(id);
  if (!found) throw new Refusal(422, `Letta has no agent ${id} to adopt as ${agent.name}.`);
  const recorded = (await services.fleet.all()).find(
    ({ letta_id, tag }) => letta_id === id || found.tags.includes(tag),
  );
  if (recorded?.throwaway || found.tags.includes(THROWAWAY_TAG)) {
    throw new Refusal(409, `${id} is a throw-away agent, which will be deleted, so it cannot be adopted.`);
  }
  if (recorded && recorded.agent !== agent.name) throw new Refusal(409, `${id} is already ${recorded.agent}.`);
  wrapperOf(agent.firstWrapper, found);
  return found;
}

/** False when adopting it again would change nothing, or would undo an approval. */
export async function isNewTo(services: FleetDeps, agent: AgentPackage, found: LettaAgent): Promise<boolean> {
  const placement = await services.fleet.get(agent.name);
  if (!placement || (placement.letta_id !== found.id && !found.tags.includes(placement.tag))) return true;
  if (!(await isUntouchable(services, placement))) return false;
  return differences((await targetOf(services, agent, placement)).projection, found).length > 0;
}

async function hasRun({ traces, documents }: FleetDeps, agent: AgentPackage): Promise<boolean> {
  const runs = await Promise.all(RunMode.options.map((mode) => traces.list(agent.name, { mode, limit: 1 })));
  if (runs.some(({ items }) => items.length > 0)) return true;
  return agent.intake !== undefined && (await documents.pending()) > 0;
}

/** It only reads from Letta. The caller has the slot's lock. */
export async function adopt(
  services: FleetDeps,
  agent: AgentPackage,
  found: LettaAgent,
  actor: string,
): Promise<Placed> {
  const { name } = agent;
  const before = await activeOf(services, agent);
  const { projections } = await lettaOf(services).recompile(found.id, { dry_run: true });
  const { id: revision_id } = await services.agent(name).adopt({
    agent: name,
    letta_id: found.id,
    wrapper: wrapperOf(before.wrapper, found),
    has_run: await hasRun(services, agent),
    actor,
  });
  const old = await services.fleet.get(name);
  const empty = old && !old.adopted_as ? await vacate(services, old) : await vacancy(services, name);
  const { digest } = await targetOf(services, agent, empty);
  await services.fleet.put({ ...empty, letta_id: found.id, adopted_as: revision_id, revision_id, digest, projections });
  await recordFault(services, name, { fault: null, failures: 0 });

  const { length } = before.wrapper.memory;
  const notes = length > 0 ? ` It leaves out the ${counted(length, "note", "notes")} of ${before.id}.` : "";
  const kept = `${name} already had a history, which is kept: the adopted wrapper is ${revision_id}.${notes}`;
  return { name, letta_id: found.id, outcome: "adopted", revision_id, note: revision_id === "rev_1" ? null : kept };
}
