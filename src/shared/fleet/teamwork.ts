import { reach } from "./check.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Teamwork } from "./contracts/teamwork.ts";
import { delegate } from "./delegation.ts";
import { rehearse } from "./dry-run.ts";
import { fleetHealth } from "./health.ts";
import { createLettaLlm } from "./letta-llm.ts";
import { runSdk } from "./sdk-run.ts";

export const createTeamwork = (services: () => FleetDeps): Teamwork => ({
  delegate: (delegation, caller) => delegate(services(), delegation, caller),
  runSdk: (order, caller) => runSdk(services(), order, caller),
  llm: (agent, settings) => createLettaLlm(services(), agent, settings),
  health: async (team) => fleetHealth(services(), team, await reach(services())),
  rehearse: (team, task) => rehearse(services(), team, task),
});
