import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import { asJson } from "../../../../workers/api/json-body.ts";
import { bodyOf } from "../../../../workers/api/upload.ts";
import { operation } from "../../core/operation.ts";
import { Refusal } from "../../core/refusal.ts";
import { MAX_DOCUMENT_BYTES } from "../../documents/contracts/documents.ts";

function inflated(body: Uint8Array): Uint8Array {
  try {
    return gunzipSync(Buffer.from(body), { maxOutputLength: MAX_DOCUMENT_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw new Refusal(413, "It is over 25 MB unpacked. Send smaller batches.");
    throw new Refusal(422, "The body is not gzip, as its Content-Encoding says.");
  }
}

const unpack: MiddlewareHandler<Api> = async (c, next) => {
  if (/protobuf|grpc/i.test(c.req.header("content-type") ?? "")) {
    throw new Refusal(415, "Only OTLP in JSON is read. Set OTEL_EXPORTER_OTLP_PROTOCOL=http/json.");
  }
  const encoding = c.req.header("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "gzip") {
    c.req.raw = new Request(c.req.url, { method: "POST", body: inflated(await bodyOf(c.req.raw)) });
  } else if (encoding !== "identity") {
    throw new Refusal(415, `The body is packed with ${encoding}. Use gzip, or no compression.`);
  }
  return next();
};

/** The protocol's own names, which are not snake_case. */
const Exported = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

export const addTraces = operation({
  route: "POST /v1/traces",
  summary: "Record OpenTelemetry GenAI spans as runs (OTLP/HTTP in JSON)",
  roles: ["agent"],
  query: z.object({ agent: z.string().optional() }),
  input: z.looseObject({ resourceSpans: z.array(z.unknown()).nullish() }),
  output: Exported,
  replies: { 200: "Taken, except for what `partialSuccess` counts" },
  MANUAL_middleware: [unpack, asJson],
});
