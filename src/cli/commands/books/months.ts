import type { AccountMonth, Month, MonthReview, StatementCheck } from "../../../shared/books/contracts/months.ts";
import { closeMonth, getMonth, listMonths, reopenMonth } from "../../../shared/books/operations/months.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, section, show } from "../../output.ts";

type Options = ServerOptions & { reason?: string };

const row = ({ month, status, totals }: Month): string[] => [
  month,
  status,
  totals
    .map((sum) => `${counted(sum.expenses, "expense")}: ${formatCents(sum.amount_cents)} ${sum.currency}`)
    .join("; "),
];

function verdictOf({ difference_cents }: StatementCheck): string {
  if (difference_cents === null) return "prints no balances";
  return difference_cents === 0 ? "adds up" : `off by ${formatCents(difference_cents)}`;
}

const figure = (cents: number | null): string => (cents === null ? "not known" : formatCents(cents));

function accountLines(accounts: AccountMonth[]): string[] {
  const heads = ["ACCOUNT", "OPENING", "MONEY IN", "EXPENSES PAID", "TRANSFERS", "UNSORTED", "CLOSING AT THE BANK", ""];
  const rows = accounts.map((each) => [
    each.name,
    ...[
      each.opening_cents,
      each.income_cents,
      0 - each.paid_cents,
      each.transfers_cents,
      each.unsorted_cents,
      each.closing_cents,
    ].map(figure),
    each.reconciled ? "reconciled" : "not reconciled",
  ]);
  return rows.length > 0 ? columns([heads, ...rows]) : [];
}

function outstanding({ outstanding_checks, differing_checks, unpaid_bills }: MonthReview): string[] {
  const checks = outstanding_checks.map((check) => [
    check.check_number ?? "-",
    check.date ?? "-",
    check.payee ?? "-",
    figure(check.amount_cents),
  ]);
  const differing = differing_checks.map((check) => [
    check.check_number ?? "-",
    check.payee ?? "-",
    `${figure(check.ledger_cents)} in the ledger, ${figure(check.bank_cents)} at the bank`,
  ]);
  const bills = unpaid_bills.map((bill) => [
    bill.expense_id,
    bill.date,
    bill.description,
    `${figure(bill.owed_cents)} ${bill.currency}`,
  ]);
  return [
    ...section("Checks that cleared for another amount", columns(differing)),
    ...section("Checks that had not cleared", columns(checks)),
    ...section("Bills still unpaid", columns(bills)),
  ];
}

function describe(review: MonthReview): string[] {
  const statements = review.accounts.flatMap(({ name, statements }) =>
    statements.map((check) => [name, `${check.from} to ${check.to}`, verdictOf(check)]),
  );
  return [
    ...columns([row(review)]),
    review.reconciled ? "Reconciled: the books and the bank agree to the cent." : "Not reconciled.",
    ...section("Accounts", accountLines(review.accounts)),
    ...section("Statements", columns(statements)),
    ...outstanding(review),
    ...section("Still open", review.open_items),
    ...section("No receipt", review.without_receipt.ids),
    ...section("No payment", review.without_payment.ids),
    ...section("No category", review.uncategorised.ids),
    ...section("Held", review.held_documents.ids),
  ];
}

export const months = booksCommand("months")
  .description("list the months, or show what one needs before it is closed")
  .argument("[month]", "as YYYY-MM")
  .action(async (month: string | undefined, options: ServerOptions): Promise<void> => {
    const api = connect(options);
    if (month) {
      const review = await api.call(getMonth, { month });
      return show(options, review, describe(review));
    }
    const items = await api.list(listMonths);
    show(options, { items }, items.length === 0 ? ["There are no expenses yet."] : columns(items.map(row)));
  });

export const close = booksCommand("close")
  .description("lock a month")
  .argument("<month>", "as YYYY-MM")
  .option("--reason <text>", "why it is closed although something is open")
  .action(async (month: string, options: Options): Promise<void> => {
    const closed = await connect(options).call(closeMonth, { month }, { reason: options.reason });
    show(options, closed, columns([row(closed)]));
  });

export const reopen = booksCommand("reopen")
  .description("unlock a month, and read the documents that waited for it")
  .argument("<month>", "as YYYY-MM")
  .requiredOption("--reason <text>", "why, for the audit log")
  .action(async (month: string, options: Options & { reason: string }): Promise<void> => {
    const open = await connect(options).call(reopenMonth, { month }, { reason: options.reason });
    show(options, open, columns([row(open)]));
  });
