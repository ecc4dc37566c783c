import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { Refusal } from "../../src/shared/contracts/refusal.ts";
import type { Api } from "./router.ts";

const OPEN_PATHS = new Set(["/health", "/openapi.json"]);

/** Names the caller as `actor`, or refuses the request. */
export const authenticate: MiddlewareHandler<Api> = async (c, next) => {
  if (OPEN_PATHS.has(c.req.path)) return next();
  const { MAZDA_TOKEN } = c.env;
  if (!MAZDA_TOKEN) throw new Refusal(401, "MAZDA_TOKEN is not set on this server, so it refuses every request.");
  const token = c.req.header("authorization")?.match(/^bearer +(\S+)$/i)?.[1];
  if (!token) throw new Refusal(401, "Send the header `Authorization: Bearer TOKEN`.");
  if (!(await timingSafeEqual(token, MAZDA_TOKEN))) throw new Refusal(401, "The bearer token is not valid.");
  c.set("actor", "operator");
  return next();
};
