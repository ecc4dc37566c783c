import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Content,
  LanguageModelV4Message,
  LanguageModelV4ReasoningPart,
  LanguageModelV4TextPart,
  SharedV4ProviderOptions,
} from "@ai-sdk/provider";
import { tryJson } from "../../core/http.ts";
import type { Message, ToolCall } from "../../loop/contracts/model.ts";
import type { Api, Sending } from "./api.ts";

type Words = LanguageModelV4TextPart | LanguageModelV4ReasoningPart;
type Turn = Extract<Message, { role: "assistant" }>;

/** A tool call's `provider_state`. */
interface State {
  /** Another model would refuse this one's signatures. */
  model: string;
  /** What the model thought and said since the call before, each part with its own signature. */
  before: Words[];
  call_options?: SharedV4ProviderOptions;
  message_options?: SharedV4ProviderOptions;
}

/** Services refuse a text part that is blank. */
const textParts = (text: string): LanguageModelV4TextPart[] => (text.trim() ? [{ type: "text", text }] : []);

function assistantOf({ content, tool_calls }: Turn, model: string): LanguageModelV4Message {
  const states = tool_calls.map(({ provider_state }) => {
    const state = provider_state as State | undefined;
    return state?.model === model ? state : undefined;
  });
  const calls = tool_calls.flatMap(({ id, name, input, malformed }, position) => [
    ...(states[position]?.before ?? []),
    {
      type: "tool-call" as const,
      toolCallId: id,
      toolName: name,
      // A server may parse the history, and would refuse the model's own broken JSON.
      input: malformed ? {} : input,
      providerOptions: states[position]?.call_options,
    },
  ]);
  const said = states[0] ? [] : textParts(content);
  return { role: "assistant", content: [...said, ...calls], providerOptions: states[0]?.message_options };
}

function promptOf(messages: Message[], model: string, api: Api): LanguageModelV4Message[] {
  const names = new Map<string, string>();
  const prompt: LanguageModelV4Message[] = [];
  for (const message of messages) {
    const { content } = message;
    if (message.role === "system") {
      // Only Anthropic's is marked, and it refuses a blank one.
      if (content.trim() || !api.system_options) {
        prompt.push({ role: "system", content, providerOptions: api.system_options });
      }
    } else if (message.role === "user") {
      // Always as bytes. A picture's address would be fetched.
      const pictures = (message.pictures ?? []).map(({ media_type: mediaType, base64: data }) => ({
        type: "file" as const,
        mediaType,
        data: { type: "data" as const, data },
      }));
      const text = pictures.length > 0 ? textParts(content) : [{ type: "text" as const, text: content }];
      prompt.push({ role: "user", content: [...text, ...pictures] });
    } else if (message.role === "assistant") {
      for (const { id, name } of message.tool_calls) names.set(id, name);
      prompt.push(assistantOf(message, model));
    } else {
      const { call_id: toolCallId } = message;
      const output = { type: "text" as const, value: content };
      const result = { type: "tool-result" as const, toolCallId, toolName: names.get(toolCallId) ?? "", output };
      // Gemini wants the results of one turn's calls in one message.
      const last = prompt.at(-1);
      if (last?.role === "tool") last.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    }
  }
  return prompt;
}

/** A request in the AI SDK's terms. */
export function callOptions(request: Sending, model: string, api: Api): LanguageModelV4CallOptions {
  const { messages, tools = [], output_schema: schema } = request;
  const functions = tools.map(({ name, description, input_schema: inputSchema }) => ({
    type: "function" as const,
    name,
    description,
    inputSchema,
  }));
  return {
    prompt: promptOf(messages, model, api),
    maxOutputTokens: request.max_output_tokens,
    reasoning: request.effort,
    temperature: request.temperature,
    tools: functions.length > 0 ? functions : undefined,
    responseFormat: schema && { type: "json", name: "answer", schema },
    providerOptions: api.options,
  };
}

function argumentsOf(written: string): Pick<ToolCall, "input" | "malformed"> {
  const input = tryJson(written.trim() || "{}");
  if (input === undefined) return { input: written, malformed: true };
  return typeof input === "object" && input && !Array.isArray(input) ? { input } : { input, malformed: true };
}

/** A reply's calls. Where the service wants anything back, each call carries its share. */
export function toolCallsOf(
  content: LanguageModelV4Content[],
  model: string,
  message_options: SharedV4ProviderOptions | undefined,
): ToolCall[] {
  const stateful = message_options !== undefined || content.some((part) => part.providerMetadata);
  const calls: ToolCall[] = [];
  let before: Words[] = [];
  for (const part of content) {
    const providerOptions = part.providerMetadata;
    // Thinking that is not signed goes back in the message's own fields, or not at all.
    if ((part.type === "text" && part.text.trim()) || (part.type === "reasoning" && providerOptions)) {
      before.push({ type: part.type, text: part.text, providerOptions });
    } else if (part.type === "tool-call") {
      const state: State = { model, before, call_options: providerOptions };
      if (calls.length === 0) state.message_options = message_options;
      const call = { id: part.toolCallId, name: part.toolName, ...argumentsOf(part.input) };
      calls.push(stateful ? { ...call, provider_state: state } : call);
      before = [];
    }
  }
  return calls;
}
