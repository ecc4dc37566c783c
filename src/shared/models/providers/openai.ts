import { createOpenAI } from "@ai-sdk/openai";
import { type Api, bareName, type Endpoint } from "./api.ts";
import { completed } from "./completion.ts";

/** OpenAI keeps a response unless it is told not to. Its strict mode would refuse a schema with an optional field. */
const OPTIONS = { store: false, strictJsonSchema: false };

/** The library knows which models take tools only with their thinking off, but not those newer than itself. */
const TAKES_EFFORT_NONE = /^gpt-(5\.|[6-9])(?!.*chat)/;

/** The Responses API. Nothing is stored there, so the thinking comes encrypted and is sent back. */
export const responses = ({ model }: Endpoint): Api => ({
  model: (connection) => createOpenAI(connection).responses(bareName(model)),
  options: { openai: OPTIONS },
  outgoing: (body) => ({ ...body, model }),
});

/** Chat completions, for one of OpenAI's models behind another address. */
export const chat = ({ model }: Endpoint): Api => ({
  model: (connection) => createOpenAI(connection).chat(bareName(model)),
  // OpenAI takes this role for "developer", which not every gateway knows.
  options: { openai: { ...OPTIONS, systemMessageMode: "system" } },
  outgoing: (body) => ({
    ...(body.tools !== undefined && TAKES_EFFORT_NONE.test(bareName(model)) && { reasoning_effort: "none" }),
    ...body,
    model,
  }),
  incoming: completed,
});
