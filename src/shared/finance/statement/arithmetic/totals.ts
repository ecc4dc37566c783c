import { addUp, formatCents } from "../../../core/money.ts";
import { plain } from "../headings.ts";
import { acceptDoubt, type Doubt, describeDifference } from "../outcome.ts";

/** Each matches a whole cell, so that a shop called Total Tools stays a transaction. */
const LABELS = {
  opening:
    "(beginning|opening|starting|previous|start) (ledger )?balance|balance (brought )?forward|(balance )?brought forward|balance b f|anfangssaldo|alter (kontostand|saldo)|saldo (inicial|anterior|iniziale)|beginsaldo|solde (initial|precedent)|ancien solde|balance at (the )?(start|beginning)( of.*)?|saldo poczatkowe|pocatecni zustatek|ingaende saldo|likutis pradziai|sakuma atlikums|algsaldo|входящии остаток",
  closing:
    "(ending|closing|new|final|end) (ledger )?balance|(balance )?carried forward|balance c f|endsaldo|neuer (kontostand|saldo)|saldo finale?|eindsaldo|solde final|nouveau solde|balance at (the )?end( of.*)?|saldo koncowe|konecny zustatek|utgaende saldo|likutis pabaigai|beigu atlikums|loppsaldo|исходящии остаток",
  out: "total (of )?(debits?|withdrawals?|money out|paid out|out)( amount)?",
  in: "total (of )?(credits?|deposits?|money in|paid in|in)( amount)?",
  total: "(grand |net )?totals?( amount)?|sum|summe|gesamt|totaal|totale",
  other:
    "sub ?total|((available|current|ledger|account|daily) )?balance|kontostand|saldo( do dia)?|s a l d o|solde|turnover|apyvarta|apgrozijums|kaive",
};
type Label = keyof typeof LABELS;
export type Figures = Record<Label, number[]>;

export const noFigures = (): Figures => ({ opening: [], closing: [], out: [], in: [], total: [], other: [] });

const PATTERNS = Object.entries(LABELS).map(
  ([label, words]) =>
    [
      label as Label,
      new RegExp(`^(?:${words})(?: (?:as of|as at|on|at|vom|am|au|for) .*| \\d\\d? \\d\\d? \\d+)?$`),
    ] as const,
);

export function labelOf(cell: string): Label | null {
  if (
    cell.length > 70 ||
    !/bal|tota|sum|sald|sold|forward|kontostand|gesamt|s a l|statek|likutis|atlikums|остаток|turnover|apyvarta|apgroz|käive/i.test(
      cell,
    )
  )
    return null;
  const words = plain(cell);
  return PATTERNS.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
}

/** Totals that recur are those of pages or months, and the last may be the total of the others. */
function overall(figures: number[]): number | undefined {
  const sum = addUp(figures);
  const last = figures.at(-1);
  return last === undefined || (figures.length > 1 && sum === last * 2) ? last : sum;
}

const NAMES: Record<string, string> = {
  closing_balance: "closing balance",
  total: "total",
  money_out: "total of money out",
  money_in: "total of money in",
};

/** Holds a statement whose rows miss a figure that it prints. */
export function checkFigures(
  amounts: number[],
  figures: Figures,
  opening: number | null,
  closing: number | null,
): Doubt | null {
  const net = addUp(amounts);
  const total = overall(figures.total);
  // A total is in the file's own signs, which may be none.
  const unsigned = total === amounts.reduce((sum, cents) => sum + Math.abs(cents), 0);
  const finding = verifyStatementTotals({
    amounts_cents: amounts,
    opening_cents: opening,
    closing_cents: closing,
    total_cents: total === undefined || unsigned ? null : Math.abs(total) * (net < 0 ? -1 : 1),
    money_out_cents: overall(figures.out),
    money_in_cents: overall(figures.in),
  });
  const failed = "error" in finding ? undefined : finding.checks.find((check) => check.difference_cents !== 0);
  if (!failed) return null;
  return acceptDoubt(
    `The rows miss the printed ${NAMES[failed.name]} by ${describeDifference(failed.difference_cents)}: they give ` +
      `${formatCents(failed.computed_cents)}, and the file says ${formatCents(failed.printed_cents)}`,
  );
}

type TotalsQuery = {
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
type TotalCheck = { name: string; printed_cents: number; computed_cents: number; difference_cents: number };
type TotalsFinding = { adds_up: boolean; difference_cents: number; checks: TotalCheck[] };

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
  const net = addUp(amounts_cents);
  const received = addUp(amounts_cents.filter((cents) => cents > 0));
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
