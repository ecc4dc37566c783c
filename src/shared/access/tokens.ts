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
  deps: AccessDeps,
  { token_hash }: Caller,
  kind: keyof typeof LIFETIME_SECONDS,
): Promise<string> {
  const secret = newSecret();
  const expires_at = deps.now().getTime() + LIFETIME_SECONDS[kind] * 1_000;
  await deps.credentials.addSession({ hash: await sha256(secret), kind, token_hash, expires_at });
  return secret;
}

/** A token is revoked once, however often that is asked for, so the entry's id is made from the deed. */
function record(
  deps: AccessDeps,
  actor: string,
  action: string,
  { id, name, role, agent }: Token,
  entry = `${action}:${id}`,
): Promise<void> {
  return deps.audit.add([
    {
      id: entry,
      at: deps.now().toISOString(),
      actor,
      action,
      subject: id,
      detail: { name, role, ...(agent && { agent }) },
    },
  ]);
}

export async function issueToken(
  deps: AccessDeps,
  wanted: NewToken,
  actor: string,
): Promise<Token & { token: string }> {
  if (wanted.agent && wanted.role !== "agent")
    throw new Refusal(422, "Only a token with the role agent can be held to one agent.");
  const secret = `mazda_${newSecret()}`;
  const token = {
    ...wanted,
    id: deps.newId("tok"),
    created_by: actor,
    created_at: deps.now().toISOString(),
    revoked_at: null,
    suspended_at: null,
  };
  if (RESERVED.includes(wanted.name.toLowerCase()) || !(await deps.credentials.addToken(token, await sha256(secret)))) {
    throw new Refusal(409, `The name "${wanted.name}" is taken. The audit log must tell its holders apart.`);
  }
  await record(deps, actor, "token.issued", token);
  return { ...token, token: secret };
}

export async function resumeToken(deps: AccessDeps, id: string, actor: string): Promise<Token> {
  const token = await deps.credentials.resume(id);
  if (!token) throw new Refusal(404, `There is no suspended token ${id}.`);
  await record(deps, actor, "token.resumed", token, deps.newId("aud"));
  return token;
}

export async function revokeToken(deps: AccessDeps, id: string, actor: string): Promise<Token> {
  const token = await deps.credentials.revoke(id);
  if (!token) throw new Refusal(404, `There is no token ${id}.`);
  await record(deps, actor, "token.revoked", token);
  return token;
}
