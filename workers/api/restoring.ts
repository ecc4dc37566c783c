import type { MiddlewareHandler } from "hono";
import { isRestoring } from "../../src/shared/app.ts";
import { RESTORING } from "../../src/shared/backup/contracts/backup.ts";
import { isIdle } from "../../src/shared/backup/idle.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { uploadDocument } from "../../src/shared/documents/operations/uploads.ts";
import { problem } from "./problem.ts";
import { type Api, isStatic, operationOf } from "./router.ts";

/** A half-restored server says so, and shows nothing of its half. */
export const refuseWhileRestoring: MiddlewareHandler<Api> = async (c, next) => {
  const operation = operationOf(c);
  if (operation === uploadDocument) {
    // An upload is spared the question. D1 refuses its row, and only then is the cause looked for.
    await next();
    if (c.res.status === 500 && (await isRestoring(c.env))) c.res = problem(503, RESTORING, {}, "restoring");
    return;
  }
  if (operation?.whileRestoring || isStatic(c) || (await isIdle(() => isRestoring(c.env)))) return next();
  throw new Refusal(503, RESTORING, null, "restoring");
};
