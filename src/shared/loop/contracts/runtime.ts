import { z } from "zod";
import type { JobStep } from "../../core/job.ts";
import type { Clock } from "../../core/time.ts";
import type { Judgement } from "../../core/verdict.ts";
import type { checkpoints } from "../tables.ts";
import type { AgentPackage, Answer, Evaluation, Setting, Task, ToolScope } from "./agent-package.ts";
import type { AgentState, RevisionRecord } from "./agent-state.ts";
import { type AgentSettings, type ModelRole, Profile } from "./agents.ts";
import type { CaseImport } from "./case.ts";
import type { Draft } from "./command.ts";
import type { LoopDeps } from "./deps.ts";
import type { JsonSchema, Message, Model, Purpose, ToolCall } from "./model.ts";
import { type Proposal, SearchBudget, SearchProgress, StudyOutcome, Tries } from "./proposal.ts";
import type { Regression } from "./regression.ts";
import type { ToolCallRecord, Trace, Usage, Work } from "./trace.ts";
import type { MemoryNote, Revision, ToolDescription, Wrapper } from "./wrapper.ts";

export interface Stage<Envelope> {
  name: string;
  /**
   * One bounded piece of work. After a crash it is run again with the same envelope, so it must be idempotent.
   * `goto` names the stage to run next, which may be this one; without it the stages go in order.
   */
  step(envelope: Envelope): Promise<{ envelope: Envelope; goto?: string }>;
}

export interface Flow<Envelope> {
  envelope: z.ZodType<Envelope>;
  first: Envelope;
  stages: Stage<Envelope>[];
}

export interface Workflow {
  /** Runs one step and records it. A flow that is done starts again from its first stage, with its last envelope. */
  advance<Envelope>(id: string, flow: Flow<Envelope>): Promise<"again" | "done">;
  /** The last envelope of a flow that has begun and is not done. */
  underWay<Envelope>(id: string, envelope: z.ZodType<Envelope>): Promise<Envelope | null>;
}

type Checkpoint = typeof checkpoints.$inferSelect;

export interface Checkpoints {
  get(id: string): Promise<Checkpoint | null>;
  /** Ignored unless it follows the stored step, so that a worker which lost its lease cannot turn a flow back. */
  put(checkpoint: Checkpoint): Promise<void>;
}

export const AgentSummary = z
  .object({
    name: z.string(),
    profile: Profile,
    revision_id: z.string(),
    /** Cases that share an identity count once. */
    cases: z.object({ train: z.int(), holdout: z.int() }),
    tries: Tries,
    last_study: StudyOutcome.nullable(),
    budget: SearchBudget.describe("What the next `improve` may spend"),
    search: SearchProgress.nullable().describe("The model calls of a search that is under way"),
  })
  .meta({ id: "Agent" });
export type AgentSummary = z.infer<typeof AgentSummary>;

export interface Improvement extends Pick<AgentState, "approve" | "reject"> {
  importCases(cases: CaseImport[]): Promise<void>;
  /** Queues the job that calls `study`. */
  requestStudy(calls?: number): Promise<SearchBudget>;
  study(calls?: number, request?: string): Promise<"again" | "done">;
  /** Files commands against the active wrapper and queues their experiment. Gives the proposal's id. */
  file(draft: Draft, actor: string): Promise<string>;
  /** One recorded step of the agent's experiments. */
  advance(): Promise<JobStep>;
  revisions(): Promise<RevisionRecord[]>;
  rollback(revisionId: string, actor: string): Promise<Revision>;
  summary(): Promise<AgentSummary>;
}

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
  /** What is wrong with that service now. */
  fault?(): Promise<string | null>;
}

export interface Prompt {
  system(wrapper: Wrapper, notes: MemoryNote[]): Message;
  /** The whole task in one message. */
  task(wrapper: Wrapper, task: Task): Message;
  /** The same, but a conversation is its own messages, with the template around the user's last. */
  turns(wrapper: Wrapper, task: Task): Message[];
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
  /** The agent's model, or the one for that role, under its cap and audited. A call is an outage when none is configured. */
  model(purpose: Purpose, role?: ModelRole): Model;
  hasModel: boolean;
  /** The name that the configured model is called by. */
  modelName: string | null;
  /** What a person must set to configure one. */
  modelVariables: string;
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

export type RuleEvaluation = Exclude<Profile["evaluation"], "model_judge" | "reported">;

export interface Judge {
  judge(evaluation: RuleEvaluation, answers: Answer[], setting: Setting, schema?: JsonSchema): Promise<Judgement[]>;
}
