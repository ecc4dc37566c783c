import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { Refusal } from "../../src/shared/contracts/refusal.ts";

/**
 * Describes a body without having the router validate it. The router refuses an empty body that comes with a
 * content type, which is what many clients send for a POST with nothing to say.
 */
export const optionalBody = (schema: z.ZodType): { required: false; content: Record<string, { schema: object }> } => ({
  required: false,
  content: { "application/json": { schema: { ...z.toJSONSchema(schema, { io: "input" }) } } },
});

export async function readOptionalBody<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const empty = (await c.req.text()).trim() === "";
  const json = empty
    ? null
    : await c.req.json().catch(() => {
        throw new Refusal(422, "The body is not JSON.");
      });
  const parsed = schema.safeParse(json ?? {});
  if (!parsed.success) throw new Refusal(422, z.prettifyError(parsed.error));
  return parsed.data;
}
