// A bounced check or a refunded gift takes back what its gift gave: the same category, giver and fund.

import { shift } from "../../../src/shared/books/accounts/balances.ts";
import type { Gift } from "../../../src/shared/finance/contracts/income.ts";
import { columnsOf, select, selectColumn } from "../query.ts";
import { income } from "../tables.ts";

type Line = typeof income.$inferSelect;

/** How long after its gift a reversal may come, by whether its row names the giver. */
const DAYS = { named: 180, unnamed: 21 };
/** Among more gifts than these, it is left to a person. */
const MAX_GIFTS = 50;

export interface Reversal {
  date: string;
  cents: number;
  currency: string;
  account: string | null;
  /** As in `income`, where the row names a giver. */
  payer: string | null;
}

/** What all the gifts that it may reverse have in common. `namesNobody` says that of a gift's own row. */
export function reversedBy(
  sql: SqlStorage,
  { date, cents, currency, account, payer }: Reversal,
  namesNobody: (row_id: string) => boolean,
): Omit<Gift, "amount_cents"> {
  // A larger deposit that nothing splits may hold the check that bounced.
  const whose = payer ? "payer = ?6" : "?6 is null and (amount_cents = ?3 or giver is null)";
  const found = select(
    sql,
    columnsOf(income),
    `from income where date between ?1 and ?2 and amount_cents >= ?3 and currency = ?4 and ${whose}
     and (select account from evidence where evidence.id = row_id) is ?5 limit ${MAX_GIFTS + 1}`,
    ...[shift(date, payer ? -DAYS.named : -DAYS.unnamed), date, cents, currency, account, payer],
  );
  const possible = found.length > MAX_GIFTS ? [] : found.filter(({ row_id }) => payer || namesNobody(row_id));
  const exact = possible.filter(({ amount_cents }) => amount_cents === cents);
  const likely = exact.length > 0 || !payer ? exact : possible;
  const shared = (gifts: Line[], field: "category" | "giver" | "fund"): string | null =>
    new Set(gifts.map((gift) => gift[field])).size === 1 ? (gifts[0]?.[field] ?? null) : null;
  const sure = payer ? likely : exact.length > 0 ? possible : [];
  return { category: shared(likely, "category"), giver: shared(sure, "giver"), fund: shared(sure, "fund") };
}

/** The units of the reversals that may follow these lines. */
export function reversalsAfter(sql: SqlStorage, lines: Line[]): string[] {
  const dates = lines.flatMap(({ amount_cents, date }) => (amount_cents > 0 ? date : [])).sort();
  const [first, last] = [dates[0], dates.at(-1)];
  const later = "from income where date between ? and ? and amount_cents < 0";
  return first && last ? selectColumn(sql, income.unit_id, later, first, shift(last, DAYS.named)) : [];
}
