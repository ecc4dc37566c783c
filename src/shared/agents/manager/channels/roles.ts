import type { Services } from "../../../services.ts";
import { managerNames } from "../roles.ts";

/** A variable may name any agent, and only a manager can answer. Null when this one is. */
export const roleFault = async (services: Services, agent: string): Promise<string | null> =>
  (await managerNames(services)).includes(agent) ? null : `There is no manager called ${agent}.`;
