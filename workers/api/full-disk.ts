import type { MiddlewareHandler } from "hono";
import { DISK_FULL } from "../../src/shared/core/disk.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { problem } from "./problem.ts";
import type { Api } from "./router.ts";

/** Those that only read, and those small enough for the reserve: signing in and out, and revoking a token. */
const ALLOWED =
  /^(?:GET|HEAD) |^DELETE \/v1\/tokens\/|^\w+ \/(?:sign-in$|sign-out$|v1\/sign-in-links$|v1\/backup\/|v1\/verify$|mcp$)/;

/** A write is refused before it begins, so that none is left half done. */
export const refuseOnFullDisk: MiddlewareHandler<Api> = async (c, next) => {
  const { disk } = c.var.services;
  const bytes = Number(c.req.header("content-length") ?? 0);
  if (!ALLOWED.test(`${c.req.method} ${c.req.path}`) && !(await disk.hasRoomFor(bytes)))
    throw new Refusal(507, DISK_FULL);
  await next();
  // The runtime's errors do not say that the disk filled meanwhile.
  if (c.res.status === 500 && (await disk.isFull())) c.res = problem(507, DISK_FULL);
};
