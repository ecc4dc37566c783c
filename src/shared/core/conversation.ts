import { z } from "zod";

export const OfferedTool = z.object({
  name: z.string().regex(/^[\w-]{1,64}$/),
  description: z.string().max(4_000),
  input_schema: z.record(z.string(), z.unknown()),
});
export type OfferedTool = z.infer<typeof OfferedTool>;

export const AskedCall = z.object({ id: z.string(), name: z.string(), input: z.unknown() });
export type AskedCall = z.infer<typeof AskedCall>;

export const ToolResult = z.object({ call_id: z.string(), content: z.string(), is_error: z.boolean() });
export type ToolResult = z.infer<typeof ToolResult>;

/** What was used since the step before. */
export const Spent = z.object({
  input_tokens: z.int().describe("The cached ones included"),
  cached_tokens: z.int(),
  output_tokens: z.int(),
  cost_microdollars: z.int().nullable().describe("Null when the service does not price its calls"),
});
export type Spent = z.infer<typeof Spent>;

export const NOTHING_SPENT: Spent = { input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_microdollars: null };

export const Ending = z.object({
  text: z.string(),
  spent: Spent,
  error: z.string().nullable().describe("Why it gave no answer, when the fault is the task's: a limit, a refusal"),
  refused: z.boolean().optional().describe("The model's service refused a request, which may be its own fault"),
});
export type Ending = z.infer<typeof Ending>;

/** Runs the tools that an agent asks for. If it throws, the conversation is given up and the error passes on. */
export type Answerer = (calls: AskedCall[], spent: Spent) => Promise<ToolResult[]>;

/**
 * An agent that runs its own loop on the private host, and calls back for our tools. It throws an `Outage` when the
 * fault is a service's. Through the executor, the same `key` joins or replays the same conversation, so nothing that
 * finished is run twice.
 */
export type Converse<Start> = (start: Start, answer: Answerer, options: ConverseOptions) => Promise<Ending>;

export interface ConverseOptions {
  key: string;
  signal?: AbortSignal;
}

/** How a conversation crosses the Tunnel: one step at a time, each asked for until it is there. */
export const Step = z.discriminatedUnion("status", [
  z.object({ status: z.literal("tool_calls"), calls: z.array(AskedCall), spent: Spent }),
  Ending.extend({ status: z.literal("ended") }),
  z.object({
    status: z.literal("outage"),
    reason: z.string(),
    retry_after_seconds: z.number().nullable(),
    timeouts: z.int().optional().describe("Set when the service may have done the work"),
  }),
]);
export type Step = z.infer<typeof Step>;

export const IdempotencyKey = z.string().regex(/^[\w.:-]{1,200}$/, "expected up to 200 letters, digits or ._:-");

export const StepRequest = z.object({
  key: IdempotencyKey,
  step: z.int().min(0),
  results: z.array(ToolResult).optional().describe("The answers to the step before"),
  abort: z.boolean().optional(),
});
export type StepRequest = z.infer<typeof StepRequest>;
