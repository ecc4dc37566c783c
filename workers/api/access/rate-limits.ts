import type { Context } from "hono";
import { perMinute, type RateLimit } from "../../../src/shared/access/contracts/rate-limits.ts";
import { isLocal } from "../../../src/shared/app.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import { type Api, operationOf } from "../router.ts";
import { createAllowance } from "./allowance.ts";

const MOST_KEYS = 5_000;

// Counted in this isolate's memory, so that a limit costs no round trip.
// Apart, so that a flood of addresses cannot crowd out a caller's count.
const allowances = {
  MAZDA_RATE_LIMIT: createAllowance(MOST_KEYS),
  MAZDA_RATE_LIMIT_HUNTS: createAllowance(MOST_KEYS),
  MAZDA_RATE_LIMIT_WRONG_TOKENS: createAllowance(MOST_KEYS),
};

function count(c: Context<Api>, limit: RateLimit, key: string, what: string): void {
  const most = perMinute(c.env, limit);
  const seconds = allowances[limit](key, most, c.var.services.now().getTime());
  if (seconds === 0) return;
  const code = limit === "MAZDA_RATE_LIMIT_WRONG_TOKENS" ? "wrong_credentials" : undefined;
  throw new Refusal(
    429,
    `Too many ${what}: ${limit} allows ${most} a minute. Try again in ${seconds} s.`,
    seconds,
    code,
  );
}

/**
 * Cloudflare overwrites the header. Miniflare passes on whatever a client sends, but listens only on loopback, so there
 * all clients are one.
 */
const addressOf = (c: Context<Api>): string => (isLocal(c.env) ? "" : (c.req.header("cf-connecting-ip") ?? ""));

/** Call only once a credential is known to be wrong, so that nobody can lock out a right one. */
export const countWrongCredential = (c: Context<Api>): void =>
  count(c, "MAZDA_RATE_LIMIT_WRONG_TOKENS", addressOf(c), "wrong tokens, signatures or sign-ins from this address");

export function countRequest(c: Context<Api>, { name }: Caller): void {
  count(c, "MAZDA_RATE_LIMIT", name, `requests from ${name}`);
  if (operationOf(c)?.startsHunt) {
    count(c, "MAZDA_RATE_LIMIT_HUNTS", name, `escalations and hunts from ${name}`);
  }
}
