import type { MiddlewareHandler } from "hono";

const NOTHING = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";
const PAGE = `${NOTHING}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'`;
/** A report is one file, so its style is inline. It has no script. */
const REPORT = `${NOTHING}; style-src 'unsafe-inline'; form-action 'none'`;

/** Fills in what a route did not set itself. */
export const protect: MiddlewareHandler = async (c, next) => {
  await next();
  const defaults = {
    "content-security-policy": c.req.path.startsWith("/v1/") ? REPORT : PAGE,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "private, no-cache",
  };
  for (const [name, value] of Object.entries(defaults)) if (!c.res.headers.has(name)) c.res.headers.set(name, value);
};
