import { z } from "zod";
import { messageOf } from "./refusal.ts";

/** The causes that something acts on. `no_executor`: it is down, or none is configured; not one that is only busy. */
export const OutageCode = z.enum(["no_executor", "no_letta", "out_of_time"]);
export type OutageCode = z.infer<typeof OutageCode>;

export interface Interruption {
  reason: string;
  code?: OutageCode;
  /** Null when it waits for configuration or a person, and not for time. */
  retry_after_seconds: number | null;
  /** How often this task's own call has timed out. A task can cause that, so it is not tried for ever. */
  timeouts?: number;
  /** Nothing failed: the run has recorded its steps, and goes on from them. */
  paused?: true;
  /** It will not pass by itself, so a person is told at once. */
  lasting?: true;
  /** The service answers others, and refuses this task or this wrapper. */
  refused?: true;
}

/** No fault of a wrapper or a task: the service is down, busy or not configured, or the day's money is spent. */
export class Outage extends Error {
  override readonly name = "Outage";
  readonly retry_after_seconds: number | null;
  /** The service may have done the work, and charged for it, after we stopped waiting. */
  readonly maybe_billed: boolean;
  readonly code?: OutageCode;
  readonly paused?: true;
  readonly lasting?: true;
  readonly refused?: true;

  constructor({ reason, code, retry_after_seconds, paused, lasting, refused }: Interruption, maybe_billed = false) {
    super(reason);
    this.maybe_billed = maybe_billed;
    Object.assign(this, code && { code }, paused && { paused }, lasting && { lasting }, refused && { refused });
    this.retry_after_seconds = retry_after_seconds;
  }
}

/** By name, since an error loses its class when it crosses RPC. */
export function interruptionOf(error: unknown): Interruption | null {
  if (!(error instanceof Error) || error.name !== "Outage") return null;
  const { code, retry_after_seconds, maybe_billed, paused, lasting, refused } = error as Outage;
  return {
    reason: error.message,
    retry_after_seconds,
    ...(code && { code }),
    ...(maybe_billed && { timeouts: 1 }),
    ...(paused && { paused }),
    ...(lasting && { lasting }),
    ...(refused && { refused }),
  };
}

/** For what fails around a run and not in it. As any other error it would count against the wrapper. */
export function asOutage(error: unknown): never {
  throw interruptionOf(error)
    ? error
    : new Outage({ reason: `It could not be begun: ${messageOf(error)}`, retry_after_seconds: 5 });
}
