// Month by month: the transactions, how many needed a person, and her touches.

import type { BookReview, MonthCounts } from "../../../src/shared/books/contracts/review.ts";
import { INTAKE } from "../change.ts";
import { ENTERED, FIRST_SIGHTING } from "../editing/rows.ts";
import { asNumber, asText, exists, only, orNull, select, selectColumn } from "../query.ts";
import { noteTallies, uncategorisedTallies } from "./groups.ts";
import { noteTouches } from "./touches.ts";

/** As in the index `expenses_posted`. What was only typed or imported is a person's own work. */
const POSTED = "merged_into is null and coalesce(receipt_url, document_url, scanned_statement_url) is not null";

const STANDING = "_touches left join changes on changes.seq = change_seq where undone_by is null";

/** Expenses' ids and rows' units. A correction stays with what it corrected, wherever that has gone since. */
const CORRECTED = `with recursive named (id) as materialized (
    select subject_id from _corrected where touch_id in (select _touches.id from ${STANDING})
    union select unit_id from _touches cross join evidence using (document_id) where corrects
  ), corrected (id) as (
    select id from named union select expense_id from named cross join evidence on unit_id = named.id where expense_id is not null
    union select merged_into from corrected cross join expenses using (id) where merged_into is not null
  )`;

/** Two statements that overlap leave no doubt about their expenses. */
const IN_DOUBT = `select expense_id from review_notes cross join review_note_expenses on note_id = review_notes.id
  where status = 'open' and kind != 'conflicting_reference'`;

const TRANSACTIONS = `from (${CORRECTED}
  select substr(date, 1, 7) as month, count(*) as transactions, 0 as corrected, sum(category is null) as unfinished
  from expenses indexed by expenses_posted where ${POSTED} group by 1
  union all
  select substr(date, 1, 7), 0, 1, -(category is null) from corrected cross join expenses using (id) where ${POSTED}
  union all
  select substr(date, 1, 7), 0, 0, 1 from expenses
  where id in (${IN_DOUBT}) and id not in corrected and category is not null and ${POSTED}
  union all
  select substr(${ENTERED}, 1, 7), 1, unit_id in corrected, flow = 'unsorted' and unit_id not in corrected
  from evidence indexed by evidence_without_expense where expense_id is null and flow is not null and ${FIRST_SIGHTING}
) group by month`;

const FIGURES = {
  month: asText("month"),
  transactions: asNumber("sum(transactions)"),
  corrected: asNumber("sum(corrected)"),
  unfinished: asNumber("sum(unfinished)"),
};

const TOUCH_DATE = `coalesce((select min(first_date) from statements where document_id = _touches.document_id),
  (select date from evidence where document_id = _touches.document_id and date != ''), date)`;

/** A late receipt may have been the very last, so it looks back over this many of the history's rows. */
const RECENT_ROWS = 200;

function reachedBy(sql: SqlStorage, moment: string): string | null {
  // The history is in order of time, and has no index on it.
  let [low, high] = [0, only(selectColumn(sql, asNumber("coalesce(max(seq), 0)"), "from history"))];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const isEarlier = exists(sql, "from (select at from history where seq >= ? limit 1) where at <= ?", middle, moment);
    [low, high] = isEarlier ? [middle, high] : [low, middle - 1];
  }
  return only(
    selectColumn(
      sql,
      orNull(asText("nullif(max(coalesce(after ->> 'last_date', after ->> 'date')), '')")),
      `from (select after from history where seq <= ? and actor = ? order by seq desc limit ${RECENT_ROWS})`,
      low,
      INTAKE,
    ),
  );
}

export function monthCounts(
  sql: SqlStorage,
  held: (string | null)[],
  moments: string[],
): Awaited<ReturnType<BookReview["monthCounts"]>> {
  noteTouches(sql);
  const NONE = { transactions: 0, corrected: 0, unfinished: 0, decisions: 0, open_questions: 0 };
  const blank = (month: string): MonthCounts => ({ month, ...NONE, uncategorised_payees: 0 });
  const posted = select(sql, FIGURES, TRANSACTIONS);
  const months = new Map(posted.map((row) => [row.month, { ...blank(row.month), ...row }]));

  function add(figure: Exclude<keyof MonthCounts, "month">, dates: (string | null)[], otherwise?: string): void {
    for (const date of dates) {
      const month = date?.slice(0, 7) || otherwise;
      if (!month) continue;
      const counts = months.get(month) ?? blank(month);
      counts[figure] += 1;
      months.set(month, counts);
    }
  }
  const firstDates = (tallies: { date: string | null }[]): (string | null)[] => tallies.map(({ date }) => date);
  // A decision has no date if it came before any expense, and a question has none if none could be read.
  add("decisions", selectColumn(sql, orNull(asText(TOUCH_DATE)), `from ${STANDING}`), posted[0]?.month);
  add("open_questions", [...held, ...firstDates(noteTallies(sql))], posted.at(-1)?.month);
  add("uncategorised_payees", firstDates(uncategorisedTallies(sql)));
  return {
    months: [...months.values()].sort((one, other) => one.month.localeCompare(other.month)),
    reached: moments.map((moment) => reachedBy(sql, moment)),
  };
}
