import { hex, sha256 } from "../core/digest.ts";
import { Refusal } from "../core/refusal.ts";
import type { Caller } from "../core/roles.ts";
import type { NewToken, Token } from "./contracts/access.ts";
import type { AccessDeps } from "./contracts/deps.ts";

export const LIFETIME_SECONDS = { link: 3_600, cookie: 30 * 86_400 };
/** The audit log gives these names to others than a token's holder. */
const RESERVED = ["operator", "webhook", "intake", "proposer", "experiment", "monitor", "reclassification", "fleet"];

/** 192 random bits, so a plain hash is as hard to reverse as the secret is to guess. */
const newSecret = (): string => hex(crypto.getRandomValues(new Uint8Array(24)));

export async function openSession(
  services: AccessDeps,
  { token_hash }: Caller,
  kind: keyof typeof LIFETIME_SECONDS,
): Promise<string> {
  const secret = newSecret();
  const expires_at = services.now().getTime() + LIFETIME_SECONDS[kind] * 1_000;
  await services.credentials.addSession({ hash: await sha256(secret), kind, token_hash, expires_at });
  return secret;
}

async function record(
  services: AccessDeps,
  actor: string,
  action: string,
  { id, name, role }: Token,
  entry = `${action}:${id}`,
): Promise<void> {
  const at = services.now().toISOString();
  await services.audit.add([{ id: entry, at, actor, action, subject: id, detail: { name, role } }]);
}

export async function issueToken(
  services: AccessDeps,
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

export async function resumeToken(services: AccessDeps, id: string, actor: string): Promise<Token> {
  const token = await services.credentials.resume(id);
  if (!token) throw new Refusal(404, `There is no suspended token ${id}.`);
  await record(services, actor, "token.resumed", token, services.newId("aud"));
  return token;
}

export async function revokeToken(services: AccessDeps, id: string, actor: string): Promise<Token> {
  const token = await services.credentials.revoke(id);
  if (!token) throw new Refusal(404, `There is no token ${id}.`);
  await record(services, actor, "token.revoked", token);
  return token;
}
