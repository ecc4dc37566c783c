import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { parseJson } from "../../core/json.ts";
import { parsed } from "../../core/operation.ts";
import { Refusal } from "../../core/refusal.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import * as ops from "../operations/traces.ts";
import { readSpans } from "../otlp/index.ts";
import { takeSpans } from "../spans/record.ts";
import { someOf } from "../wording.ts";

const MAX_UNPACKED_BYTES = 25 * 2 ** 20;

function inflated(body: Uint8Array): Uint8Array {
  try {
    return gunzipSync(Buffer.from(body), { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw new Refusal(413, "It is over 25 MB unpacked. Send smaller batches.");
    throw new Refusal(422, "The body is not gzip, as its Content-Encoding says.");
  }
}

async function unpacked({ headers }: Request, read: () => Promise<Uint8Array>): Promise<Uint8Array> {
  if (/protobuf|grpc/i.test(headers.get("content-type") ?? "")) {
    throw new Refusal(415, "Only OTLP in JSON is read. Set OTEL_EXPORTER_OTLP_PROTOCOL=http/json.");
  }
  const encoding = headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "gzip") return inflated(await read());
  if (encoding !== "identity")
    throw new Refusal(415, `The body is packed with ${encoding}. Use gzip, or no compression.`);
  return read();
}

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.addTraces, async (services, { query: { agent }, request, read }) => {
    const input = parsed(ops.Spans, parseJson(await unpacked(request, read)));
    if (agent !== undefined) await services.runtimeOf(agent);
    const { spans, rejections } = readSpans(input, agent, services.now());
    const reasons = [...rejections, ...(await takeSpans(services, spans))];
    const partialSuccess = { rejectedSpans: String(reasons.length), errorMessage: someOf([...new Set(reasons)]) };
    return reasons.length > 0 ? { partialSuccess } : {};
  }),
];
