// How a category that an agent suggested, and a person approved, is posted to the books and taken back.
import { z } from "zod";
import { formatCents } from "../../core/money.ts";
import type { Edited } from "./editing.ts";

export const InBooks = z
  .enum(["not_applicable", "unchanged", "posted", "reversed", "changed", "superseded"])
  .describe("What the books have of it. Once posted, it may be `changed` by an edit or `superseded` by a later action");
export type InBooks = z.infer<typeof InBooks>;

/** What a suggestion is made on, and its approval is bound to. */
export interface Facts {
  amount_cents: number;
  currency: string;
  date: string;
  vendor_key: string | null;
  description: string | null;
}

/** A category for one transaction, with what the books said of it when it was suggested. */
export interface Categorisation extends Omit<Facts, "description"> {
  entity: string;
  txn_id: string;
  /** False for a purchase that only QuickBooks has. */
  in_books: boolean;
  /** Older suggestions kept no description. */
  description?: string | null;
  /** How often its reversal has been undone. */
  redone?: number;
  was: string | null;
  category: string;
  confidence: number;
}

const NAMES: Record<keyof Facts, string> = {
  amount_cents: "amount",
  currency: "currency",
  date: "date",
  vendor_key: "vendor",
  description: "description",
};

const shown = (value: string | number | null | undefined): string =>
  typeof value === "number" ? formatCents(value) : (value ?? "none");

/** What is no longer as a suggestion found it, in a sentence, or null. A fact that was not kept is not compared. */
export function changedFacts(then: Partial<Facts>, now: Partial<Facts>): string | null {
  const changes = (Object.keys(NAMES) as (keyof Facts)[])
    .filter((fact) => then[fact] !== undefined && then[fact] !== now[fact])
    .map((fact) => `its ${NAMES[fact]} was ${shown(then[fact])} and is now ${shown(now[fact])}`);
  return changes.length > 0 ? `The transaction has changed since the suggestion: ${changes.join("; ")}.` : null;
}

export interface BookStanding {
  books: InBooks;
  /** The change that took its category back, unless that has been undone. */
  reversal: { actor: string; at: string } | null;
}

/** The start of the actor's name where a blanket rule approved an action, and no person did. */
export const BY_RULE = "rule:";

export interface BookActions {
  /** Once for each action. Refuses a closed month. If the expense is not as `posting` says, it only gives the cause. */
  postCategory(action_id: string, posting: Categorisation, actor: string): Edited<{ outdated: string | null }>;
  actionStanding(action_id: string): Promise<BookStanding>;
  /**
   * Puts back what the action replaced. If it has not been posted, it never will be. A category chosen since is
   * refused or, for an `unfinished` action, which has no other way to end, left as it is.
   */
  reverseCategory(action_id: string, unfinished: boolean, actor: string): Edited<object>;
}
