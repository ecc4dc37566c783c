// How a task reaches an agent that runs in its owner's process, and how its result comes back.
import { z } from "zod";
import type { Interruption } from "../../../core/outage.ts";
import { Reported } from "../../../loop/contracts/run.ts";
import { RunMode } from "../../../loop/contracts/trace.ts";
import { Wrapper } from "../../../loop/contracts/wrapper.ts";

/** However often its lease is renewed. A queue's consumer must have recorded its step within 15 minutes. */
export const MAX_TASK_SECONDS = 600;
export const MAX_WAIT_SECONDS = 25;

const ChatCall = z.object({
  id: z.string(),
  type: z.literal("function"),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

export const ChatMessage = z.union([
  z.object({ role: z.enum(["system", "user"]), content: z.string() }),
  z.object({ role: z.literal("assistant"), content: z.string(), tool_calls: z.array(ChatCall).optional() }),
  z.object({ role: z.literal("tool"), content: z.string(), tool_call_id: z.string() }),
]);
export type ChatMessage = z.infer<typeof ChatMessage>;

export const Assignment = z.object({
  mode: RunMode.describe("Only a `live` task may change anything outside"),
  wrapper: z.object({
    ...Wrapper.shape,
    system_prompt: z.string().describe("The system message with its rules and notes"),
  }),
  case: z.object({
    id: z.string(),
    input: z.unknown(),
    expected: z.unknown().describe("To score by, and never for a prompt. Null when the task has no labels"),
  }),
  messages: z.array(ChatMessage).describe("The wrapper and the input, as the chat completions API takes them"),
});
export type Assignment = z.infer<typeof Assignment>;

export const LeasedTask = z.object({ id: z.string(), ...Assignment.shape }).meta({ id: "LeasedTask" });
export type LeasedTask = z.infer<typeof LeasedTask>;

export const TaskRequest = z.strictObject({
  process: z.string().min(1).max(200).describe("Any text that is new each time that the process starts"),
  version: z
    .string()
    .max(200)
    .default("")
    .describe("Names its code and model. Evidence from one version is not used for another"),
  wait_seconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(20),
  lease_seconds: z.number().min(1).max(MAX_TASK_SECONDS).default(120),
});
export type TaskRequest = z.infer<typeof TaskRequest>;

export const TaskResult = z
  .strictObject({
    ...Reported.shape,
    error: z.string().min(1).max(2_000).optional().describe("Why there is no output. It is an outage, and no loss"),
  })
  .refine(
    ({ error, ...reported }) => (error === undefined ? reported.output !== undefined : !Object.keys(reported).length),
    "give either an output, or an error alone",
  );
export type TaskResult = z.infer<typeof TaskResult>;

export interface Presence {
  connected: boolean;
  /** Why its last task has no result, until one has. */
  fault: string | null;
  /** That of the last process to ask for a task. */
  version: string;
}

/** One for each agent. With `resumed`, work that was put off for want of the process can go on. */
export interface Relay {
  /** Waits for the process to carry the task out. */
  assign(assignment: Assignment): Promise<{ result: TaskResult } | { outage: Interruption }>;
  /** Never waits. */
  lease(request: TaskRequest): Promise<{ task: LeasedTask | null; resumed: boolean }>;
  /** Ends when a task is waiting, or after so long. */
  untilTask(seconds: number): Promise<void>;
  renew(id: string): Promise<void>;
  finish(id: string, result: TaskResult): Promise<{ resumed: boolean }>;
  presence(): Promise<Presence>;
}

export const NOT_CONNECTED = "The agent's process is not connected. Start the program that serves it.";

export const processNoticeId = (agent: string): string => `process:${agent}`;
