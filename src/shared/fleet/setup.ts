import { Refusal } from "../core/refusal.ts";
import { counted } from "../core/wording.ts";
import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import { DEFAULT_SETTINGS } from "../loop/contracts/agents.ts";
import { RunMode } from "../loop/contracts/trace.ts";
import { Wrapper } from "../loop/contracts/wrapper.ts";
import { configureAgent } from "../loop/index.ts";
import { audit } from "../work/contracts/audit.ts";
import { checkFleet, reach } from "./check.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Placed, SetupRequest, Team } from "./contracts/fleet.ts";
import type { LettaAgent } from "./contracts/letta.ts";
import { missing, recordFault } from "./faults.ts";
import { namesIn, ownTeams, teamCalled } from "./health.ts";
import {
  activeOf,
  exclusively,
  isPushed,
  isUntouchable,
  lettaOf,
  THROWAWAY_TAG,
  targetOf,
  vacancy,
  vacate,
} from "./placement.ts";
import { differences } from "./projection.ts";
import { orLater, pushLocked } from "./push.ts";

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

async function hasRun({ traces }: FleetDeps, agent: AgentPackage): Promise<boolean> {
  const runs = await Promise.all(RunMode.options.map((mode) => traces.list(agent.name, { mode, limit: 1 })));
  if (runs.some(({ items }) => items.length > 0)) return true;
  return ((await agent.intake?.pending?.()) ?? 0) > 0;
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
    source: found.id,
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

/** Gives the agent a place in Letta, unless it has one. The caller has the slot's lock. */
async function place(services: FleetDeps, agent: AgentPackage, release: boolean): Promise<Placed> {
  const { fleet } = services;
  const { name } = agent;
  const old = await fleet.get(name);
  const gone = old?.letta_id ? (await lettaOf(services).read(old.letta_id)) === null : false;
  const replace = old !== null && (old.adopted_as ? release : gone);
  const placement = replace ? await vacate(services, old) : (old ?? (await vacancy(services, name)));
  if (!old) await fleet.put(placement);

  const fault = gone && !replace ? missing(placement) : null;
  if (fault) await recordFault(services, name, { fault });
  else if (!isPushed(placement, await targetOf(services, agent, placement))) {
    if (!(await isUntouchable(services, placement))) {
      await orLater(services, name, pushLocked(services, agent, placement));
    }
  }
  return {
    name,
    letta_id: (await fleet.get(name))?.letta_id ?? "",
    outcome: fault ? "missing" : replace ? "replaced" : old?.letta_id ? "kept" : "created",
    revision_id: (await activeOf(services, agent)).id,
    note: fault && `${name}: ${fault.detail} ${fault.remedy}`,
  };
}

async function refuseClashes({ agents }: FleetDeps, teams: Team[]): Promise<void> {
  for (const name of teams.flatMap(namesIn)) {
    if (!(await agents.get(name))?.first_wrapper) continue;
    throw new Refusal(409, `The fleet needs the name ${name}, and a registered agent has it. Nothing was set up.`);
  }
}

async function registeredOnLetta(services: FleetDeps): Promise<AgentPackage[]> {
  const records = await Promise.all((await services.agents.names()).map((name) => services.agents.get(name)));
  const names = records.flatMap((record) =>
    record?.first_wrapper && record.profile.llm === "letta" ? record.name : [],
  );
  return Promise.all(names.map(async (name) => (await services.runtimeOf(name)).package));
}

function refuseStrangers({ adopt, release }: SetupRequest, agents: AgentPackage[]): void {
  const names = agents.map(({ name }) => name);
  const stranger = [...Object.keys(adopt), ...release].find((name) => !names.includes(name));
  if (stranger) throw new Refusal(422, `The fleet has no agent called ${stranger}. It has: ${names.join(", ")}.`);
  const both = release.find((name) => Object.hasOwn(adopt, name));
  if (both) throw new Refusal(422, `${both} cannot be both adopted and released.`);
  const twice = Object.values(adopt).find((id, at, ids) => ids.indexOf(id) !== at);
  if (twice) throw new Refusal(422, `${twice} can be adopted as only one agent.`);
}

/** Safe to run again, from wherever it stopped. Whatever it refuses, it refuses before it has changed anything. */
export async function setUpFleet(services: FleetDeps, request: SetupRequest, actor: string): Promise<Placed[]> {
  const teams = request.team ? [teamCalled(services, request.team)] : await ownTeams(services, services.teams());
  await refuseClashes(services, teams);
  const agents = [
    ...teams.flatMap(({ orchestrator, members }) => [orchestrator, ...members]),
    ...(request.team ? [] : await registeredOnLetta(services)),
  ];
  refuseStrangers(request, agents);
  await lettaOf(services).server();
  const unready = request.if_ready && teams.some(({ uses_sdk }) => uses_sdk) && (await reach(services)).executor;
  if (unready) {
    const anyway = "Or run: mazda fleet setup --without-sdk";
    throw new Refusal(409, `Nothing was set up, since every receipt would then wait. ${unready}\n${anyway}`);
  }
  const adoptions = new Map<string, LettaAgent>();
  for (const [name, id] of Object.entries(request.adopt)) {
    const agent = agents.find((each) => each.name === name);
    if (agent) adoptions.set(name, await adoptable(services, agent, id));
  }

  for (const { name, profile } of teams.flatMap(({ members }) => members)) {
    await services.agents.add({ name, profile, settings: DEFAULT_SETTINGS, first_wrapper: null });
  }
  const placed: Placed[] = [];
  for (const agent of agents) {
    const found = adoptions.get(agent.name);
    const result = await exclusively(services, agent.name, async () =>
      found && (await isNewTo(services, agent, found))
        ? adopt(services, agent, found, actor)
        : place(services, agent, request.release.includes(agent.name)),
    );
    const { name, outcome, ...detail } = result;
    if (outcome !== "kept") await audit(services, actor, `fleet.${outcome}`, name, detail);
    placed.push(result);
  }

  // Last, so that no document is sent to half a team.
  for (const { orchestrator } of teams) {
    const runtime = await services.runtimeOf(orchestrator.name);
    if (runtime.package.profile.llm === "letta") continue;
    await configureAgent(services, runtime, { profile: { llm: "letta" } }, actor);
  }
  for (const { name } of agents) await services.jobs.wake(name);
  await services.onConfigured();
  await checkFleet(services);
  return placed;
}
