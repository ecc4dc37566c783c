import { formatCents } from "../../core/money.ts";
import { counted } from "../../core/wording.ts";
import type { ExpenseReport, ReportRow, Unsorted } from "../contracts/exchange.ts";

type Sum<Key extends keyof ReportRow> = Pick<ReportRow, Key | "currency" | "count" | "amount_cents">;

/** The currency is part of every group, so that two are never added together. */
function sumBy<Key extends keyof ReportRow>(rows: ReportRow[], key: Key): Sum<Key>[] {
  const sums = new Map<string, Sum<Key>>();
  for (const row of rows) {
    const group = `${row.currency} ${row[key] ?? "~"}`;
    const sum = sums.get(group) ?? ({ [key]: row[key], currency: row.currency, count: 0, amount_cents: 0 } as Sum<Key>);
    sums.set(group, { ...sum, count: sum.count + row.count, amount_cents: sum.amount_cents + row.amount_cents });
  }
  return [...sums].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, sum]) => sum);
}

export const summarise = (rows: ReportRow[], unsorted: Unsorted[]): ExpenseReport => ({
  rows,
  by_month: sumBy(rows, "month"),
  by_category: sumBy(rows, "category"),
  by_functional_class: sumBy(rows, "functional_class"),
  totals: sumBy(rows, "currency"),
  unsorted,
});

export function unsortedInWords({ currency, count, out_cents, in_cents }: Unsorted): string {
  const sums = Object.entries({ out: out_cents, in: in_cents }).flatMap(([way, cents]) =>
    cents === 0 ? [] : `${formatCents(cents)} ${currency} ${way}`,
  );
  return `Unsorted, and in no total: ${sums.join(" and ")}, in ${counted(count, "bank row")}.`;
}
