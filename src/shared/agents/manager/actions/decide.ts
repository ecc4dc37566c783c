import { Refusal } from "../../../core/refusal.ts";
import type { StoredAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { advanceAtOnce, entryOf, guardMonth, isConnected, noticeActions, postToBooks, reversalOf } from "./post.ts";
import { canBeAbandoned, isUnsent, stateInWords } from "./state.ts";

export async function actionOf({ actions }: ManagerDeps, id: string): Promise<StoredAction> {
  const action = await actions.get(id);
  if (!action) throw new Refusal(404, `There is no action ${id}. GET /v1/actions lists them.`);
  return action;
}

async function carryOut(services: ManagerDeps, action: StoredAction): Promise<StoredAction> {
  await advanceAtOnce(services, action);
  return actionOf(services, action.id);
}

/** The books compare the expense with the suggestion as they write. If it has changed, the approval is taken back. */
async function guardFacts(services: ManagerDeps, action: StoredAction): Promise<void> {
  const wait = await postToBooks(services, action);
  if (!wait?.outdated) return;
  const reason = `${wait.reason} Reject this one, and ask for a new suggestion.`;
  const undecided = { status: "pending", decided_by: null, decided_at: null, owed: false, blocked: false } as const;
  await services.actions.change(action, { ...undecided, reason });
  await noticeActions(services);
  throw new Refusal(409, `It was not approved. ${reason}`);
}

const plainName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export async function decide(
  services: ManagerDeps,
  id: string,
  status: "approved" | "rejected",
  actor: string,
  reason: string | null = null,
): Promise<StoredAction> {
  const action = await actionOf(services, id);
  if (status === "approved" && plainName(actor) === plainName(action.prepared_by)) {
    throw new Refusal(403, `${actor} prepared this action, and so cannot approve it.`);
  }
  const decision = { status, reason, decided_by: actor, decided_at: services.now().toISOString(), owed: true };
  const decided = action.status === "pending" && (await services.actions.change(action, decision));
  if (decided) {
    await guardFacts(services, decided);
    return carryOut(services, decided);
  }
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
export async function reverse(services: ManagerDeps, id: string, actor: string): Promise<StoredAction> {
  let action = await actionOf(services, id);
  guardReversal(action);
  const { posting } = action;
  if (posting?.in_books) await services.books(posting.entity).reverseCategory(id, action.status !== "done", actor);
  else if (posting && action.status === "done") await guardMonth(services, posting);

  for (;;) {
    const reversal = reversalOf(action.status, actor, services.now().toISOString());
    const reversed = await services.actions.change(action, reversal);
    if (reversed) return carryOut(services, reversed);
    action = await actionOf(services, id);
    // The action's job may have seen this very reversal in the books, and recorded it first.
    const inBooks = posting?.in_books ? await services.books(posting.entity).actionStanding(id) : null;
    if (inBooks?.reversal?.actor === actor && inBooks.reversal.at === action.reversed_at)
      return carryOut(services, action);
    guardReversal(action);
  }
}

/** Tries again what is unfinished, or sends to QuickBooks what ended in the books alone. */
export async function retry(services: ManagerDeps, id: string): Promise<StoredAction> {
  const action = await actionOf(services, id);
  if (action.owed) return carryOut(services, action);
  if (!action.posting || !isUnsent(action)) {
    throw new Refusal(409, `This action has nothing left to post. ${stateInWords(action)}`);
  }
  if (!(await isConnected(services, action.posting.entity))) {
    throw new Refusal(409, `Connect ${action.posting.entity} to QuickBooks first.`);
  }
  const quickbooks = action.quickbooks === "unconfirmed" ? "unconfirmed" : "not_sent";
  const reopened = await services.actions.change(action, { status: "approved", owed: true, reason: null, quickbooks });
  return reopened ? carryOut(services, reopened) : actionOf(services, id);
}

/** The way out when QuickBooks will never take it, such as for a purchase that was deleted there. */
export async function abandon(services: ManagerDeps, id: string, actor: string): Promise<StoredAction> {
  const action = await actionOf(services, id);
  if (!canBeAbandoned(action)) {
    throw new Refusal(
      409,
      "Only what is blocked on its way to QuickBooks can be abandoned. To call one off, reverse it.",
    );
  }
  const reason = `${actor} abandoned the change in QuickBooks. Check the purchase there by hand. ${action.reason}`;
  await services.audit.add([entryOf(action, "abandoned", actor, services.now().toISOString(), { reason })]);
  const status = action.status === "approved" ? "done" : action.status;
  await services.actions.change(action, { status, owed: false, blocked: false, reason });
  await noticeActions(services);
  return actionOf(services, id);
}
