import type { MiddlewareHandler } from "hono";
import { isRestoring } from "../../src/shared/app.ts";
import { RESTORING } from "../../src/shared/backup/contracts/backup.ts";
import { isIdle } from "../../src/shared/backup/idle.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { problem } from "./problem.ts";
import type { Api } from "./router.ts";

/** The restore's own calls, and those that touch no data. `mazda serve` asks for a sign-in link as it starts. */
const ALLOWED = /^\/(v1\/restores\b|v1\/backup\/files$|v1\/sign-in-links$|sign-in$|health$|openapi\.json$|assets\/)/;

/** A half-restored server says so, and shows nothing of its half. */
export const refuseWhileRestoring: MiddlewareHandler<Api> = async (c, next) => {
  const { method, path } = c.req;
  if (method === "POST" && path === "/v1/documents") {
    // An upload is spared the question. D1 refuses its row, and only then is the cause looked for.
    await next();
    if (c.res.status === 500 && (await isRestoring(c.env))) c.res = problem(503, RESTORING);
    return;
  }
  if (ALLOWED.test(path) || (await isIdle(() => isRestoring(c.env)))) return next();
  throw new Refusal(503, RESTORING);
};
