import { z } from "zod";
import type { Attributes, OtlpSpan } from "./encoding.ts";

export interface Said {
  role: string | undefined;
  content: string;
  calls_tools: boolean;
}

/** A span's attributes cannot nest in every SDK, so structured values mostly come as JSON in a string. */
export function unpacked(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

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
      content: all.flatMap((part) => (part.type === "text" ? String(part.content ?? part.text ?? "") : [])).join(""),
      calls_tools: all.some((part) => part.type === "tool_call") || Boolean(tool_calls?.length),
    };
  });

/** Anything that is not a list of messages is the text itself. */
function messagesIn(value: unknown): Said[] {
  if (value === undefined || value === null) return [];
  const content = typeof value === "string" ? value : JSON.stringify(value);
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
    said.push({ role: role?.toString(), content: String(content ?? ""), calls_tools: tool !== undefined });
  }
}

/** One event for each message, such as `gen_ai.user.message` and `gen_ai.choice`. */
function inEvent({ name, attributes }: OtlpSpan["events"][number]): Said[] {
  const body = unpacked(attributes["gen_ai.event.content"]) ?? attributes;
  const { message, content } = z.looseObject({}).safeParse(body).data ?? {};
  const given = unpacked(message) ?? { content };
  const role = name === "gen_ai.choice" ? "assistant" : name.split(".")[1];
  const fields = typeof given === "object" && !Array.isArray(given) ? given : { content: given };
  const calls_tools = String(attributes.finish_reason).startsWith("tool");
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
