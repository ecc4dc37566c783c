import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";
import { MAX_RUN_CHARACTERS } from "../contracts/run.ts";
import type { Span, SpanExport } from "../contracts/spans.ts";
import { OtlpRequest, OtlpSpan } from "./encoding.ts";
import { nameIn, stepOf } from "./step.ts";

/** Above the batches of the SDKs (512) and of the Collector (8,192). */
const MAX_SPANS = 10_000;
const PARENT_IS_REMOTE = 0x200;

function spanOf(span: OtlpSpan, owners: string[], now: Date): Span {
  const { traceId, spanId, parentSpanId, flags } = span;
  const local = parentSpanId && !/^0+$/.test(parentSpanId) && !((flags ?? 0) & PARENT_IS_REMOTE);
  return {
    trace_id: traceId,
    span_id: spanId,
    parent_id: local ? parentSpanId : null,
    step: stepOf(span, owners, now),
  };
}

/** Reads an OTLP/JSON export of traces. `agent` is whose the spans are if they name no agent themselves. */
export function readSpans(body: unknown, agent: string | undefined, now: Date): SpanExport {
  const request = OtlpRequest.safeParse(body);
  if (!request.success) throw new Refusal(422, `It is not an OTLP export: ${z.prettifyError(request.error)}`);
  const given = request.data.resourceSpans.flatMap(({ resource, scopeSpans }) => {
    const owners = [agent, nameIn(resource?.attributes["service.name"])].filter((name) => name !== undefined);
    return scopeSpans.flatMap((scope) => scope.spans.map((span) => ({ span, owners })));
  });
  if (given.length > MAX_SPANS) throw new Refusal(413, `An export takes at most ${MAX_SPANS} spans.`);
  const found: SpanExport = { spans: [], rejections: [] };
  for (const { span, owners } of given) {
    const { data, error } = OtlpSpan.safeParse(span);
    const read = data && spanOf(data, owners, now);
    if (!read) found.rejections.push(`A span is malformed at ${error?.issues[0]?.path.join(".")}.`);
    else if (JSON.stringify(read).length <= MAX_RUN_CHARACTERS) found.spans.push(read);
    else found.rejections.push(`A span holds over ${MAX_RUN_CHARACTERS} characters.`);
  }
  return found;
}
