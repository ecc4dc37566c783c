// The api's one router, and the operations that are declared on it.
import { type Context, type Handler, Hono } from "hono";
import { matchedRoutes } from "hono/route";
import type { App, Env } from "../../src/shared/app.ts";
import { methodOf, type Operation, pathOf } from "../../src/shared/core/operation.ts";
import type { Caller } from "../../src/shared/core/roles.ts";

export interface Api {
  Bindings: Env;
  Variables: { services: App; caller: Caller; actor: string };
}

export const router = new Hono<Api>();

/** By "METHOD /path", as Hono spells a path. */
export const declared = new Map<string, Operation>();

export function route(operation: Operation, ...handlers: [Handler<Api>, ...Handler<Api>[]]): void {
  const [method, path] = [methodOf(operation), pathOf(operation).replace(/\{(\w+)\}/g, ":$1")];
  declared.set(`${method} ${path}`, operation);
  for (const handler of handlers) router.on(method, path, handler);
}

/** Undefined where the answer will be 404 or 405. */
export const operationOf = (c: Context<Api>): Operation | undefined =>
  matchedRoutes(c)
    .map(({ method, path }) => declared.get(`${method} ${path}`))
    .find(Boolean);

/** The API's description and the pages' assets, which are the same for everyone. */
export const isStatic = ({ req }: Context): boolean => /^\/(openapi\.json|assets\/[\w.]+)$/.test(req.path);

/** Whether the path is the API's and no page's, even if there is nothing at it. */
export const isApiPath = ({ req }: Context): boolean => /^\/v\d+\//.test(req.path);
