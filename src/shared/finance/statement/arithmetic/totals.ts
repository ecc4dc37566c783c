export type TotalsQuery = {
  /** Money out is negative. */
  amounts_cents: number[];
  opening_cents?: number | null;
  closing_cents?: number | null;
  /** The signed sum of the amounts. */
  total_cents?: number | null;
  /** Banks print these two with either sign, so only their size counts. */
  money_out_cents?: number | null;
  money_in_cents?: number | null;
};

/** `difference_cents` is what the rows give less what is printed. */
export type TotalCheck = { name: string; printed_cents: number; computed_cents: number; difference_cents: number };
export type TotalsFinding = { adds_up: boolean; difference_cents: number; checks: TotalCheck[] };

const sum = (amounts: number[]): number => amounts.reduce((total, cents) => total + cents, 0);

/** Whether amounts add up to each printed figure. The overall difference is that of the first check that fails. */
export function verifyStatementTotals(query: TotalsQuery): TotalsFinding | { error: string } {
  const { amounts_cents, opening_cents, closing_cents, total_cents, money_out_cents, money_in_cents } = query;
  const printed = [opening_cents, closing_cents, total_cents, money_out_cents, money_in_cents];
  if (![...amounts_cents, ...printed].every((cents) => Number.isSafeInteger(cents ?? 0))) {
    return { error: "Every amount must be a whole number of cents." };
  }
  const checks: TotalCheck[] = [];
  const check = (name: string, printed_cents: number, computed_cents: number): void => {
    checks.push({ name, printed_cents, computed_cents, difference_cents: computed_cents - printed_cents });
  };
  const net = sum(amounts_cents);
  const received = sum(amounts_cents.filter((cents) => cents > 0));
  if (typeof opening_cents === "number" && typeof closing_cents === "number") {
    check("closing_balance", closing_cents, opening_cents + net);
  }
  if (typeof total_cents === "number") check("total", total_cents, net);
  if (typeof money_out_cents === "number") check("money_out", Math.abs(money_out_cents), received - net);
  if (typeof money_in_cents === "number") check("money_in", Math.abs(money_in_cents), received);
  if (checks.length === 0) {
    return { error: "There is nothing to check against. Give a total, or both the opening and the closing balance." };
  }
  const failed = checks.find(({ difference_cents }) => difference_cents !== 0);
  return { adds_up: !failed, difference_cents: failed?.difference_cents ?? 0, checks };
}
