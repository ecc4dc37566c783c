import { type Handler, handlerFor } from "../core/handler.ts";
import type { AccessDeps } from "./contracts/deps.ts";
import * as ops from "./operations.ts";
import { issueToken, openSession, resumeToken, revokeToken } from "./tokens.ts";

const handle = handlerFor<AccessDeps>();

export const handlers: Handler<AccessDeps>[] = [
  handle(ops.getMe, (_, { caller }) => ({ name: caller.name, role: caller.role, agent: caller.agent ?? undefined })),
  handle(ops.listTokens, (services, { query }) => services.credentials.tokens(query)),
  handle(ops.addToken, (services, { actor, input }) => issueToken(services, input, actor)),
  handle(ops.revokeToken, (services, { actor, params }) => revokeToken(services, params.id, actor)),
  handle(ops.resumeToken, (services, { actor, params }) => resumeToken(services, params.id, actor)),
  handle(ops.addSignInLink, async (services, { caller }) => ({
    path: `/sign-in?code=${await openSession(services, caller, "link")}`,
  })),
];
