import { z } from "zod";

export const Split = z.enum(["train", "holdout"]);
export type Split = z.infer<typeof Split>;

export const Case = z
  .object({
    id: z.string(),
    /** Cases with one identity are one piece of evidence: they share a split and give one sign between them. */
    identity: z.string(),
    split: Split,
    input: z.unknown(),
    expected: z.unknown(),
    slice: z.string().nullable(),
    critical: z.boolean(),
  })
  .meta({ id: "Case" });
export type Case = z.infer<typeof Case>;

export interface Cases {
  /** A case put again takes the new input and labels. It keeps its identity and split for good. */
  put(agent: string, cases: Case[]): Promise<void>;
  get(agent: string, ids: string[]): Promise<Case[]>;
}
