import type { Context, MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { Webhook } from "standardwebhooks";
import { messageOf, Refusal } from "../../src/shared/contracts/refusal.ts";
import type { Api } from "./router.ts";
import { bodyOf } from "./upload.ts";

const OPEN_PATHS = new Set(["/health", "/openapi.json"]);

async function verifySignature(c: Context<Api>): Promise<void> {
  const secret = c.env.MAZDA_WEBHOOK_SECRET;
  if (!secret) throw new Refusal(401, "MAZDA_WEBHOOK_SECRET is not set on this server, so it takes no signatures.");
  const webhook = new Webhook(secret);
  const body = await bodyOf(c.req.raw);
  try {
    webhook.verify(body, c.req.header(), { jsonParse: false });
  } catch (error) {
    throw new Refusal(401, `The webhook signature was refused: ${messageOf(error)}.`);
  }
}

/** Names the caller as `actor`, or refuses the request. */
export const authenticate: MiddlewareHandler<Api> = async (c, next) => {
  if (OPEN_PATHS.has(c.req.path)) return next();
  const { MAZDA_TOKEN } = c.env;
  if (!MAZDA_TOKEN) throw new Refusal(401, "MAZDA_TOKEN is not set on this server, so it refuses every request.");
  const token = c.req.header("authorization")?.match(/^bearer +(\S+)$/i)?.[1];
  if (!token && c.req.path === "/v1/documents" && c.req.method === "POST" && c.req.header("webhook-signature")) {
    await verifySignature(c);
    c.set("actor", "webhook");
    return next();
  }
  if (!token) throw new Refusal(401, "Send the header `Authorization: Bearer TOKEN`.");
  if (!(await timingSafeEqual(token, MAZDA_TOKEN))) throw new Refusal(401, "The bearer token is not valid.");
  c.set("actor", "operator");
  return next();
};
