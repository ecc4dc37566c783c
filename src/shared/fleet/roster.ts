import type { App } from "../app.ts";
import { Refusal } from "../core/refusal.ts";
import type { Runtime } from "../loop/contracts/runtime.ts";
import type { Placement, Team } from "./contracts/fleet.ts";

/** What the composition root tells the fleet. */
export interface Roster {
  services: App;
  teams: Team[];
  runtimeOf(name: string): Promise<Runtime>;
}

export const namesIn = ({ orchestrator, members }: Team): string[] =>
  [orchestrator, ...members].map(({ name }) => name);

export function teamCalled({ teams }: Roster, name: string): Team {
  const team = teams.find(({ orchestrator }) => orchestrator.name === name);
  if (team) return team;
  const known = teams.map(({ orchestrator }) => orchestrator.name).join(", ");
  throw new Refusal(404, `There is no team led by ${name}. The teams are led by: ${known}.`);
}

/** An agent that was registered before an orchestrator was built in keeps its name, and that team is then left out. */
export async function ownTeams({ agents }: Pick<App, "agents">, teams: Team[]): Promise<Team[]> {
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
export async function seatsOf(roster: Roster, placements: Placement[], only?: string): Promise<Seat[]> {
  const own = new Map(
    placements.filter(({ throwaway }) => !throwaway).map((placement) => [placement.agent, placement]),
  );
  const asked = only ? [teamCalled(roster, only)] : roster.teams;
  const teams = await ownTeams(
    roster.services,
    asked.filter(({ orchestrator }) => own.has(orchestrator.name)),
  );
  const teamOf = new Map(teams.flatMap((team) => namesIn(team).map((name) => [name, team.orchestrator.name])));
  const seats = [...new Set([...teamOf.keys(), ...(only ? [] : own.keys())])].map(async (name) => ({
    runtime: await roster.runtimeOf(name),
    team: teamOf.get(name) ?? null,
    placement: own.get(name) ?? null,
  }));
  return (await Promise.all(seats)).filter(({ team, runtime }) => team || runtime.package.profile.llm === "letta");
}
