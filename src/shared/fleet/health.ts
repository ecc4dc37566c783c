import { Refusal } from "../core/refusal.ts";
import type { Runtime } from "../loop/contracts/runtime.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { AgentHealth, Checked, FleetHealth, Placement, Team } from "./contracts/fleet.ts";
import { NOT_SET_UP, SET_UP } from "./contracts/fleet.ts";
import { missing } from "./faults.ts";
import { isPushed, isUntouchable, targetOf } from "./placement.ts";

export const namesIn = ({ orchestrator, members }: Team): string[] =>
  [orchestrator, ...members].map(({ name }) => name);

export function teamCalled(services: FleetDeps, name: string): Team {
  const teams = services.teams();
  const team = teams.find(({ orchestrator }) => orchestrator.name === name);
  if (team) return team;
  const known = teams.map(({ orchestrator }) => orchestrator.name).join(", ");
  throw new Refusal(404, `There is no team led by ${name}. The teams are led by: ${known}.`);
}

/** An agent that was registered before an orchestrator was built in keeps its name, and that team is then left out. */
export async function ownTeams({ agents }: FleetDeps, teams: Team[]): Promise<Team[]> {
  const records = await Promise.all(teams.map(({ orchestrator }) => agents.get(orchestrator.name)));
  return teams.filter((_, at) => !records[at]?.first_wrapper);
}

/** An agent that should have a place in Letta. */
export interface Seat {
  runtime: Runtime;
  /** Its orchestrator; null for a registered agent. */
  team: string | null;
  placement: Placement | null;
}

/** The agents of each team that has been set up, and the registered ones that run on Letta; or one team's alone. */
export async function seatsOf(services: FleetDeps, placements: Placement[], only?: string): Promise<Seat[]> {
  const own = new Map(
    placements.filter(({ throwaway }) => !throwaway).map((placement) => [placement.agent, placement]),
  );
  const asked = only ? [teamCalled(services, only)] : services.teams();
  const teams = await ownTeams(
    services,
    asked.filter(({ orchestrator }) => own.has(orchestrator.name)),
  );
  const teamOf = new Map(teams.flatMap((team) => namesIn(team).map((name) => [name, team.orchestrator.name])));
  const seats = [...new Set([...teamOf.keys(), ...(only ? [] : own.keys())])].map(async (name) => ({
    runtime: await services.runtimeOf(name),
    team: teamOf.get(name) ?? null,
    placement: own.get(name) ?? null,
  }));
  return (await Promise.all(seats)).filter(({ team, runtime }) => team || runtime.package.profile.llm === "letta");
}

const NO_FILES = "Letta's REST API cannot write memory files, so notes are carried in the system message.";

async function healthOf(
  services: FleetDeps,
  { runtime, team, placement }: Seat,
  unreached: boolean,
): Promise<AgentHealth> {
  const { package: agent } = runtime;
  const { name } = agent;
  const target = await targetOf(services, agent, placement ?? { writes_files: true });
  const fault = placement ? placement.fault : missing({ agent: name, letta_id: null, adopted_as: null });
  const settled = unreached ? "unchecked" : "ready";
  return {
    name,
    team,
    letta_id: placement?.letta_id ?? null,
    adopted: Boolean(placement?.adopted_as),
    untouched: placement !== null && (await isUntouchable(services, placement)),
    revision_id: target.revision.id,
    held_revision_id: fault ? null : (placement?.revision_id ?? null),
    projections: unreached || fault?.kind === "missing" ? null : (placement?.projections ?? null),
    expected_projections: target.projection.files.length,
    status: fault?.kind ?? (placement && isPushed(placement, target) ? settled : "pushing"),
    fault,
  };
}

function agentProblem({ name, status, fault, revision_id }: AgentHealth): string[] {
  if (fault) return [`${name}: ${fault.detail} ${fault.remedy}`];
  return status === "pushing" ? [`${name}: ${revision_id} is on its way to Letta.`] : [];
}

function settingProblem({ runtime: { package: agent, settings }, team }: Seat): string[] {
  const { name, profile } = agent;
  if (name === team && profile.llm !== "letta") return [`${name} is not on Letta, so its team gets no work. ${SET_UP}`];
  return settings.automation ? [] : [`${name}: its automation is off. Turn it on under Settings, Agents.`];
}

/** One cause, such as an executor that is down, is said once. A registered agent has no use for the SDK. */
function serviceProblems(checked: Checked | null, { sdk }: { sdk: boolean }): string[] {
  return [...new Set([checked?.letta, sdk && checked?.executor])].filter((problem) => typeof problem === "string");
}

function notesOn(seats: Seat[], agents: AgentHealth[]): string[] {
  const untouched = agents.filter((agent) => agent.untouched).map(({ name }) => name);
  const sparing = seats.map(({ runtime }) => runtime.package).filter(({ profile }) => profile.model_for === "held");
  return [
    ...(seats.some(({ placement }) => placement?.writes_files === false) ? [NO_FILES] : []),
    ...(untouched.length > 0 ? [`Adopted, and not written to before an approval: ${untouched.join(", ")}.`] : []),
    ...sparing.map(({ name }) => `${name} sends to Letta only what its rules would hold.`),
  ];
}

/** What is on record, or has just been found. It asks nothing of Letta or the executor. */
export async function fleetHealth(services: FleetDeps, team?: string, fresh?: Checked): Promise<FleetHealth> {
  const [placements, last_check] = await Promise.all([services.fleet.all(), fresh ?? services.fleet.lastCheck()]);
  const seats = await seatsOf(services, placements, team);
  const agents = await Promise.all(seats.map((seat) => healthOf(services, seat, last_check?.server === null)));
  const concerns = (name: string): boolean =>
    seats.length === 0 ? (team ?? name) === name : seats.some((seat) => seat.team === name);
  const sdk = services.teams().some(({ orchestrator, uses_sdk }) => uses_sdk && concerns(orchestrator.name));
  const problems = [
    ...serviceProblems(last_check, { sdk }),
    ...(seats.length === 0 ? [NOT_SET_UP] : []),
    ...seats.flatMap(settingProblem),
    ...agents.flatMap(agentProblem),
  ];
  return {
    status: seats.length === 0 ? "not_set_up" : problems.length > 0 ? "not_ready" : "ready",
    agents,
    throwaways: placements.filter(({ throwaway }) => throwaway).length,
    last_check,
    problems,
    notes: notesOn(seats, agents),
  };
}
