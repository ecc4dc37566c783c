import { z } from "zod";
import type { Page, PageQuery } from "../../../core/page.ts";
import type { Owing } from "../../../work/contracts/failures.ts";

export const MAX_RULES_CHARACTERS = 20_000;
export const MAX_LIBRARY_DOCUMENTS = 1_000;
export const MAX_LIBRARY_CHARACTERS = 2_000_000;

export const StandingRules = z
  .object({
    version: z.int().describe("0 before any were written"),
    text: z.string(),
    by: z.string(),
    at: z.iso.datetime(),
  })
  .meta({ id: "StandingRules" });
export type StandingRules = z.infer<typeof StandingRules>;

export const RulesEdit = z
  .strictObject({
    text: z.string().max(MAX_RULES_CHARACTERS),
    based_on: z.int().min(0).describe("The version that was edited. If another is the newest by now, this is refused"),
  })
  .meta({ id: "RulesEdit" });
export type RulesEdit = z.infer<typeof RulesEdit>;

export const LibraryDocument = z
  .object({
    id: z.string(),
    name: z.string(),
    characters: z.int(),
    passages: z.int(),
    by: z.string(),
    at: z.iso.datetime(),
  })
  .meta({ id: "LibraryDocument" });
export type LibraryDocument = z.infer<typeof LibraryDocument>;

export const LibraryVersion = LibraryDocument.extend({ document_id: z.string(), replaced_at: z.iso.datetime() }).meta({
  id: "LibraryVersion",
});
export type LibraryVersion = z.infer<typeof LibraryVersion>;

export const Shelved = LibraryDocument.extend({ outcome: z.enum(["added", "replaced", "unchanged"]) });
export type Shelved = z.infer<typeof Shelved>;

export const Passage = z
  .object({ document_id: z.string(), document: z.string(), text: z.string() })
  .meta({ id: "Passage" });
export type Passage = z.infer<typeof Passage>;

/**
 * The organisation's own documents and its standing rules. It is an object, and not in D1, because a database with a
 * full-text table cannot be exported.
 */
export interface Library extends Owing {
  /** The newest unless a version is given. */
  rules(version?: number): Promise<StandingRules>;
  /** Newest first. */
  ruleVersions(query: PageQuery): Promise<Page<StandingRules>>;
  /** The same text again makes no new version. */
  editRules(edit: RulesEdit, actor: string): Promise<StandingRules>;
  /** In the order of their first upload. */
  documents(query: PageQuery): Promise<Page<LibraryDocument>>;
  /** It replaces the document of the same name, in any letter case, and takes its id. That one is kept as a version. */
  shelve(document: { name: string; text: string }, actor: string): Promise<Shelved>;
  /** The texts that were replaced, newest first. */
  versions(query: PageQuery): Promise<Page<LibraryVersion>>;
  /** Shelves a version again, under its own name unless another is given. */
  restore(id: string, name: string | undefined, actor: string): Promise<Shelved>;
  removeVersion(id: string, actor: string): Promise<LibraryVersion>;
  remove(id: string, actor: string): Promise<LibraryDocument>;
  /** Best first. The query is plain words, whatever it looks like. */
  search(query: string, limit: number): Promise<Passage[]>;
}
