import type { FleetDeps } from "./contracts/deps.ts";
import type { AgentHealth, Checked, FleetHealth } from "./contracts/fleet.ts";
import { missing, SET_UP } from "./faults.ts";
import { isPushed, isUntouchable, targetOf } from "./placement.ts";
import { type Roster, type Seat, seatsOf } from "./roster.ts";

export const NOT_SET_UP = `The fleet has not been set up. ${SET_UP}`;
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
export async function fleetHealth(roster: Roster, team?: string, fresh?: Checked): Promise<FleetHealth> {
  const { services } = roster;
  const [placements, last_check] = await Promise.all([services.fleet.all(), fresh ?? services.fleet.lastCheck()]);
  const seats = await seatsOf(roster, placements, team);
  const agents = await Promise.all(seats.map((seat) => healthOf(services, seat, last_check?.server === null)));
  const concerns = (name: string): boolean =>
    seats.length === 0 ? (team ?? name) === name : seats.some((seat) => seat.team === name);
  const sdk = roster.teams.some(({ orchestrator, uses_sdk }) => uses_sdk && concerns(orchestrator.name));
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
