import { z } from "zod";
import { job } from "../../core/job.ts";
import { type Page, PageQuery } from "../../core/page.ts";
import { Check } from "../../core/verdict.ts";

export const MAX_COACHINGS = 3;
/** How long a subject may wait for a service, or keep failing, before it is called stalled. */
export const STALL_MINUTES = 60;

/** There is one, however many runs are owed a review. */
export const trainerJob = job("trainer", z.unknown(), () => ["trainer", {}]);

export const ReviewVerdict = z.enum(["PASS", "CORRECTED", "FAIL", "STALLED"]);
export type ReviewVerdict = z.infer<typeof ReviewVerdict>;

export const Review = z
  .object({
    id: z.string().describe("The run's id, or the subject's where no run came about"),
    agent: z.string(),
    subject: z.string(),
    run_id: z.string().nullable(),
    revision_id: z.string().nullable(),
    verdict: ReviewVerdict,
    outcome: z
      .enum(["A", "B", "C"])
      .nullable()
      .describe(
        "A: success. B: the agent's mistake. C: a defect of the application. Null while it waits for a service",
      ),
    summary: z.string(),
    checks: z.array(Check),
    coaching: z.array(z.string()).describe("For outcome B: what to look at again, without the answer"),
    attempt: z.int().describe("Which coaching this run had had; 0 for none"),
    next_attempt: z.int().nullable().describe("Set when the run is tried again with this coaching"),
    reviewed_at: z.iso.datetime(),
  })
  .meta({ id: "Review" });
export type Review = z.infer<typeof Review>;

export const ReviewReport = Review.extend({ report_markdown: z.string() }).meta({ id: "ReviewReport" });
export type ReviewReport = z.infer<typeof ReviewReport>;

/** What a run is told when it is tried again. */
export interface Coaching {
  attempt: number;
  /** The run that it is about. */
  run_id: string;
  advice: string[];
}

/** The name under which a trace records its coaching. */
export const COACHING_CALL = "trainer.coach";

export const ReviewQuery = PageQuery.extend({
  verdict: ReviewVerdict.optional(),
  agent: z.string().max(200).optional(),
  subject: z.string().max(200).optional().describe("A document's id"),
});
export type ReviewQuery = z.infer<typeof ReviewQuery>;

/** A review that is owed. `turn` grows when it is asked for again, so that a review under way does not settle that. */
export interface OwedReview {
  id: string;
  turn: number;
  /** Why it could not be made the last time. */
  failure: string | null;
}

/** A live run is owed its review by the same write that stores it. */
export interface Reviews {
  get(ids: string[]): Promise<Review[]>;
  /** Newest first. */
  list(query: ReviewQuery): Promise<Page<Review>>;
  /** Each subject's latest coaching, and the last feedback reported on it. A subject that has none is left out. */
  coachingFor(agent: string, subjects: string[]): Promise<Record<string, string[]>>;
  /** How many coached runs each subject has had. A subject that has had none is left out. */
  attemptsOf(agent: string, subjects: string[]): Promise<Record<string, number>>;
  /** Those that are due, oldest first. */
  owed(limit: number): Promise<OwedReview[]>;
  /** Replaces any earlier review of the same id. */
  put(reviews: Review[]): Promise<void>;
  settle(owed: OwedReview[]): Promise<void>;
  /** Lets the others pass one that cannot be made. It is due again in an hour. */
  setAside(id: string, failure: string): Promise<void>;
  /** Owes the subject's latest run another review. */
  reopen(subject: string): Promise<void>;
  pending(): Promise<number>;
}
