/** Requests a minute, by the variable that sets each limit. */
export const RATE_LIMITS = {
  MAZDA_RATE_LIMIT: 120_000,
  MAZDA_RATE_LIMIT_HUNTS: 3_000,
  MAZDA_RATE_LIMIT_WRONG_TOKENS: 300,
};
export type RateLimit = keyof typeof RATE_LIMITS;
export type RateLimitEnv = Partial<Record<RateLimit, string>>;

/** Null when it is not a limit. */
function readLimit(text: string): number | null {
  if (/^off$/i.test(text)) return Number.POSITIVE_INFINITY;
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : null;
}

/** A mistyped secret must neither lift the limit nor take the API down, so it leaves the default. */
export const perMinute = (env: RateLimitEnv, name: RateLimit): number =>
  readLimit(env[name]?.trim() ?? "") ?? RATE_LIMITS[name];

export const rateLimitFaults = (variables: Record<string, string>): string[] =>
  Object.keys(RATE_LIMITS)
    .filter((name) => variables[name] && readLimit(variables[name]) === null)
    .map((name) => `${name} must be the requests allowed a minute, such as 600, or off.`);
