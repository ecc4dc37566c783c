import { z } from "zod";
import type { Tool, ToolClass } from "../contracts/agent-package.ts";
import { interruptionOf } from "../contracts/model.ts";
import { messageOf } from "../contracts/refusal.ts";
import type { Dispatcher } from "../contracts/runtime.ts";
import type { RunMode, ToolCallRecord } from "../contracts/trace.ts";

function whyHeld(toolClass: ToolClass, mode: RunMode): string | null {
  if (toolClass === "PURE") return null;
  if (mode !== "live") return `Not run: nothing outside changes in ${mode} mode.`;
  return toolClass === "EXTERNAL_IRREVERSIBLE"
    ? "Not run: it cannot be undone, so it needs a person's approval."
    : null;
}

/** The catalogue's class decides what happens, whatever the wrapper says of the tool. */
export const createDispatcher = (catalogue: Tool[]): Dispatcher => ({
  async dispatch({ name, input, malformed }, setting, task, scope) {
    const record = (decision: ToolCallRecord["decision"], result: unknown): ToolCallRecord => ({
      name,
      input,
      decision,
      result: result ?? null,
    });
    const tool = catalogue.find((entry) => entry.name === name);
    if (!tool || !setting.wrapper.toolset.some((offered) => offered.name === name)) {
      return record("refused", { error: `No tool called ${name} is in the toolset.` });
    }
    if (malformed) return record("refused", { error: "The arguments are not a valid JSON object. Call it again." });
    const parsed = tool.input.safeParse(input);
    if (!parsed.success) return record("refused", { error: z.prettifyError(parsed.error) });
    const held = whyHeld(tool.class, setting.mode);
    if (held) return record("held", { held });
    try {
      return record("ran", await tool.run(parsed.data, setting, task, scope));
    } catch (error) {
      // Told to the agent, it would answer without the tool, and the answer would count against its wrapper.
      if (interruptionOf(error)) throw error;
      return record("ran", { error: messageOf(error) });
    }
  },
});
