import { STATUS_CODES } from "node:http";
import type { Context } from "hono";
import { z } from "zod";
import type { Step } from "../shared/core/conversation.ts";
import { interruptionOf, type OutageCode } from "../shared/core/outage.ts";
import { isRefusal, Refusal } from "../shared/core/refusal.ts";

/** With no `retry_after_seconds`, a 503 waits for configuration and not for time. */
export function problem(
  status: number,
  detail: string,
  retry_after_seconds: number | null = null,
  code?: OutageCode,
): Response {
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (retry_after_seconds !== null) headers.set("retry-after", String(retry_after_seconds));
  return Response.json({ type: "about:blank", title: STATUS_CODES[status], status, detail, code }, { status, headers });
}

export function problemOf(error: Error): Response {
  if (isRefusal(error)) return problem(error.status, error.message, error.retry_after_seconds);
  const down = interruptionOf(error);
  return problem(503, error.message, down ? down.retry_after_seconds : 30, down?.code);
}

export async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const json: unknown = await c.req.json().catch(() => {
    throw new Refusal(422, "The body must be a JSON object.");
  });
  const parsed = schema.safeParse(json);
  if (!parsed.success) throw new Refusal(422, z.prettifyError(parsed.error));
  return parsed.data;
}

export function stepResponse(step: Step | "running" | "lost"): Response {
  if (step === "lost")
    return problem(410, "The executor no longer has this conversation. It will be started again.", 1);
  return step === "running" ? Response.json({ status: "running" }, { status: 202 }) : Response.json(step);
}
