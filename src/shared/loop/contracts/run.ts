import { z } from "zod";
import type { Interruption } from "../../core/outage.ts";
import { Grade, Verdict } from "../../core/verdict.ts";
import type { spans } from "../tables.ts";
import { Given } from "./case.ts";
import { PlainCall, type ToolCallRecord, Trace, type Usage } from "./trace.ts";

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

export type Span = Omit<typeof spans.$inferSelect, "seen_at">;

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

/** A run is one D1 row of 2 MB, at up to three bytes a character, and its judgement goes in too. */
export const MAX_RUN_CHARACTERS = 600_000;

const Count = z.int().min(0).default(0);

const RecordedToolCall = z.strictObject({
  name: PlainCall.shape.name,
  input: z.unknown().default(null),
  decision: PlainCall.shape.decision.default("ran"),
  result: z.unknown().default(null),
});

/** What is told of a run that was made elsewhere. */
export const Reported = z.object({
  output: z.unknown().optional().describe("The answer of a run made elsewhere: it is judged, and no agent is run"),
  tool_calls: z.array(RecordedToolCall).max(1_000).optional(),
  score: Grade.optional().describe("The sender's own score for the output, from 0 to 1. No judge is then asked"),
  feedback: z.string().max(4_000).optional().describe("What was wrong with it, in words, for the proposer"),
  usage: z.strictObject({ input_tokens: Count, output_tokens: Count, cost_microdollars: Count }).optional(),
});
export type Reported = z.infer<typeof Reported>;

export const RunRequest = z
  .strictObject({
    input: Given,
    expected: Given.nullish().describe("Labels to judge by. They never reach a prompt, and make no case"),
    id: z.string().min(1).max(200).optional().describe("A request sent again with this id gives the same run"),
    revision_id: z.string().max(100).optional().describe("The revision that made the output; else the active one"),
    ...Reported.shape,
  })
  .refine(
    ({ output, revision_id, tool_calls, usage, score, feedback }) =>
      output !== undefined || !(revision_id || tool_calls || usage || feedback || score !== undefined),
    "revision_id, tool_calls, usage, score and feedback describe a run made elsewhere, so they need its output",
  );
export type RunRequest = z.infer<typeof RunRequest>;

/** What an agent did, before it is judged. */
export interface Made {
  output: unknown;
  revision_id?: string;
  tool_calls: ToolCallRecord[];
  usage: Usage;
  started_at: string;
  duration_ms: number;
  /** Its sender's, which stands in for the judge's ruling. */
  score?: number;
  feedback?: string;
  /** What stopped it, when it gave no answer. */
  stopped?: { error: string } | Interruption;
}

/** A task to run or, with `made`, a run to judge. */
export interface Order {
  id: string;
  input: unknown;
  expected?: unknown;
  made?: Made;
}

export const Run = z
  .object({ ...Trace.shape, verdict: Verdict, score: Grade.optional(), feedback: z.string().optional() })
  .meta({ id: "Run" });
export type Run = z.infer<typeof Run>;

export const toRun = (trace: Trace): Run => ({
  ...trace,
  verdict: trace.judgement.verdict,
  score: trace.judgement.score,
  feedback: trace.judgement.feedback,
});

export const WaitingRun = z.object({ id: z.string(), status: z.literal("waiting"), reason: z.string() });
export type WaitingRun = z.infer<typeof WaitingRun>;
