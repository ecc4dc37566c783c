// The books as lines of money, which is all that a report knows of their tables.

import { type Anchor, shift } from "../../../src/shared/books/accounts/balances.ts";
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import type { Basis, FigureRow } from "../../../src/shared/books/contracts/reports.ts";
import { MOVEMENTS } from "../accounts/movements.ts";
import { STANDING } from "../editing/line-items.ts";
import { ENTERED, FIRST_SIGHTING } from "../editing/rows.ts";
import { evidenceShownOn, getEvidence, unitOf } from "../evidence.ts";
import { byWording, ranked } from "../matching/derive.ts";
import { asText, orNull, selectColumn } from "../query.ts";
import { rowsOfFlow } from "../reports/other-rows.ts";
import { incomePapers } from "../tables.ts";

const FACETS = [
  ...["description", "category", "fund", "party", "party_name"],
  ...["account", "wording", "expense_id", "row_id", "document_id"],
] as const;

/** `party` is a payee's or a giver's key, and `wording` is that of the bank row which paid. */
export type Line = Pick<FigureRow, "kind" | "date" | "amount_cents"> & { id: string; currency: string } & Record<
    (typeof FACETS)[number],
    string | null
  >;

/** A query for lines. Its bindings are numbered. */
export type Lines = { query: string; bindings: SqlStorageValue[] };

type Columns = Partial<Record<keyof Line, string>>;

/** A facet that is not given is null, and any other column is the one of its name. */
function line(columns: Columns, ...more: string[]): string {
  const own = (["kind", "id", "date", "currency", "amount_cents"] as const).map(
    (name) => `${columns[name] ?? name} as ${name}`,
  );
  return `select ${[...own, ...FACETS.map((name) => `${columns[name] ?? "null"} as ${name}`), ...more]}`;
}

const during = (query: string, { from, to }: Days): Lines => ({ query, bindings: [from, to] });

const OF_EXPENSE: Columns = {
  kind: "'expense'",
  id: "expenses.id",
  date: "expenses.date",
  currency: "expenses.currency",
  amount_cents: "expenses.amount_cents",
  description: "expenses.description",
  category: "expenses.category",
  fund: "expenses.fund",
  party: "coalesce(expenses.vendor_key, expenses.vendor)",
  party_name: "expenses.vendor",
  expense_id: "expenses.id",
};

const ITEMISED = "expenses.id in (select parent_id from line_items)";

/** Each line item, and what they leave of their expense, with the running total of that expense's. */
const ITEMS = `select *, sum(cents) over (partition by parent_id order by place) as items_so_far from (
  select parent_id, seq as place, amount_cents as cents, category as item_category, description as item, fund as item_fund
  from line_items
  union all
  select parent_id, max(line_items.seq) + 1, expenses.amount_cents - sum(line_items.amount_cents) as rest, null, null, null
  from line_items cross join expenses on expenses.id = parent_id group by parent_id having rest != 0)`;

const itemOf = (table: string): Columns => ({
  id: `${table}.id || '/' || place`,
  category: "item_category",
  fund: `coalesce(item_fund, ${table}.fund)`,
  description: `coalesce(item, ${table}.description)`,
});

const INCURRED = `${line(OF_EXPENSE)} from expenses where date between ?1 and ?2 and ${STANDING} and not ${ITEMISED}
  union all
  ${line({ ...OF_EXPENSE, ...itemOf("expenses"), amount_cents: "cents" })}
  from (${ITEMS}) cross join expenses on expenses.id = parent_id where date between ?1 and ?2 and ${STANDING}`;

const PAID_ON = ENTERED.replace("date", "evidence.date");
const SPENDS = "flow in ('purchase', 'refund')";

export const PAID_FROM = `(select coalesce(merged_into, key) from evidence as said indexed by evidence_by_expense
  cross join accounts on key = said.decided ->> 'paid_from' where said.expense_id = expenses.id)`;

const CASH_PAID_ON = `coalesce((select max(decided ->> 'paid_on') from evidence as said indexed by evidence_by_expense
  where said.expense_id = expenses.id), expenses.date)`;

const BY_ROW: Columns = {
  ...OF_EXPENSE,
  date: PAID_ON,
  currency: "evidence.currency",
  account: "evidence.account",
  wording: "evidence.description",
  row_id: "evidence.id",
};

/**
 * Read in the order in which they are stored, a year of rows takes half the time that any index does. The indexes only
 * tell that some days have no row, so that nothing is read.
 */
const allRows = (days: string): string => `(select 1 where
    exists (select 1 from evidence indexed by evidence_by_day where side in ('debit', 'check', 'credit') and date ${days})
    or exists (select 1 from evidence indexed by evidence_entered where marks ->> 'entered_on' ${days}) limit 1)
  cross join evidence not indexed cross join expenses on expenses.id = evidence.expense_id`;
const ROWS_OF_ITEMISED = `(select distinct parent_id from line_items) cross join expenses on expenses.id = parent_id
  cross join evidence indexed by evidence_by_expense on evidence.expense_id = expenses.id`;

/** `FIRST_SIGHTING` for a query of many rows, of which few are shown twice. */
const ONCE = `(evidence.unit_id not in (select unit_id from evidence indexed by evidence_repeats where id != unit_id)
  or ${FIRST_SIGHTING})`;

/** What whole rows, parts of rows and cash have paid of expenses. The condition is given each one's date. */
const payments = (rows: string, condition: (date: string) => string, ...more: string[]): string => `
  ${line({ ...BY_ROW, id: "evidence.id", amount_cents: "evidence.amount_cents" }, ...more)}
  from ${rows} where ${SPENDS} and ${condition(PAID_ON)} and ${STANDING} and ${ONCE}
    and evidence.unit_id not in (select unit_id from parts)
  union all
  ${line({ ...BY_ROW, id: "evidence.id || '/' || parts.position", amount_cents: "parts.amount_cents" }, ...more)}
  from parts cross join evidence using (unit_id) cross join expenses on expenses.id = parts.expense_id
  where parts.kind = 'expense' and ${condition(PAID_ON)} and ${STANDING} and ${FIRST_SIGHTING}
  union all
  ${line({ ...OF_EXPENSE, date: CASH_PAID_ON, amount_cents: "unbanked_cents", account: PAID_FROM }, ...more)}
  from expenses indexed by expenses_unbanked where unbanked_cents != 0 and ${condition(CASH_PAID_ON)} and ${STANDING}`;

/** An expense of nothing gives its items no proportions. */
const IN_PROPORTION = `(${ITEMISED} and expenses.amount_cents != 0)`;

const part = (paid: string, items: string): string => `cast(round(1.0 * (${paid}) * (${items}) / whole) as integer)`;
const partOfItem = (paid: string): string => `(${part(paid, "items_so_far")} - ${part(paid, "items_so_far - cents")})`;

/**
 * A payment is shared between its expense's items in proportion. Running totals are rounded on both sides, so the
 * shares add up to each payment, and to each item once it is paid.
 */
const PAID = `${payments(allRows("between ?1 and ?2"), (date) => `${date} between ?1 and ?2 and not ${IN_PROPORTION}`)}
  union all
  ${line({
    ...Object.fromEntries(FACETS.map((name) => [name, name])),
    ...itemOf("paid"),
    amount_cents: `${partOfItem("paid_so_far")} - ${partOfItem("paid_so_far - amount_cents")}`,
  })}
  from (select *, sum(amount_cents) over (partition by expense_id order by date, id) as paid_so_far
    from (${payments(ROWS_OF_ITEMISED, () => IN_PROPORTION, "expenses.amount_cents as whole")})) as paid
  join (${ITEMS}) on parent_id = expense_id where date between ?1 and ?2`;

export const spendingLines = (days: Days, basis: Basis): Lines => during(basis === "cash" ? PAID : INCURRED, days);

export const LAST_PAYMENT: Lines = {
  query: `select max(${ENTERED}) as date from evidence not indexed where ${SPENDS}
    union all select max(${CASH_PAID_ON}) from expenses indexed by expenses_unbanked where unbanked_cents != 0 and ${STANDING}`,
  bindings: [],
};

/** The month of the last income or expense up to the end of this one. */
export const lastActiveMonth = (sql: SqlStorage, month: string): string | null =>
  selectColumn(
    sql,
    orNull(asText("substr(max(date), 1, 7)")),
    `from (select max(date) as date from income where date <= ?1 union all select * from (
      select date from expenses indexed by expenses_by_date where date <= ?1 and ${STANDING} order by date desc limit 1))`,
    `${month}-31`,
  )[0] ?? null;

const UNPAID = line({ ...OF_EXPENSE, amount_cents: "owed_cents", account: PAID_FROM });

/** What was unpaid at the end of a day: what still is, and what has been paid since. */
export const owedLines = (day: string): Lines => ({
  query: `${UNPAID} from expenses indexed by expenses_owed where owed_cents > 0 and date <= ?1 and ${STANDING}
    union all ${UNPAID} from expenses indexed by expenses_unbanked where owed_cents < 0 and date <= ?1 and ${STANDING}
    union all ${line({ ...OF_EXPENSE, id: "later.id", currency: "later.currency", amount_cents: "later.amount_cents", account: PAID_FROM })}
    from (${payments(allRows("> ?1"), (date) => `${date} > ?1 and expenses.date <= ?1`)}) as later
    cross join expenses on expenses.id = later.expense_id`,
  bindings: [day],
});

const OF_ROW: Columns = { account: "account", row_id: "id" };

const INCOME = `${line({
  ...{ kind: "'income'", category: "category", fund: "fund", party: "giver_key", party_name: "giver" },
  ...{ row_id: "row_id", account: "(select account from evidence where evidence.id = row_id)" },
})} from income where date between ?1 and ?2`;

export const incomeLines = (days: Days): Lines => during(INCOME, days);

export const unsortedLines = (days: Days): Lines =>
  during(
    `${line({ ...OF_ROW, kind: "'unsorted'" })} from (${rowsOfFlow("unsorted")}) where date between ?1 and ?2`,
    days,
  );

const BUDGETED = line({
  kind: "'budget'",
  id: "category",
  date: "month || '-01'",
  description: "'Budget'",
  category: "category",
});

export const budgetLines = (days: Days): Lines =>
  during(`${BUDGETED} from budgets where month between substr(?1, 1, 7) and substr(?2, 1, 7)`, days);

const MOVED = line({
  kind: "case flow when 'deposit' then 'income' when 'transfer' then flow when 'unsorted' then flow else 'expense' end",
  id: "unit_id",
  date: "counted_on",
  account: "?1",
  expense_id: "expense_id",
  row_id: "row_id",
});

/** An account's rows, signed and dated as the bank's. */
export const movementLines = (account: string, { from, to }: Days): Lines => ({
  query: `${MOVED} from (${MOVEMENTS})`,
  bindings: [account, shift(from, -1), to, null],
});

/** The same for an account with no statements, as `paidFrom` sums them. */
export const handKeptLines = (account: string, { from, to }: Days): Lines => ({
  query: `${line({ ...OF_EXPENSE, amount_cents: "-iif(cash, 0, owed_cents) - unbanked_cents", account: "?3" })}
    from (select expense_id, max(decided ->> 'cash') as cash from evidence indexed by evidence_paid_from
      where decided ->> 'paid_from' is not null and decided ->> 'paid_from' in (select key from accounts where ?3 in (key, merged_into))
      group by expense_id) cross join expenses on id = expense_id
    where not voided and +date between ?1 and ?2`,
  bindings: [from, to, account],
});

const BALANCE = line({
  ...{ kind: "'balance'", id: "''", date: "?3", currency: "?2", amount_cents: "cast(?4 as integer)", account: "?1" },
  ...{ description: "iif(?5 is null, 'Balance, as typed', 'Balance, by the statement')", document_id: "?5" },
});

export const balanceLine = (account: string, currency: string, { date, cents, document_id }: Anchor): Lines => ({
  query: BALANCE,
  bindings: [account, currency, date, cents, document_id ?? null],
});

const OPENING = line({
  ...{ kind: "'balance'", id: "key", date: "?2", currency: "?1", amount_cents: "opening_cents" },
  ...{ description: "'Brought forward from before these books'", fund: "key" },
});

export const fundOpeningLines = (currency: string, day: string): Lines => ({
  query: `${OPENING} from funds where opening_cents != 0`,
  bindings: [currency, day],
});

const SUPPORTING = "from income_papers where unit_id = ? and status = 'supports'";

/** A line's papers, its expense's own first. One with no description takes that of its bank row. */
export function papersOf(sql: SqlStorage, of: Line): Pick<FigureRow, "description" | "row_id" | "document_ids"> {
  const { description, row_id, expense_id, document_id } = of;
  const row = row_id === null ? null : getEvidence(sql, row_id);
  const sightings = row ? byWording(unitOf(sql, row.unit_id)) : [];
  const own = expense_id === null ? [] : ranked(evidenceShownOn(sql, [expense_id]).get(expense_id) ?? []);
  const slips = selectColumn(sql, incomePapers.document_id, SUPPORTING, row?.unit_id ?? null);
  const ids = [...slips, ...[{ document_id }, ...own, ...sightings].flatMap((each) => each.document_id ?? [])];
  return { description: description ?? sightings[0]?.description ?? "", row_id, document_ids: [...new Set(ids)] };
}
