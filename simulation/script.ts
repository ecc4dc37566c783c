import { huntScript, resultsOf } from "../test/support/hunts.ts";
import type { Asked, Scripted } from "../test/support/model.ts";

export const MANAGER = "accounting-manager";
/** Its owner's process runs it, and only its proposer is on the model. */
export const SERVED = "sorter-3";
export const SORTERS = ["sorter-1", "sorter-2", SERVED];
export const ON_THE_MODEL = ["mazda", MANAGER, "suzuki", ...SORTERS];

const OUTPUT_TOKENS = 1_000;

/** Every call costs a cent, which is also its worst case. So a cap has no slack in which an unpaid call could hide. */
export const PRICING = {
  MAZDA_MODEL_PRICES: JSON.stringify({ "*": { input: 0, output: 10 } }),
  MAZDA_MODEL_MAX_TOKENS: String(OUTPUT_TOKENS),
};
export const USAGE = { prompt_tokens: 1, completion_tokens: OUTPUT_TOKENS };

export const askToFile = (transaction: string): string => `Please file ${transaction} under printing.`;

export const isOverCap = (asked: Asked): boolean =>
  asked.body.model === MANAGER && /\bcap\b/.test(JSON.stringify(resultsOf(asked)));

function asManager(asked: Asked): Scripted {
  const message = asked.user.slice(asked.user.lastIndexOf("<message"));
  const txn_id = /Please file (\S+) under/.exec(message)?.[1];
  if (!txn_id || resultsOf(asked).length > 0) return "Noted, with thanks. [[none]]";
  const input = { txn_id, category: "printing", confidence: 0.9, reasoning: "As asked." };
  const call = { name: "suggest_categorization", arguments: JSON.stringify(input) };
  return { message: { content: null, tool_calls: [{ id: "call", type: "function", function: call }] } };
}

/** A sorter is right about the kinds of item that its wrapper tells it to mend. */
export const sortingOf = (system: string, user: string): string =>
  system.includes(`Mend ${/(\w+) item/.exec(user)?.[1]}.`) ? "right" : "wrong";

/** Each agent's profile names a model after the agent, so a call says whose it is. Mazda's reads nothing. */
export const script = huntScript({}, (asked) => {
  if (asked.body.model === MANAGER) return asManager(asked);
  return SORTERS.includes(asked.body.model) ? sortingOf(asked.system, asked.user) : "{}";
});
