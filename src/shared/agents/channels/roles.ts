import { ACCOUNTING_MANAGER } from "../../contracts/mailbox.ts";
import type { Services } from "../../contracts/services.ts";
import { isManager } from "../manager/roles.ts";

/** A variable may name any agent, and only a manager can answer. Null when this one is. */
export async function roleFault({ agents }: Services, agent: string): Promise<string | null> {
  if (agent === ACCOUNTING_MANAGER) return null;
  const record = await agents.get(agent);
  return record && isManager(record.profile) ? null : `There is no manager called ${agent}.`;
}
