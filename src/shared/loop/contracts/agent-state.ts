import { z } from "zod";
import type { Owing } from "../../work/contracts/failures.ts";
import type { Draft } from "./command.ts";
import type { Switchboard } from "./controls.ts";
import type { Finding, ProposalStatus, Tries } from "./proposal.ts";
import type { Budget } from "./spend.ts";
import type { Withdrawal } from "./watch.ts";
import { PartVersions, type Revision, type Wrapper } from "./wrapper.ts";

export const RevisionRecord = z
  .object({
    revision_id: z.string(),
    /** The revision that was active before this one was approved: the snapshot to roll back to. */
    parent_id: z.string().nullable(),
    proposal_id: z.string().nullable(),
    versions: PartVersions,
    active: z.boolean(),
    unproven: z.boolean(),
    created_by: z.string(),
    created_at: z.iso.datetime(),
  })
  .meta({ id: "RevisionRecord" });
export type RevisionRecord = z.infer<typeof RevisionRecord>;

export interface Filing extends Draft {
  agent: string;
  baseline_id: string;
  actor: string;
}

export interface Decision {
  proposal_id: string;
  actor: string;
  reason: string | null;
}

export interface Rollback {
  agent: string;
  revision_id: string;
  actor: string;
}

export interface Adoption {
  agent: string;
  /** Where the wrapper was taken from. */
  source: string;
  wrapper: Wrapper;
  /** Whether any run names one of the agent's revisions. */
  has_run: boolean;
  actor: string;
}

/** The two wrappers that an experiment compares. */
export interface Contest {
  status: ProposalStatus;
  baseline: Revision;
  candidate: Revision;
}

/**
 * One agent's revisions, its holdout's tries and the status of each proposal. Every change is one transaction, and
 * the evidence store has been told by the time that it answers.
 */
export interface AgentState extends Budget, Owing, Switchboard {
  /** An agent with no revision yet takes `first` as revision 1. */
  activeRevision(first: Wrapper): Promise<Revision>;
  revisions(): Promise<RevisionRecord[]>;
  /** The wrapper that the active one grew from by proposals. Null while there is no revision. */
  origin(): Promise<Wrapper | null>;
  /** Makes the wrapper active: as revision 1 if nothing refers to that yet, and else as a new revision. */
  adopt(adoption: Adoption): Promise<Revision>;
  /** Queues its experiment. Commands that give the same wrapper as an open proposal's are that proposal. */
  file(filing: Filing): Promise<{ id: string; created: boolean }>;
  contest(proposalId: string): Promise<Contest>;
  /** Queues the experiment of an inconclusive or testing proposal again. */
  resume(proposalId: string): Promise<void>;
  /** Changes nothing unless the proposal is still testing. */
  conclude(proposalId: string, finding: Finding): Promise<void>;
  /** The number of the proposal's try, or null if the holdout is too small for one. Asking again spends nothing. */
  spendTry(proposalId: string, holdoutSize: number, margin: number): Promise<number | null>;
  tries(holdoutSize: number): Promise<Tries>;
  /** A decision's reason is the written reason that an inconclusive proposal needs. */
  approve(decision: Decision): Promise<void>;
  reject(decision: Decision): Promise<void>;
  /** Closes every open proposal, when what it was tested on has changed. */
  supersedeOpen(actor: string, reason: string, only?: ProposalStatus[]): Promise<void>;
  /** Delivers what it owes, and then holds nothing, as if the agent had never been. */
  erase(): Promise<void>;
  rollback(request: Rollback): Promise<Revision>;
  /** The active revision, if an approval made it so. A first or restored revision is not on probation. */
  probation(): Promise<RevisionRecord | null>;
  /** Rolls back to the snapshot, only if the revision is on probation. Says whether it did. */
  withdraw(withdrawal: Withdrawal): Promise<boolean>;
}
