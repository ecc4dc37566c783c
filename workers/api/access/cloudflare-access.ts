import type { Context } from "hono";
import { createRemoteJWKSet, jwtVerify } from "jose";
import type { Caller } from "../../../src/shared/contracts/access.ts";
import { messageOf, Refusal } from "../../../src/shared/contracts/refusal.ts";
import type { Api } from "../router.ts";

/** Kept between requests. It fetches the keys again when it meets an unknown `kid`, as it must after a rotation. */
let keys: ReturnType<typeof createRemoteJWKSet> | undefined;

/** Access says who a person is. Their role is that of the token which is named by their e-mail address. */
export async function accessCaller(c: Context<Api>): Promise<Caller | null> {
  const { MAZDA_ACCESS_TEAM_URL: team, MAZDA_ACCESS_AUD: audience } = c.env;
  const assertion = c.req.header("cf-access-jwt-assertion");
  if (!team || !audience || !assertion) return null;
  const issuer = new URL(team).origin;
  keys ??= createRemoteJWKSet(new URL("/cdn-cgi/access/certs", issuer));
  const expected = { issuer, audience, algorithms: ["RS256"], requiredClaims: ["exp", "email"] };
  const { payload } = await jwtVerify(assertion, keys, expected).catch((error) => {
    throw new Refusal(401, `The Cloudflare Access assertion was refused: ${messageOf(error)}.`);
  });
  const name = String(payload.email);
  const caller = await c.var.services.credentials.holder({ name });
  if (!caller)
    throw new Refusal(403, `${name} has no role here. An operator gives one by issuing a token of that name.`);
  return caller;
}
