import type { Clock } from "../../core/time.ts";
import type { Judgement } from "../../core/verdict.ts";
import type { AgentPackage, Answer, Evaluation, Setting, Task, ToolScope } from "./agent-package.ts";
import type { AgentState } from "./agent-state.ts";
import type { AgentSettings, Profile } from "./agents.ts";
import type { LoopDeps } from "./deps.ts";
import type { Improvement } from "./improvement.ts";
import type { JsonSchema, Message, Model, Purpose, ToolCall } from "./model.ts";
import type { Proposal } from "./proposal.ts";
import type { Regression } from "./regression.ts";
import type { ToolCallRecord, Trace, Usage, Work } from "./trace.ts";
import type { Workflow } from "./workflow.ts";
import type { MemoryNote, Revision, ToolDescription, Wrapper } from "./wrapper.ts";

export interface Persistence
  extends Pick<LoopDeps, "traces" | "cases" | "proposals" | "files" | "jobs" | "notices" | "reviews"> {
  state: AgentState;
  activeRevision(): Promise<Revision>;
}

export interface TurnRequest {
  messages: Message[];
  tools: ToolDescription[];
  /** What the messages were rendered from, for a runtime that reads data and not prose. */
  task: Task;
  setting: Setting;
  /** A runtime that calls the tools itself writes here what it does and spends, and its one turn adds nothing. */
  work: Work;
}

/** With no tool calls, the output is the answer. */
export interface Turn {
  output: unknown;
  tool_calls: ToolCall[];
  usage: Usage;
}

export interface Llm {
  turn(request: TurnRequest): Promise<Turn>;
  /** Where the model is another service's choice. It throws an `Outage` when that cannot be asked. */
  modelName?(): Promise<string | null>;
  /** What a person must set before that service can be reached. */
  missing?: string;
}

export interface Prompt {
  system(wrapper: Wrapper, notes: MemoryNote[]): Message;
  task(wrapper: Wrapper, task: Task): Message;
}

export interface Dispatcher {
  /** Throws only an `Outage` or `Refused`: its own refusal or a tool's error is a result that the agent can read. */
  dispatch(
    call: Pick<ToolCall, "name" | "input" | "malformed">,
    setting: Setting,
    task: Task,
    scope: ToolScope,
  ): Promise<ToolCallRecord>;
}

export interface Context {
  notes(wrapper: Wrapper): MemoryNote[];
}

/** Self-contained HTML. */
export interface Reporting {
  run(trace: Trace, title: string): Promise<string>;
  proposal(proposal: Proposal): Promise<string>;
  regression(report: Regression): Promise<string>;
}

/** An agent's package, and one choice from each of the nine families. */
export interface Runtime {
  package: AgentPackage;
  settings: AgentSettings;
  clock: Clock;
  /** The agent's model, under its cap and audited. A call is an outage when none is configured. */
  model(purpose: Purpose): Model;
  hasModel: boolean;
  /** The name that the configured model is called by. */
  modelName: string | null;
  persistence: Persistence;
  llm: Llm;
  /** Where there is one, it answers first, and `llm` takes only the tasks that the judge then holds. */
  firstLlm: Llm | null;
  prompt: Prompt;
  tool: Dispatcher;
  context: Context;
  workflow: Workflow;
  evaluation: Evaluation;
  improvement: Improvement;
  reporting: Reporting;
}

/** As much of a runtime as there is when its families are chosen. */
export type Choosing = Pick<Runtime, "package" | "settings" | "model">;

/** What the names in a profile mean. The composition root gives those that are not the loop's own. */
export interface Choices {
  llm: Partial<Record<Profile["llm"], (agent: Choosing) => Llm>>;
  evaluation: Partial<Record<Profile["evaluation"], (agent: Choosing) => Evaluation>>;
}

export type RuleEvaluation = Exclude<Profile["evaluation"], "model_judge">;

export interface Judge {
  judge(evaluation: RuleEvaluation, answers: Answer[], setting: Setting, schema?: JsonSchema): Promise<Judgement[]>;
}
