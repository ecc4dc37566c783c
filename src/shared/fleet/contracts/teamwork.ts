import type { z } from "zod";
import type { OfferedTool } from "../../core/conversation.ts";
import type { AgentPackage, Setting, Task, Tool, ToolScope, World } from "../../loop/contracts/agent-package.ts";
import type { AgentSettings } from "../../loop/contracts/agents.ts";
import type { Llm } from "../../loop/contracts/runtime.ts";
import type { DryRun, FleetHealth } from "./fleet.ts";
import type { SdkTask } from "./sdk.ts";

export interface Delegation<Answer> {
  member: string;
  input: unknown;
  /** The envelope that it must answer in. */
  answer: z.ZodType<Answer>;
}

export interface SdkOrder {
  /** Whose cap pays. */
  agent: string;
  start: Pick<SdkTask, "task" | "context" | "files" | "working_dir">;
  /** Offered over MCP, and run here. */
  tools: (Tool & Omit<OfferedTool, "name">)[];
}

export interface Rehearsal {
  input: unknown;
  world: World;
}

/** The tool call on whose behalf work is done, and in whose trace it is recorded. */
export interface Caller {
  task: Task;
  setting: Setting;
  scope: ToolScope;
}

/** What an agent that leads a team, or serves in one, asks of the fleet. */
export interface Teamwork {
  delegate<Answer>(delegation: Delegation<Answer>, caller: Caller): Promise<Answer>;
  runSdk(order: SdkOrder, caller: Caller): Promise<string>;
  /** The agent as Letta runs it. */
  llm(agent: AgentPackage, settings: AgentSettings): Llm;
  /** These two ask Letta and the executor how they are. They call no model and store nothing. */
  health(team: string): Promise<FleetHealth>;
  rehearse(team: string, task: Rehearsal): Promise<Omit<DryRun, "not_sent">>;
}
