import { z } from "zod";
import { type Categorisation, InBooks } from "../../../books/contracts/actions.ts";
import { Name } from "../../../books/contracts/editing.ts";
import { DEFAULT_ENTITY, EntityKey } from "../../../books/contracts/entities.ts";
import { job } from "../../../core/job.ts";
import { type Page, PageQuery } from "../../../core/page.ts";
import { InQuickBooks } from "../../../quickbooks/contracts/quickbooks.ts";
import { ACCOUNTING_MANAGER } from "./mailbox.ts";

export const ActionStatus = z.enum(["pending", "approved", "rejected", "done"]);
export type ActionStatus = z.infer<typeof ActionStatus>;

export const Basis = z.object({
  entity: z.string(),
  account: z.string().nullable(),
  figures: z.array(z.string()).describe("What the records said, in our words"),
});
export type Basis = z.infer<typeof Basis>;

/** A change that an agent suggested. Nothing comes of it until a person, or a person's blanket rule, approves. */
export const PendingAction = z.object({
  id: z.string(),
  agent: z.string(),
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  status: ActionStatus,
  books: InBooks,
  quickbooks: InQuickBooks,
  summary: z.string().describe("What approving it does, in our words and from the books"),
  impact_cents: z.int().min(0),
  basis: z.array(Basis).describe("For a break or a settlement: the figures that its approval is bound to"),
  message_id: z.string().nullable(),
  prepared_by: z.string(),
  created_at: z.iso.datetime(),
  decided_by: z.string().nullable(),
  decided_at: z.iso.datetime().nullable(),
  reason: z.string().nullable().describe("What it waits for, what went wrong, or why it was rejected"),
  reversed_at: z.iso.datetime().nullable(),
  // Written with the decision, so that a crash before the job is queued loses nothing.
  owed: z.boolean().describe("Its posting or its reversal has work left"),
});
export type PendingAction = z.infer<typeof PendingAction>;

export const ShownAction = PendingAction.extend({
  state: z.string().describe("What it has done so far, in sentences"),
  differs: z.boolean().describe("It has been taken back or changed on one side, and not on the other"),
}).meta({ id: "Action" });
export type ShownAction = z.infer<typeof ShownAction>;

/** For the person who decides on an agent's own figures. */
export function basisInWords({ basis }: Pick<PendingAction, "basis">): string | null {
  const figures = basis.flatMap((each) => each.figures);
  return figures.length > 0
    ? `The figures above are the agent's. By the records at the time, ${figures.join("; ")}.`
    : null;
}

export const ActionQuery = PageQuery.extend({
  status: ActionStatus.optional(),
  books: InBooks.optional(),
  quickbooks: InQuickBooks.optional(),
  agent: z.string().max(200).optional(),
});
export type ActionQuery = z.infer<typeof ActionQuery>;

export interface StoredAction extends PendingAction {
  /** The same for suggestions that would do the same, however they are worded. */
  fingerprint: string;
  /** Null when approving it only puts it on record. */
  posting: Categorisation | null;
  reversed_by: string | null;
  /** Set before QuickBooks is called, since a call that timed out may have gone through. */
  sent: boolean;
  /** A person must act on its `reason`. */
  blocked: boolean;
}

export const NewBlanketRule = z
  .strictObject({
    name: Name.describe("The audit log shows its approvals as rule:NAME"),
    agent: Name.default(ACCOUNTING_MANAGER),
    entity: EntityKey.default(DEFAULT_ENTITY),
    vendor: Name.nullable().default(null).describe("A key or a name; null for any"),
    category: Name.nullable().default(null).describe("A key or a name; null for any"),
    max_amount_cents: z.int().min(1).max(1e12).describe("In the entity's currency; no other currency matches"),
    min_confidence: z.number().min(0).max(1).default(0.9),
    recategorise: z.boolean().default(false).describe("Whether it may replace a category, and not only fill one in"),
  })
  .meta({ id: "NewBlanketRule" });
export type NewBlanketRule = z.infer<typeof NewBlanketRule>;

/** An operator's approval, given in advance, of the categories that fit it. */
export const BlanketRule = NewBlanketRule.extend({
  id: z.string(),
  created_by: z.string(),
  created_at: z.iso.datetime(),
  revoked_at: z.iso.datetime().nullable(),
}).meta({ id: "BlanketRule" });
export type BlanketRule = z.infer<typeof BlanketRule>;

export const actionJob = job(
  "action",
  z.object({ agent: z.string(), id: z.string() }),
  ({ id, agent }: Pick<PendingAction, "id" | "agent">) => [`action:${id}`, { agent, id }],
);

/** `mark` grows with each action that is filed. */
export interface ActionPile {
  count: number;
  mark: number;
}

export interface Actions {
  /** Ignored when the id is taken. */
  add(action: StoredAction): Promise<void>;
  get(id: string): Promise<StoredAction | null>;
  /** Oldest first. */
  alike(fingerprint: string): Promise<StoredAction[]>;
  /** Newest first. `settled`: only those that are decided, with nothing owed. */
  list(query: ActionQuery & { settled?: boolean; entity?: string; txn_id?: string }): Promise<Page<StoredAction>>;
  /** Null when it has been decided, finished or reversed since `seen` was read. */
  change(seen: StoredAction, to: Partial<StoredAction>): Promise<StoredAction | null>;
  owed(): Promise<StoredAction[]>;
  /** Marks as owed the approved actions that were stored with no `books` and `quickbooks`, so that a job finds out. */
  oweUncoded(): Promise<void>;
  waiting(): Promise<{ pending: ActionPile; blocked: ActionPile }>;

  /** False when a rule in force has the name. */
  addRule(rule: BlanketRule): Promise<boolean>;
  /** Newest first. */
  rules(options: { revoked: boolean }): Promise<BlanketRule[]>;
  /** Null when no rule in force has the id. */
  revokeRule(id: string, at: string): Promise<BlanketRule | null>;
}
