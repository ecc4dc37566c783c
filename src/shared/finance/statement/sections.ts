// A file of MT940, CAMT or QIF holds any number of statements, of any number of accounts.

import { counted } from "../../core/wording.ts";
import {
  type LeftOut,
  MAX_STATEMENT_ROWS,
  type Statement,
  type StatementAnswer,
  type StatementReading,
  type StatementRow,
} from "../contracts/statement.ts";
import { failsOften } from "./arithmetic/balances.ts";
import { checkFigures, noFigures } from "./arithmetic/totals.ts";
import {
  accountKey,
  balanceGap,
  conclude,
  type Doubt,
  describeDifference,
  firstDoubt,
  shared,
  TOO_MANY_ROWS,
} from "./outcome.ts";

/** One statement of one account, which is named in full. Its balances are signed like its rows. */
export type Section = Pick<Statement, "account" | "account_type" | "currency" | "period" | "rows"> & {
  /** Where it starts, from 0. */
  line: number;
  opening: number | null;
  closing: number | null;
  /** The totals that it gives of money out and money in. */
  totals: { out: number[]; in: number[] };
  leftOut: LeftOut[];
  /** The first line of it that cannot be read. */
  doubt: Doubt | null;
};

export const newSection = (line: number): Section => ({
  line,
  account: null,
  account_type: "bank",
  currency: null,
  period: null,
  opening: null,
  closing: null,
  totals: { out: [], in: [] },
  rows: [],
  leftOut: [],
  doubt: null,
});

export const newRow = (
  row: Pick<StatementRow, "date" | "amount_cents" | "description" | "line"> & Partial<StatementRow>,
): StatementRow => ({
  posted_date: null,
  currency: null,
  bank_id: null,
  check_number: null,
  type: null,
  account: null,
  ...row,
});

/** The payee comes first and a dash ends it, which is where the books look for a vendor's name. */
export const describePayment = (party: string, purpose: string): string =>
  [party, purpose === party ? "" : purpose].filter(Boolean).join(" - ");

function missedFigure({ rows, totals, opening, closing, line }: Section): Doubt | null {
  const amounts = rows.map((row) => row.amount_cents);
  const doubt = checkFigures(amounts, { ...noFigures(), ...totals }, opening, closing);
  return doubt && { ...doubt, reason: `See the statement that starts on line ${line + 1}. ${doubt.reason}` };
}

/** Checks one account's statements, each against its own figures and against the balance that the next starts from. */
function checkAccount(sections: Section[]): { doubt: Doubt | null; gap: string | null } {
  const closings = new Set(sections.map(({ closing }) => closing));
  // Whatever their order in the file, only the earliest statement starts from a balance that none ends on.
  const balanced = sections.filter(({ opening, closing }) => opening !== null && closing !== null);
  const [, ...strays] = balanced.filter(({ opening }) => !closings.has(opening));
  const missed = sections.flatMap((section) => missedFigure(section) ?? []);
  const [stray] = strays;
  if (!stray) return { doubt: missed[0] ?? null, gap: null };
  const jump = describeDifference((stray.opening ?? 0) - (sections[sections.indexOf(stray) - 1]?.closing ?? 0));
  const fault = `The statement on line ${stray.line + 1} opens ${jump} away from where the one before it closed`;
  // Each statement, and each step from one to the next, is a step of the account's running balance.
  const breaks = missed.length + strays.length;
  if (missed[0] && !failsOften(balanced.length * 2 - 1 - breaks, breaks)) return { doubt: missed[0], gap: null };
  const more = missed[0] ? `, and the rows miss the balances of ${counted(missed.length, "statement")}` : "";
  return { doubt: null, gap: balanceGap(fault + more) };
}

function periodOf(sections: Section[], rows: StatementRow[]): Statement["period"] {
  const from = sections.map(({ period }) => period?.from ?? "").sort()[0];
  const to = sections
    .map(({ period }) => period?.to ?? "")
    .sort()
    .at(-1);
  if (!from || !to) return null;
  return rows.every(({ date, posted_date }) => (posted_date ?? date) >= from && (posted_date ?? date) <= to)
    ? { from, to }
    : null;
}

/** All of a file's statements as one. `fault` is what is wrong with the file as a whole. */
export function joinSections(
  sections: Section[],
  answer: StatementAnswer,
  { layout = null, fault = null }: { layout?: string | null; fault?: Doubt | null },
): StatementReading {
  const several = new Set(sections.map(({ account }) => account)).size > 1;
  for (const { rows, account, currency } of sections) {
    for (const row of rows)
      Object.assign(row, { account: several ? accountKey(account ?? "") : null, currency: row.currency ?? currency });
  }
  const rows = sections.flatMap((section) => section.rows);
  if (rows.length > MAX_STATEMENT_ROWS) return TOO_MANY_ROWS;
  const accounts = [...Map.groupBy(sections, ({ account, currency }) => `${account} ${currency}`).values()];
  const checks = accounts.map(checkAccount);
  const gap = checks.find((check) => check.gap)?.gap;
  const [opening = null, closing = null] = [sections[0]?.opening, sections.at(-1)?.closing];
  const whole = accounts.length === 1 && rows.reduce((sum, row) => sum + row.amount_cents, opening ?? 0) === closing;
  const statement: Statement = {
    account: accountKey(shared(sections.map(({ account }) => account)) ?? ""),
    account_type: shared(sections.map(({ account_type }) => account_type)),
    currency: shared((rows.length > 0 ? rows : sections).map(({ currency }) => currency)),
    period: periodOf(sections, rows),
    opening_cents: whole || sections.length === 1 ? opening : null,
    closing_cents: whole || sections.length === 1 ? closing : null,
    rows,
    left_out: sections.flatMap(({ leftOut }) => leftOut),
    ...(gap && !answer.accept && { balance_gap: gap }),
  };
  const unread = sections.find((section) => section.doubt)?.doubt;
  const doubt = firstDoubt([unread, fault, ...checks.map((check) => check.doubt)], answer);
  return conclude({ layout, statement }, doubt);
}
