import { STATUS_CODES } from "node:http";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { isRefusal, type Refusal } from "../../src/shared/core/refusal.ts";

export const Problem = z
  .object({
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.string().optional().describe("Given where a client must tell two causes of one status apart"),
    errors: z
      .array(z.object({ field: z.string(), message: z.string() }))
      .optional()
      .describe("For input that does not fit its schema: each field's path, and what it should have been"),
  })
  .meta({ id: "Problem" });

export function problem(
  status: number,
  detail: string,
  headers: Record<string, string> = {},
  { code, errors }: Pick<Refusal, "code" | "errors"> = {},
): Response {
  const title = STATUS_CODES[status] ?? "Error";
  return Response.json(
    { title, status, detail, code, errors },
    {
      status,
      headers: {
        "content-type": "application/problem+json",
        ...(status === 401 && { "www-authenticate": "Bearer" }),
        ...headers,
      },
    },
  );
}

/** The one place where an error becomes a response. */
export function toProblem(error: Error): Response {
  if (isRefusal(error)) {
    const wait = error.retry_after_seconds;
    return problem(error.status, error.message, wait === null ? {} : { "retry-after": String(Math.ceil(wait)) }, error);
  }
  // Hono calls a body that does not parse 400; the interface calls all bad input 422.
  if (error instanceof HTTPException) return problem(error.status === 400 ? 422 : error.status, error.message);
  console.error(error);
  return problem(500, "Something went wrong on the server. Its log has the cause.");
}
