import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";
import { MAX_RUN_CHARACTERS, type Span, type SpanExport, type Step } from "../contracts/run.ts";
import { OtlpRequest, OtlpSpan } from "./encoding.ts";
import { replyOf, taskOf, unpacked } from "./messages.ts";

const KINDS = new Map<unknown, Step["kind"]>([
  ["invoke_agent", "agent"],
  ["invoke_workflow", "agent"],
  ["chat", "model"],
  ["text_completion", "model"],
  ["generate_content", "model"],
  ["execute_tool", "tool"],
]);

const OUTAGE_STATUS = /^(?:error(?: code)?:? )?[45]\d\d\b/i;
const OUTAGE_NAME =
  /rate.?limit|time.?out|overloaded|unavailable|internal.?server|connect|ECONN|bad.?request|authentication|permission.?denied|quota|throttl|api.?(?:call|status)?error/i;

const Tokens = z.coerce.number().int().min(0).catch(0);
export const nameIn = (value: unknown): string | undefined => (typeof value === "string" && value) || undefined;

/** `error.type` is a status code or the name of an exception, as the instrumentation chose. */
function stoppedBy({ status, attributes, events }: OtlpSpan, kind: Step["kind"]): Step["stopped"] {
  if (status?.code !== 2 && status?.code !== "STATUS_CODE_ERROR" && !attributes["error.type"]) return undefined;
  const thrown = events.findLast((event) => event.name === "exception")?.attributes;
  const types = [attributes["error.type"], attributes["http.response.status_code"], thrown?.["exception.type"]]
    .filter(Boolean)
    .map(String);
  const message = status?.message || String(thrown?.["exception.message"] ?? "");
  const reason = [...new Set([...types, message])].filter(Boolean).join(": ").slice(0, 1_000) || "The span failed.";
  // A model's call that failed was never answered, whatever it says.
  const down =
    kind === "model" ||
    [...types, message].some((text) => OUTAGE_STATUS.test(text)) ||
    OUTAGE_NAME.test(types.join(" "));
  return down ? { reason, retry_after_seconds: null } : { error: reason };
}

function contentOf(span: OtlpSpan, kind: Step["kind"]): Pick<Step, "input" | "output" | "calls_tools"> {
  if (kind === "tool") {
    const [input = null, output = null] = ["arguments", "result"].map((field) =>
      unpacked(span.attributes[`gen_ai.tool.call.${field}`]),
    );
    return { input, output, calls_tools: false };
  }
  const reply = replyOf(span, kind);
  return { input: taskOf(span), output: reply?.content ?? null, calls_tools: reply?.calls_tools ?? false };
}

/** Null for a span that is not about an agent, a model's reply or a tool. */
export function stepOf(span: OtlpSpan, owners: string[], now: Date): Step | null {
  const { attributes } = span;
  const operation = attributes["gen_ai.operation.name"];
  // The oldest conventions name no operation.
  const kind = operation === undefined && taskOf(span) !== null ? "model" : KINDS.get(operation);
  if (!kind) return null;
  const tokens = (current: string, older: string): number =>
    Tokens.parse(attributes[`gen_ai.usage.${current}_tokens`] ?? attributes[`gen_ai.usage.${older}_tokens`]);
  const start = span.startTimeUnixNano || now.getTime();
  return {
    kind,
    name: nameIn(attributes[kind === "tool" ? "gen_ai.tool.name" : "gen_ai.agent.name"]) ?? null,
    owners,
    ...contentOf(span, kind),
    usage: {
      input_tokens: tokens("input", "prompt"),
      output_tokens: tokens("output", "completion"),
      cost_microdollars: 0,
    },
    started_at: new Date(Math.round(start)).toISOString(),
    duration_ms: Math.max(0, Math.round((span.endTimeUnixNano || start) - start)),
    stopped: stoppedBy(span, kind),
    revision_id: nameIn(attributes["mazda.revision_id"]),
    expected: attributes["mazda.expected"],
  };
}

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
