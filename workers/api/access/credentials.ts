import type { Context } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { sha256 } from "../../../src/shared/core/digest.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import type { Api } from "../router.ts";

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
