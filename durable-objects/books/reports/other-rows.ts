// The bank's money that is no expense.
import type { DateRange, Unsorted } from "../../../src/shared/books/contracts/exchange.ts";
import { PART_OF_FLOW } from "../../../src/shared/books/contracts/expenses.ts";
import { ENTERED, FIRST_SIGHTING } from "../editing/rows.ts";

const COLUMNS = `id, ${ENTERED} as date, currency, description, coalesce(account, 'default') as account`;

/** Selects each row once, signed as the bank's. Of a row in parts, it is the share that has this flow. */
export const rowsOfFlow = (flow: "deposit" | "transfer" | "unsorted"): string =>
  `select ${COLUMNS}, -amount_cents as amount_cents from evidence indexed by evidence_without_expense
   where expense_id is null and flow = '${flow}' and ${FIRST_SIGHTING}
     and not exists (select 1 from parts where parts.unit_id = evidence.unit_id)
   union all
   select ${COLUMNS}, -sum(parts.amount_cents) from parts cross join evidence using (unit_id)
   where parts.kind = '${PART_OF_FLOW[flow]}' and ${FIRST_SIGHTING} group by unit_id`;

export const unsortedIn = (sql: SqlStorage, { from, to }: DateRange): Unsorted[] =>
  sql
    .exec<Unsorted>(
      `select currency, count(*) as count, sum(max(0, -amount_cents)) as out_cents, sum(max(0, amount_cents)) as in_cents
       from (${rowsOfFlow("unsorted")}) where date between ? and ? group by currency order by currency`,
      from,
      to,
    )
    .toArray();
