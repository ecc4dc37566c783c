// What to offer a person who matches by hand. Nothing here decides or writes.

import type { Candidates } from "../../../src/shared/books/contracts/expenses.ts";
import { parseAmount } from "../../../src/shared/core/money.ts";
import { dateOf, dayOf, isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { payeeKey } from "../../../src/shared/finance/matching/payees.ts";
import { STANDING } from "../editing/line-items.ts";
import { FIRST_SIGHTING, getRow } from "../editing/rows.ts";
import { type Evidence, evidenceOf, getEvidence, selectEvidence } from "../evidence.ts";
import { currentRow, type ExpenseRow, getExpense } from "../expenses.ts";
import { asNumber, select, selectColumn } from "../query.ts";
import { expenses } from "../tables.ts";
import { leftOf } from "./payments.ts";

const OFFERED = 20;
/** How long before its purchase a payment is looked for, and how long after, in days. */
const [EARLY, LATE] = [30, 180];

const NONE: Candidates = { open_cents: 0, rows: [], purchases: [], twins: [] };

type Sought = { lead: Evidence; open_cents: number; words: string };

/** ?1 and ?2 are the days to search, ?3 and ?4 the words as text and as an amount, and the rest is what to rank by. */
function bindingsOf({ lead, words, open_cents }: Sought, before: number, after: number): SqlStorageValue[] {
  const { date } = lead;
  const days = words ? ["", "~"] : [dateOf(dayOf(date) - before), dateOf(dayOf(date) + after)];
  return [...days, words, Math.abs(parseAmount(words) ?? 0), open_cents, payeeKey(lead), date];
}

const FOUND = `evidence.date between ?1 and ?2 and (?3 in ('', evidence.id) or evidence.amount_cents = ?4
  or instr(lower(concat_ws(' ', evidence.description, evidence.vendor, evidence.check_number)), lower(?3)))`;

const likeliest = (amount: string): string =>
  `order by ${amount} = ?5 desc, coalesce(payee = ?6, 0) desc, abs(julianday(evidence.date) - julianday(?7)), evidence.seq
   limit ${OFFERED}`;

const rowsFor = (sql: SqlStorage, sought: Sought): Candidates["rows"] =>
  selectEvidence(
    sql,
    `indexed by evidence_by_day where side in ('debit', 'check') and flow in ('purchase', 'unsorted') and ${FOUND}
       and (flow = 'unsorted' or decided ->> 'split' is not null or not exists (select 1 from expenses where id = evidence.expense_id
         and (voided or status = 'COUNTERPART_DOCUMENT_LINKED')))
       and ${FIRST_SIGHTING} ${likeliest("amount_cents")}`,
    ...bindingsOf(sought, EARLY, LATE),
  )
    .filter(({ expense_id }) => !expense_id || !currentRow(sql, expense_id).voided)
    .map((row) => ({ ...getRow(sql, row.id), open_cents: leftOf(sql, row) }))
    .filter(({ open_cents }) => open_cents > 0);

const purchasesFor = (sql: SqlStorage, sought: Sought): Candidates["purchases"] =>
  select(
    sql,
    { id: expenses.id, open_cents: asNumber("owed_cents + unbanked_cents") },
    `from evidence indexed by evidence_by_day cross join expenses on expenses.id = expense_id
       where side in ('purchase', 'invoice') and ${FOUND} and ${STANDING} and open_cents > 0
       group by expenses.id ${likeliest("open_cents")}`,
    ...bindingsOf(sought, LATE, EARLY),
  ).map(({ id, open_cents }) => ({ ...getExpense(sql, id), open_cents }));

const twinsOf = (sql: SqlStorage, { id, amount_cents, currency, date }: ExpenseRow): Candidates["twins"] =>
  selectColumn(
    sql,
    expenses.id,
    `from expenses where amount_cents = ?1 and date between date(?2, '-${EARLY} days') and date(?2, '+${EARLY} days')
         and currency = ?3 and id != ?4 and ${STANDING} order by abs(julianday(date) - julianday(?2)) limit ${OFFERED}`,
    ...[amount_cents, date, currency, id],
  ).map((twin) => getExpense(sql, twin));

export function candidatesFor(sql: SqlStorage, id: string, words: string): Candidates {
  const row = getEvidence(sql, id);
  if (row && isRow(row)) {
    const open_cents = Math.max(0, leftOf(sql, row));
    return {
      ...NONE,
      open_cents,
      purchases: open_cents > 0 ? purchasesFor(sql, { lead: row, open_cents, words }) : [],
    };
  }
  const expense = currentRow(sql, id);
  if (expense.voided) return NONE;
  const lead = evidenceOf(sql, expense.id).find(isPurchase);
  const open_cents = lead ? expense.owed_cents + expense.unbanked_cents : 0;
  const rows = lead && open_cents > 0 ? rowsFor(sql, { lead, open_cents, words }) : [];
  const twins = twinsOf(sql, expense).filter((twin) => !rows.some(({ expense_id }) => expense_id === twin.id));
  return { ...NONE, open_cents, rows, twins };
}
