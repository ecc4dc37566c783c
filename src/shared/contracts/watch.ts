import { z } from "zod";
import type { Job } from "./jobs.ts";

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

export const watchJob = (agent: string): Job => ({ id: `watch:${agent}`, kind: "watch", payload: { agent } });
export const withdrawnJob = (payload: Withdrawn): Job => ({
  id: `withdrawn:${payload.agent}:${payload.revision_id}`,
  kind: "withdrawn",
  payload,
});
