import type { Context, MiddlewareHandler } from "hono";
import { getCookie } from "hono/cookie";
import { timingSafeEqual } from "hono/utils/buffer";
import { getMe, signOut } from "../../../src/shared/access/operations.ts";
import { escalate } from "../../../src/shared/agents/suzuki/operations.ts";
import { sha256 } from "../../../src/shared/core/digest.ts";
import { allows, type Operation, pathOf } from "../../../src/shared/core/operation.ts";
import { isRefusal, Refusal } from "../../../src/shared/core/refusal.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import { uploadDocument } from "../../../src/shared/documents/operations/documents.ts";
import { addTraces } from "../../../src/shared/loop/operations.ts";
import { getStatus } from "../../../src/shared/work/operations.ts";
import { type Api, isStatic, operationOf } from "../router.ts";
import { accessCaller, assertionOf } from "./cloudflare-access.ts";
import { countRequest, countWrongCredential } from "./rate-limits.ts";
import { signer } from "./signature.ts";

export async function holderOf(c: Context<Api>, token_hash: string): Promise<Caller | null> {
  const own = c.env.MAZDA_TOKEN;
  if (own && (await timingSafeEqual(token_hash, await sha256(own))))
    return { name: "operator", role: "operator", token_hash };
  return c.var.services.credentials.holder({ hash: token_hash });
}

export async function holderOfCookie(c: Context<Api>, secret: string): Promise<Caller | null> {
  const token_hash = await c.var.services.credentials.session(await sha256(secret), "cookie");
  return token_hash === null ? null : holderOf(c, token_hash);
}

/** It stays in terminals, logs and the browser's history, so it works only once. */
export async function redeemLink(c: Context<Api>, code: string): Promise<Caller | null> {
  const token_hash = await c.var.services.credentials.endSession(await sha256(code), "link");
  return token_hash === null ? null : holderOf(c, token_hash);
}

export const COOKIE = "mazda_session";

/** A browser adds cookies, and Access its assertion, to a request that any other site may have started. */
export function refuseCrossSite(c: Context<Api>): void {
  if (c.req.method === "GET" || c.req.method === "HEAD") return;
  const site = c.req.header("sec-fetch-site");
  if (site ? site === "same-origin" : c.req.header("origin") === new URL(c.req.url).origin) return;
  throw new Refusal(403, "A signed-in browser may change things only from Mazda's own pages.");
}

async function identify(c: Context<Api>): Promise<Caller> {
  if (!c.env.MAZDA_TOKEN) throw new Refusal(401, "MAZDA_TOKEN is not set on this server, so it refuses every request.");
  const token = c.req.header("authorization")?.match(/^bearer +(\S+)$/i)?.[1];
  if (token) {
    const holder = await holderOf(c, await sha256(token));
    if (!holder) throw new Refusal(401, "The bearer token is not valid, or has been revoked.");
    return holder;
  }
  if (operationOf(c) === uploadDocument && c.req.header("webhook-signature")) return signer(c);

  const cookie = getCookie(c, COOKIE);
  const person = (cookie && (await holderOfCookie(c, cookie))) || (await accessCaller(c));
  if (!person) throw new Refusal(401, "Sign in first. A program sends the header `Authorization: Bearer TOKEN`.");
  refuseCrossSite(c);
  return person;
}

const offersCredential = (c: Context<Api>): boolean =>
  [c.req.header("authorization"), c.req.header("webhook-signature"), assertionOf(c), getCookie(c, COOKIE)].some(
    Boolean,
  );

/** These tell nothing of another agent or of the books. The spans' own handler says whose they are. */
const SHARED: Operation[] = [getMe, getStatus, addTraces, signOut];

function concerns(operation: Operation, path: string, agent: string): boolean {
  const at = pathOf(operation).split("/").indexOf("{agent}");
  return at < 0 ? SHARED.includes(operation) : path.split("/")[at] === agent;
}

/** Names the caller and checks their role and their rate, or refuses the request. */
export const authenticate: MiddlewareHandler<Api> = async (c, next) => {
  const operation = operationOf(c);
  if (operation?.roles === "anyone" || isStatic(c)) return next();
  // Callers probe it with a GET and no token, and take 405 to mean that the door is there.
  if (!operation && c.req.path === pathOf(escalate)) return next();
  const caller = await identify(c).catch((error) => {
    if (isRefusal(error) && error.status === 401 && offersCredential(c)) countWrongCredential(c);
    throw error;
  });
  countRequest(c, caller);
  if (operation && !allows(operation, caller.role)) {
    const roles = [...operation.roles, "operator"];
    throw new Refusal(403, `${caller.name} has the role ${caller.role}, and this takes: ${roles.join(", ")}.`);
  }
  if (operation && caller.agent && !concerns(operation, c.req.path, caller.agent)) {
    throw new Refusal(403, `The token of ${caller.name} is for the agent ${caller.agent} alone.`);
  }
  c.set("caller", caller);
  c.set("actor", caller.name);
  return next();
};
