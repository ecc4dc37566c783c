import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";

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

export const MAX_IMPORTED_CASES = 5_000;
/** An input and its labels share a D1 row of 2 MB, at up to three bytes a character. */
const MAX_CASE_CHARACTERS = 300_000;

export const Given = z
  .unknown()
  .refine((value) => value !== undefined && value !== null, { error: "is required", abort: true })
  .refine((value) => JSON.stringify(value).length <= MAX_CASE_CHARACTERS, `is over ${MAX_CASE_CHARACTERS} characters`);

export const CaseImport = z.strictObject({
  id: z.union([z.string().min(1).max(200), z.int().transform(String)], "expected a string or a whole number"),
  input: Given,
  expected: Given.nullish().describe("Only a model judge can do without it"),
  identity: z.string().min(1).max(200).optional().describe("The same for cases that are not independent of each other"),
  slice: z.string().min(1).max(200).nullish().describe("A group of cases that no edit may make clearly worse"),
  critical: z.boolean().optional().describe("An edit that loses it is rejected"),
  split: Split.optional().describe(
    "So that listed cases can be imported again. It must be the split that the case has",
  ),
});
export type CaseImport = z.infer<typeof CaseImport>;

/** A case without its bulk. Its version starts at 1 and rises each time that it changes. */
export type CaseHead = Pick<Case, "id" | "identity" | "split" | "critical"> & { version: number };

/** The cases of `agent` that have any of these labels. */
export interface Borrowed {
  agent: string;
  labels: string[];
  /** A case whose input has this field is not lent. */
  except?: string;
}

export interface Cases {
  /** The same store, where these are read as an agent's own, splits and all. One of its own hides one with that id. */
  borrowing(borrowed: Borrowed): Cases;
  /** A case put again takes the new input and labels. It keeps its identity and split for good. */
  put(agent: string, cases: Case[]): Promise<void>;
  remove(agent: string, ids: string[]): Promise<void>;
  /**
   * Removes them, and moves the `retired` to train. Whatever is put later with the id, input or identity of a case that
   * was in train is in train too.
   */
  delete(agent: string, ids: string[], retired: string[]): Promise<void>;
  /** Oldest first, as are `heads` and `list`. */
  get(agent: string, ids: string[]): Promise<Case[]>;
  /** The cases whose input is one of these, whatever the order of its keys. */
  withInputs(agent: string, inputs: unknown[]): Promise<Case[]>;
  heads(agent: string): Promise<CaseHead[]>;
  list(agent: string, query: PageQuery & { split?: Split }): Promise<Page<Case>>;
}
