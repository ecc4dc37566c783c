// A kind of background job is declared once. Whoever queues one and the code that runs it share its payload's type.
import { z } from "zod";

export interface Job {
  /** Adding a job whose id is already waiting ends its wait; if it is running, it runs once more afterwards. */
  id: string;
  kind: string;
  payload: unknown;
}

/**
 * `again` records the step and queues the next at once; a wait is not counted as a failed attempt. One with no
 * seconds is for configuration or a person. Such a job, or one that waits for long, is not pending.
 */
export type JobStep = "done" | "again" | { wait_seconds: number | null; reason: string };

export interface JobKind<Payload> {
  /** Stored with each job, so it never changes. */
  kind: string;
  payload: z.ZodType<Payload>;
}

/** Gives a function that makes a job of this kind. `make` gives its id and its payload. */
export function job<Payload, Given extends unknown[]>(
  kind: string,
  payload: z.ZodType<Payload>,
  make: (...given: Given) => [id: string, payload: NoInfer<Payload>],
): JobKind<Payload> & ((...given: Given) => Job) {
  const of = (...given: Given): Job => {
    const [id, payload] = make(...given);
    return { id, kind, payload };
  };
  return Object.assign(of, { kind, payload });
}

/** A change to an agent's settings wakes the waiting jobs whose payload names it. */
export const AgentJob = z.object({ agent: z.string() });

export interface JobHandler<Deps> {
  kind: string;
  /** Advances the job by one recorded step. */
  run: (deps: Deps, payload: unknown, attempts: number) => Promise<JobStep>;
}

type Run<Deps, Payload> = (deps: Deps, payload: Payload, attempts: number) => Promise<JobStep>;

/** Gives a module's `handle`, which ties a kind of job to the code that runs it. */
export const jobHandlerFor =
  <Deps>(): (<Payload>(kind: JobKind<Payload>, run: Run<Deps, Payload>) => JobHandler<Deps>) =>
  ({ kind, payload }, run) => ({ kind, run: (deps, stored, attempts) => run(deps, payload.parse(stored), attempts) });

/** By what each does, in words that follow "could not". */
export type Steps<Deps> = Record<string, (deps: Deps) => Promise<unknown>>;

/** What a module does in the background. */
export interface Schedule<Deps> {
  jobs: JobHandler<Deps>[];
  /** As `mazda serve` starts. Cloudflare has no such moment. */
  start?: Steps<Deps>;
  minutely?: Steps<Deps>;
  nightly?: Steps<Deps>;
}
