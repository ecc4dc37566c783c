import type { StatementRow } from "../../contracts/statement.ts";

/** A row, with what ties it to the others of one payment. */
export type Tied = { row: StatementRow; isConversion: boolean; parent: string; moment: string };

/**
 * A payment in another currency is three rows: the payment, and a conversion's two legs. The leg in the books' own
 * currency takes the payment's place, so that it counts at what it cost, and each currency's rows still add up.
 */
export function countAtHome(tied: Tied[], home: string): void {
  const conversions = Map.groupBy(
    tied.filter(({ isConversion }) => isConversion),
    ({ parent, moment }) => parent || moment,
  );
  for (const { row, parent, moment } of conversions.size > 0 ? tied : []) {
    if (row.flow === "transfer" || !row.currency || row.currency === home) continue;
    // A refund's conversion may point at the payment that it refunds.
    for (const legs of [row.bank_id, parent, moment].map((key) => conversions.get(key ?? "") ?? [])) {
      const away = legs.findIndex(
        (leg) => leg.row.currency === row.currency && leg.row.amount_cents === -row.amount_cents,
      );
      const here = legs.findIndex((leg) => leg.row.currency === home && leg.row.amount_cents * row.amount_cents > 0);
      const cost = legs[here]?.row;
      if (away < 0 || !cost) continue;
      const fee = row.fee_cents ?? 0;
      Object.assign(cost, {
        flow: row.flow,
        description: row.description,
        foreign: { amount_cents: Math.abs(row.amount_cents + fee), currency: row.currency },
        ...(fee !== 0 && { fee_cents: Math.round((fee * cost.amount_cents) / row.amount_cents) }),
      });
      row.flow = "transfer";
      row.description = `${row.description} (converted)`;
      delete row.fee_cents;
      for (const used of [away, here].sort((a, b) => b - a)) legs.splice(used, 1);
      break;
    }
  }
}
