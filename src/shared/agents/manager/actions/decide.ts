import type { StoredAction } from "../../../contracts/actions.ts";
import { Refusal } from "../../../contracts/refusal.ts";
import type { Services } from "../../../contracts/services.ts";
import { advanceAtOnce, guardMonth } from "./post.ts";
import { entryOf, noticeActions } from "./record.ts";

export async function actionOf({ actions }: Services, id: string): Promise<StoredAction> {
  const action = await actions.get(id);
  if (!action) throw new Refusal(404, `There is no action ${id}. GET /v1/actions lists them.`);
  return action;
}

async function carryOut(services: Services, action: StoredAction): Promise<StoredAction> {
  await advanceAtOnce(services, action);
  return actionOf(services, action.id);
}

export async function decide(
  services: Services,
  id: string,
  status: "approved" | "rejected",
  actor: string,
  reason: string | null = null,
): Promise<StoredAction> {
  const action = await actionOf(services, id);
  if (status === "approved" && actor === action.prepared_by) {
    throw new Refusal(403, `${actor} prepared this action, and so cannot approve it.`);
  }
  const decision = { status, reason, decided_by: actor, decided_at: services.now().toISOString(), owed: true };
  const decided = action.status === "pending" && (await services.actions.change(action, decision));
  if (decided) return carryOut(services, decided);
  const now = await actionOf(services, id);
  throw new Refusal(409, `${now.decided_by} has decided this action already. It is ${now.status}.`);
}

function guardReversal({ status, reversed_by }: StoredAction): void {
  if (reversed_by) throw new Refusal(409, `${reversed_by} has reversed this action already.`);
  if (status === "pending" || status === "rejected") {
    throw new Refusal(409, `This action is ${status}, so there is nothing to reverse.`);
  }
}

/** The books go first: they may refuse, and then nothing has happened. */
export async function reverse(services: Services, id: string, actor: string): Promise<StoredAction> {
  let action = await actionOf(services, id);
  guardReversal(action);
  const { posting } = action;
  if (posting?.in_books) await services.books(posting.entity).reverseCategory(id, action.status !== "done", actor);
  else if (posting && action.status === "done") await guardMonth(services, posting);

  const reversal = { reversed_by: actor, reversed_at: services.now().toISOString(), owed: true };
  for (;;) {
    // One that never got to `done` must not look as if it had.
    const status = action.status === "done" ? "done" : "rejected";
    const reversed = await services.actions.change(action, { ...reversal, status, reason: null, blocked: false });
    if (reversed) return carryOut(services, reversed);
    action = await actionOf(services, id);
    guardReversal(action);
  }
}

export async function retry(services: Services, id: string): Promise<StoredAction> {
  const action = await actionOf(services, id);
  if (!action.owed) throw new Refusal(409, `This action is ${action.status}, and has nothing left to post.`);
  return carryOut(services, action);
}

/** The way out of a reversal that QuickBooks will never take, such as one of a purchase that was deleted there. */
export async function abandon(services: Services, id: string, actor: string): Promise<StoredAction> {
  const action = await actionOf(services, id);
  if (!action.reversed_at || !action.owed || !action.blocked) {
    throw new Refusal(409, "Only a blocked reversal can be abandoned. To call off a blocked posting, reverse it.");
  }
  const reason = `${actor} abandoned the reversal in QuickBooks. Check the purchase there by hand. ${action.reason}`;
  await services.audit.add([entryOf(action, "abandoned", actor, services.now().toISOString(), { reason })]);
  await services.actions.change(action, { owed: false, blocked: false, reason });
  await noticeActions(services);
  return actionOf(services, id);
}
