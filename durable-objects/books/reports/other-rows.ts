// The bank's money that is no expense.

import type { DateRange, Unsorted } from "../../../src/shared/books/contracts/exchange.ts";
import { PART_OF_FLOW } from "../../../src/shared/books/contracts/expenses.ts";
import { ENTERED, FIRST_SIGHTING } from "../editing/rows.ts";
import { asNumber, asText, select } from "../query.ts";

const COLUMNS = `id, ${ENTERED} as date, currency, description, coalesce(account, 'default') as account`;

/** Selects each row once, signed as the bank's. Of a row in parts, it is the share that has this flow. */
export const rowsOfFlow = (flow: "deposit" | "transfer" | "unsorted"): string =>
  `select ${COLUMNS}, -amount_cents as amount_cents from evidence indexed by evidence_without_expense
   where expense_id is null and flow = '${flow}' and ${FIRST_SIGHTING}
     and not exists (select 1 from parts where parts.unit_id = evidence.unit_id)
   union all
   select ${COLUMNS}, -sum(parts.amount_cents) from parts cross join evidence using (unit_id)
   where parts.kind = '${PART_OF_FLOW[flow]}' and ${FIRST_SIGHTING} group by unit_id`;

const UNSORTED = {
  currency: asText("currency"),
  count: asNumber("count(*)"),
  out_cents: asNumber("sum(max(0, -amount_cents))"),
  in_cents: asNumber("sum(max(0, amount_cents))"),
};

export const unsortedIn = (sql: SqlStorage, { from, to }: DateRange): Unsorted[] =>
  select(
    sql,
    UNSORTED,
    `from (${rowsOfFlow("unsorted")}) where date between ? and ? group by currency order by currency`,
    from,
    to,
  );
