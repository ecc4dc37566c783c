import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import { createRemoteJWKSet, jwtVerify } from "jose";
import type { Session } from "../../../src/shared/access/contracts/access.ts";
import { sha256 } from "../../../src/shared/core/digest.ts";
import { messageOf, Refusal } from "../../../src/shared/core/refusal.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import type { Api } from "../router.ts";

/** Cloudflare answers it, and ends its own session. */
export const ACCESS_LOGOUT = "/cdn-cgi/access/logout";

/** Kept between requests. It fetches the keys again when it meets an unknown `kid`, as it must after a rotation. */
let keys: ReturnType<typeof createRemoteJWKSet> | undefined;

/** Access adds its header only where a policy applies. On a path that is bypassed, the same token comes in its cookie. */
export const assertionOf = (c: Context<Api>): string | undefined =>
  c.env.MAZDA_ACCESS_TEAM_URL && (c.req.header("cf-access-jwt-assertion") ?? getCookie(c, "CF_Authorization"));

/** The browser's session at Access, in the form in which it is recorded once it has ended. Null when it has none. */
export async function accessSession(c: Context<Api>): Promise<(Session & { email: string }) | null> {
  const { MAZDA_ACCESS_TEAM_URL: team, MAZDA_ACCESS_AUD: audience } = c.env;
  const assertion = assertionOf(c);
  if (!team || !audience || !assertion) return null;
  const issuer = new URL(team).origin;
  keys ??= createRemoteJWKSet(new URL("/cdn-cgi/access/certs", issuer));
  const expected = { issuer, audience, algorithms: ["RS256"], requiredClaims: ["exp", "email"] };
  const { payload } = await jwtVerify(assertion, keys, expected).catch((error) => {
    throw new Refusal(401, `The Cloudflare Access assertion was refused: ${messageOf(error)}.`);
  });
  // Without the signature, which can be spelt in several ways.
  const hash = await sha256(assertion.slice(0, assertion.lastIndexOf(".")));
  const expires_at = Math.ceil(Number(payload.exp)) * 1_000;
  return { hash, kind: "signed_out", token_hash: "", expires_at, email: String(payload.email) };
}

/** Access says who a person is. Their role is that of the token which is named by their e-mail address. */
export async function accessCaller(c: Context<Api>): Promise<Caller | null> {
  const session = await accessSession(c);
  if (!session) return null;
  const { credentials } = c.var.services;
  const name = session.email;
  const [ended, caller] = await Promise.all([
    credentials.session(session.hash, "signed_out"),
    credentials.holder({ name }),
  ]);
  if (ended !== null)
    throw new Refusal(401, `You have signed out. To come back through Access, open ${ACCESS_LOGOUT}.`);
  if (!caller) {
    throw new Refusal(403, `${name} has no role here. An operator gives one by issuing a token of that name.`);
  }
  return caller;
}
