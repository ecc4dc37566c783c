import { z } from "zod";
import { OfferedTool } from "../../core/conversation.ts";

/** One run of the Claude Agent SDK. It may ask for less than the executor's own limits, and never for more. */
export const SdkTask = z.object({
  task: z.string().trim().min(1).max(200_000),
  context: z.string().max(1_000_000).nullish(),
  working_dir: z.string().max(1_000).nullish().describe("Inside the executor's directories; a new folder unless given"),
  files: z
    .array(z.object({ name: z.string().min(1).max(200), base64: z.base64() }))
    .max(20)
    .optional()
    .describe("Put in the working directory for the length of the run"),
  tools: z.array(OfferedTool).max(100).optional().describe("Offered as MCP tools, and answered by the caller"),
  model: z.string().min(1).max(200).nullish().describe("One of those that the executor's operator listed"),
  max_cost_microdollars: z.int().min(1).optional(),
});
export type SdkTask = z.infer<typeof SdkTask>;

export const Readiness = z.object({ ready: z.boolean(), reason: z.string().nullable().describe("What is missing") });
export type Readiness = z.infer<typeof Readiness>;

/** What the executor is set up to do. No model is called, so a wrong key shows only in a run. */
export const Probe = z.object({ sdk: Readiness });
export type Probe = z.infer<typeof Probe>;
