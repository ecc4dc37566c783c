import type { MiddlewareHandler } from "hono";
import { DISK_FULL } from "../../src/shared/core/disk.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { problem } from "./problem.ts";
import { type Api, operationOf } from "./router.ts";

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
