// Written out, so that the package's declarations need nothing else. The compiler holds them to the operations.

export interface Tool {
  name: string;
  /** What the loop may edit. */
  description: string;
  /** A JSON Schema of its arguments, which no edit changes. */
  parameters?: Record<string, unknown>;
}

export interface Wrapper {
  /** The system message with its rules and notes. Give the model this one. */
  system_prompt: string;
  system_message: string;
  prompt_template: string;
  toolset: Tool[];
  memory: { id: string; text: string }[];
}

export interface ActiveWrapper extends Wrapper {
  revision_id: string;
}

export interface Registration {
  wrapper: Pick<Wrapper, "system_message"> & Partial<Pick<Wrapper, "prompt_template" | "toolset" | "memory">>;
  /** What judges an output that comes with no score. `exact` unless given. With `reported`, nothing does. */
  evaluation?: "exact" | "json_fields" | "model_judge" | "reported";
  /** What a model judge grades by. */
  rubric?: string;
  /** The least score that passes. */
  pass_score?: number;
  /** The most tasks that are given out at once; 6 unless given. */
  concurrency?: number;
}

export interface LabelledCase<Input = unknown, Expected = unknown> {
  id: string | number;
  input: Input;
  expected?: Expected;
  identity?: string;
  slice?: string;
  critical?: boolean;
}

/** As the chat completions API takes it. */
export type Message =
  | { role: "system" | "user"; content: string }
  | {
      role: "assistant";
      content: string;
      tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
    }
  | { role: "tool"; content: string; tool_call_id: string };

export interface Case<Input = unknown, Expected = unknown> {
  id: string;
  input: Input;
  /** To score by. Never put it in a prompt. Null when the task has no labels, as when a reported run is replayed. */
  expected: Expected | null;
  /** The wrapper and the input, rendered for a chat model. */
  messages: Message[];
  /** Only a `live` task may change anything outside. */
  mode: "live" | "experiment" | "shadow";
  /** Aborted once the result is no longer wanted. */
  signal: AbortSignal;
}

export interface Result {
  /** Any JSON. The whole result may have 300,000 characters. */
  output: unknown;
  /** The proposer reads those of train cases. */
  tool_calls?: { name: string; input?: unknown; result?: unknown }[];
  /** For the cost gate. Without it, tokens are estimated. */
  usage?: { input_tokens?: number; output_tokens?: number; cost_microdollars?: number };
  /** From 0 to 1. It stands in for the agent's evaluation. */
  score?: number;
  /** What was wrong, in up to 4,000 characters. The proposer reads it for train cases. */
  feedback?: string;
}

export interface Report<Input = unknown, Expected = unknown> extends Result {
  input: Input;
  expected?: Expected;
  /** A report sent again with this id is the same run. */
  id?: string;
  /** That of the wrapper which was used; the active one unless given. */
  revision_id?: string;
}

/** A run that is `waiting` is stored, and is judged once the model judge answers. */
export type Run =
  | { id: string; verdict: "pass" | "fail" | "needs_review"; score?: number }
  | { id: string; status: "waiting"; reason: string };

/**
 * It is given the wrapper to try, which is often not the active one. An edit to a part that it does not use can never be
 * proven. If it throws or times out, that is no loss: the case is tried again, and set aside if it keeps failing.
 */
export type AgentFunction<Input = unknown, Expected = unknown> = (
  wrapper: Wrapper,
  task: Case<Input, Expected>,
) => Result | Promise<Result>;

export interface ServeOptions {
  /** Names your code and model. Change it when they change, so that no earlier run is compared with a later one. */
  version?: string;
  /** Tasks at once; 6 unless given. The server gives out no more than the agent's own `concurrency`. */
  concurrency?: number;
  /** For one task; 120 unless given, and at most 600. */
  timeoutSeconds?: number;
  /** A process that is silent this long is taken to have crashed; 15 unless given. Raise it if your code blocks. */
  leaseSeconds?: number;
  /** Stops the serving, once the tasks in hand are finished. */
  signal?: AbortSignal;
  /** Told of whatever goes wrong and is outlived; written to the console unless given. */
  onError?(error: unknown): void;
}

export interface Connection {
  /** `MAZDA_URL` unless given. */
  url?: string;
  /** `MAZDA_TOKEN` unless given. */
  token?: string;
}

export interface Agent<Input = unknown, Expected = unknown> {
  /** Needs the operator's token. A name that is taken is a `MazdaError` of status 409. */
  register(registration: Registration): Promise<void>;
  /** Needs the operator's token. A known id takes the new labels. */
  addCases(cases: LabelledCase<Input, Expected>[]): Promise<void>;
  /** The active wrapper. While the server is out, it is the last one that was read. */
  wrapper(): Promise<ActiveWrapper>;
  report(run: Report<Input, Expected>): Promise<Run>;
  /**
   * Carries out the server's tasks until it is stopped. It outwaits a server that is down, and throws if refused.
   * Tasks hold the holdout's answers, so it needs the operator's token or one for this agent:
   * `mazda add-token NAME agent --agent AGENT`.
   */
  serve(run: AgentFunction<Input, Expected>, options?: ServeOptions): Promise<void>;
}
