import type { AgentPackage } from "../contracts/agent-package.ts";
import type { Llm, Runtime } from "../contracts/runtime.ts";

export const createModelLlm = (agent: AgentPackage, model: Runtime["model"]): Llm => ({
  async turn({ messages, task, setting }) {
    const request = { subject: task.subject, messages, output_schema: agent.profile.output_schema };
    const { text, tool_calls, usage } = await model(setting.mode === "experiment" ? "experiment" : "live").complete(
      request,
    );
    return { output: text, tool_calls, usage };
  },
});
