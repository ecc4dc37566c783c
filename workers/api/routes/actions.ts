import { z } from "@hono/zod-openapi";
import { addRule, revokeRule } from "../../../src/shared/agents/manager/actions/blanket.ts";
import { abandon, actionOf, decide, retry, reverse } from "../../../src/shared/agents/manager/actions/decide.ts";
import { differs, stateInWords } from "../../../src/shared/agents/manager/actions/state.ts";
import {
  ActionQuery,
  BlanketRule,
  NewBlanketRule,
  type PendingAction,
  ShownAction,
} from "../../../src/shared/agents/manager/contracts/actions.ts";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const actions = router();

/** Parsing drops the fields that only its job needs. */
const shown = (action: PendingAction): ShownAction =>
  ShownAction.parse({ ...action, state: stateInWords(action), differs: differs(action) });

const request = { params: IdParam };
const responses = { 200: jsonReply(ShownAction, "The action as it is now"), ...refusals };

actions.openapi(
  {
    method: "get",
    path: "/v1/actions",
    summary: "What agents have suggested, newest first",
    request: { query: ActionQuery },
    responses: { 200: jsonReply(pageOf(ShownAction), "A page of actions"), ...refusals },
  },
  async (c) => {
    const page = await c.var.services.actions.list(c.req.valid("query"));
    return c.json({ ...page, items: page.items.map(shown) }, 200);
  },
);

actions.openapi({ method: "get", path: "/v1/actions/{id}", summary: "One action", request, responses }, async (c) =>
  c.json(shown(await actionOf(c.var.services, c.req.valid("param").id)), 200),
);

actions.openapi(
  { method: "post", path: "/v1/actions/{id}/approve", summary: "Approve an action, and post it", request, responses },
  async (c) => c.json(shown(await decide(c.var.services, c.req.valid("param").id, "approved", c.var.actor)), 200),
);

actions.openapi(
  {
    method: "post",
    path: "/v1/actions/{id}/reject",
    summary: "Turn an action down",
    request: {
      ...request,
      body: { ...jsonBody(z.object({ reason: z.string().trim().max(1_000).nullish() })), required: false },
    },
    responses,
  },
  async (c) => {
    const [{ id }, { reason }] = [c.req.valid("param"), c.req.valid("json")];
    return c.json(shown(await decide(c.var.services, id, "rejected", c.var.actor, reason || null)), 200);
  },
);

actions.openapi(
  {
    method: "post",
    path: "/v1/actions/{id}/reverse",
    summary: "Put back what an approved action changed, in the books and in QuickBooks",
    request,
    responses,
  },
  async (c) => c.json(shown(await reverse(c.var.services, c.req.valid("param").id, c.var.actor)), 200),
);

actions.openapi(
  {
    method: "post",
    path: "/v1/actions/{id}/retry",
    summary: "Try a blocked action again now, or send to QuickBooks one that reached only the books",
    request,
    responses,
  },
  async (c) => c.json(shown(await retry(c.var.services, c.req.valid("param").id)), 200),
);

actions.openapi(
  {
    method: "post",
    path: "/v1/actions/{id}/abandon",
    summary: "Stop trying what is blocked, and leave QuickBooks as it is",
    request,
    responses,
  },
  async (c) => c.json(shown(await abandon(c.var.services, c.req.valid("param").id, c.var.actor)), 200),
);

actions.openapi(
  {
    method: "get",
    path: "/v1/blanket-rules",
    summary: "The rules that approve a suggested category in advance, newest first, revoked ones too",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(BlanketRule), "A page of rules"), ...refusals },
  },
  async (c) => c.json(slicePage(await c.var.services.actions.rules({ revoked: true }), c.req.valid("query")), 200),
);

actions.openapi(
  {
    method: "post",
    path: "/v1/blanket-rules",
    summary: "Approve in advance the categories that a live agent suggests within these limits",
    request: { body: jsonBody(NewBlanketRule) },
    responses: { 201: jsonReply(BlanketRule, "The rule"), ...refusals },
  },
  async (c) => {
    const wanted = c.req.valid("json");
    await createRuntime(c.var.services, wanted.agent);
    return c.json(await addRule(c.var.services, wanted, c.var.actor), 201);
  },
);

actions.openapi(
  {
    method: "delete",
    path: "/v1/blanket-rules/{id}",
    summary: "Revoke a blanket rule. What it has approved stays",
    request,
    responses: { 200: jsonReply(BlanketRule, "The revoked rule"), ...refusals },
  },
  async (c) => c.json(await revokeRule(c.var.services, c.req.valid("param").id, c.var.actor), 200),
);
