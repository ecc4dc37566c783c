import type { MiddlewareHandler } from "hono";
import { isApiPath } from "../router.ts";

const NOTHING = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";
const PAGE = `${NOTHING}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'`;
/** A report is one file, so its style is inline. It has no script. */
const REPORT = `${NOTHING}; style-src 'unsafe-inline'; form-action 'none'`;

/** Fills in what a route did not set itself. */
export const protect: MiddlewareHandler = async (c, next) => {
  await next();
  const defaults = {
    "content-security-policy": isApiPath(c) ? REPORT : PAGE,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    // Another site could otherwise embed a receipt, where a cookie is sent across sites as Access's may be.
    "cross-origin-resource-policy": "same-origin",
    // Back shows a stored answer without asking again, whatever else the header says, and so after Sign out too.
    "cache-control": c.req.path.startsWith("/assets/") ? "no-cache" : "no-store",
  };
  for (const [name, value] of Object.entries(defaults)) if (!c.res.headers.has(name)) c.res.headers.set(name, value);
};
