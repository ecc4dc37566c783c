import type { InQuickBooks } from "../../src/shared/agents/manager/contracts/actions.ts";
import { isRefusal, Refusal } from "../../src/shared/core/refusal.ts";
import { IntuitFault } from "../../src/shared/quickbooks/contracts/intuit.ts";
import type {
  CategoryPosting,
  ExtractedPurchase,
  PostingOutcome,
} from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { guardUnshared } from "./connecting.ts";
import type { Context } from "./context.ts";
import { currentExtracts, purchaseById, supersededSince } from "./extracts.ts";
import { companyOf, grantOf } from "./grant.ts";
import { accountOf, isUsable } from "./mappings.ts";
import { accountName, carryOut, findMove, forgetMove, look, type Move, saveMove } from "./moves.ts";
import { expenseMapping } from "./pairing.ts";
import { refreshState } from "./refresh.ts";

const NOTHING: PostingOutcome = { result: "not_connected" };

function outcomeOf({ seen, done }: Move): PostingOutcome {
  const now = accountName(done?.row ?? seen);
  const what = done?.changed ? `was moved from ${accountName(seen)} to ${now}` : `was on ${now} already`;
  return { result: "posted", detail: `QuickBooks purchase ${seen.id} ${what}.` };
}

/** For `catch`, around `post` and `reverse`. */
export function heldUp(error: unknown): PostingOutcome {
  if (error instanceof IntuitFault && (error.kind === "unavailable" || error.kind === "stale")) {
    return { result: "wait", reason: error.message, retry_after_seconds: error.retry_after_seconds };
  }
  if (error instanceof IntuitFault || isRefusal(error)) return { result: "blocked", reason: error.message };
  throw error;
}

/** Null when a person has said that the expense is not in QuickBooks. */
async function purchaseFor(context: Context, txn_id: string): Promise<ExtractedPurchase | null> {
  if (!currentExtracts(context)) {
    if (refreshState(context).refreshing) throw new IntuitFault("unavailable", "The first extracts are being read.");
    throw new Refusal(409, "There are no QuickBooks extracts yet. Refresh them.");
  }
  const named = purchaseById(context, txn_id);
  if (named) return named;
  const { mapped_by, purchase } = await expenseMapping(context, txn_id);
  if (!mapped_by) {
    throw new Refusal(409, `The expense ${txn_id} is not mapped to a purchase in QuickBooks that agrees with it.`);
  }
  return purchase;
}

function accountFor(context: Context, category: string): string {
  const account = accountOf(context, category);
  if (account && isUsable(account)) return account.id;
  throw new Refusal(409, `The category ${category} is not mapped to an active account in QuickBooks.`);
}

/** If the reversal went through, the posting begins anew from where it left the purchase. */
async function withdrawReversal(context: Context, action_id: string): Promise<void> {
  const begun = findMove(context, action_id, "reverse");
  if (!begun) return;
  const reversal = begun.sent ? (await look(context, begun)).move : begun;
  forgetMove(context, reversal);
  if (reversal.done) saveMove(context, { ...reversal, direction: "post", seen: reversal.done.row, done: null });
}

export async function post(
  context: Context,
  { action_id, txn_id, category, again }: CategoryPosting,
): Promise<PostingOutcome> {
  if (again) await withdrawReversal(context, action_id);
  let move = findMove(context, action_id, "post");
  if (move?.done) return outcomeOf(move);
  if (!move?.sent) {
    const company = companyOf(context);
    if (!company || !grantOf(context)) return NOTHING;
    await guardUnshared(context, company.id);
    // Until a request is on its way, a person can still put a wrong mapping right.
    const purchase = await purchaseFor(context, txn_id);
    if (!purchase) return { result: "not_there" };
    if (move?.seen.id !== purchase.id) {
      // A suggestion can wait for days, and a nightly refresh must not make someone's change look like what it saw.
      const suggested_at = await context.suggestedAt(action_id);
      const seen = (suggested_at && supersededSince(context, purchase.id, suggested_at)) || purchase;
      move = saveMove(context, { action_id, direction: "post", company_id: company.id, seen, sent: null, done: null });
    }
  }
  return outcomeOf(await carryOut(context, move, () => accountFor(context, category)));
}

export async function reverse(context: Context, action_id: string): Promise<PostingOutcome> {
  const reversal = findMove(context, action_id, "reverse");
  if (reversal?.done) return outcomeOf(reversal);
  const begun = findMove(context, action_id, "post");
  const posted = begun?.sent ? (await look(context, begun)).move : begun;
  const original = posted?.seen.account_id;
  if (!posted?.done?.changed || !original) {
    if (posted) forgetMove(context, posted);
    return NOTHING;
  }
  const back: Move = { ...posted, direction: "reverse", seen: posted.done.row, done: null };
  return outcomeOf(await carryOut(context, back, () => original));
}

export function standing(context: Context, action_id: string): InQuickBooks | null {
  const [posting, reversal] = [findMove(context, action_id, "post"), findMove(context, action_id, "reverse")];
  if (reversal?.done) return "reversed";
  if (reversal?.sent || posting?.sent) return "unconfirmed";
  return posting?.done ? "posted" : null;
}
