import type { Profile } from "../../loop/contracts/agents.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { ACCOUNTING_MANAGER } from "./contracts/mailbox.ts";

export const isManager = ({ evaluation }: Profile): boolean => evaluation === "figures";

/** The agents that have a mailbox. */
export async function managerNames({ agents }: Pick<ManagerDeps, "agents">): Promise<string[]> {
  const names = [...new Set([ACCOUNTING_MANAGER, ...(await agents.names())])];
  const records = await Promise.all(names.map((name) => agents.get(name)));
  return names.filter((_, at) => !records[at] || isManager(records[at].profile));
}

/** A variable may name any agent, and only a manager can answer. Null when this one is. */
export const roleFault = async (services: ManagerDeps, agent: string): Promise<string | null> =>
  (await managerNames(services)).includes(agent) ? null : `There is no manager called ${agent}.`;
