import { asOutage, Outage } from "../../core/outage.ts";
import { STOPPED } from "../../loop/contracts/controls.ts";
import type { Message } from "../../loop/contracts/model.ts";
import type { Choosing, Llm } from "../../loop/contracts/runtime.ts";
import { estimateTokens, toolsetTokens, totalTokens } from "../../loop/contracts/tokens.ts";
import { textOf } from "../../loop/evaluators/json.ts";
import { callsOf } from "../../loop/evaluators/reported.ts";
import type { RegisteredDeps } from "./contracts/deps.ts";
import {
  type Assignment,
  type ChatMessage,
  NOT_CONNECTED,
  processNoticeId,
  type TaskResult,
} from "./contracts/relay.ts";

function toChat(message: Message): ChatMessage {
  const { content } = message;
  if (message.role === "tool") return { role: "tool", content, tool_call_id: message.call_id };
  if (message.role !== "assistant") return { role: message.role, content };
  const tool_calls = message.tool_calls.map(({ id, name, input }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
  }));
  return { role: "assistant", content, ...(tool_calls.length > 0 && { tool_calls }) };
}

/** The owner's own program takes the whole task as one turn, with its own model and tools. */
export function createProcessLlm(deps: RegisteredDeps, { package: { name, profile }, settings }: Choosing): Llm {
  // These store a case that has no labels with an empty text.
  const unlabelled = ["model_judge", "reported"].includes(profile.evaluation);

  async function carryOut(assignment: Assignment): Promise<TaskResult> {
    if (!settings.automation) throw new Outage({ reason: `Automation is off for ${name}.`, retry_after_seconds: null });
    if ((await deps.agent(name).controls()).stopped) throw new Outage({ reason: STOPPED, retry_after_seconds: null });
    const ending = await deps.relay(name).assign(assignment);
    if ("result" in ending) return ending.result;
    const { outage } = ending;
    if (outage.lasting) {
      await deps.notices.raise({
        id: processNoticeId(name),
        kind: "outage",
        title: `${name} is waiting for its process`,
        detail: `${outage.reason}\nIts work goes on when the process next starts or answers.`,
        path: `/improvement?agent=${name}`,
      });
    }
    throw new Outage(outage, Boolean(outage.timeouts));
  }

  return {
    async turn({ messages, tools, task, setting: { mode, wrapper }, work }) {
      const result = await carryOut({
        mode,
        wrapper: { ...wrapper, system_prompt: messages[0]?.content ?? "" },
        case: {
          id: task.subject,
          input: task.input,
          expected: task.expected === "" && unlabelled ? null : (task.expected ?? null),
        },
        messages: messages.map(toChat),
      }).catch(asOutage);
      work.tool_calls.push(...callsOf(result));
      // With no count of its own, the cost gate must still see a wrapper grow.
      const usage = result.usage ?? {
        input_tokens: totalTokens(messages.map(({ content }) => content)) + toolsetTokens(tools),
        output_tokens: estimateTokens(textOf(result.output)),
        cost_microdollars: 0,
      };
      return { output: result.output, tool_calls: [], usage };
    },
    modelName: async () => (await deps.relay(name).presence()).version,
    async fault() {
      const { connected, fault } = await deps.relay(name).presence();
      return connected ? fault : [NOT_CONNECTED, fault ?? []].flat().join(" ");
    },
  };
}
