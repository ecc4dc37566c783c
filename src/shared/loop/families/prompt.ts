import type { ContextRule } from "../../core/context-rule.ts";
import type { AgentPackage } from "../contracts/agent-package.ts";
import type { Prompt } from "../contracts/runtime.ts";
import type { MemoryNote, Wrapper } from "../contracts/wrapper.ts";

export const INPUT_SLOT = "{{input}}";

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

export const createPrompt = (agent: Pick<AgentPackage, "describe" | "onModel">): Prompt => ({
  system: (wrapper, notes) => ({ role: "system", content: systemText(wrapper, notes) }),
  task: (wrapper, { input, coaching }) => {
    const text = agent.describe(input);
    const data = agent.onModel?.quote(text) ?? text;
    const advice = section("A reviewer found fault with your last answer", coaching?.advice ?? []);
    // Given a string, replaceAll would read a document's `$&` as a pattern.
    return { role: "user", content: wrapper.prompt_template.replaceAll(INPUT_SLOT, () => data) + advice };
  },
});
