import type { AgentPackage } from "../contracts/agent-package.ts";
import type { Llm } from "../contracts/runtime.ts";
import { estimateTokens, toolsetTokens, totalTokens } from "../tokens.ts";

/** The agent's own code takes the turn. It counts the tokens that a model would read, so a bloated wrapper shows. */
export const createRulesLlm = (agent: Pick<AgentPackage, "name" | "rules">): Llm => ({
  async turn({ messages, tools, task, setting }) {
    if (!agent.rules)
      throw new Error(`${agent.name} has no rules of its own, for a task that is never sent to a model.`);
    const output = (await agent.rules.answer(task.input, setting)) ?? null;
    const usage = {
      input_tokens: totalTokens(messages.map((message) => message.content)) + toolsetTokens(tools),
      output_tokens: estimateTokens(JSON.stringify(output)),
      cost_microdollars: 0,
    };
    return { output, tool_calls: [], usage };
  },
});
