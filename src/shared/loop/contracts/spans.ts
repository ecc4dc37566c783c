import type { Made } from "./run.ts";

/** What a GenAI span says: an agent's invocation, a call to a model, or a tool's execution. */
export interface Step extends Pick<Made, "usage" | "started_at" | "duration_ms" | "stopped" | "revision_id"> {
  kind: "agent" | "model" | "tool";
  /** The tool's name, or the agent's as the span gives it. */
  name: string | null;
  /** Whose it is when `name` is no agent's, in order. */
  owners: string[];
  /** Null when the sender recorded no content. */
  input: unknown;
  output: unknown;
  /** The model asked for tools, so this reply is not its answer. */
  calls_tools: boolean;
  expected?: unknown;
}

export interface Span {
  trace_id: string;
  span_id: string;
  /** Null when it has none in its own process. */
  parent_id: string | null;
  /** Null for any other span, which matters only as a link between a step and what it belongs to. */
  step: Step | null;
}

export interface SpanExport {
  spans: Span[];
  /** Why each span that was left out could not be read. */
  rejections: string[];
}

/** Spans end, and so arrive, before their parents. They are kept for a day, so that a run can be put together. */
export interface Spans {
  add(spans: Span[]): Promise<void>;
  /** `seen_at` is in epoch milliseconds. */
  ofTraces(traceIds: string[]): Promise<(Span & { seen_at: number })[]>;
}
