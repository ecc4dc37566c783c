import { formatCents } from "../../../core/money.ts";
import { Outage } from "../../../core/outage.ts";
import type { Page } from "../../../core/page.ts";
import { DEFAULT_REFACTOR_CENTS, type Profile } from "../../../loop/contracts/agents.ts";
import type { Model, Purpose } from "../../../loop/contracts/model.ts";
import type { Runtime } from "../../../loop/contracts/runtime.ts";
import { MICRODOLLARS_PER_CENT, type ModelCall } from "../../../loop/contracts/spend.ts";
import type { ModelService } from "../../../models/contracts/providers.ts";
import { controlledModel } from "../../../models/control.ts";
import { listModelCalls } from "../../../models/handlers.ts";
import { variablesFor } from "../../../models/metered.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { CONVERSATION_MINUTES } from "../hunt/consult.ts";
import type { Role } from "./roles.ts";

const profileFor = ({ package: { profile }, settings }: Runtime, { tier }: Role): Profile => ({
  ...profile,
  model: settings[`${tier}_model`] ?? profile.model,
});

/** The roles are no agents of Letta's, so they need a model whatever Suzuki runs on. */
export function serviceFor(services: SuzukiDeps, suzuki: Runtime, role: Role): ModelService {
  const service = services.model(profileFor(suzuki, role));
  if (service) return service;
  const reason = `The second hop waits for a model, which its roles call directly: set ${variablesFor(suzuki.package.profile)}.`;
  throw new Outage({ reason, retry_after_seconds: null });
}

/** By the audit, which also has the calls of a role that was interrupted and left no record. */
export async function auditedSpend(services: SuzukiDeps, suzuki: Runtime, subject: string): Promise<number> {
  let [sum, cursor]: [number, string | undefined] = [0, undefined];
  do {
    const { items, next_cursor }: Page<ModelCall> = await listModelCalls(services, suzuki, {
      subject,
      cursor,
      limit: 50,
    });
    for (const call of items) sum += call.cost_microdollars;
    cursor = next_cursor ?? undefined;
  } while (cursor);
  return sum;
}

/** The role's model, on Suzuki's cap. It makes no call whose worst case would take the refactor past its budget. */
export function modelFor(
  services: SuzukiDeps,
  suzuki: Runtime,
  role: Role,
  spent: () => number,
): (purpose: Purpose) => Model {
  const { settings } = suzuki;
  const agent = { name: suzuki.package.name, profile: profileFor(suzuki, role), settings };
  const cents = settings.refactor_budget_cents ?? DEFAULT_REFACTOR_CENTS;
  const deadline = services.now().getTime() + CONVERSATION_MINUTES * 60_000;
  function allow(microdollars: number): void {
    if (spent() + microdollars <= cents * MICRODOLLARS_PER_CENT) return;
    throw new Error(
      `The refactor's budget of $${formatCents(cents)} has too little left for another model call. Raise Suzuki's refactor_budget_cents and hunt again.`,
    );
  }
  return (purpose) => ({
    async complete(asked) {
      // Past this the queue would stop the role unrecorded, and it would be begun again and again.
      if (services.now().getTime() > deadline) {
        throw new Error(`It was still at work after ${CONVERSATION_MINUTES} minutes.`);
      }
      return controlledModel(services, agent, purpose, allow).complete({ ...asked, effort: role.effort });
    },
  });
}
