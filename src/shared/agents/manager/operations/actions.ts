import { z } from "zod";
import { operation, READERS } from "../../../core/operation.ts";
import { PageQuery, pageOf } from "../../../core/page.ts";
import { ActionQuery, BlanketRule, NewBlanketRule, ShownAction } from "../contracts/actions.ts";

export const listActions = operation({
  route: "GET /v1/actions",
  summary: "What agents have suggested, newest first",
  roles: READERS,
  query: ActionQuery,
  output: pageOf(ShownAction),
  replies: { 200: "A page of actions" },
});

export const getAction = operation({
  route: "GET /v1/actions/{id}",
  summary: "One action",
  roles: READERS,
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const approveAction = operation({
  route: "POST /v1/actions/{id}/approve",
  summary: "Approve an action, and post it",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const rejectAction = operation({
  route: "POST /v1/actions/{id}/reject",
  summary: "Turn an action down",
  roles: ["treasurer"],
  input: z.object({ reason: z.string().trim().max(1_000).nullish() }),
  optional: true,
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const reverseAction = operation({
  route: "POST /v1/actions/{id}/reverse",
  summary: "Put back what an approved action changed, in the books and in QuickBooks",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const retryAction = operation({
  route: "POST /v1/actions/{id}/retry",
  summary: "Try a blocked action again now, or send to QuickBooks one that reached only the books",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const abandonAction = operation({
  route: "POST /v1/actions/{id}/abandon",
  summary: "Stop trying what is blocked, and leave QuickBooks as it is",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const listBlanketRules = operation({
  route: "GET /v1/blanket-rules",
  summary: "The rules that approve a suggested category in advance, newest first, revoked ones too",
  roles: READERS,
  query: PageQuery,
  output: pageOf(BlanketRule),
  replies: { 200: "A page of rules" },
});

export const addBlanketRule = operation({
  route: "POST /v1/blanket-rules",
  summary: "Approve in advance the categories that a live agent suggests within these limits",
  roles: [],
  input: NewBlanketRule,
  output: BlanketRule,
  replies: { 201: "The rule" },
});

export const revokeBlanketRule = operation({
  route: "DELETE /v1/blanket-rules/{id}",
  summary: "Revoke a blanket rule. What it has approved stays",
  roles: [],
  output: BlanketRule,
  replies: { 200: "The revoked rule" },
});
