import type { z } from "zod";

export interface Stage<Envelope> {
  name: string;
  /**
   * One bounded piece of work. After a crash it is run again with the same envelope, so it must be idempotent.
   * `goto` names the stage to run next, which may be this one; without it the stages go in order.
   */
  step(envelope: Envelope): Promise<{ envelope: Envelope; goto?: string }>;
}

export interface Flow<Envelope> {
  envelope: z.ZodType<Envelope>;
  first: Envelope;
  stages: Stage<Envelope>[];
}

export interface Workflow {
  /** Runs one step and records it. A flow that is done starts again from its first stage, with its last envelope. */
  advance<Envelope>(id: string, flow: Flow<Envelope>): Promise<"again" | "done">;
}

export interface Checkpoint {
  id: string;
  /** How many steps have been recorded. */
  step: number;
  /** Null before the first stage. */
  stage: string | null;
  envelope: unknown;
}

export interface Checkpoints {
  get(id: string): Promise<Checkpoint | null>;
  /** Ignored unless it follows the stored step, so that a worker which lost its lease cannot turn a flow back. */
  put(checkpoint: Checkpoint): Promise<void>;
}
