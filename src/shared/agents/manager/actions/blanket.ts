import { BY_RULE } from "../../../books/contracts/actions.ts";
import { isRefusal, Refusal } from "../../../core/refusal.ts";
import type { BlanketRule, NewBlanketRule, StoredAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { actionOf, decide } from "./decide.ts";
import { byKeyOrName, findCategory, findEntity } from "./find.ts";

function record(services: ManagerDeps, action: string, rule: BlanketRule, actor: string): Promise<void> {
  const at = services.now().toISOString();
  return services.audit.add([{ id: `${action}:${rule.id}`, at, actor, action, subject: rule.id, detail: rule }]);
}

export async function addRule(services: ManagerDeps, wanted: NewBlanketRule, actor: string): Promise<BlanketRule> {
  const { key: entity } = findEntity(await services.entities.list(), wanted.entity);
  const books = services.books(entity);
  const { categories } = await books.directory();
  const { items: vendors } = await books.listVendors({ limit: Number.MAX_SAFE_INTEGER });
  const named = vendors.map(({ vendor_key, name }) => ({ key: vendor_key, name }));
  const vendor = wanted.vendor && byKeyOrName(named, wanted.vendor)?.key;
  if (vendor === undefined)
    throw new Refusal(422, `There is no vendor "${wanted.vendor}". GET /v1/vendors lists them.`);
  const category = wanted.category && findCategory(categories, wanted.category).key;
  const made = { id: services.newId("rule"), created_by: actor, created_at: services.now().toISOString() };
  const rule = { ...wanted, ...made, entity, vendor, category, revoked_at: null };
  if (!(await services.actions.addRule(rule))) throw new Refusal(409, `A rule called "${rule.name}" is in force.`);
  await record(services, "blanket_rule.added", rule, actor);
  return rule;
}

export async function revokeRule(services: ManagerDeps, id: string, actor: string): Promise<BlanketRule> {
  const rule = await services.actions.revokeRule(id, services.now().toISOString());
  if (!rule) throw new Refusal(404, `There is no blanket rule ${id} in force.`);
  await record(services, "blanket_rule.revoked", rule, actor);
  return rule;
}

const covers = (rule: BlanketRule, { agent, impact_cents, posting }: StoredAction): boolean =>
  posting !== null &&
  rule.agent === agent &&
  rule.entity === posting.entity &&
  (rule.vendor === null || rule.vendor === posting.vendor_key) &&
  (rule.category === null || rule.category === posting.category) &&
  impact_cents <= rule.max_amount_cents &&
  posting.confidence >= rule.min_confidence &&
  // A purchase that only QuickBooks has is in some account already.
  (rule.recategorise || (posting.in_books && posting.was === null));

/** For an action that has just been filed, and so counted under the impact cap. */
export async function approveByRule(services: ManagerDeps, action: StoredAction): Promise<StoredAction> {
  const { status, posting, agent, id } = action;
  if (status !== "pending" || !posting) return action;
  const rule = (await services.actions.rules({ revoked: false })).find((each) => covers(each, action));
  if (!rule) return action;
  const { currency } = await services.books(posting.entity).settings();
  const { mode, stopped } = await services.agent(agent).controls();
  if (mode !== "live" || stopped || currency !== posting.currency) return action;
  return decide(services, id, "approved", BY_RULE + rule.name).catch((error) => {
    // A person was quicker, or the expense has changed.
    if (isRefusal(error)) return actionOf(services, id);
    throw error;
  });
}
