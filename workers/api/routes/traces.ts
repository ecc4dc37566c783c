import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { z } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { MAX_DOCUMENT_BYTES } from "../../../src/shared/documents/contracts/documents.ts";
import { takeSpans } from "../../../src/shared/loop/spans/record.ts";
import { someOf } from "../../../src/shared/loop/wording.ts";
import { createRecorder } from "../../../src/shared/runtime.ts";
import { asJson } from "../json-body.ts";
import { type Api, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { bodyOf } from "../upload.ts";

export const traces = router();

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

traces.openapi(
  {
    method: "post",
    path: "/v1/traces",
    summary: "Record OpenTelemetry GenAI spans as runs (OTLP/HTTP in JSON)",
    middleware: [unpack, asJson],
    request: {
      query: z.object({ agent: z.string().optional() }),
      body: jsonBody(z.looseObject({ resourceSpans: z.array(z.unknown()).nullish() })),
    },
    responses: { 200: jsonReply(Exported, "Taken, except for what `partialSuccess` counts"), ...refusals },
  },
  async (c) => {
    const { services } = c.var;
    const { agent } = c.req.valid("query");
    const recorder = await createRecorder(services);
    if (agent !== undefined) await recorder.runtimeOf(agent);
    const { spans, rejections } = services.readSpans(c.req.valid("json"), agent, services.now());
    const reasons = [...rejections, ...(await takeSpans(recorder, spans))];
    const partialSuccess = { rejectedSpans: String(reasons.length), errorMessage: someOf([...new Set(reasons)]) };
    return c.json(reasons.length > 0 ? { partialSuccess } : {}, 200);
  },
);
