import type { Json } from "./caller.ts";
import type { Asked, Scripted } from "./model.ts";

/** What each request is about, and the team that a newcomer would guess. */
const TOPICS: [topic: string, words: RegExp, guess: string][] = [
  ["lost property", /left|lost|found/, "office"],
  ["parking", /park/, "office"],
  ["refunds", /refund|money back/, "office"],
  ["keys", /key|lock/, "works"],
  ["repairs", /radiator|tap|lights|ceiling/, "works"],
  ["classes", /club|class|camp|choir/, "programs"],
  ["paperwork", /./, "office"],
];
const topicOf = (request: string) => TOPICS.find(([, words]) => words.test(request)) as (typeof TOPICS)[number];

function propose({ wrapper, failing_runs }: Json): string {
  const commands = wrapper.toolset.flatMap(({ name, description }: Json) => {
    const missed = failing_runs.filter((run: Json) => run.expected === name).map((run: Json) => topicOf(run.input)[0]);
    const handles = [...new Set(missed)].map((topic) => ` Handles ${topic}.`).join("");
    return handles ? { type: "tool_description_patch", tool: name, description: description + handles } : [];
  });
  return JSON.stringify({ proposals: [{ diagnosis: "The tools do not say who does what.", quotes: [], commands }] });
}

/** The model of the example's agent, which heeds its tools' descriptions, and of its proposer, which mends them. */
export function frontDesk({ user, body }: Asked): Scripted {
  if (!body.tools) return propose(JSON.parse(user));
  const [topic, , guess] = topicOf(user);
  const name = body.tools.find((tool: Json) => tool.function.description.includes(topic))?.function.name ?? guess;
  return { message: { tool_calls: [{ id: "1", type: "function", function: { name, arguments: "{}" } }] } };
}
