import { eq } from "drizzle-orm";
import type { Fund, FundEdit, ListedFund, NewFund } from "../../../src/shared/books/contracts/income.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { announce, type Change, record } from "../change.ts";
import { countableWhere, STANDING } from "../editing/line-items.ts";
import { guardDate } from "../editing/locks.ts";
import { edit, type Serving } from "../methods.ts";
import { asNumber, asText, dbOf, exists, insert, select, selectColumn } from "../query.ts";
import { funds } from "../tables.ts";
import { checkFree, findFund, newKey, readFunds } from "./names.ts";

/** A plain `union` would make SQLite read every expense in the order of ids, and not the few in the index of funds. */
const MARKED = `expenses.id in (select id from expenses indexed by expenses_by_fund where fund is not null
  union all select parent_id from line_items where fund is not null)`;

/** Selects all the money that has a fund. */
export const MONEY = `select fund, date, currency, amount_cents as income_cents, 0 as expense_cents from income where fund is not null
  union all select fund, date, currency, 0, amount_cents from (${countableWhere(`${STANDING} and ${MARKED}`)})`;

const SUMS = {
  key: asText("fund"),
  income_cents: asNumber("sum(income_cents)"),
  expense_cents: asNumber("sum(expense_cents)"),
};

function listFunds(sql: SqlStorage, currency: string): ListedFund[] {
  const sums = select(sql, SUMS, `from (${MONEY}) where fund is not null and currency = ? group by fund`, currency);
  const byKey = new Map(sums.map((sum) => [sum.key, sum]));
  return readFunds(sql).map((fund) => {
    const { income_cents = 0, expense_cents = 0 } = byKey.get(fund.key) ?? {};
    const balance_cents = fund.opening_cents + income_cents - expense_cents;
    return { ...fund, currency, income_cents, expense_cents, balance_cents };
  });
}

/** Its restriction and its opening balance are part of what a closed month reported of its money. */
export function guardFund(sql: SqlStorage, key: string): void {
  const closed = `from (${MONEY}) join closed_months on month = substr(date, 1, 7) where fund = ? limit 1`;
  for (const date of selectColumn(sql, asText("date"), closed, key)) guardDate(sql, date);
}

export const isFundUsed = (sql: SqlStorage, key: string): boolean =>
  [
    "income where fund = ?",
    "expenses where merged_into is null and fund = ?",
    "line_items where fund = ?",
    "set_aside where evidence ->> '$.decided.fund' = ?",
  ].some((marked) => exists(sql, `from ${marked}`, key));

const describe = ({ name, kind, restricted, opening_cents }: Fund): string =>
  `the ${restricted ? "restricted " : ""}${kind} ${name}${opening_cents ? `, which opens with ${formatCents(opening_cents)}` : ""}`;

function addFund(change: Change, { name, kind = "fund", restricted = false, opening_cents = 0 }: NewFund): Fund {
  const fund = { key: newKey(readFunds(change.sql), name), name, kind, restricted, opening_cents };
  record(change, "funds", fund.key, null, fund);
  insert(change.sql, funds, fund);
  announce(change, fund.key, `Added ${describe(fund)}.`, fund);
  return fund;
}

function editFund(change: Change, label: string, wanted: FundEdit): Fund {
  const { sql } = change;
  const before = findFund(sql, label, 404);
  const { key } = before;
  const { name = before.name, kind = before.kind } = wanted;
  const { restricted = before.restricted, opening_cents = before.opening_cents } = wanted;
  checkFree(
    readFunds(sql).filter((other) => other.key !== key),
    name,
  );
  if (restricted !== before.restricted || opening_cents !== before.opening_cents) guardFund(sql, key);
  const after = { key, name, kind, restricted, opening_cents };
  if (record(change, "funds", key, before, after)) dbOf(sql).update(funds).set(after).where(eq(funds.key, key)).run();
  announce(change, key, `Changed ${before.name} to ${describe(after)}.`, { before, after });
  return after;
}

function removeFund(change: Change, label: string): { key: string } {
  const { sql } = change;
  const fund = findFund(sql, label, 404);
  const { key } = fund;
  if (isFundUsed(sql, key))
    throw new Refusal(409, `${fund.name} cannot be deleted while income or an expense is marked with it.`);
  record(change, "funds", key, fund, null);
  dbOf(sql).delete(funds).where(eq(funds.key, key)).run();
  announce(change, key, `Deleted ${describe(fund)}.`, fund);
  return { key };
}

export const fundOperations = {
  listFunds: ({ sql, directory }, query) => slicePage(listFunds(sql, directory.get().settings.currency), query),
  addFund: edit("fund.added", addFund),
  editFund: edit("fund.changed", (change, { id, ...wanted }) => editFund(change, id, wanted)),
  removeFund: edit("fund.removed", (change, { id }) => removeFund(change, id)),
} satisfies Serving;
