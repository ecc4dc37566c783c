import type { MiddlewareHandler } from "hono";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Api } from "./router.ts";
import { bodyOf } from "./upload.ts";

/** Far past any real body, and far under the depth at which SQLite and `JSON.stringify` give up. */
const MAX_DEPTH = 64;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const [OPENERS, CLOSERS] = [new Set([0x5b, 0x7b]), new Set([0x5d, 0x7d])];

function nestsTooDeep(json: Uint8Array): boolean {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < json.length && depth <= MAX_DEPTH; at += 1) {
    const byte = json[at] ?? 0;
    if (byte === QUOTE) quoted = !quoted;
    else if (quoted) at += byte === BACKSLASH ? 1 : 0;
    else if (OPENERS.has(byte)) depth += 1;
    else if (CLOSERS.has(byte)) depth -= 1;
  }
  return depth > MAX_DEPTH;
}

/** Takes a body as JSON whatever its Content-Type, as `curl -d` sends it, and no body as `{}`. */
export const asJson: MiddlewareHandler<Api> = async (c, next) => {
  if (!["POST", "PUT", "PATCH"].includes(c.req.method)) return next();
  const body = await bodyOf(c.req.raw);
  if (nestsTooDeep(body)) throw new Refusal(422, `The JSON is nested more than ${MAX_DEPTH} deep.`);
  const headers = new Headers(c.req.raw.headers);
  headers.set("content-type", "application/json");
  headers.delete("content-length");
  c.req.raw = new Request(c.req.url, { method: c.req.method, headers, body: body.length > 0 ? body : "{}" });
  return next();
};
