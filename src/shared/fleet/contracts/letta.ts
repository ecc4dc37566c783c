import { z } from "zod";
import { type Converse, OfferedTool } from "../../core/conversation.ts";
import { MemoryFile, ToolDescription } from "../../loop/contracts/wrapper.ts";

export const NO_EXECUTOR = "Letta is reached through the executor: set MAZDA_EXECUTOR_URL and MAZDA_EXECUTOR_TOKEN.";

/** What a wrapper comes to in Letta. */
export const Projection = z.object({ system: z.string(), files: z.array(MemoryFile) });
export type Projection = z.infer<typeof Projection>;

export const NewLettaAgent = Projection.extend({ name: z.string().min(1), tags: z.array(z.string()) });
export type NewLettaAgent = z.infer<typeof NewLettaAgent>;

export const LettaHead = z.object({ id: z.string(), name: z.string(), tags: z.array(z.string()) });
export type LettaHead = z.infer<typeof LettaHead>;

export const LettaAgent = z.object({ ...LettaHead.shape, ...Projection.shape, tools: z.array(ToolDescription) });
export type LettaAgent = z.infer<typeof LettaAgent>;

export const LettaServer = z.object({
  api: z.enum(["app_server", "rest"]),
  writes_files: z.boolean().describe("False when memory can be given only as an agent is made"),
  model: z.string().nullable().describe("The model that new agents are given"),
});
export type LettaServer = z.infer<typeof LettaServer>;

export const Compiled = z.object({
  prompt: z.string(),
  projections: z.int().describe("How many memory files the prompt holds. None means amnesia"),
});
export type Compiled = z.infer<typeof Compiled>;

/** One message, in a conversation of its own. The agent is given these tools and no others. */
export const LettaMessage = z.object({ agent_id: z.string(), text: z.string(), tools: z.array(OfferedTool) });
export type LettaMessage = z.infer<typeof LettaMessage>;

/** Every call throws an `Outage` when Letta is down or not configured; the latter has no `retry_after_seconds`. */
export interface Letta {
  server(): Promise<LettaServer>;
  /** Gives its id. Letta's own self-editing is off for it, and is changed for no other agent. */
  create(agent: NewLettaAgent): Promise<string>;
  /** Null when there is no such agent. It writes nothing. */
  read(id: string): Promise<LettaAgent | null>;
  list(tag: string): Promise<LettaHead[]>;
  /** Sets the system message and, if the server `writes_files`, makes these the agent's only `system/` files. */
  write(id: string, projection: Projection): Promise<void>;
  /** With `dry_run`, the agent keeps the prompt that it has. */
  recompile(id: string, options: { dry_run: boolean }): Promise<Compiled>;
  /** An agent that is already gone is no error. */
  remove(id: string): Promise<void>;
  converse: Converse<LettaMessage>;
}
