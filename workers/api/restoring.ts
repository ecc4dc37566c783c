import type { MiddlewareHandler } from "hono";
import { RESTORING } from "../../src/shared/backup/contracts/backup.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { isRestoring } from "../../src/shared/runtime.ts";
import { problem } from "./problem.ts";
import type { Api } from "./router.ts";

/** The restore's own calls, and those that touch no data. `mazda serve` asks for a sign-in link as it starts. */
const ALLOWED = /^\/(v1\/restores\b|v1\/backup\/files$|v1\/sign-in-links$|sign-in$|health$|openapi\.json$|assets\/)/;
/** So that a busy isolate asks D1 once in this time, and not at every request. */
const TRUSTED_MS = 2_000;

let idleUntil = 0;

export function forgetIdle(): void {
  idleUntil = 0;
}

/** A half-restored server says so, and shows nothing of its half. */
export const refuseWhileRestoring: MiddlewareHandler<Api> = async (c, next) => {
  const { method, path } = c.req;
  if (method === "POST" && path === "/v1/documents") {
    // An upload is spared the question. D1 refuses its row, and only then is the cause looked for.
    await next();
    if (c.res.status === 500 && (await isRestoring(c.env))) c.res = problem(503, RESTORING);
    return;
  }
  if (Date.now() < idleUntil || ALLOWED.test(path)) return next();
  if (await isRestoring(c.env)) throw new Refusal(503, RESTORING);
  idleUntil = Date.now() + TRUSTED_MS;
  return next();
};
