import type { LayoutAnswer } from "../../../src/shared/finance/contracts/statement.ts";
import { audit, type Change, record } from "../change.ts";
import { dbOf } from "../query.ts";
import { layouts } from "../tables.ts";

export function layoutAnswers(sql: SqlStorage): Record<string, LayoutAnswer> {
  const rows = dbOf(sql).select().from(layouts).all();
  return Object.fromEntries(rows.map(({ layout, answer }) => [layout, answer]));
}

/** Adds to what was answered before, since a layout may raise its questions one at a time. */
export function rememberLayout(change: Change, layout: string, answer: LayoutAnswer): void {
  const before = layoutAnswers(change.sql)[layout] ?? null;
  const after = { ...before, ...JSON.parse(JSON.stringify(answer)) };
  if (!record(change, "layouts", layout, before, after)) return;
  dbOf(change.sql)
    .insert(layouts)
    .values({ layout, answer: after })
    .onConflictDoUpdate({ target: layouts.layout, set: { answer: after } })
    .run();
  audit(change, layout, { before, after });
}
