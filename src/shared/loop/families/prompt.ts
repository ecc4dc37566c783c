import type { ContextRule } from "../../core/context-rule.ts";
import type { AgentPackage } from "../contracts/agent-package.ts";
import type { Message } from "../contracts/model.ts";
import type { Prompt } from "../contracts/runtime.ts";
import type { MemoryNote, Wrapper } from "../contracts/wrapper.ts";
import { conversationIn } from "../conversation.ts";
import { fill, fillInput } from "../template.ts";

export const describeRule = ({ kind, value, scope }: ContextRule): string =>
  scope === undefined ? `${kind}: ${value}` : `${kind} (${scope}): ${value}`;

export const section = (title: string, items: string[]): string =>
  items.length > 0 ? `\n\n${title}:\n- ${items.join("\n- ")}` : "";

export const systemText = (wrapper: Wrapper, notes: MemoryNote[]): string =>
  wrapper.system_message +
  section("Rules", wrapper.context_strategy.rules.map(describeRule)) +
  section(
    "Notes",
    notes.map((note) => note.text),
  );

export function createPrompt(agent: Pick<AgentPackage, "describe" | "onModel" | "freeform">): Prompt {
  function filled(template: string, input: unknown): string {
    if (agent.freeform) return fill(template, input);
    const text = agent.describe(input);
    return fillInput(template, agent.onModel?.quote(text) ?? text);
  }

  const task: Prompt["task"] = (wrapper, { input, coaching }) => {
    const advice = section("A reviewer found fault with your last answer", coaching?.advice ?? []);
    return { role: "user", content: filled(wrapper.prompt_template, input) + advice };
  };

  return {
    system: (wrapper, notes) => ({ role: "system", content: systemText(wrapper, notes) }),
    task,
    turns(wrapper, given): Message[] {
      const said = agent.freeform ? conversationIn(given.input) : null;
      const at = said?.findLastIndex(({ role }) => role === "user") ?? -1;
      if (!said || at < 0) return [task(wrapper, given)];
      return said.with(at, task(wrapper, { ...given, input: said[at]?.content }));
    },
  };
}

/** Throws, with the cause, on an input that makes no prompt. No edit changes a template's variables, so any will do. */
export function checkInput(agent: AgentPackage, input: unknown): void {
  if (agent.freeform) createPrompt(agent).turns(agent.firstWrapper, { subject: "", input });
}
