import type { OpenAI } from "openai";
import { type Message, type Model, Outage } from "../../contracts/model.ts";

const TIMEOUT_MS = 120_000;
const DEFAULT_WAIT_SECONDS = 5;
/** The statuses with which a service says that the request itself is at fault. */
const BAD_REQUEST = [400, 413, 422];

function toOpenAi(message: Message): OpenAI.ChatCompletionMessageParam {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.call_id, content: message.content };
  if (message.role !== "assistant") return { role: message.role, content: message.content };
  const tool_calls = message.tool_calls.map(({ id, name, input }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
  }));
  return { role: "assistant", content: message.content, ...(tool_calls.length > 0 && { tool_calls }) };
}

export const openAiModel = (config: { url: string; key: string; model: string }): Model => ({
  async complete({ messages }) {
    const { OpenAI, APIError } = await import("openai");
    const client = new OpenAI({ baseURL: config.url, apiKey: config.key, timeout: TIMEOUT_MS });
    const reply = await client.chat.completions
      .create({ model: config.model, messages: messages.map(toOpenAi) })
      .catch((error: Error) => {
        if (error instanceof APIError && BAD_REQUEST.includes(error.status)) throw error;
        const asked = error instanceof APIError ? Number(error.headers?.get("retry-after")) : 0;
        throw new Outage({
          reason: `The model failed: ${error.message}`,
          retry_after_seconds: asked || DEFAULT_WAIT_SECONDS,
        });
      });
    const { prompt_tokens: input_tokens = 0, completion_tokens: output_tokens = 0 } = reply.usage ?? {};
    const text = reply.choices[0]?.message.content ?? "";
    return { text, tool_calls: [], usage: { input_tokens, output_tokens, cost_microdollars: 0 } };
  },
});
