// How each row is explained, to the cent.

import { isDeepStrictEqual } from "node:util";
import { PART_OF_FLOW } from "../../../src/shared/books/contracts/expenses.ts";
import type { Allocation } from "../../../src/shared/finance/settlement/items.ts";
import type { Evidence } from "../evidence.ts";
import { columnsOf, insert, jsonBatches, select } from "../query.ts";
import { parts } from "../tables.ts";

export type Part = typeof parts.$inferSelect;

const PART = columnsOf(parts);

export const partsBy = (sql: SqlStorage, column: "unit_id" | "expense_id", ids: Iterable<string>): Part[] =>
  [...jsonBatches(ids)].flatMap((batch) =>
    select(sql, PART, `from json_each(?) cross join parts on ${column} = value`, batch),
  );

export function allocationsIn(all: Part[]): Allocation[] {
  const cash = new Map(
    all.filter(({ kind }) => kind === "transfer").map((part) => [`${part.unit_id} ${part.bill_id}`, part]),
  );
  return all.flatMap(({ kind, bill_id, unit_id, amount_cents, final }) => {
    if (kind !== "expense" || bill_id === null) return [];
    const cash_back = cash.get(`${unit_id} ${bill_id}`)?.amount_cents;
    return {
      bill: bill_id,
      payment: unit_id,
      cents: amount_cents,
      ...(final && { final: true }),
      ...(cash_back && { cash_back }),
    };
  });
}

/** A person's split is on every sighting of the row that she saw, and lasts while any of those does. */
export const splitOf = (unit: Evidence[]): NonNullable<Evidence["decided"]["split"]> =>
  unit.find(({ decided }) => decided.split)?.decided.split ?? [];

/** What is left of a row for its own flow. */
export const remainderOf = (unit: Evidence[], allocations: Allocation[]): number =>
  (unit[0]?.amount_cents ?? 0) -
  splitOf(unit).reduce((sum, { amount_cents }) => sum + amount_cents, 0) -
  allocations.reduce((sum, { cents, cash_back = 0 }) => sum + cents + cash_back, 0);

/** None for a row that is whole. `expenseOf` gives the expense of a purchase's unit. */
export function partsOfRow(
  unit: Evidence[],
  allocations: Allocation[],
  expenseOf: (bill: string) => string | null,
): Part[] {
  const [row] = unit;
  const split = splitOf(unit);
  if (!row || allocations.length + split.length === 0) return [];
  const plain = { expense_id: null, bill_id: null, final: 0 } as const;
  const kind = PART_OF_FLOW[row.flow ?? "purchase"];
  const all: Omit<Part, "unit_id" | "position">[] = [
    ...allocations.flatMap(({ bill, cents, final, cash_back = 0 }) => [
      {
        kind: "expense" as const,
        amount_cents: cents,
        expense_id: expenseOf(bill),
        bill_id: bill,
        final: final ? (1 as const) : (0 as const),
      },
      { ...plain, kind: "transfer" as const, amount_cents: cash_back, bill_id: bill },
    ]),
    {
      ...plain,
      kind,
      amount_cents: remainderOf(unit, allocations),
      expense_id: kind === "expense" ? row.expense_id : null,
    },
    ...split.map(({ flow, amount_cents }) => ({ ...plain, kind: PART_OF_FLOW[flow], amount_cents })),
  ];
  return all
    .filter(({ amount_cents }) => amount_cents !== 0)
    .map((part, position) => ({ unit_id: row.unit_id, position, ...part }));
}

/** Makes the parts that were `before` into those `after`, and leaves alone the rows whose parts are the same. */
export function writeParts(sql: SqlStorage, before: Part[], after: Part[]): void {
  const [was, now] = [before, after].map((all) => Map.groupBy(all, ({ unit_id }) => unit_id));
  for (const unit_id of new Set([...before, ...after].map((part) => part.unit_id))) {
    if (isDeepStrictEqual(was?.get(unit_id), now?.get(unit_id))) continue;
    sql.exec("delete from parts where unit_id = ?", unit_id);
    for (const part of now?.get(unit_id) ?? []) insert(sql, parts, part);
  }
}
