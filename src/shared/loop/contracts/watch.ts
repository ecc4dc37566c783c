import { z } from "zod";
import { AgentJob, job } from "../../core/job.ts";
import type { Page, PageQuery } from "../../core/page.ts";
import type { JobStatus } from "../../work/contracts/jobs.ts";
import type { Trace } from "./trace.ts";

export const MONITOR = "monitor";

/** The monitor's request to take a revision out of service. */
export const Withdrawal = z.object({
  agent: z.string(),
  revision_id: z.string(),
  /** Goes on the proposal, where the proposer may read it, so it must quote no case. */
  reason: z.string(),
  /** For people alone: the audit and the notice. */
  evidence: z.string(),
});
export type Withdrawal = z.infer<typeof Withdrawal>;

export const Withdrawn = Withdrawal.extend({ restored_id: z.string(), proposal_id: z.string().nullable() });
export type Withdrawn = z.infer<typeof Withdrawn>;

export const Watch = z
  .object({
    agent: z.string(),
    revision_id: z.string(),
    leader: z.string().optional().describe("For a member of a team: the agent within whose runs it works"),
    status: z.enum(["watching", "passed", "rolled_back", "replaced"]),
    baseline: z.object({
      revision_id: z.string(),
      source: z.enum(["live", "experiment", "allowance"]),
      runs: z.int(),
      failures: z.int(),
      rate: z.number().describe("The measured rate, raised by what so many runs leave uncertain"),
    }),
    runs: z.int(),
    failures: z.int(),
    cusum: z.number().describe("The highest that the sum has been; 6 rolls back"),
    passes_at: z.iso.datetime().nullable().describe("Once the last run is in: until when corrections still count"),
  })
  .meta({ id: "Watch" });
export type Watch = z.infer<typeof Watch>;

/** A run in which the wrapper had a say, with what has become of it since. */
export interface WatchedRun
  extends Pick<Trace, "id" | "subject" | "output" | "tool_calls" | "judgement" | "started_at"> {
  /** The labels of the case that a correction made of it; null when there is none. */
  expected: unknown;
  /** That case's. */
  identity?: string | null;
  /** An intake took its result in, on this run's word alone. */
  posted: boolean;
}

export const Posted = z
  .object({
    run_id: z.string(),
    subject: z.string().describe("A document's id, where the run read one"),
    name: z.string().nullable(),
    entity: z.string().nullable(),
    started_at: z.iso.datetime(),
    output: z.unknown(),
    corrected: z.boolean().describe("A person has corrected or confirmed it since"),
  })
  .meta({ id: "Posted" });
export type Posted = z.infer<typeof Posted>;

/** How far an agent's live runs and cases have come. Each rises with every change. */
export interface Seen {
  seen_runs: number;
  seen_cases: number;
}

export interface RunQuery {
  end: "first" | "last";
  limit: number;
  /** Those that had their labels when they were judged, or the others. */
  labelled: boolean;
  /** Gives this agent's runs, in which the revision was delegated to. */
  leader?: string;
}

export interface Watches {
  /** Newest first. */
  list(agent: string): Promise<Watch[]>;
  put(watch: Watch, seen: Seen): Promise<void>;
  seen(agent: string): Promise<Seen>;
  /** The agents whose open watch has runs or corrections to look at. `job` is the status of its job. */
  behind(): Promise<{ agent: string; job: JobStatus | null }[]>;
  /** A revision's first or last live runs, oldest first: no outage, nothing that it had no say in, and no second attempt. */
  runs(agent: string, revisionId: string, which: RunQuery): Promise<WatchedRun[]>;
  runsById(ids: string[]): Promise<WatchedRun[]>;
  /** The revision's live results that took effect with no review, oldest first. */
  posted(agent: string, revisionId: string, query: PageQuery): Promise<Page<Posted>>;
}

export const watchJob = job("watch", AgentJob, (agent: string) => [`watch:${agent}`, { agent }]);
export const withdrawnJob = job("withdrawn", Withdrawn, (payload: Withdrawn) => [
  `withdrawn:${payload.agent}:${payload.revision_id}`,
  payload,
]);
