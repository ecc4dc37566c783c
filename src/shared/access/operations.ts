import { z } from "zod";
import { operation } from "../core/operation.ts";
import { PageQuery, pageOf } from "../core/page.ts";
import { NewToken, Token } from "./contracts/access.ts";

export const getMe = operation({
  route: "GET /v1/me",
  summary: "The caller's name and role",
  roles: ["uploader", "trainer", "agent", "viewer", "treasurer"],
  output: NewToken,
  replies: { 200: "The caller" },
});

export const listTokens = operation({
  route: "GET /v1/tokens",
  summary: "The named tokens, without their secrets",
  roles: [],
  query: PageQuery,
  output: pageOf(Token),
  replies: { 200: "A page of tokens" },
});

export const addToken = operation({
  route: "POST /v1/tokens",
  replyNotKept: true,
  summary: "Issue a token",
  roles: [],
  input: NewToken,
  output: Token.extend({ token: z.string() }),
  replies: { 201: "Its secret is shown this once" },
});

export const revokeToken = operation({
  route: "DELETE /v1/tokens/{id}",
  onFullDisk: true,
  summary: "Revoke a token, and end its sessions",
  roles: [],
  output: Token,
  replies: { 200: "Revoked" },
});

export const resumeToken = operation({
  route: "POST /v1/tokens/{id}/resume",
  summary: "Let a token work again that a restore suspended",
  roles: [],
  output: Token,
  replies: { 200: "Resumed" },
});

export const addSignInLink = operation({
  route: "POST /v1/sign-in-links",
  onFullDisk: true,
  whileRestoring: true,
  replyNotKept: true,
  summary: "A link that signs a browser in as the caller, once, within an hour",
  roles: ["viewer", "treasurer"],
  output: z.object({ path: z.string() }),
  replies: { 201: "The link's path on this server" },
});

export const signOut = operation({
  route: "POST /sign-out",
  onFullDisk: true,
  replyNotKept: true,
  summary: "End this browser's session",
  tags: ["pages"],
  roles: ["uploader", "trainer", "agent", "viewer", "treasurer"],
  output: z.object({ next: z.string() }),
  replies: { 200: "Signed out. The browser goes to `next`" },
});
