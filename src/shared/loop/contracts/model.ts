import type { AgentRecord, Profile } from "./agents.ts";
import type { RunMode, Usage } from "./trace.ts";

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
  /** The arguments were not JSON, and `input` is what the model wrote. */
  malformed?: true;
  /**
   * What the service wants back with this call: its signature, and the thinking that led to it. It is plain JSON that
   * only the adapter reads, so whoever keeps a conversation keeps its calls whole.
   */
  provider_state?: unknown;
}

export interface Picture {
  media_type: string;
  base64: string;
}

export type Message =
  | { role: "system"; content: string }
  | { role: "user"; content: string; pictures?: Picture[] }
  | { role: "assistant"; content: string; tool_calls: ToolCall[] }
  | { role: "tool"; content: string; call_id: string };

export type JsonSchema = Record<string, unknown>;

export type Effort = "low" | "medium" | "high";

export interface ModelRequest {
  /** What the call is about, for the audit: a document, a case or a run. */
  subject: string;
  messages: Message[];
  tools?: { name: string; description: string; input_schema: JsonSchema }[];
  /** Asks for JSON of this shape. A model may still answer otherwise, so the caller parses what comes. */
  output_schema?: JsonSchema;
  /** What the answer needs. A model that thinks is given more. */
  max_output_tokens?: number;
  /** How hard the model is to think. It is left out for one that refuses it. */
  effort?: Effort;
  /** It too is left out for a model that refuses it. */
  temperature?: number;
}

export interface ModelReply {
  text: string;
  tool_calls: ToolCall[];
  usage: Usage;
}

/** What tasks that run side by side share. */
export interface Turns {
  /** Makes a call when its turn comes. It may throw instead, and then the call was never made. */
  take<Result>(call: () => Promise<Result>): Promise<Result>;
  /** Sends an item in one trip with the others of its kind. `send` gives one result for each, in order. */
  gather<Item, Result>(kind: string, item: Item, send: (items: Item[]) => Promise<Result[]>): Promise<Result>;
}

export interface Model {
  /**
   * Throws an `Outage` when the fault is the service's, a `CutOff` when the model answered only in part, and any other
   * error when the service refused the request.
   */
  complete(request: ModelRequest, turns?: Turns): Promise<ModelReply>;
}

/** The agents' models, each under its agent's cap and audited. */
export interface Models {
  /** A call is an outage when none is configured. `allow` is told the most that each will cost, and may throw. */
  open(agent: Omit<AgentRecord, "first_wrapper">, purpose: Purpose, allow?: (microdollars: number) => void): Model;
  /** Null when the service that the profile names is not configured. */
  nameFor(profile: Profile): string | null;
  /** What a person must set for that service. */
  variablesFor(profile: Profile): string;
}

/** Which share of an agent's daily cap pays. Studies, experiments and nightly runs cannot spend what intake needs. */
export type Purpose = "live" | "experiment";

export const purposeOf = (mode: RunMode): Purpose => (mode === "experiment" ? "experiment" : "live");

/** Each is charged its worst case, and holds up the tasks behind it. */
export const MAX_TIMEOUTS = 4;

/** The statuses of a gateway that passed a request on and then stopped waiting for it, or lost its reply. */
export const mayHaveWorked = (status: number): boolean => [408, 499, 504, 520, 524, 598].includes(status);

/** The service refuses this one task, and answers others. The run gives no evidence, and waiting would not help it. */
export class Refused extends Error {
  override readonly name = "Refused";
}

export const isRefused = (error: unknown): boolean => error instanceof Error && error.name === "Refused";

/** The model answered, and was paid, but stopped before the end. What it had said so far is in the audit alone. */
export class CutOff extends Error {
  override readonly name = "CutOff";
  readonly usage: Usage;

  constructor(reason: string, usage: Usage) {
    super(reason);
    this.usage = usage;
  }
}

export const isCutOff = (error: unknown): error is CutOff => error instanceof Error && error.name === "CutOff";
