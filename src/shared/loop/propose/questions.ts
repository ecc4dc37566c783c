// What passes between a climb and whatever does its work.
import { z } from "zod";
import { Draft } from "../contracts/command.ts";

/** The least that a search keeps or drops. */
export const Edit = Draft.extend({
  /** The train cases that share its rarer words, the likeliest first. It decides only what is run first. */
  related: z.array(z.string()),
});
export type Edit = z.infer<typeof Edit>;

/** One run of a train case, scored from 0 to 1. */
export const Result = z.object({ case_id: z.string(), run_id: z.string(), score: z.number() });
export type Result = z.infer<typeof Result>;

/** What a search needs done next, to the active wrapper with `edits` applied. */
export type Question = { edits: Edit[] } & (
  | { kind: "run"; cases: string[] }
  /** For the edits that cost no call: the agent's own search, and earlier proposals. */
  | { kind: "recall"; results: Result[] }
  | { kind: "reflect"; failures: Result[]; passes: Result[]; dropped: Edit[] }
);

export const Reply = z.object({
  calls: z.int(),
  /** A case that could not be run or scored has none. */
  results: z.array(Result),
  /** Null when the proposer cannot be asked again. */
  edits: z.array(Edit).nullable(),
});
export type Reply = z.infer<typeof Reply>;

/** What is fixed when a search begins. */
export const Plan = z.object({
  /** Train cases, in the order in which they are first run. */
  cases: z.array(z.string()),
  critical: z.array(z.string()),
  budget: z.int(),
  /** The most calls that one run can make. */
  calls_per_run: z.int(),
});
export type Plan = z.infer<typeof Plan>;
