import { z } from "zod";
import type { Page, PageQuery } from "./page.ts";

export const StandingRules = z
  .object({
    version: z.int().describe("0 before any were written"),
    text: z.string(),
    by: z.string(),
    at: z.iso.datetime(),
  })
  .meta({ id: "StandingRules" });
export type StandingRules = z.infer<typeof StandingRules>;

export const Passage = z
  .object({ document_id: z.string(), document: z.string(), text: z.string() })
  .meta({ id: "Passage" });
export type Passage = z.infer<typeof Passage>;

/**
 * The organisation's own documents and its standing rules. It is an object, and not in D1, because a database with a
 * full-text table cannot be exported.
 */
export interface Library {
  /** The newest unless a version is given. */
  rules(version?: number): Promise<StandingRules>;
  /** Newest first. */
  ruleVersions(query: PageQuery): Promise<Page<StandingRules>>;
  /** Best first. The query is plain words, whatever it looks like. */
  search(query: string, limit: number): Promise<Passage[]>;
}
