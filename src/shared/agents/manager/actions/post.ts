import { BY_RULE, type Categorisation, changedFacts } from "../../../books/contracts/actions.ts";
import type { JobStep } from "../../../core/job.ts";
import { isRefusal, Refusal } from "../../../core/refusal.ts";
import { counted } from "../../../core/wording.ts";
import { STOPPED } from "../../../loop/contracts/controls.ts";
import type { InQuickBooks, PostingOutcome } from "../../../quickbooks/contracts/quickbooks.ts";
import type { AuditEntry } from "../../../work/contracts/audit.ts";
import type { StandingNotice } from "../../../work/contracts/notices.ts";
import { actionJob, type StoredAction } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { basisOf, changedBasis } from "./basis.ts";
import { purchaseFacts } from "./find.ts";
import { mayBeInQuickBooks } from "./state.ts";

/** The other events come again when a reversal is undone. */
const ONCE = ["suggested", "approved", "rejected"];

export function entryOf(action: StoredAction, event: string, actor: string, at: string, detail = {}): AuditEntry {
  const { id, agent, tool, summary, impact_cents, posting } = action;
  const about = { agent, tool, summary, impact_cents, ...detail };
  const round = posting?.redone && !ONCE.includes(event) ? `:${posting.redone}` : "";
  return { id: `${id}:${event}${round}`, at, actor, action: `action.${event}`, subject: id, detail: about };
}

/** The entries follow from the action's row, so whoever finds it owed can write those that a crash left out. */
export function auditAction({ audit }: ManagerDeps, action: StoredAction): Promise<void> {
  const { status, input, message_id, reason, decided_by, decided_at, reversed_by, reversed_at } = action;
  const entries = [entryOf(action, "suggested", action.prepared_by, action.created_at, { input, message_id })];
  if (decided_by && decided_at) {
    const isRejection = status === "rejected" && !reversed_at;
    const [event, detail] = isRejection ? ["rejected", { reason }] : ["approved", {}];
    entries.push(entryOf(action, event, decided_by, decided_at, detail));
  }
  if (reversed_by && reversed_at) entries.push(entryOf(action, "reversed", reversed_by, reversed_at));
  return audit.add(entries);
}

export async function noticeActions({ actions, notices }: ManagerDeps): Promise<void> {
  const { pending, blocked } = await actions.waiting();
  const path = "/manager/actions";
  const piles: (StandingNotice & { count: number })[] = [
    {
      id: "actions:pending",
      kind: "approval",
      title: `${counted(pending.count, "suggestion awaits", "suggestions await")} approval`,
      detail:
        "Nothing changes until a treasurer or an operator approves. They are on the Manager page, under Actions. Or run: mazda actions",
      path,
      ...pending,
    },
    {
      id: "actions:blocked",
      kind: "held",
      title: `${counted(blocked.count, "action is", "actions are")} blocked`,
      detail:
        "The books and QuickBooks may differ. Each says why. Mend the cause and retry it, reverse it, or abandon it.",
      path,
      ...blocked,
    },
  ];
  await notices.stand(
    "actions:",
    piles.flatMap(({ count, ...notice }) => (count > 0 ? [notice] : [])),
  );
}

/** `outdated`: the transaction is no longer what the suggestion was made on. */
type Wait = { reason: string; wait_seconds: number | null; blocked: boolean; outdated?: true };
/** With no wait, nothing is left to do. */
type Progress = { wait?: Wait; quickbooks?: InQuickBooks };
type Send = (services: ManagerDeps, action: StoredAction, posting: Categorisation) => Promise<Progress>;

const IN_SHADOW = "QuickBooks is not changed until the agent is live.";
const LEFT_BEHIND =
  "An edit of an expense is not sent to QuickBooks. Approve a suggestion of its new category, or put the purchase right there and abandon this.";

const waitFor = (reason: string): Wait => ({ reason, wait_seconds: null, blocked: false });
const blockedBy = (reason: string): Wait => ({ reason, wait_seconds: null, blocked: true });
const outdatedBy = (reason: string): Wait => ({ ...blockedBy(reason), outdated: true });
const OVERTAKEN: Wait = { reason: "It has just been changed.", wait_seconds: 1, blocked: false };

export async function guardMonth(services: ManagerDeps, { entity, date }: Categorisation): Promise<void> {
  const month = date.slice(0, 7);
  const { status } = await services.books(entity).month(month, []);
  if (status === "closed") throw new Refusal(409, `The month ${month} is closed. Reopen it first.`);
}

/** A lapsed connection counts: the posting must wait for it, and not be passed over. */
export const isConnected = async (services: ManagerDeps, entity: string): Promise<boolean> =>
  ["connected", "lapsed"].includes((await services.quickbooks(entity).connection()).status);

/** By the extracts. The purchase itself is compared when it is written. */
async function purchaseChanged(services: ManagerDeps, posting: Categorisation): Promise<string | null> {
  const company = services.quickbooks(posting.entity);
  const purchase = await company.purchase(posting.txn_id);
  if (!purchase) return `The QuickBooks extracts no longer have the purchase ${posting.txn_id}.`;
  const paired = await company.expenseOf(posting.txn_id);
  if (paired) return `The purchase has been paired with the expense ${paired} since the suggestion.`;
  return changedFacts(posting, purchaseFacts(posting.txn_id, purchase));
}

export async function postToBooks(services: ManagerDeps, action: StoredAction): Promise<Wait | null> {
  const { id, agent, posting, basis, status, reversed_at, decided_by } = action;
  if (status !== "approved" || reversed_at || mayBeInQuickBooks(action)) return null;
  if (!posting) {
    const outdated = changedBasis(basis, await basisOf(services, basis));
    return outdated ? outdatedBy(outdated) : null;
  }
  // With a rule's approval nobody is looking, so the kill switch holds back the books too.
  if (decided_by?.startsWith(BY_RULE) && (await services.agent(agent).controls()).stopped) return waitFor(STOPPED);
  try {
    const outdated = posting.in_books
      ? (await services.books(posting.entity).postCategory(id, posting, decided_by ?? "")).outdated
      : await purchaseChanged(services, posting);
    if (outdated) return outdatedBy(outdated);
    if (!posting.in_books) await guardMonth(services, posting);
    return null;
  } catch (error) {
    if (isRefusal(error)) return blockedBy(error.message);
    throw error;
  }
}

/** How the record must change to agree with the books, where a person may have undone the category or the undoing. */
async function followBooks(services: ManagerDeps, action: StoredAction): Promise<Partial<StoredAction>> {
  const { id, posting, status, reversed_at } = action;
  if (!posting?.in_books) return { books: "not_applicable" };
  const { books, reversal } = await services.books(posting.entity).actionStanding(id);
  if (reversal && !reversed_at) return { books, ...reversalOf(status, reversal.actor, reversal.at) };
  if (books !== "posted" || !reversed_at) return { books };
  const again = { ...posting, redone: (posting.redone ?? 0) + 1 };
  return { books, status: "approved", reversed_by: null, reversed_at: null, posting: again };
}

/** One that never got to `done` must not look as if it had. */
export const reversalOf = (status: StoredAction["status"], actor: string, at: string): Partial<StoredAction> => ({
  ...{ status: status === "done" ? "done" : "rejected", reversed_by: actor, reversed_at: at },
  ...{ owed: true, blocked: false, reason: null },
});

async function askQuickBooks(services: ManagerDeps, action: StoredAction): Promise<InQuickBooks> {
  const { id, posting, sent, quickbooks } = action;
  const standing = posting && sent ? await services.quickbooks(posting.entity).standing(id) : null;
  return standing ?? (mayBeInQuickBooks(action) ? "not_sent" : quickbooks);
}

async function progressOf(services: ManagerDeps, action: StoredAction, outcome: PostingOutcome): Promise<Progress> {
  if (outcome.result === "blocked") return { wait: blockedBy(outcome.reason) };
  if (outcome.result === "wait") {
    return { wait: { ...waitFor(outcome.reason), wait_seconds: outcome.retry_after_seconds } };
  }
  if (outcome.result === "posted") {
    const [event, actor] = action.reversed_by
      ? ["reversed_in_quickbooks", action.reversed_by]
      : ["posted_to_quickbooks", action.decided_by ?? ""];
    await services.audit.add([entryOf(action, event, actor, services.now().toISOString(), { detail: outcome.detail })]);
    return {};
  }
  if (action.reversed_at) return {};
  if (outcome.result === "not_there") return { quickbooks: "not_applicable" };
  if (action.posting?.in_books) return { quickbooks: "not_connected" };
  return { wait: blockedBy("Only QuickBooks has this purchase, and it is not connected.") };
}

const sendToQuickBooks: Send = async (services, action, posting) => {
  const { entity, txn_id, category, in_books, redone } = posting;
  const company = services.quickbooks(entity);
  if (in_books && !mayBeInQuickBooks(action)) {
    // It may have waited for weeks, and an expense with other facts may be another purchase.
    const outdated = changedFacts(
      { ...posting, description: undefined },
      await services.books(entity).getExpense({ id: txn_id }),
    );
    if (outdated) return { wait: outdatedBy(`${outdated} It is not sent to QuickBooks.`) };
  }
  const quickbooks = action.reversed_at ? action.quickbooks : "unconfirmed";
  const sending = await services.actions.change(action, { sent: true, quickbooks });
  if (!sending) return { wait: OVERTAKEN };
  const outcome = await (action.reversed_at
    ? company.reverse(action.id)
    : company.post({ action_id: action.id, txn_id, category, again: Boolean(redone) }));
  return { quickbooks: await askQuickBooks(services, sending), ...(await progressOf(services, action, outcome)) };
};

async function settleQuickBooks(services: ManagerDeps, action: StoredAction, send: Send): Promise<Progress> {
  const { posting, status, books, reversed_at } = action;
  const isThere = mayBeInQuickBooks(action);
  if (!posting || (reversed_at && !isThere)) return {};
  if (!reversed_at) {
    if (books === "changed" && isThere) return { wait: blockedBy(LEFT_BEHIND) };
    if (status !== "approved" || books === "superseded") return {};
    if (books === "unchanged" || books === "reversed") return { wait: blockedBy("It has been reversed in the books.") };
    if (!isThere && !(await isConnected(services, posting.entity))) {
      return progressOf(services, action, { result: "not_connected" });
    }
    if (books === "changed") {
      return { wait: blockedBy("The expense has been changed since, so its category is not sent to QuickBooks.") };
    }
  }
  const { mode, stopped } = await services.agent(action.agent).controls();
  if (mode === "live" && !stopped) return send(services, action, posting);
  // A reversal that is held back leaves QuickBooks wrong, which a person must be told.
  return { wait: (reversed_at ? blockedBy : waitFor)(stopped ? STOPPED : IN_SHADOW) };
}

async function advance(services: ManagerDeps, seen: StoredAction, send: Send): Promise<Wait | null> {
  const { actions, audit } = services;
  await auditAction(services, seen);
  const refused = await postToBooks(services, seen);
  const followed = await followBooks(services, seen);
  const hasMoved = followed.books !== seen.books || "reversed_at" in followed;
  if (!seen.owed && !hasMoved) return null;
  const quickbooks = await askQuickBooks(services, seen);
  const action = await actions.change(seen, { ...followed, quickbooks, ...(hasMoved && { owed: true }) });
  if (!action) return OVERTAKEN;
  if (!action.owed) return null;
  if (action.reversed_at !== seen.reversed_at) await auditAction(services, action);

  const isRefused = refused && !action.reversed_at;
  const { wait = null, ...reached } = isRefused ? { wait: refused } : await settleQuickBooks(services, action, send);
  const ended = { ...reached, owed: false, blocked: false };
  if (wait) await actions.change(action, { ...reached, reason: wait.reason, blocked: wait.blocked });
  else if (action.status === "approved") {
    await audit.add([entryOf(action, "done", action.decided_by ?? "", services.now().toISOString())]);
    await actions.change(action, { ...ended, status: "done", reason: null });
  } else {
    const isRejection = action.status === "rejected" && !action.reversed_at;
    await actions.change(action, { ...ended, reason: isRejection ? action.reason : null });
  }
  await noticeActions(services);
  return wait;
}

/** Within a request. QuickBooks is left to the job, whose lease keeps a posting and its reversal in order. */
export async function advanceAtOnce(services: ManagerDeps, action: StoredAction): Promise<void> {
  const wait = await advance(services, action, async () => ({ wait: waitFor("It is on its way to QuickBooks.") }));
  if (wait) await services.jobs.add([actionJob(action)]);
}

export async function advanceAction(services: ManagerDeps, id: string): Promise<JobStep> {
  const action = await services.actions.get(id);
  return (action && action.status !== "pending" && (await advance(services, action, sendToQuickBooks))) || "done";
}

/** Queues again what a crash left between a decision and its job. */
export async function sweepActions(services: ManagerDeps): Promise<void> {
  await services.actions.oweUncoded();
  for (const action of await services.actions.owed()) await services.jobs.nudge(actionJob(action));
  await noticeActions(services);
}
