import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { z } from "zod";
import type { Api, Endpoint } from "./api.ts";
import { completed } from "./completion.ts";

/**
 * Where servers put a model's thinking: Ollama in the first, DeepSeek and llama.cpp in the second, and OpenRouter and
 * LiteLLM a signed copy in the others. Each wants back its own, and may refuse another's.
 */
const Thinking = z.object({
  reasoning: z.string().optional().catch(undefined),
  reasoning_content: z.string().optional().catch(undefined),
  reasoning_details: z.array(z.json()).optional().catch(undefined),
  thinking_blocks: z.array(z.json()).optional().catch(undefined),
});
const Reply = z.object({ choices: z.array(z.object({ message: Thinking })) });

/** Chat completions, as Ollama, llama.cpp, Gemini and most gateways speak it. */
export const compatible = ({ model }: Endpoint): Api => ({
  // Under this name the library sends Gemini's thought signatures back.
  model: (connection) =>
    createOpenAICompatible({ ...connection, name: "google", supportsStructuredOutputs: true }).chatModel(model),
  options: { openaiCompatible: { strictJsonSchema: false } },
  incoming: completed,
  echo(body) {
    const given = Object.entries(Reply.safeParse(body).data?.choices[0]?.message ?? {});
    const thinking = given.filter(([, value]) => value !== undefined);
    return thinking.length > 0 ? { openaiCompatible: Object.fromEntries(thinking) } : undefined;
  },
});
