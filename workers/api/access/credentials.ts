import type { Context } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import type { NewToken, Token } from "../../../src/shared/access/contracts/access.ts";
import { hex, sha256 } from "../../../src/shared/core/digest.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import type { Services } from "../../../src/shared/services.ts";
import type { Api } from "../router.ts";

export const LIFETIME_SECONDS = { link: 3_600, cookie: 30 * 86_400 };
/** The audit log gives these names to others than a token's holder. */
const RESERVED = ["operator", "webhook", "intake", "proposer", "experiment", "monitor", "reclassification", "fleet"];

/** 192 random bits, so a plain hash is as hard to reverse as the secret is to guess. */
const newSecret = (): string => hex(crypto.getRandomValues(new Uint8Array(24)));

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

export async function openSession(
  services: Services,
  { token_hash }: Caller,
  kind: keyof typeof LIFETIME_SECONDS,
): Promise<string> {
  const secret = newSecret();
  const expires_at = services.now().getTime() + LIFETIME_SECONDS[kind] * 1_000;
  await services.credentials.addSession({ hash: await sha256(secret), kind, token_hash, expires_at });
  return secret;
}

async function record(
  services: Services,
  actor: string,
  action: string,
  { id, name, role }: Token,
  entry = `${action}:${id}`,
): Promise<void> {
  const at = services.now().toISOString();
  await services.audit.add([{ id: entry, at, actor, action, subject: id, detail: { name, role } }]);
}

export async function issueToken(
  services: Services,
  wanted: NewToken,
  actor: string,
): Promise<Token & { token: string }> {
  const secret = `mazda_${newSecret()}`;
  const token = {
    ...wanted,
    id: services.newId("tok"),
    created_by: actor,
    created_at: services.now().toISOString(),
    revoked_at: null,
    suspended_at: null,
  };
  if (
    RESERVED.includes(wanted.name.toLowerCase()) ||
    !(await services.credentials.addToken(token, await sha256(secret)))
  ) {
    throw new Refusal(409, `The name "${wanted.name}" is taken. The audit log must tell its holders apart.`);
  }
  await record(services, actor, "token.issued", token);
  return { ...token, token: secret };
}

export async function resumeToken(services: Services, id: string, actor: string): Promise<Token> {
  const token = await services.credentials.resume(id);
  if (!token) throw new Refusal(404, `There is no suspended token ${id}.`);
  await record(services, actor, "token.resumed", token, services.newId("aud"));
  return token;
}

export async function revokeToken(services: Services, id: string, actor: string): Promise<Token> {
  const token = await services.credentials.revoke(id);
  if (!token) throw new Refusal(404, `There is no token ${id}.`);
  await record(services, actor, "token.revoked", token);
  return token;
}
