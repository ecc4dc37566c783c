// Finds the rows of a statement that other statements of its account have shown already.
import {
  covers,
  pairRows,
  type Sighting,
  type Suspect,
  suspectRows,
} from "../../../src/shared/finance/matching/same-rows.ts";
import { meets, rowsBeside, type StoredRow, toSheet, windowOf } from "../accounts/sheets.ts";
import type { Change } from "../change.ts";
import { unitOf } from "../evidence.ts";
import { revise } from "../matching/attachments.ts";
import { asNumber, only, selectColumn } from "../query.ts";
import type { StatementRecord } from "../tables.ts";

/** `unit_id` is that of the earlier row which it repeats. */
export type NewRow = Sighting & { unit_id: string | null };

/** Two units can be one row unless one document, or two accounts, show them both. */
export function mayBeOneRow(sql: SqlStorage, a: string, b: string): boolean {
  const fits = asNumber("count(*) = count(distinct document_id) and count(distinct account) < 2");
  return only(selectColumn(sql, fits, "from evidence where unit_id in (?, ?)", a, b)) === 1;
}

/**
 * Sets the `unit_id` of each repeated row. A row that repeats two rows shows those to be one, and they are merged.
 * Gives the rows that only may be repeats. `others` are statements of the same account.
 */
export function findRepeats(
  change: Change,
  statement: StatementRecord,
  rows: NewRow[],
  others: StatementRecord[],
): Suspect<NewRow, StoredRow>[] {
  const { sql } = change;
  const window = windowOf(statement);
  if (!window) return [];
  const rowsOf = rowsBeside(sql, rows, window);
  const overlapping = others.filter((other) => other.document_id !== statement.document_id && meets(other, window));

  return overlapping.flatMap((other) => {
    const old = rowsOf(other);
    if (old.length === 0) return [];
    const [ourUnits, theirUnits] = [rows, old].map((all) => new Set(all.map(({ unit_id }) => unit_id)));
    const ours = [
      ...rows.filter((row) => !row.unit_id),
      ...rows.filter((row) => row.unit_id && !theirUnits?.has(row.unit_id)),
    ];
    const theirs = old.filter(({ unit_id }) => !ourUnits?.has(unit_id));
    const pairs = pairRows(toSheet(statement, ours), toSheet(other, theirs), {
      known: rows.length - ours.length,
      allowed: (row, twin) => row.unit_id === null || mayBeOneRow(sql, row.unit_id, twin.unit_id),
    });
    const save = [...pairs].flatMap(([{ unit_id }, twin]) =>
      unit_id ? unitOf(sql, twin.unit_id).map((evidence) => ({ ...evidence, unit_id })) : [],
    );
    if (save.length > 0) revise(change, { save, bulk: true });
    for (const [row, twin] of pairs) row.unit_id ??= twin.unit_id;

    const taken = new Set(pairs.values());
    const ourRest = toSheet(
      statement,
      ours.filter((row) => !pairs.has(row)),
    );
    const theirRest = toSheet(
      other,
      theirs.filter((row) => !taken.has(row)),
    );
    // A download that leaves out most rows of its days was filtered, and has replaced none of them.
    const lacking = theirRest.rows.filter((row) => covers(ourRest, row)).length;
    const inCommon = rows.length - ourRest.rows.length;
    const overlap = statement.on_paper === other.on_paper && inCommon > 0 && inCommon >= lacking;
    return suspectRows(ourRest, theirRest, { overlap });
  });
}
