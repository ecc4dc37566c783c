import { z } from "zod";
import { job } from "../../core/job.ts";

export const FAILURES_PAGE = "/settings/operations";

export const FailureKind = z.enum(["job", "action", "message", "review", "notice", "document"]);
export type FailureKind = z.infer<typeof FailureKind>;

/** Work that has stopped, and why. */
export const Failure = z
  .object({
    id: z.string().describe("Its kind, a colon, and the work's own id"),
    kind: FailureKind,
    title: z.string(),
    reason: z.string(),
    path: z.string().nullable().describe("Its page in the dashboard"),
  })
  .meta({ id: "Failure" });
export type Failure = z.infer<typeof Failure>;

/** Of each kind. More come up as these are dealt with. */
export const MOST_FAILURES = 1_000;

export interface Failures {
  /** By kind, and newest first within one. */
  list(): Promise<Failure[]>;
  /** Each of these is false when there is no such failure. */
  resendNotice(messageId: string): Promise<boolean>;
  reviewAgain(id: string): Promise<boolean>;
  /** A run of the message that gave no reply is kept under another id, so that `runId` is free for the next. */
  answerAgain(agent: string, messageId: string, runId: string): Promise<boolean>;
}

export const OutboxJob = z.object({ object: z.enum(["agent", "books", "library", "quickbooks"]), name: z.string() });
export type OutboxJob = z.infer<typeof OutboxJob>;

/** An object's alarm never gives up, so nobody would hear of its trouble. This job does give up. */
export const outboxJob = job("outbox", OutboxJob, (payload: OutboxJob) => [
  `outbox:${payload.object}:${payload.name}`,
  payload,
]);

export interface Owing {
  /** Delivers what the object owes D1 now, and throws the reason if some of it stays. */
  deliverOwed(): Promise<void>;
}
