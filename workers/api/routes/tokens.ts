import { z } from "@hono/zod-openapi";
import { NewToken, Token } from "../../../src/shared/access/contracts/access.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { issueToken, openSession, resumeToken, revokeToken } from "../access/credentials.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const tokens = router();

tokens.openapi(
  {
    method: "get",
    path: "/v1/me",
    summary: "The caller's name and role",
    responses: { 200: jsonReply(NewToken, "The caller"), ...refusals },
  },
  (c) => c.json({ name: c.var.caller.name, role: c.var.caller.role }, 200),
);

tokens.openapi(
  {
    method: "get",
    path: "/v1/tokens",
    summary: "The named tokens, without their secrets",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(Token), "A page of tokens"), ...refusals },
  },
  async (c) => c.json(await c.var.services.credentials.tokens(c.req.valid("query")), 200),
);

tokens.openapi(
  {
    method: "post",
    path: "/v1/tokens",
    summary: "Issue a token",
    request: { body: jsonBody(NewToken) },
    responses: { 201: jsonReply(Token.extend({ token: z.string() }), "Its secret is shown this once"), ...refusals },
  },
  async (c) => c.json(await issueToken(c.var.services, c.req.valid("json"), c.var.actor), 201),
);

tokens.openapi(
  {
    method: "delete",
    path: "/v1/tokens/{id}",
    summary: "Revoke a token, and end its sessions",
    request: { params: IdParam },
    responses: { 200: jsonReply(Token, "Revoked"), ...refusals },
  },
  async (c) => c.json(await revokeToken(c.var.services, c.req.valid("param").id, c.var.actor), 200),
);

tokens.openapi(
  {
    method: "post",
    path: "/v1/tokens/{id}/resume",
    summary: "Let a token work again that a restore suspended",
    request: { params: IdParam },
    responses: { 200: jsonReply(Token, "Resumed"), ...refusals },
  },
  async (c) => c.json(await resumeToken(c.var.services, c.req.valid("param").id, c.var.actor), 200),
);

tokens.openapi(
  {
    method: "post",
    path: "/v1/sign-in-links",
    summary: "A link that signs a browser in as the caller, once, within an hour",
    responses: { 201: jsonReply(z.object({ path: z.string() }), "The link's path on this server"), ...refusals },
  },
  async (c) => c.json({ path: `/sign-in?code=${await openSession(c.var.services, c.var.caller, "link")}` }, 201),
);
