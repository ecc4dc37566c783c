// Sums for a reader whose own arithmetic is not trusted. Every sum is of one currency.

import type { Amount, Grouping, Row } from "./contracts/warehouse.ts";
import { textOf } from "./contracts/warehouse.ts";

type Sum = Amount & { key: string | null; parents?: Set<unknown> };

export interface Tally {
  add(row: Row): void;
  /** Periods newest first, and anything else largest first. */
  groups(): (Amount & Row)[];
}

export const centsOf = (row: Row): number | null => (typeof row.amount_cents === "number" ? row.amount_cents : null);

export function keyOf(row: Row, by: Grouping | null): string | null {
  if (by === "month" || by === "year") return textOf(row.date)?.slice(0, by === "year" ? 4 : 7) ?? null;
  return by && textOf(row[by]);
}

/** The line items of one expense count as one. */
export function createTally(by: Grouping | null): Tally {
  const sums = new Map<string, Sum>();
  const isPeriod = by === "month" || by === "year";
  return {
    add(row) {
      const cents = centsOf(row);
      if (cents === null) return;
      const [key, currency] = [keyOf(row, by), textOf(row.currency) ?? "unknown"];
      const place = `${currency} ${key ?? ""}`;
      const sum = sums.get(place) ?? { key, currency, count: 0, amount_cents: 0 };
      sums.set(place, sum);
      sum.amount_cents += cents;
      if (!row.parent_id) sum.count += 1;
      else sum.parents = (sum.parents ?? new Set()).add(row.parent_id);
    },
    groups: () =>
      [...sums.values()]
        .sort(
          (a, b) =>
            (isPeriod ? (b.key ?? "").localeCompare(a.key ?? "") : 0) ||
            Math.abs(b.amount_cents) - Math.abs(a.amount_cents),
        )
        .map(({ key, parents, ...sum }) => ({
          ...(by && { [by]: key }),
          ...sum,
          count: sum.count + (parents?.size ?? 0),
        })),
  };
}
