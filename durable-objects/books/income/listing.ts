import type { Income } from "../../../src/shared/books/contracts/expenses.ts";
import { type IncomeQuery, NONE } from "../../../src/shared/books/contracts/income.ts";
import type { Page } from "../../../src/shared/core/page.ts";
import { giverKey } from "../../../src/shared/finance/income/givers.ts";
import { asText, columnsOf, given, select } from "../query.ts";
import { evidence, income } from "../tables.ts";

const INCOME = {
  ...columnsOf(income, "id", "unit_id", "payer", "payer_name"),
  description: asText("coalesce(description, '')"),
  account: evidence.account,
};

function incomeWhere(sql: SqlStorage, clauses: string, ...bindings: SqlStorageValue[]): Income[] {
  const rows = select(
    sql,
    INCOME,
    `from income cross join evidence on evidence.id = row_id where ${clauses}`,
    ...bindings,
  );
  return rows.map(({ position, ...line }) => ({ ...line, part: position + 1 }));
}

export const incomeOfUnit = (sql: SqlStorage, unit_id: string): Income[] =>
  incomeWhere(sql, "income.unit_id = ? order by income.position", unit_id);

export function listIncome(sql: SqlStorage, { limit, cursor, ...query }: IncomeQuery): Page<Income> {
  const orNone = (value: string | undefined): string | null | undefined => (value === NONE ? null : value);
  const { month, giver } = query;
  const filters = given({
    "income.date >= ?": query.from,
    "income.date <= ?": query.to,
    "income.date > ?": month,
    "income.date < ? || '-99'": month,
    "income.category is ?": orNone(query.category),
    "category_by = ?": query.category_by,
    "giver_key is ?": giver && orNone(giver === NONE ? giver : giverKey(giver.replaceAll("_", " "))),
    "fund is ?": orNone(query.fund),
  });
  const skipped = Number(cursor ?? 0);
  const items = incomeWhere(
    sql,
    `${["true", ...filters.map(([condition]) => condition)].join(" and ")}
     order by income.date desc, income.unit_id desc, income.position limit ? offset ?`,
    ...filters.map(([, value]) => value),
    limit + 1,
    skipped,
  );
  return { items: items.slice(0, limit), next_cursor: items.length > limit ? String(skipped + limit) : null };
}
