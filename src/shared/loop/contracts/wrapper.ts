import { z } from "zod";
import { ContextRule } from "../../core/context-rule.ts";

/** How many train cases a note helped and hurt. */
export const NoteCounts = z.object({ helped: z.int().min(0), hurt: z.int().min(0) });
export type NoteCounts = z.infer<typeof NoteCounts>;

export const MemoryNote = z
  .strictObject({
    id: z.string().min(1).max(100),
    text: z.string().min(1).max(2_000),
    counts: NoteCounts.optional().describe("The record that it brings from elsewhere; experiments here add to it"),
  })
  .meta({ id: "MemoryNote" });
export type MemoryNote = z.infer<typeof MemoryNote>;

export const CountedNote = z
  .object({
    id: z.string(),
    text: z.string(),
    ...NoteCounts.shape,
    in_context: z.boolean().describe("False when the token budget keeps it from the agent"),
  })
  .meta({ id: "CountedNote" });
export type CountedNote = z.infer<typeof CountedNote>;

/** What the model is told about a tool. Its class and its code are in the catalogue, where no edit reaches. */
export const ToolDescription = z.strictObject({
  name: z.string().min(1).max(64),
  description: z.string().max(4_000),
  parameters: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("A JSON Schema of its arguments, for a tool of your own"),
});
export type ToolDescription = z.infer<typeof ToolDescription>;

/** A file that the agent's host keeps, and makes part of every prompt. */
export const MemoryFile = z
  .strictObject({ name: z.string().min(1).max(200), description: z.string().max(4_000), text: z.string().max(100_000) })
  .meta({ id: "MemoryFile" });
export type MemoryFile = z.infer<typeof MemoryFile>;

export const Wrapper = z
  .strictObject({
    system_message: z.string().max(100_000),
    prompt_template: z.string().max(100_000).default("{{input}}"),
    toolset: z.array(ToolDescription).max(100).default([]),
    context_strategy: z
      .strictObject({
        rules: z.array(ContextRule).max(1_000).default([]),
        token_budget: z.int().positive().default(2_000),
      })
      .prefault({}),
    memory: z.array(MemoryNote).max(500).default([]),
    memory_files: z
      .array(MemoryFile)
      .max(100)
      .optional()
      .describe("For a hosted agent; the agent package's own unless given"),
  })
  .meta({ id: "Wrapper" });
export type Wrapper = z.infer<typeof Wrapper>;

/** A part keeps its version from one revision to the next unless it changed. Notes and memory files count as context strategy. */
export const PartVersions = z.object({
  system_message: z.int(),
  prompt_template: z.int(),
  toolset: z.int(),
  context_strategy: z.int(),
});
export type PartVersions = z.infer<typeof PartVersions>;

export const Revision = z.object({ id: z.string(), wrapper: Wrapper, versions: PartVersions });
export type Revision = z.infer<typeof Revision>;
