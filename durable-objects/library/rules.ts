import type { RulesEdit, StandingRules } from "../../src/shared/agents/manager/contracts/library.ts";
import { type Page, type PageQuery, toPage } from "../../src/shared/core/page.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";

export type Signature = { by: string; at: string };

const NO_RULES: StandingRules = { version: 0, text: "", by: "", at: new Date(0).toISOString() };

export function readRules(sql: SqlStorage, version?: number): StandingRules {
  const [rules] = sql
    .exec<StandingRules>(
      "select * from rules where ?1 is null or version = ?1 order by version desc limit 1",
      version ?? null,
    )
    .toArray();
  if (!rules && version) throw new Refusal(404, `The standing rules have no version ${version}.`);
  return rules ?? NO_RULES;
}

export function listRules(sql: SqlStorage, { limit, cursor }: PageQuery): Page<StandingRules> {
  const rows = sql.exec<StandingRules & { seq: number }>(
    "select *, version as seq from rules where version < ? order by version desc limit ?",
    Number(cursor ?? Number.MAX_SAFE_INTEGER),
    limit + 1,
  );
  return toPage(rows.toArray(), limit, ({ seq: _, ...rules }) => rules);
}

/** Null when the text is that of the newest version, so that a request sent twice is no conflict. */
export function editRules(sql: SqlStorage, edit: RulesEdit, { by, at }: Signature): StandingRules | null {
  const newest = readRules(sql);
  // A browser's form sends CRLF, which would make every line differ from a file's.
  const text = edit.text.replace(/\r\n?/g, "\n").trim();
  if (text === newest.text) return null;
  if (edit.based_on !== newest.version) {
    throw new Refusal(
      409,
      `You edited version ${edit.based_on}, but the rules are at version ${newest.version}. Read that one, and make your change to it.`,
    );
  }
  return sql
    .exec<StandingRules>("insert into rules values (?, ?, ?, ?) returning *", newest.version + 1, text, by, at)
    .one();
}
