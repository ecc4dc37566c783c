// The agent at its real work: it takes the active wrapper, answers, and reports the run.
import { connect, fillTemplate } from "mazda";
import { route } from "./agent.mjs";

const input = process.argv.slice(2).join(" ");
if (!input) throw new Error('Give a request: node ask.mjs "I left my scarf in the hall"');

const agent = connect("front-desk");
const { revision_id, system_prompt, prompt_template, toolset } = await agent.wrapper();
const messages = [
  { role: "system", content: system_prompt },
  { role: "user", content: fillTemplate(prompt_template, input) },
];
const result = await route(messages, toolset, (team) => `Passed to ${team}.`);
await agent.report({ input, revision_id, ...result });
console.log(`${result.output} (${revision_id})`);
