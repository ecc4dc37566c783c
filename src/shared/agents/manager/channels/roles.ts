import type { ManagerDeps } from "../contracts/deps.ts";
import { managerNames } from "../roles.ts";

/** A variable may name any agent, and only a manager can answer. Null when this one is. */
export const roleFault = async (services: ManagerDeps, agent: string): Promise<string | null> =>
  (await managerNames(services)).includes(agent) ? null : `There is no manager called ${agent}.`;
