// What follows a decision or a reversal. Every step may be repeated, so after a crash it simply begins again.
import { z } from "zod";
import { actionJob, type Categorisation, type StoredAction } from "../../../contracts/actions.ts";
import { STOPPED } from "../../../contracts/controls.ts";
import type { JobStep } from "../../../contracts/jobs.ts";
import type { PostingOutcome } from "../../../contracts/quickbooks.ts";
import { isRefusal, Refusal } from "../../../contracts/refusal.ts";
import type { Services } from "../../../contracts/services.ts";
import { auditAction, entryOf, noticeActions } from "./record.ts";

type Wait = { reason: string; wait_seconds: number | null; blocked: boolean };
/** Null when nothing is left to do. */
type Step = (services: Services, action: StoredAction, posting: Categorisation) => Promise<Wait | null>;

const IN_SHADOW = "QuickBooks is not changed until the agent is live.";

const waitFor = (reason: string): Wait => ({ reason, wait_seconds: null, blocked: false });
const blockedBy = (reason: string): Wait => ({ reason, wait_seconds: null, blocked: true });

export async function guardMonth(services: Services, { entity, date }: Categorisation): Promise<void> {
  const month = date.slice(0, 7);
  const { status } = await services.books(entity).month(month, []);
  if (status === "closed") throw new Refusal(409, `The month ${month} is closed. Reopen it first.`);
}

async function postToBooks(services: Services, action: StoredAction, posting: Categorisation): Promise<Wait | null> {
  try {
    if (posting.in_books)
      await services.books(posting.entity).postCategory(action.id, posting, action.decided_by ?? "");
    else if (!action.sent) await guardMonth(services, posting);
    return null;
  } catch (error) {
    if (isRefusal(error)) return blockedBy(error.message);
    throw error;
  }
}

async function waitAfter(services: Services, action: StoredAction, outcome: PostingOutcome): Promise<Wait | null> {
  if (outcome.result === "blocked") return blockedBy(outcome.reason);
  if (outcome.result === "wait") return { ...waitFor(outcome.reason), wait_seconds: outcome.retry_after_seconds };
  if (outcome.result === "posted") {
    const [event, actor] = action.reversed_by
      ? ["reversed_in_quickbooks", action.reversed_by]
      : ["posted_to_quickbooks", action.decided_by ?? ""];
    await services.audit.add([entryOf(action, event, actor, services.now().toISOString(), { detail: outcome.detail })]);
    return null;
  }
  const isNowhere = !action.reversed_at && !action.posting?.in_books;
  return isNowhere ? blockedBy("Only QuickBooks has this purchase, and it is not connected.") : null;
}

const sendToQuickBooks: Step = async (services, action, { entity, txn_id, category, in_books }) => {
  const company = services.quickbooks(entity);
  if (action.reversed_at) return waitAfter(services, action, await company.reverse(action.id));
  // It may have waited for days, and QuickBooks must not get a category that a person has since replaced.
  if (in_books && (await services.books(entity).expense(txn_id)).category !== category) {
    return blockedBy("The expense's category has been changed since, so it is not sent to QuickBooks.");
  }
  if (!(await services.actions.change(action, { sent: true }))) return waitFor("It has just been reversed.");
  return waitAfter(services, action, await company.post({ action_id: action.id, txn_id, category }));
};

async function post(services: Services, action: StoredAction, send: Step): Promise<Wait | null> {
  const { posting, status, reversed_at, sent } = action;
  if (!posting || (reversed_at ? !sent : status !== "approved")) return null;
  const { mode, stopped } = await services.agent(action.agent).controls();
  if (!reversed_at) {
    // With a rule's approval nobody is looking, so the kill switch holds back the books too.
    if (stopped && action.decided_by?.startsWith("rule:")) return waitFor(STOPPED);
    const wait = await postToBooks(services, action, posting);
    if (wait) return wait;
    if (!sent && !(await isConnected(services, posting.entity))) {
      return waitAfter(services, action, { result: "not_connected" });
    }
  }
  if (stopped) return waitFor(STOPPED);
  return mode === "live" ? send(services, action, posting) : waitFor(IN_SHADOW);
}

/** A lapsed connection counts: the posting must wait for it, and not be passed over. */
const isConnected = async (services: Services, entity: string): Promise<boolean> =>
  ["connected", "lapsed"].includes((await services.quickbooks(entity).connection()).status);

async function advance(services: Services, action: StoredAction, send: Step): Promise<Wait | null> {
  const { actions, audit } = services;
  await auditAction(services, action);
  const wait = await post(services, action, send);
  if (wait) await actions.change(action, { reason: wait.reason, blocked: wait.blocked });
  else if (action.status === "approved") {
    await audit.add([entryOf(action, "done", action.decided_by ?? "", services.now().toISOString())]);
    await actions.change(action, { status: "done", owed: false, blocked: false, reason: null });
  } else await actions.change(action, { owed: false, blocked: false, ...(action.reversed_at && { reason: null }) });
  await noticeActions(services);
  return wait;
}

/** Within a request. QuickBooks is left to the job, whose lease keeps a posting and its reversal in order. */
export async function advanceAtOnce(services: Services, action: StoredAction): Promise<void> {
  const wait = await advance(services, action, async () => waitFor("It is on its way to QuickBooks."));
  if (wait) await services.jobs.add([actionJob(action)]);
}

export async function advanceAction(services: Services, payload: unknown): Promise<JobStep> {
  const action = await services.actions.get(z.object({ id: z.string() }).parse(payload).id);
  return (action?.owed && (await advance(services, action, sendToQuickBooks))) || "done";
}

/** Queues again what a crash left between a decision and its job. */
export async function sweepActions(services: Services): Promise<void> {
  for (const action of await services.actions.owed()) await services.jobs.nudge(actionJob(action));
  await noticeActions(services);
}
