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

/** Parts an id at its first colon. A kind and an agent's name have none; the rest may. */
export function splitId(id: string): [head: string, rest: string] {
  const [head = "", ...rest] = id.split(":");
  return [head, rest.join(":")];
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
