import { z } from "zod";

const Count = z.int().min(0);

const Call = z.looseObject({
  type: z.literal("function").catch("function"),
  function: z.object({
    name: z.string().catch(""),
    arguments: z
      .unknown()
      .optional()
      .transform((given) => (typeof given === "string" ? given : JSON.stringify(given ?? {}))),
  }),
});

/** A server that does not set a model's thinking apart gives it first in the answer. */
const THINKING = /^\s*<think>.*?<\/think>\s*/s;

const Content = z.union([
  z.string().transform((text) => text.replace(THINKING, "")),
  z.array(z.object({ text: z.string().catch("") })).transform((parts) => parts.map(({ text }) => text).join("")),
]);

const Usage = z
  .object({
    prompt_tokens: Count,
    completion_tokens: Count,
    total_tokens: Count.catch(0),
    prompt_tokens_details: z.looseObject({ cached_tokens: Count }).catch({ cached_tokens: 0 }),
  })
  // Gemini charges for its thinking, and counts it in the total alone.
  .transform((usage) => ({
    ...usage,
    completion_tokens: Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens),
  }));

const Completion = z.object({
  choices: z.array(
    z.object({
      index: z.int().catch(0),
      finish_reason: z.string().nullable().catch(null),
      message: z.looseObject({ content: Content.catch(""), tool_calls: z.array(Call).nullish() }),
    }),
  ),
  usage: Usage.nullable().catch(null),
});

/** A chat completion in full, from a server that gives only the message, or gives arguments as an object. */
export const completed = (body: unknown): unknown => Completion.safeParse(body).data ?? body;
