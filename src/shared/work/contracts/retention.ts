import { z } from "zod";
import { job } from "../../core/job.ts";
import { Refusal } from "../../core/refusal.ts";

export const DEFAULT_RETENTION_DAYS = 90;
/** The executor replays a conversation for seven days, and its run must still be here to be recognised. */
export const MIN_RETENTION_DAYS = 7;
export const MAX_RETENTION_DAYS = 36_500;

/** Where the pruning goes on. With no stage, it is at its start. */
const Place = z.object({ stage: z.string().optional(), after: z.int().optional() }).catch({});
export type Place = z.infer<typeof Place>;

export const pruneJob = job("prune", Place, (place: Place = {}) => ["prune", place]);

/** D1 runs one query at a time, so a step must be short enough not to keep uploads waiting. */
export const ROWS_A_STEP = 500;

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
  choose(days: number | null): Promise<void>;
}

/** For a refusal of something that is not stored: the sentence that says why it may be gone, if it may. */
export const perhapsPruned = ({ pruned_before }: RetentionPolicy): string =>
  pruned_before
    ? ` If it was from before ${pruned_before.slice(0, 10)}, it was pruned. The rule is under Settings, Operations. Or run: mazda retention`
    : "";

/** No record is kept of a pruned run, so one that never was gets the same answer. */
export const notStored = async ({ retention }: { retention: Retention }, what: string): Promise<Refusal> =>
  new Refusal(404, `There is no ${what}.${perhapsPruned(await retention.policy())}`);
