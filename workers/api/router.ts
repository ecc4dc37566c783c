import { OpenAPIHono, z } from "@hono/zod-openapi";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Caller } from "../../src/shared/core/roles.ts";
import type { Env } from "../../src/shared/runtime.ts";
import type { Services } from "../../src/shared/services.ts";
import { Problem } from "./problem.ts";

export interface Api {
  Bindings: Env;
  Variables: { services: Services; caller: Caller; actor: string };
}

const ISSUES_SHOWN = 5;

function invalid({ issues }: z.ZodError): Refusal {
  const causes = issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return new Refusal(422, causes.join("; "));
}

export const router = (): OpenAPIHono<Api> =>
  new OpenAPIHono<Api>({
    defaultHook: (result) => {
      if (!result.success) throw invalid(result.error);
    },
  });

/** For input that a route cannot declare, such as the fields of a form that also carries a file. */
export function parsed<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (!result.success) throw invalid(result.error);
  return result.data;
}

type JsonContent<Schema> = { content: { "application/json": { schema: Schema } } };

export const jsonBody = <Schema extends z.ZodType>(schema: Schema): JsonContent<Schema> & { required: true } => ({
  required: true,
  content: { "application/json": { schema } },
});

export const jsonReply = <Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): JsonContent<Schema> & { description: string } => ({ description, content: { "application/json": { schema } } });

/** Spread into every route's responses. */
export const refusals = {
  429: {
    description: "Over a rate limit. Nothing was done",
    headers: { "Retry-After": { description: "The seconds to wait", schema: { type: "integer" as const } } },
    content: { "application/problem+json": { schema: Problem } },
  },
  "4XX": {
    description: "Refused; `detail` names the cause",
    content: { "application/problem+json": { schema: Problem } },
  },
};

export const IdParam = z.object({ id: z.string() });
