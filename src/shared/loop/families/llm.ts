import { z } from "zod";
import type { OfferedTool } from "../../core/conversation.ts";
import type { AgentPackage } from "../contracts/agent-package.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import { isCutOff, type Message, purposeOf } from "../contracts/model.ts";
import type { Choices, Choosing, Llm, Runtime, TurnRequest } from "../contracts/runtime.ts";
import { estimateTokens, toolsetTokens, totalTokens } from "../contracts/tokens.ts";
import type { ToolDescription } from "../contracts/wrapper.ts";
import { addUsage } from "../work.ts";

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

/** The wrapper says what a tool is for, and the catalogue what it takes. One that the catalogue lacks is not offered. */
export const offered = (agent: AgentPackage, toolset: ToolDescription[]): OfferedTool[] =>
  toolset.flatMap(({ name, description, parameters }) => {
    const tool = agent.tools.find((entry) => entry.name === name);
    if (!tool) return [];
    const { $schema: _, ...input_schema } = z.toJSONSchema(tool.input, { io: "input", unrepresentable: "any" });
    return { name, description, input_schema: parameters ?? input_schema };
  });

async function briefed(
  { onModel, profile }: AgentPackage,
  { messages, task, setting }: TurnRequest,
): Promise<Message[]> {
  if (!onModel) return messages;
  const pictures = profile.pictures ? await onModel.pictures(task.input) : [];
  return messages.map((message) => {
    if (message.role === "system") {
      return { ...message, content: `${message.content}\n\n${onModel.briefing(task.input, setting)}` };
    }
    return message.role === "user" && pictures.length > 0 ? { ...message, pictures } : message;
  });
}

export const createModelLlm = (agent: AgentPackage, model: Runtime["model"]): Llm => ({
  async turn(request) {
    const { task, setting } = request;
    const { onModel, profile } = agent;
    // Here, and not in intake, so that it holds for previews, cases and replays too.
    if (onModel && !onModel.admits(task.input)) return createRulesLlm(agent).turn(request);
    const asked = {
      subject: task.subject,
      messages: await briefed(agent, request),
      tools: profile.tools === false ? [] : offered(agent, request.tools),
      output_schema: onModel?.output_schema ?? profile.output_schema,
      temperature: profile.temperature,
    };
    const { text, tool_calls, usage } = await model(purposeOf(setting.mode))
      .complete(asked, task.turns)
      .catch((error) => {
        if (isCutOff(error)) addUsage(request.work.usage, error.usage);
        throw error;
      });
    const output = onModel && tool_calls.length === 0 ? onModel.parse(text, task.input, setting) : text;
    return { output, tool_calls, usage };
  },
});

/** The one that the agent's profile names. */
export function createLlm({ choices }: LoopDeps, agent: Choosing): Llm {
  const { llm } = agent.package.profile;
  const known: Choices["llm"] = {
    rules: () => createRulesLlm(agent.package),
    model: () => createModelLlm(agent.package, agent.model),
    ...choices.llm,
  };
  const chosen = known[llm]?.(agent);
  if (!chosen) throw new Error(`This application has no llm called ${llm}.`);
  return chosen;
}
