import type { Team } from "../../contracts/fleet.ts";
import { Refusal } from "../../contracts/refusal.ts";
import type { Runtime } from "../../contracts/runtime.ts";
import type { Services } from "../../contracts/services.ts";

/** What the composition root tells the fleet. */
export interface Roster {
  services: Services;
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
