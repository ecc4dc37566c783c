import type { MiddlewareHandler } from "hono";
import { isRestoring } from "../../src/shared/app.ts";
import { RESTORING } from "../../src/shared/backup/contracts/backup.ts";
import { isIdle } from "../../src/shared/backup/idle.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { DISK_FULL } from "../../src/shared/core/storage.ts";
import { uploadDocument } from "../../src/shared/documents/operations/documents.ts";
import { problem } from "./problem.ts";
import { type Api, isStatic, operationOf } from "./router.ts";

/** A write is refused before it begins, so that none is left half done. */
export const refuseOnFullDisk: MiddlewareHandler<Api> = async (c, next) => {
  const { disk } = c.var.services;
  const bytes = Number(c.req.header("content-length") ?? 0);
  const isSpared = ["GET", "HEAD"].includes(c.req.method) || operationOf(c)?.onFullDisk;
  if (!isSpared && !(await disk.hasRoomFor(bytes))) throw new Refusal(507, DISK_FULL);
  await next();
  // The runtime's errors do not say that the disk filled meanwhile.
  if (c.res.status === 500 && (await disk.isFull())) c.res = problem(507, DISK_FULL);
};

/** A half-restored server says so, and shows nothing of its half. */
export const refuseWhileRestoring: MiddlewareHandler<Api> = async (c, next) => {
  const operation = operationOf(c);
  if (operation === uploadDocument) {
    // An upload is spared the question. D1 refuses its row, and only then is the cause looked for.
    await next();
    if (c.res.status === 500 && (await isRestoring(c.env))) c.res = problem(503, RESTORING, {}, { code: "restoring" });
    return;
  }
  if (operation?.whileRestoring || isStatic(c) || (await isIdle(() => isRestoring(c.env)))) return next();
  throw new Refusal(503, RESTORING, null, "restoring");
};
