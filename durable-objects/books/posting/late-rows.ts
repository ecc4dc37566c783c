import { counted } from "../../../src/shared/core/wording.ts";
import type { Statement } from "../../../src/shared/finance/contracts/statement.ts";
import type { Change } from "../change.ts";
import { closedMonthKeys, firstOpenDay } from "../editing/locks.ts";
import { noteDocument } from "../matching/review-notes.ts";
import { asNumber, asText, only, orNull, select } from "../query.ts";

const monthOf = (date: string): string => date.slice(0, 7);

/** Gives the day on which a new row of this date is entered, where that is another. */
export function firstOpenDays(sql: SqlStorage, { rows, period }: Statement): (date: string) => string | undefined {
  const closed = new Set(closedMonthKeys(sql));
  const isOpen = (date: string | null | undefined): boolean => !!date && !closed.has(monthOf(date));
  const reachesOpen = isOpen(period?.to) || rows.some(({ date, posted_date }) => isOpen(posted_date ?? date));
  return (date) => (reachesOpen && !isOpen(date) ? firstOpenDay(closed, date) : undefined);
}

/** A row that pays an expense of the closed month has moved nothing, and needs no note. */
export function noteLateRows(change: Change, document_id: string): void {
  const late = {
    rows: asNumber("count(*)"),
    first: orNull(asText("min(evidence.date)")),
    entered: orNull(asText("min(marks ->> 'entered_on')")),
  };
  const { rows, first, entered } = only(
    select(
      change.sql,
      late,
      `from evidence left join expenses on expenses.id = expense_id
       where document_id = ? and marks ->> 'entered_on' is not null
         and (expenses.date is null or expenses.date >= marks ->> 'entered_on')`,
      document_id,
    ),
  );
  if (rows === 0) return;
  const detail = `The statement ${document_id} has ${counted(rows, "row")} dated in a closed month, from ${first}. The closed month is unchanged: ${rows === 1 ? "it was" : "they were"} entered on the first open day, ${entered}.`;
  noteDocument(change, "late_rows", document_id, detail);
}
