import { and, eq, type SQL } from "drizzle-orm";
import { isRefusal, Refusal } from "../../src/shared/core/refusal.ts";
import { HALTED } from "../../src/shared/loop/contracts/controls.ts";
import { IntuitFault, type LivePurchase } from "../../src/shared/quickbooks/contracts/intuit.ts";
import type {
  CategoryPosting,
  ExtractedPurchase,
  InQuickBooks,
  PostingOutcome,
} from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { guardUnshared } from "./connecting.ts";
import { audit, type Context } from "./context.ts";
import { currentExtracts, purchaseById, replacePurchase, supersededSince } from "./extracts.ts";
import { companyOf, grantOf, withCompany } from "./grant.ts";
import { accountOf, isUsable } from "./mappings.ts";
import { expenseMapping } from "./pairing.ts";
import { refreshState } from "./refresh.ts";
import { moves } from "./tables.ts";

const STALE_TRIES = 3;

type Direction = "post" | "reverse";

/** One purchase's way from one account to another. */
export interface Move {
  action_id: string;
  direction: Direction;
  company_id: string;
  /** What the move was decided on. It is never updated, so a later extract cannot excuse someone's change. */
  seen: ExtractedPurchase;
  /** A request that may have arrived. */
  sent: { id: string; body: string; sync_token: string; account_id: string } | null;
  /** `changed` is false when the purchase was on the account already. */
  done: { row: ExtractedPurchase; changed: boolean } | null;
}

const isMove = (action_id: string, direction: Direction): SQL | undefined =>
  and(eq(moves.action_id, action_id), eq(moves.direction, direction));

const findMove = ({ db }: Context, action_id: string, direction: Direction): Move | null =>
  db.select().from(moves).where(isMove(action_id, direction)).get()?.move ?? null;

function forgetMove({ db }: Context, { action_id, direction }: Move): void {
  db.delete(moves).where(isMove(action_id, direction)).run();
}

function saveMove({ db }: Context, move: Move): Move {
  const row = { action_id: move.action_id, direction: move.direction, move };
  db.insert(moves)
    .values(row)
    .onConflictDoUpdate({ target: [moves.action_id, moves.direction], set: row })
    .run();
  return move;
}

const accountName = (row: ExtractedPurchase): string => row.account ?? `account ${row.account_id}`;

function finish(context: Context, move: Move, row: ExtractedPurchase, changed: boolean): Move {
  const { action_id, direction, seen, sent } = move;
  replacePurchase(context, row);
  if (changed) {
    const detail = { action_id, purchase_id: row.id, from: seen.account_id, to: row.account_id, request_id: sent?.id };
    audit(context, "quickbooks", direction === "post" ? "posted" : "reversed", detail);
  }
  return saveMove(context, { ...move, sent: null, done: { row, changed } });
}

/** Reads the purchase afresh, and finishes the move if a request whose answer was lost went through. */
async function look(context: Context, move: Move): Promise<{ move: Move; live: LivePurchase }> {
  if (move.company_id !== companyOf(context)?.id) {
    throw new IntuitFault("refused", "It belongs to the QuickBooks company that was connected before this one.");
  }
  const live = await withCompany(context, (api) => api.purchase(move.seen.id));
  const arrived = move.sent !== null && live.row.account_id === move.sent.account_id;
  return { live, move: arrived ? finish(context, move, live.row, true) : move };
}

/** Why a person must look before anything is sent. */
function obstacle({ seen, sent }: Move, { row, sync_token }: LivePurchase): string | null {
  const left = "so it is left as it is. Refresh the extracts and decide again";
  if (row.account_id === null) return "is split over several accounts, or buys items. Change it in QuickBooks";
  if (row.account_id !== seen.account_id) return `was moved to ${accountName(row)} in QuickBooks meanwhile, ${left}`;
  if ((["amount_cents", "currency", "date", "payee"] as const).some((fact) => row[fact] !== seen[fact])) {
    return `was given another amount, date or payee in QuickBooks meanwhile, ${left}`;
  }
  // Each save adds one to the token. After two, ours may have gone through and a person may have put it back.
  const unclear = sent !== null && !(Number(sync_token) - Number(sent.sync_token) <= 1);
  return unclear ? `was edited in QuickBooks while an answer was missing, ${left}` : null;
}

async function send(context: Context, move: Move, live: LivePurchase, account_id: string): Promise<Move> {
  const body = live.movedTo(account_id);
  const repeated = move.sent?.body === body ? move.sent : null;
  const sent = repeated ?? { id: context.clock.newId("mazda"), body, sync_token: live.sync_token, account_id };
  const sending = saveMove(context, { ...move, sent });
  await context.storage.sync();
  try {
    const { row } = await withCompany(context, (api) => api.update(sent));
    if (row.account_id === account_id) return finish(context, sending, row, true);
    throw new IntuitFault("refused", `QuickBooks took the update, but did not move purchase ${row.id}.`);
  } catch (error) {
    // A refused id is spent: sent again, it would get the same refusal. But a token may be stale from our own earlier request.
    if (error instanceof IntuitFault && error.kind !== "unavailable") {
      saveMove(context, { ...move, sent: error.kind === "refused" ? null : move.sent });
    }
    throw error;
  }
}

/** Gives the finished move, or throws an `IntuitFault`. `target` is asked only when something is left to do. */
async function carryOut(context: Context, begun: Move, target: () => string): Promise<Move> {
  for (let tries = 1; ; tries++) {
    const { move, live } = await look(context, findMove(context, begun.action_id, begun.direction) ?? begun);
    if (move.done) return move;
    const account_id = target();
    if (live.row.account_id === account_id) return finish(context, move, live.row, false);
    const reason = obstacle(move, live);
    if (reason) throw new IntuitFault("refused", `Purchase ${live.row.id} ${reason}.`);
    // The job looked too, but its turn, a renewal and the read may have taken minutes since.
    if (await context.isHalted(move.action_id)) throw new IntuitFault("unavailable", HALTED, 0);
    try {
      return await send(context, move, live, account_id);
    } catch (error) {
      if (!(error instanceof IntuitFault && error.kind === "stale") || tries === STALE_TRIES) throw error;
    }
  }
}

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
