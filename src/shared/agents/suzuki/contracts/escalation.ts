import { z } from "zod";
import { job } from "../../../core/job.ts";
import { type Page, PageQuery } from "../../../core/page.ts";
import { Hunt } from "./hunt.ts";

export const MAX_REPORT_BYTES = 1024 * 1024;
export const MAX_REPORT_LINES = 20_000;
export const MAX_BLOCKS = 100;
export const MAX_BLOCK_CHARACTERS = 200_000;

export const BugHuntRequest = z
  .object({
    run_id: z.string().max(200).nullish().describe("The run that hit it. One that is not known here is accepted"),
    bug_id: z.string().max(200).nullish().describe("A short stable slug, derived when absent"),
    repo_path: z.string().max(1_000).nullish(),
    bug_description: z.string().trim().min(1),
    metadata: z.record(z.string(), z.unknown()).nullish().describe("`failing_command`, `document_path` and any others"),
  })
  .meta({ id: "BugHuntRequest" });
export type BugHuntRequest = z.infer<typeof BugHuntRequest>;

/** A request, or one block of a report, before it is redacted and routed. */
export interface Block {
  run_id: string | null;
  bug_id: string | null;
  repo_path: string | null;
  bug_description: string;
  metadata: Record<string, unknown>;
  /** The outcome that its writer gave it. */
  outcome: "A" | "B" | "C" | null;
  /** Why the description is the block's whole text. */
  problem: string | null;
}

export const Approval = z.object({ command: z.string().min(1).describe("The escalation's failing_command, exactly") });

export const Dismissal = z.object({ reason: z.string().trim().max(1_000).optional() });

export const HuntOrder = BugHuntRequest.pick({ repo_path: true, bug_description: true, metadata: true })
  .partial()
  .refine((order) => JSON.stringify(order).length <= MAX_BLOCK_CHARACTERS, `over ${MAX_BLOCK_CHARACTERS} characters`)
  .describe("Corrections. `metadata` is laid over what is there");
export type HuntOrder = z.infer<typeof HuntOrder>;

export const EscalationStatus = z.enum([
  /** Outcome A: there was nothing to do. */
  "recorded",
  /** Outcome B: it went to the agent's own loop. */
  "returned",
  /** It could not be understood, and is kept for a person. */
  "needs_review",
  /** Its failing command is not one of the repository's own. */
  "needs_approval",
  /** For an executor, a model, a repository's configuration or money. */
  "waiting",
  "queued",
  "running",
  "proven",
  /** Everything holds but the original document, which there is no way to read again. */
  "verified",
  "not_proven",
  "merged",
  "dismissed",
]);
export type EscalationStatus = z.infer<typeof EscalationStatus>;

export const Escalation = z
  .object({
    id: z.string(),
    bug_id: z.string(),
    run_id: z.string().nullable(),
    outcome: z.enum(["A", "B", "C"]).nullable().describe("Null when it could not be understood"),
    status: EscalationStatus,
    reason: z.string().nullable().describe("What it waits for, or why it has this status"),
    repo_path: z.string().nullable(),
    bug_description: z.string(),
    metadata: z.record(z.string(), z.unknown()),
    sightings: z.int(),
    round: z.int().describe("From 1. It rises when the defect is reopened or hunted again"),
    approved_command: z.string().nullable(),
    first_seen_at: z.iso.datetime(),
    last_seen_at: z.iso.datetime(),
  })
  .meta({ id: "Escalation" });
export type Escalation = z.infer<typeof Escalation>;

export const EscalationDetail = z
  .object({ ...Hunt.shape, ...Escalation.shape, earlier: z.array(Hunt).describe("The hunts of earlier rounds") })
  .meta({ id: "EscalationDetail" });
export type EscalationDetail = z.infer<typeof EscalationDetail>;

export const EscalationQuery = PageQuery.extend({ status: EscalationStatus.optional() });
export type EscalationQuery = z.infer<typeof EscalationQuery>;

/** It names the scratch clone too. */
export const huntIdOf = ({ id, round }: Pick<Escalation, "id" | "round">): string => `${id}-${round}`;

/** The payload names the agent, so that a change to its settings wakes the job. */
export const huntJob = job(
  "hunt",
  z.object({ agent: z.string(), escalation_id: z.string() }),
  (escalation_id: string) => [`hunt:${escalation_id}`, { agent: "suzuki", escalation_id }],
);

export type EscalationChange = Partial<
  Omit<Escalation, "id" | "bug_id" | "sightings" | "first_seen_at" | "last_seen_at">
>;

export interface Escalations {
  /**
   * Stores it, or counts a sighting of the one with its `bug_id` and repository, and gives whichever that is. A missing
   * repository matches any. Null, and nothing is counted, when `once` has been given before.
   */
  sight(fresh: Escalation, once?: string): Promise<Escalation | null>;
  /** Null, and ignored, when its round or status is no longer as in `from`, or it would become another's double. */
  change(from: Escalation, to: EscalationChange): Promise<Escalation | null>;
  get(id: string): Promise<Escalation | null>;
  /** Last seen first. */
  list(query: EscalationQuery): Promise<Page<Escalation>>;
  /** The hunt's word on its escalation. False, and ignored, once it is dismissed or merged, or another round has begun. */
  progress(of: Pick<Escalation, "id" | "round">, status: EscalationStatus, reason: string | null): Promise<boolean>;
  putHunt(of: Pick<Escalation, "id" | "round">, hunt: Hunt): Promise<void>;
  /** By round. */
  hunts(id: string): Promise<Hunt[]>;
}
