// Your agent: a model and three tools. It knows nothing of Mazda. Put your own in its place.
const { MAZDA_MODEL_URL: url, MAZDA_MODEL_KEY: key, MAZDA_MODEL: model } = process.env;
if (!url || !model) {
  console.error(
    "This agent needs a model that can call tools. Set MAZDA_MODEL_URL to an OpenAI-compatible address ending in /v1,\n" +
      "MAZDA_MODEL to the model's name and, if the service wants one, MAZDA_MODEL_KEY.",
  );
  process.exit(1);
}

export const MODEL = model;
export const SYSTEM = "You work at the front desk of a community centre. Pass each request to one team, with a tool.";

const parameters = { type: "object", properties: { summary: { type: "string" } }, required: ["summary"] };
export const TOOLS = [
  { name: "office", description: "Passes a request to the office.", parameters },
  { name: "works", description: "Passes a request to the works team.", parameters },
  { name: "programs", description: "Passes a request to the programs team.", parameters },
];

/** The output is the team that it chose. `pass` is what a call of a tool does. */
export async function route(messages, tools, pass, signal) {
  const response = await fetch(`${url}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model, messages, tools: tools.map((tool) => ({ type: "function", function: tool })) }),
    signal,
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}.`);
  const { choices, usage } = await response.json();
  const tool_calls = (choices[0].message.tool_calls ?? []).map(({ function: { name, arguments: input } }) => ({
    name,
    input,
    result: pass(name, input),
  }));
  return {
    output: tool_calls.map(({ name }) => name).join(" and ") || "nobody",
    tool_calls,
    usage: usage && { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens },
  };
}
