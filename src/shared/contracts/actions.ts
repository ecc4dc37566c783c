import { z } from "zod";
import { PageQuery } from "./page.ts";

export const ActionStatus = z.enum(["pending", "approved", "rejected", "done"]);
export type ActionStatus = z.infer<typeof ActionStatus>;

/** A change that an agent suggested. Nothing comes of it until a person, or a person's blanket rule, approves. */
export const PendingAction = z
  .object({
    id: z.string(),
    agent: z.string(),
    tool: z.string(),
    input: z.record(z.string(), z.unknown()),
    status: ActionStatus,
    summary: z.string().describe("What approving it does, in our words and from the books"),
    impact_cents: z.int().min(0),
    message_id: z.string().nullable(),
    prepared_by: z.string(),
    created_at: z.iso.datetime(),
    decided_by: z.string().nullable(),
    decided_at: z.iso.datetime().nullable(),
    reason: z.string().nullable().describe("What it waits for, what went wrong, or why it was rejected"),
    reversed_at: z.iso.datetime().nullable(),
  })
  .meta({ id: "Action" });
export type PendingAction = z.infer<typeof PendingAction>;

export const ActionQuery = PageQuery.extend({
  status: ActionStatus.optional(),
  agent: z.string().max(200).optional(),
});
export type ActionQuery = z.infer<typeof ActionQuery>;
