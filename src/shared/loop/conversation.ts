// An input that is a list of messages, as the chat completions API writes them.
import { z } from "zod";
import { tryJson } from "../core/http.ts";
import type { Message } from "./contracts/model.ts";

const Parts = z.array(z.object({ type: z.literal("text"), text: z.string() }));
const Content = z.union(
  [z.string(), Parts.transform((parts) => parts.map(({ text }) => text).join(""))],
  "expected text, or a list of text parts",
);

const Call = z
  .object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) })
  .transform(({ id, function: called }) => ({ id, name: called.name, input: tryJson(called.arguments) ?? {} }));

const Turn: z.ZodType<Message> = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), content: Content }),
  z
    .object({ role: z.enum(["system", "developer"]), content: Content })
    .transform(({ content }) => ({ role: "system" as const, content })),
  z
    .object({ role: z.literal("assistant"), content: Content.nullish(), tool_calls: z.array(Call).nullish() })
    .transform(({ role, content, tool_calls }) => ({ role, content: content ?? "", tool_calls: tool_calls ?? [] })),
  z
    .object({ role: z.literal("tool"), content: Content, tool_call_id: z.string() })
    .transform(({ role, content, tool_call_id }) => ({ role, content, call_id: tool_call_id })),
]);

/**
 * Null for any other input, such as a finished transcript, which leaves the model no turn to take. Throws on a message
 * that cannot be sent.
 */
export function conversationIn(input: unknown): Message[] | null {
  const last = Array.isArray(input) ? Object(input.at(-1)) : {};
  return ["user", "tool"].includes(last.role) && "content" in last ? z.array(Turn).parse(input) : null;
}
