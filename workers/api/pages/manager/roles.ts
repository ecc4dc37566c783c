import { ACCOUNTING_MANAGER } from "../../../../src/shared/agents/manager/contracts/mailbox.ts";
import { managerNames } from "../../../../src/shared/agents/manager/roles.ts";
import type { App } from "../../../../src/shared/app.ts";
import { Refusal } from "../../../../src/shared/core/refusal.ts";
import { AgentName } from "../../../../src/shared/loop/contracts/agents.ts";

export const roleInput = { agent: AgentName.default(ACCOUNTING_MANAGER) };

/** The roles to choose from, of which `agent` must be one. */
export async function rolesWith(services: App, agent: string): Promise<string[]> {
  const names = await managerNames(services);
  if (!names.includes(agent)) throw new Refusal(404, `There is no manager called ${agent}.`);
  return names;
}
