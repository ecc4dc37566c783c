import { z } from "zod";
import { Usage } from "../../../loop/contracts/trace.ts";
import { Branch, CommandRun, Diff, Repository } from "./workshop.ts";

export const SUZUKI = "suzuki";

export const REPAIR_STAGES = ["triage", "reproduce", "localize", "patch", "verify", "regression_check"] as const;
export const LOOP_STAGES = [
  "record_trace",
  "evaluate",
  "propose_improvement",
  "experiment_and_gate",
  "activate_or_reject",
  "report_and_learn",
] as const;
export const REFACTOR_ROLES = ["specifier", "coder", "cleaner", "architect", "hardener", "qa"] as const;

export const StageName = z.enum([...REPAIR_STAGES, ...LOOP_STAGES]);
export type StageName = z.infer<typeof StageName>;

/** What one stage hands to the next. */
export const StageEnvelope = z
  .object({
    schema: z.literal("debug-stage-envelope/v1"),
    hunt_id: z.string(),
    bug_id: z.string(),
    stage: StageName,
    agent: z.string(),
    status: z.enum(["running", "passed", "failed", "skipped"]),
    summary: z.string(),
    evidence: z.array(CommandRun).describe("Commands that the executor ran. An agent's word is never here"),
    artifacts: z.record(z.string(), z.unknown()),
    usage: Usage,
    started_at: z.iso.datetime(),
    finished_at: z.iso.datetime().nullable(),
  })
  .meta({ id: "StageEnvelope" });
export type StageEnvelope = z.infer<typeof StageEnvelope>;

const Point = z.string().trim().min(1).max(4_000);

/** Written before the patch. */
export const SevenPointReport = z
  .object({
    what_failed: Point,
    outcome: z.enum(["B", "C"]),
    solid_principle: Point.nullable(),
    design_pattern: Point.nullable(),
    interfaces: z.array(Point).max(50),
    split: z.object({
      second_hop: z.boolean().describe("Whether the fix goes on to the six-role refactor"),
      how: Point,
    }),
    tests: z.array(Point).max(50),
  })
  .meta({ id: "SevenPointReport" });
export type SevenPointReport = z.infer<typeof SevenPointReport>;

export const RoleRecord = z
  .object({
    role: z.enum(REFACTOR_ROLES),
    model: z.string(),
    status: z.enum(["passed", "failed"]),
    summary: z.string(),
    commit: z.string().nullable(),
    usage: Usage,
  })
  .meta({ id: "RoleRecord" });
export type RoleRecord = z.infer<typeof RoleRecord>;

export const ProofStep = z.object({
  name: z.enum(["fails_before", "tests_intact", "passes_after", "suite_passes", "document_reprocessed"]),
  holds: z.boolean(),
  detail: z.string(),
  run: CommandRun.nullable(),
});
export type ProofStep = z.infer<typeof ProofStep>;

export const HuntResult = z
  .object({
    called_stages: z.array(StageName),
    reproduction_achieved: z.boolean(),
    patch_produced: z.boolean(),
    fix_verified: z.boolean(),
    has_failed_stages: z.boolean(),
    proven: z.boolean(),
    summary: z.string().describe("Why it is proven, or the first thing that is missing"),
    proof: z.array(ProofStep),
    wrapper_lesson: z.string().nullable(),
    branch: Branch.nullable(),
    usage: Usage,
  })
  .meta({ id: "HuntResult" });
export type HuntResult = z.infer<typeof HuntResult>;

/** A hunt as far as it has come. */
export const Hunt = z
  .object({
    id: z.string(),
    stages: z.array(StageEnvelope),
    report: SevenPointReport.nullable(),
    refactor: z.array(RoleRecord).describe("Empty unless it took the second hop"),
    diff: Diff.nullable(),
    result: HuntResult.nullable(),
  })
  .meta({ id: "Hunt" });
export type Hunt = z.infer<typeof Hunt>;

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
