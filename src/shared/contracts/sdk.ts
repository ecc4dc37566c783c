import { z } from "zod";
import { OfferedTool } from "./conversation.ts";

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
  max_cost_microdollars: z.int().min(1).optional(),
});
export type SdkTask = z.infer<typeof SdkTask>;
