import { z } from "zod";
import { operation } from "../../core/operation.ts";

export const Spans = z.looseObject({ resourceSpans: z.array(z.unknown()).nullish() });

/** The protocol's own names, which are not snake_case. */
const Exported = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

export const addTraces = operation({
  route: "POST /v1/traces",
  summary: "Record OpenTelemetry GenAI spans as runs (OTLP/HTTP in JSON)",
  roles: ["agent"],
  query: z.object({ agent: z.string().optional() }),
  body: { required: true, content: { "application/json": { schema: Spans } } },
  output: Exported,
  replies: { 200: "Taken, except for what `partialSuccess` counts" },
});
