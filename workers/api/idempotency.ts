// A write that is sent again under its `Idempotency-Key` is answered as it was the first time, and not done again.

import type { Context, MiddlewareHandler } from "hono";
import { DEFAULT_ENTITY } from "../../src/shared/books/contracts/entities.ts";
import { jsonDigest, sha256 } from "../../src/shared/core/digest.ts";
import { type KeptReply, type Keyed, KeyHeader, keyReused } from "../../src/shared/core/idempotency.ts";
import { parsed } from "../../src/shared/core/operation.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { type Api, operationOf } from "./router.ts";
import { bodyOf, sentFile } from "./upload.ts";

/** Half of what a row of D1 may hold, at three bytes a character. */
const MAX_REPLY_CHARACTERS = 300_000;
const WAIT_MS = 10_000;
const POLL_MS = 200;

/** Null when the request has no key. */
export async function keyedOf(c: Context<Api>, content: unknown): Promise<Keyed | null> {
  const { "idempotency-key": given } = parsed(KeyHeader, c.req.header());
  if (given === undefined) return null;
  const { entity, ...query } = c.req.query();
  return {
    key: await jsonDigest([c.var.caller.name, entity?.toLowerCase() || DEFAULT_ENTITY, given]),
    request: await jsonDigest([c.req.method, c.req.path, query, content]),
  };
}

/** A form has a new boundary each time that it is sent. */
async function contentOf(request: Request): Promise<unknown> {
  if (!/^multipart\//i.test(request.headers.get("content-type") ?? "")) return sha256(await bodyOf(request));
  const { bytes, fields } = await sentFile(request);
  return [await sha256(bytes), fields];
}

/** The first request's reply, waited for if that is still at work. Null when this one is the first. */
async function earlierReply({ var: { services } }: Context<Api>, keyed: Keyed): Promise<KeptReply | null> {
  for (let waited = 0; waited < WAIT_MS; waited += POLL_MS) {
    const earlier = await services.idempotencyKeys.claim(keyed);
    if (!earlier) return null;
    if (earlier.request !== keyed.request) throw keyReused();
    if (earlier.reply) return earlier.reply;
    await scheduler.wait(POLL_MS);
  }
  throw new Refusal(
    409,
    "The first request with this Idempotency-Key is still at work, or was cut off. It is not done a second time. " +
      "If its result does not appear, use a new key, or load the page again.",
  );
}

function replay({ status, body }: KeptReply): Response {
  if (body === null) throw new Refusal(409, "This request was already done. Its answer was too large to keep.");
  return new Response(body || null, { status, headers: { "content-type": "application/json" } });
}

export const onceForEachKey: MiddlewareHandler<Api> = async (c, next) => {
  const { method, raw } = c.req;
  const isWrite = !["GET", "HEAD"].includes(method) && c.var.caller && !operationOf(c)?.replyNotKept;
  const keyed = isWrite && raw.headers.has("idempotency-key") && (await keyedOf(c, await contentOf(raw)));
  if (!keyed) return next();
  const earlier = await earlierReply(c, keyed);
  if (earlier) return replay(earlier);
  await next();
  const { status, ok } = c.res;
  const { idempotencyKeys } = c.var.services;
  if (ok) {
    const body = await c.res.clone().text();
    await idempotencyKeys.finish(keyed.key, { status, body: body.length > MAX_REPLY_CHARACTERS ? null : body });
  } else if (status !== 500) {
    // A refusal did nothing. After a breakdown nobody knows, so the key stays taken.
    await idempotencyKeys.release(keyed.key);
  }
};
