import { eq, sql } from "drizzle-orm";
import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import type { Passage } from "../../src/shared/agents/manager/contracts/library.ts";
import { passages, passageWords } from "./tables.ts";

const PASSAGE_CHARACTERS = 1_000;
const OVERLAP_CHARACTERS = 200;
const MAX_QUERY_WORDS = 100;

/** With these a question would find every passage, and bring unrelated ones into each prompt. */
const COMMON = new Set(
  `a about all am an and any are as at be been but by can could did do does for from had has have how i if in is it its
  many me much my no not of on or our please s should so t tell than that the their them there these they this to us was
  we were what when where which who why will with would you your`.split(/\s+/),
);

/** The last end of a paragraph, else of a sentence, a line or a word, in the second half of the text. */
function breakIn(text: string): number {
  const ends = ["\n\n", ". ", ".\n", "\n", " "].map((mark) => text.lastIndexOf(mark) + 1);
  return ends.find((end) => end > text.length / 2) ?? text.length;
}

/** They overlap, so that a rule that straddles a cut is whole in one of them. */
export function cutPassages(text: string): string[] {
  const cut: string[] = [];
  for (let start = 0; start < text.length; ) {
    const ahead = text.slice(start, start + PASSAGE_CHARACTERS);
    const isLast = start + ahead.length === text.length;
    const passage = isLast ? ahead : ahead.slice(0, breakIn(ahead));
    cut.push(passage.trim().toWellFormed());
    if (isLast) break;
    const tail = passage.slice(-OVERLAP_CHARACTERS);
    const resumes = [/\n|\. /, / /].map((mark) => tail.search(mark)).find((at) => at >= 0 && at < tail.length - 2);
    start += passage.length - (resumes === undefined ? 0 : tail.length - resumes - 1);
  }
  return cut.filter(Boolean);
}

export function searchPassages(db: DrizzleSqliteDODatabase, query: string, limit: number): Passage[] {
  const words = new Set(
    query
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{M}]+/gu),
  );
  const telling = [...words].filter((word) => !COMMON.has(word)).slice(0, MAX_QUERY_WORDS);
  if (telling.length === 0) return [];
  // Quoted, so that nothing a person types is search syntax.
  const matches = sql`${passageWords} match ${telling.map((word) => `"${word}"`).join(" OR ")}`;
  const found = db.select().from(passageWords).where(matches).orderBy(passageWords.rank).limit(limit).as("found");
  return db
    .select({ document_id: passages.document_id, document: passages.title, text: passages.text })
    .from(found)
    .crossJoin(passages)
    .where(eq(passages.seq, found.rowid))
    .orderBy(found.rank)
    .all();
}
