// An earlier release made no payees and no guesses. Its expenses get them when a person asks, since totals by category move.
import { counted } from "../../../src/shared/core/wording.ts";
import type { Change } from "../change.ts";
import { evidenceBy } from "../evidence.ts";
import { revise } from "../matching/attachments.ts";
import { asNumber, only, selectColumn } from "../query.ts";
import { CHANGEABLE } from "../review/groups.ts";
import { expenses } from "../tables.ts";
import { filed } from "./filing.ts";

/** Expenses read at a time, which bounds the memory. */
const STEP = 1_000;

const UNGUESSED = `from expenses indexed by expenses_by_status where status in ('NEEDS_VENDOR_KEY', 'COUNTERPART_DOCUMENT_LINKED')
  and vendor_key is null and ${CHANGEABLE} and exists (
    select 1 from evidence where expense_id = expenses.id and filing is null and kind not in ('entry', 'reference'))`;

export const countUnguessed = (sql: SqlStorage): number => only(selectColumn(sql, asNumber("count(*)"), UNGUESSED));

export function guessEarlier(change: Change): { changed: number } {
  const ids = selectColumn(change.sql, expenses.id, UNGUESSED);
  let changed = 0;
  for (let start = 0; start < ids.length; start += STEP) {
    const save = evidenceBy(change.sql, "expense_id", ids.slice(start, start + STEP))
      .filter(({ filing, kind }) => !filing && kind !== "entry" && kind !== "reference")
      .map((each) => filed(change.directory, each));
    changed += revise(change, { save, match: false }).writes.filter(
      ({ before, after }) => before?.vendor_key !== after.vendor_key || before.category !== after.category,
    ).length;
  }
  change.summary = `Gave ${counted(changed, "earlier expense")} a payee or a guessed category.`;
  return { changed };
}
