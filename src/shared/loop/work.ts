import type { Answerer, ToolResult } from "../core/conversation.ts";
import type { Interruption } from "../core/outage.ts";
import { Outage } from "../core/outage.ts";
import type { Setting, Task, ToolScope } from "./contracts/agent-package.ts";
import type { ToolCall } from "./contracts/model.ts";
import type { Dispatcher } from "./contracts/runtime.ts";
import type { InnerRun, ToolCallRecord, Usage, Work } from "./contracts/trace.ts";

/** A queue's consumer is stopped after 15 minutes, and must have recorded its work by then. */
export const LAST_STEP_MS = 11 * 60_000;

/** A batch begins nothing after this, so that what it has begun has its time. The rest waits for the next step. */
export const LAST_START_MS = 2 * 60_000;

export const OUT_OF_TIME: Interruption = {
  code: "out_of_time",
  reason: "It had to make way for other work, and goes on shortly.",
  retry_after_seconds: 1,
};

export const noWork = (): Work => ({
  tool_calls: [],
  usage: { input_tokens: 0, output_tokens: 0, cost_microdollars: 0 },
});

export function addUsage(sum: Usage, usage: Usage): void {
  sum.input_tokens += usage.input_tokens;
  sum.output_tokens += usage.output_tokens;
  sum.cost_microdollars += usage.cost_microdollars;
}

/** One task's tools, and where what they do is written down. */
export interface Workbench extends Pick<ToolScope, "deadline"> {
  tool: Dispatcher;
  task: Task;
  setting: Setting;
  work: Work;
  /** What the keys of its tools' own conversations begin with. */
  key: string;
}

/** Dispatches a task's calls. Each goes into its work with the run that it started, whose cost counts even if it throws. */
export function toolCaller(bench: Workbench): (call: ToolCall) => Promise<ToolCallRecord> {
  const { tool, task, setting, work, key, deadline } = bench;
  const asked = new Map<string, number>();
  function keyFor(name: string): string {
    const ordinal = asked.get(name) ?? 0;
    asked.set(name, ordinal + 1);
    return JSON.stringify([key, name, ordinal]);
  }

  return async (call) => {
    const inner: { run?: InnerRun } = {};
    const begin: ToolScope["begin"] = (who) => (inner.run = { ...who, ...noWork() });
    try {
      const record = { ...(await tool.dispatch(call, setting, task, { keyFor, deadline, begin })), ...inner };
      work.tool_calls.push(record);
      return record;
    } finally {
      if (inner.run) addUsage(work.usage, inner.run.usage);
    }
  };
}

/** For an agent that runs its own loop, which nothing else would stop. */
export function answerer(bench: Workbench, maxCalls: number): Answerer {
  const callTool = toolCaller(bench);
  let made = 0;
  return async (calls) => {
    made += calls.length;
    if (made > maxCalls) throw new Error(`It was still calling tools after ${maxCalls} calls.`);
    const results: ToolResult[] = [];
    for (const call of calls) {
      const { result } = await callTool(call);
      const is_error = typeof result === "object" && result !== null && "error" in result;
      results.push({ call_id: call.id, content: JSON.stringify(result), is_error });
    }
    return results;
  };
}

export const outOfTime = (): Outage => new Outage(OUT_OF_TIME);
