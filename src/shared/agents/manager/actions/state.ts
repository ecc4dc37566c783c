// What an action has done so far. The page, the command and the manager's answers all take their words from here.

import type { InBooks } from "../../../books/contracts/actions.ts";
import type { InQuickBooks } from "../../../quickbooks/contracts/quickbooks.ts";
import type { PendingAction, StoredAction } from "../contracts/actions.ts";

type ActionState = Pick<PendingAction, "status" | "books" | "quickbooks" | "reversed_at" | "owed">;

const BOOKS: Record<InBooks, string | null> = {
  not_applicable: null,
  unchanged: "The books have not been changed.",
  posted: "It is in the books.",
  reversed: "It has been taken out of the books.",
  changed: "It was put in the books, but the expense has been changed since.",
  superseded: "It was put in the books, and a later action has replaced it.",
};

const QUICKBOOKS: Record<InQuickBooks, string | null> = {
  not_applicable: null,
  not_connected: "It was not sent to QuickBooks, which was not connected.",
  not_sent: "QuickBooks has not been changed.",
  unconfirmed: "Whether QuickBooks has it is not confirmed yet.",
  posted: "It is in QuickBooks.",
  reversed: "It has been taken out of QuickBooks.",
};

export const mayBeInQuickBooks = ({ quickbooks }: ActionState): boolean =>
  quickbooks === "posted" || quickbooks === "unconfirmed";

/** Whether it ended in the books alone, and can still be sent. */
export const isUnsent = ({ status, books, quickbooks, reversed_at, owed }: ActionState): boolean =>
  status === "done" && !owed && !reversed_at && books === "posted" && quickbooks !== "posted";

/** Whether only QuickBooks holds it up, so that giving up leaves the books as they should be. */
export const canBeAbandoned = ({ books, reversed_at, owed, blocked }: StoredAction): boolean =>
  owed && blocked && (reversed_at !== null || books === "posted" || books === "changed");

/** Whether QuickBooks has a category that was taken back or changed here, or lacks one that was put back. */
export function differs({ books, quickbooks, reversed_at }: ActionState): boolean {
  if (quickbooks === "reversed") return books === "posted";
  return quickbooks === "posted" && (reversed_at !== null || books === "changed");
}

function decisionInWords({ status, reversed_at, owed }: ActionState): string {
  if (reversed_at) return owed ? "It is being reversed." : "It was reversed.";
  return status === "approved" ? "It was approved, and is not finished." : "It was approved.";
}

/** Whole sentences, made from the record's codes alone. They hold no figure and nobody's own text. */
export function stateInWords(action: ActionState): string {
  const { status, books, quickbooks, reversed_at } = action;
  if (status === "pending") return "It waits for a person's approval. Nothing has changed yet.";
  if (status === "rejected" && !reversed_at) return "It was rejected. Nothing has changed.";
  const decision = decisionInWords(action);
  if (books === "not_applicable" && quickbooks === "not_applicable") {
    return `${decision} It is only on record: no money moved, and the books have not been changed.`;
  }
  const there =
    books === "superseded" && quickbooks === "posted" ? "It had reached QuickBooks." : QUICKBOOKS[quickbooks];
  const difference = differs(action) && (books === "not_applicable" ? null : "The books and QuickBooks differ.");
  return [decision, BOOKS[books], there, difference].filter(Boolean).join(" ");
}
