import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { IdempotencyKey, StepRequest } from "../shared/core/conversation.ts";
import { Refusal } from "../shared/core/refusal.ts";
import type { Conversations } from "./conversations.ts";
import { bodyOf, problem, stepResponse } from "./respond.ts";

const MAX_RESULTS_BYTES = 8_000_000;

export function keyOf(c: Context): string {
  const key = IdempotencyKey.safeParse(c.req.header("idempotency-key"));
  if (!key.success) throw new Refusal(422, "Idempotency-Key must be up to 200 letters, digits or ._:-");
  return key.data;
}

/** Polling is a POST, since it also carries the results of the step before. */
export const stepRoutes = (conversations: Conversations): Hono =>
  new Hono().post(
    "/steps",
    bodyLimit({ maxSize: MAX_RESULTS_BYTES, onError: () => problem(413, "The tools' results are over 8 MB.") }),
    async (c) => stepResponse(await conversations.next(await bodyOf(c, StepRequest))),
  );
