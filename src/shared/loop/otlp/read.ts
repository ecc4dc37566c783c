import { z } from "zod";
import { tryJson } from "../../core/http.ts";
import { Refusal } from "../../core/refusal.ts";
import { MAX_RUN_CHARACTERS, type Span, type SpanExport, type Step } from "../contracts/run.ts";
import { type Attributes, OtlpRequest, OtlpSpan } from "./encoding.ts";

export interface Said {
  role: string | undefined;
  content: string;
  calls_tools: boolean;
}

/** A span's attributes cannot nest in every SDK, so structured values mostly come as JSON in a string. */
export const unpacked = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? (tryJson(value) ?? value) : value;

/** An attribute may be of any type, whatever the conventions say. */
const asText = (value: unknown): string =>
  (typeof value === "string" ? value : JSON.stringify(value ?? undefined)) ?? "";

const Parts = z.array(
  z.object({ type: z.string().default("text"), content: z.unknown().optional(), text: z.unknown().optional() }),
);

/** The conventions' `parts`, or the chat API's `content`, which the older attributes hold. */
const Message = z
  .object({
    role: z.string().optional(),
    parts: Parts.optional(),
    content: z.union([z.string().transform((content) => [{ type: "text", content, text: null }]), Parts]).nullish(),
    tool_calls: z.array(z.unknown()).nullish(),
  })
  .refine((message) => message.role ?? message.parts)
  .transform(({ role, parts, content, tool_calls }): Said => {
    const all = parts ?? content ?? [];
    return {
      role,
      content: all.flatMap((part) => (part.type === "text" ? asText(part.content ?? part.text) : [])).join(""),
      calls_tools: all.some((part) => part.type === "tool_call") || Boolean(tool_calls?.length),
    };
  });

/** Anything that is not a list of messages is the text itself. */
function messagesIn(value: unknown): Said[] {
  if (value === undefined || value === null) return [];
  const content = asText(value);
  return (
    z.array(Message).safeParse([unpacked(value)].flat()).data ?? [{ role: undefined, content, calls_tools: false }]
  );
}

/** `gen_ai.prompt.0.role`, `gen_ai.prompt.0.content` and so on. */
function numbered(attributes: Attributes, prefix: string): Said[] {
  const said: Said[] = [];
  for (;;) {
    const [role, content, tool] = ["role", "content", "tool_calls.0.name"].map(
      (field) => attributes[`${prefix}.${said.length}.${field}`],
    );
    if (role === undefined && content === undefined && tool === undefined) return said;
    said.push({ role: asText(role) || undefined, content: asText(content), calls_tools: tool !== undefined });
  }
}

/** One event for each message, such as `gen_ai.user.message` and `gen_ai.choice`. */
function inEvent({ name, attributes }: OtlpSpan["events"][number]): Said[] {
  const body = unpacked(attributes["gen_ai.event.content"]) ?? attributes;
  const { message, content } = z.looseObject({}).safeParse(body).data ?? {};
  const given = unpacked(message) ?? { content };
  const role = name === "gen_ai.choice" ? "assistant" : name.split(".")[1];
  const fields = typeof given === "object" && !Array.isArray(given) ? given : { content: given };
  const calls_tools = asText(attributes.finish_reason).startsWith("tool");
  const said = Message.safeParse({ ...fields, role }).data;
  return said ? [{ ...said, calls_tools: said.calls_tools || calls_tools }] : [];
}

function saidIn(span: OtlpSpan, current: string, older: string, eventName: RegExp): Said[] {
  const attributes: Attributes = Object.fromEntries(
    [...span.events, span].flatMap((holder) => Object.entries(holder.attributes)),
  );
  const forms = [
    messagesIn(attributes[current]),
    messagesIn(attributes[older]),
    numbered(attributes, older),
    span.events.filter((event) => eventName.test(event.name)).flatMap(inEvent),
  ];
  return forms.find((said) => said.length > 0) ?? [];
}

/** The user's text or, after earlier turns, the conversation up to it. The system message is the wrapper's. */
export function taskOf(span: OtlpSpan): unknown {
  const said = saidIn(span, "gen_ai.input.messages", "gen_ai.prompt", /^gen_ai\.(?:user|assistant)\.message$/)
    .map(({ role = "user", content }) => ({ role, content }))
    .filter(({ role, content }) => content !== "" && (role === "user" || role === "assistant"));
  const turns = said.slice(0, said.findLastIndex(({ role }) => role === "user") + 1);
  return turns.length > 1 ? turns : (turns[0]?.content ?? null);
}

/** A model's messages are choices, of which the first is used. An agent's are its turns, and the last is its answer. */
export function replyOf(span: OtlpSpan, kind: "agent" | "model"): Said | undefined {
  const said = saidIn(span, "gen_ai.output.messages", "gen_ai.completion", /^gen_ai\.choice$/);
  return said.filter(({ role = "assistant" }) => role !== "tool" && role !== "user").at(kind === "model" ? 0 : -1);
}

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
    .map(asText);
  const message = status?.message || asText(thrown?.["exception.message"]);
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
