import { z } from "zod";
import type { JobStep } from "../../core/job.ts";
import type { AgentState, RevisionRecord } from "./agent-state.ts";
import { Profile } from "./agents.ts";
import type { CaseImport } from "./case.ts";
import type { Draft } from "./command.ts";
import { StudyOutcome } from "./proposal.ts";
import type { Revision } from "./wrapper.ts";

export const AgentSummary = z
  .object({
    name: z.string(),
    profile: Profile,
    revision_id: z.string(),
    /** Cases that share an identity count once. */
    cases: z.object({ train: z.int(), holdout: z.int() }),
    /** `renews_at` is a size of the holdout; null while no try is spent. */
    tries: z.object({ left: z.int(), renews_at: z.int().nullable() }),
    last_study: StudyOutcome.nullable(),
  })
  .meta({ id: "Agent" });
export type AgentSummary = z.infer<typeof AgentSummary>;

export interface Improvement extends Pick<AgentState, "approve" | "reject"> {
  importCases(cases: CaseImport[]): Promise<void>;
  /** Queues the job that calls `study`. */
  requestStudy(): Promise<void>;
  study(): Promise<"again" | "done">;
  /** Files commands against the active wrapper and queues their experiment. Gives the proposal's id. */
  file(draft: Draft, actor: string): Promise<string>;
  /** One recorded step of the agent's experiments. */
  advance(): Promise<JobStep>;
  revisions(): Promise<RevisionRecord[]>;
  rollback(revisionId: string, actor: string): Promise<Revision>;
  summary(): Promise<AgentSummary>;
}
