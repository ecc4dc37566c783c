import { z } from "zod";
import { Repository } from "./workshop.ts";

export const HuntQuery = z.object({
  repo_path: z.string().min(1).max(1_000).optional().describe("Every configured repository unless given"),
  failing_command: z.string().trim().min(1).max(2_000).optional(),
});
export type HuntQuery = z.infer<typeof HuntQuery>;

export const PlannedStep = z.object({
  name: z.string(),
  agent: z.string(),
  model: z.string().nullable().describe("Null when it calls none, or none is configured"),
  tools: z.array(z.string()),
  commands: z.array(z.string()).describe("What the executor runs for the proof"),
});
export type PlannedStep = z.infer<typeof PlannedStep>;

/** Whether a hunt could begin now, and what it would do. */
export const HuntPlan = z
  .object({
    llm: z.string(),
    model: z.string().nullable(),
    confined: z.boolean().nullable().describe("Null when the executor was not reached"),
    repositories: z.array(Repository),
    lessons: z.array(z.string()).describe("Suzuki's notes, which go to every specialist"),
    stages: z.array(PlannedStep),
    second_hop: z.array(PlannedStep).describe("In place of the patch specialist, if the report asks for it"),
    problems: z.array(z.string()).describe("What keeps a hunt from beginning, each with what to do"),
    notes: z.array(z.string()),
  })
  .meta({ id: "HuntPlan" });
export type HuntPlan = z.infer<typeof HuntPlan>;
