import { formatCents } from "../core/money.ts";
import { utcDay } from "../core/time.ts";
import { shift } from "./accounts/balances.ts";
import type { Days } from "./contracts/accounts.ts";
import type { AccountCheck, AccountMonth, StatementCheck } from "./contracts/months.ts";

export type StatementSummary = Pick<StatementCheck, "document_id" | "from" | "to" | "opening_cents" | "closing_cents">;

export function daysOf(month: string): Days {
  const from = `${month}-01`;
  const last = new Date(from);
  last.setUTCMonth(last.getUTCMonth() + 1, 0);
  return { from, to: utcDay(last) };
}

function uncoveredDays(month: Days, byStart: Days[]): Days[] {
  const gaps: Days[] = [];
  let next = month.from;
  for (const { from, to } of byStart) {
    if (from > next) gaps.push({ from: next, to: shift(from, -1) });
    if (to >= month.to) return gaps;
    if (to >= next) next = shift(to, 1);
  }
  return [...gaps, { from: next, to: month.to }];
}

function check(statement: StatementSummary, rows_cents: number, all: StatementSummary[]): StatementCheck {
  const { document_id, from, to, opening_cents, closing_cents } = statement;
  // Some banks start a period on the day that the last one ended. Of two that overlap further, neither follows the other.
  const earlier = all.filter((other) => other.closing_cents !== null && other.from < from && other.to <= from);
  const previous = earlier.toSorted((a, b) => a.to.localeCompare(b.to)).at(-1);
  const between = (other: StatementSummary): boolean => other.from < from && other.to > (previous?.to ?? from);
  // Where other rows lie between the two, the balances have every reason to differ.
  const adjoins = previous && (shift(previous.to, 1) >= from || !all.some(between));
  const carried = adjoins ? previous.closing_cents : null;
  return {
    document_id,
    from,
    to,
    opening_cents,
    closing_cents,
    rows_cents,
    difference_cents:
      opening_cents === null || closing_cents === null ? null : closing_cents - opening_cents - rows_cents,
    previous_document_id: adjoins ? previous.document_id : null,
    carried_difference_cents: opening_cents === null || carried === null ? null : opening_cents - carried,
  };
}

/** One account's month, from all the statements that the account has. */
export function checkStatements<Each extends StatementSummary>(
  month: Days,
  all: Each[],
  sumRows: (statement: Each) => number,
): Pick<AccountCheck, "statements" | "uncovered"> {
  const within = all
    .filter(({ from, to }) => from <= month.to && to >= month.from)
    .sort((a, b) => a.from.localeCompare(b.from));
  return {
    statements: within.map((each) => check(each, sumRows(each), all)),
    uncovered: uncoveredDays(month, within),
  };
}

/** Where its statements' balances do not follow from their rows, or from one another. */
export function breaksOf({ name, statements }: AccountCheck): string[] {
  const problems: string[] = [];
  for (const { document_id, difference_cents, carried_difference_cents, previous_document_id } of statements) {
    const statement = `The statement ${document_id} of ${name}`;
    if (difference_cents) {
      problems.push(`${statement} closes ${formatCents(difference_cents)} from its opening balance and rows.`);
    }
    if (carried_difference_cents) {
      problems.push(
        `${statement} opens ${formatCents(carried_difference_cents)} from the closing balance of ${previous_document_id}.`,
      );
    }
  }
  return problems;
}

export const isReconciled = (account: Omit<AccountMonth, "reconciled">): boolean =>
  account.difference_cents === 0 &&
  account.only_until === null &&
  account.books_difference_cents === 0 &&
  account.mismatches.length === 0 &&
  breaksOf(account).length === 0;

function balanceProblem({
  name,
  opening_cents,
  closing_cents,
  difference_cents,
  only_until,
}: AccountMonth): string | null {
  const unknown = [opening_cents === null && "opening", closing_cents === null && "closing"].filter(Boolean);
  if (unknown.length > 0) {
    return `${name} has no ${unknown.join(" or ")} balance for this month. Send a statement that prints it, or type it.`;
  }
  if (!difference_cents) return only_until && `The bank's balance of ${name} is known only to ${only_until}.`;
  const way = difference_cents > 0 ? "more" : "less";
  return `${name} closes with ${formatCents(Math.abs(difference_cents))} ${way} than its opening balance and rows give.`;
}

const MAX_NAMED = 5;

function booksProblems({ name, mismatches, books_difference_cents }: AccountMonth): string[] {
  const named = mismatches.slice(0, MAX_NAMED).map(({ description, date, voided, books_cents, bank_cents }) => {
    const ours = voided ? "is voided" : `is ${formatCents(books_cents)}`;
    return `${description}, ${date}, ${ours} in the books, and ${formatCents(bank_cents)} at the bank.`;
  });
  if (books_difference_cents === 0) return named;
  return [`The books and the rows of ${name} differ by ${formatCents(Math.abs(books_difference_cents))}.`, ...named];
}

/** Once the balances agree, the days before a download's first row and after its last are only quiet ones. */
export const gapsOf = ({ uncovered, difference_cents, only_until }: AccountMonth): Days[] =>
  difference_cents === 0 && only_until === null ? [] : uncovered;

export function problemsOf(account: AccountMonth): string[] {
  const { name, statements, reconciled } = account;
  if (reconciled) return [];
  if (statements.length === 0) return [`${name} has no statement for this month. If nothing moved, type its balance.`];
  const gaps = gapsOf(account).map(({ from, to }) => `No statement of ${name} covers ${from} to ${to}.`);
  return [...gaps, ...breaksOf(account), balanceProblem(account) ?? [], ...booksProblems(account)].flat();
}
