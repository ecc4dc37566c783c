import { z } from "zod";
import { job } from "../../core/job.ts";

export const DEFAULT_RETENTION_DAYS = 90;
/** The executor replays a conversation for seven days, and its run must still be here to be recognised. */
export const MIN_RETENTION_DAYS = 7;
export const MAX_RETENTION_DAYS = 36_500;

export const pruneJob = job("prune", z.unknown(), () => ["prune", {}]);

export const RetentionChoice = z.strictObject({
  days: z
    .int()
    .min(MIN_RETENTION_DAYS, `Keep traces for at least ${MIN_RETENTION_DAYS} days.`)
    .max(MAX_RETENTION_DAYS)
    .nullable()
    .describe("null keeps everything for ever"),
});

export const RetentionPolicy = z
  .object({
    ...RetentionChoice.shape,
    kept_before: z.iso
      .datetime()
      .nullable()
      .describe("The default never reaches back: what is older than this is kept until an operator sets `days`"),
    pruned_before: z.iso.datetime().nullable().describe("No run since this has been pruned. Null when none has"),
  })
  .meta({ id: "Retention" });
export type RetentionPolicy = z.infer<typeof RetentionPolicy>;

/** The tables that are walked in the order of their rows. */
export const WALKED = ["traces", "model_calls", "notices", "regressions"] as const;
export type Walked = (typeof WALKED)[number];

/** Each table's last row at `kept_before`, so that no night reads again all that an upgrade found. */
export type Floors = Partial<Record<Walked, number>>;

/** What is dated from `from`, and before `before`, has had its time. */
export interface Lapse {
  from: string;
  before: string;
}

export interface Retention {
  policy(): Promise<RetentionPolicy>;
  /** Starts the default's clock, unless there is a policy already. */
  begin(): Promise<void>;
  choose(days: number | null): Promise<void>;
  /** Some of the sessions, spans, shared runs and ids of writes that have expired by their own rules. True when there may be more. */
  dropExpired(): Promise<boolean>;
  /** One stretch of rows past `after`. Gives where to go on, or null at the end. `spared` are ids of runs. */
  prune(table: Walked, lapse: Lapse, after: number, spared: string[]): Promise<number | null>;
  /** A rejected or superseded proposal whose experiment's workings are still stored. */
  finishedExperiment(lapse: Lapse): Promise<string | null>;
  /** Its pairs and its checkpoint. Its summary and gates stay. */
  dropExperiment(proposalId: string): Promise<void>;
}

/** For a refusal of something that is not stored: the sentence that says why it may be gone, if it may. */
export const perhapsPruned = ({ pruned_before }: RetentionPolicy): string =>
  pruned_before
    ? ` If it was from before ${pruned_before.slice(0, 10)}, it was pruned: \`mazda retention\` has the rule.`
    : "";
