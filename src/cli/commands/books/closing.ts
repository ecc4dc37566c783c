import { Option } from "@commander-js/extra-typings";
import { type Account, AccountKind } from "../../../shared/books/contracts/accounts.ts";
import type { Changed } from "../../../shared/books/contracts/editing.ts";
import type { Lack } from "../../../shared/books/contracts/expenses.ts";
import type { AccountMonth, Month, MonthReview, Some, StatementCheck } from "../../../shared/books/contracts/months.ts";
import {
  addAccount,
  editAccount,
  listAccounts,
  mergeAccounts,
  moveStatement,
  typeBalance,
} from "../../../shared/books/operations/accounts.ts";
import { listExpenses } from "../../../shared/books/operations/expenses.ts";
import { closeMonth, getMonth, listMonths, reopenMonth } from "../../../shared/books/operations/months.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import { getDocument } from "../../../shared/documents/operations/documents.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions, toCents, toDate } from "../../options.ts";
import { columns, money, section, show, showChange, showList } from "../../output.ts";

const accountTable = (items: Account[]): string[] =>
  columns([
    ["KEY", "NAME", "KIND", "BALANCE", "STATEMENTS COVER"],
    ...items.map(({ key, name, kind, currency, balance_cents, periods }) => [
      key,
      name,
      kind,
      balance_cents === null ? "not known" : `${formatCents(balance_cents)} ${currency}`,
      periods.map(({ from, to }) => `${from} to ${to}`).join(", ") || "-",
    ]),
  ]);

const kindOption = (): Option<"--kind <kind>"> =>
  new Option("--kind <kind>", "what kind of account it is").choices(AccountKind.options);

const showAccount = (options: ServerOptions, account: Account & Changed): void =>
  showChange(options, account, accountTable([account]));

const accounts = booksCommand("accounts")
  .description("list the accounts, with their balances and the periods covered")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listAccounts);
    showList(options, items, accountTable(items), "There are no accounts yet. Each comes with its first statement.");
  });

const addAccountCommand = booksCommand("add-account")
  .description("add petty cash, or what is owed to a person")
  .argument("<name>")
  .addOption(kindOption().makeOptionMandatory())
  .action(async (name, options) =>
    showAccount(options, await connect(options).call(addAccount, {}, { name, kind: options.kind })),
  );

const editAccountCommand = booksCommand("edit-account")
  .description("rename an account, or change its kind")
  .argument("<account>", "its key or name")
  .option("--rename <name>", "its new name")
  .addOption(kindOption())
  .action(async (id, options) => {
    const edit = { name: options.rename, kind: options.kind };
    showAccount(options, await connect(options).call(editAccount, { id }, edit));
  });

const mergeAccountsCommand = booksCommand("merge-accounts")
  .description("make two accounts one")
  .argument("<from>", "the account that goes")
  .argument("<into>", "the account that stays")
  .action(async (from, into, options) =>
    showAccount(options, await connect(options).call(mergeAccounts, { id: from }, { into })),
  );

const moveStatementCommand = booksCommand("move-statement")
  .description("move a statement to another account")
  .argument("<document>", "its id")
  .argument("<account>", "a key or a name")
  .action(async (document_id, id, options) =>
    showAccount(options, await connect(options).call(moveStatement, { id }, { document_id })),
  );

const setBalance = booksCommand("set-balance")
  .description("type an account's balance, where its files print none")
  .argument("<account>", "its key or name")
  .requiredOption("--on <date>", "the day at whose end it stood so", toDate)
  .option("--is <amount>", "the money in it", toCents)
  .addOption(new Option("--owed <amount>", "what is owed on it, as on a card").argParser(toCents).conflicts("is"))
  .addOption(new Option("--forget", "forget what was typed for that day").conflicts(["is", "owed"]))
  .action(async (id, options) => {
    const balance = { date: options.on, balance_cents: options.forget ? null : options.is, owed_cents: options.owed };
    showAccount(options, await connect(options).call(typeBalance, { id }, balance));
  });

const monthRow = ({ month, status, totals }: Month): string[] => [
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

function describeMonth(review: MonthReview): string[] {
  const deposits = review.uncategorised_income.count;
  const statements = review.accounts.flatMap(({ name, statements }) =>
    statements.map((check) => [name, `${check.from} to ${check.to}`, verdictOf(check)]),
  );
  return [
    ...columns([monthRow(review)]),
    review.reconciled ? "Reconciled: the books and the bank agree to the cent." : "Not reconciled.",
    ...section("Accounts", accountLines(review.accounts)),
    ...section("Statements", columns(statements)),
    ...outstanding(review),
    ...section("Still open", review.open_items),
    ...(deposits > 0 ? [`Deposits with no category: ${deposits}. They cannot be given one while it is closed.`] : []),
  ];
}

const OPEN_LISTED = 20;

/** What the month's counts stand for. */
async function openLines(api: Api, review: MonthReview): Promise<string[]> {
  const { month, without_receipt, without_payment, uncategorised, held_documents } = review;
  const listing = (heading: string, { count }: Some, rows: string[][], right: number[] = []): string[] =>
    section(heading, [
      ...columns(rows, right),
      ...(count > OPEN_LISTED ? [`And ${count - rows.length} more, which the month's page lists.`] : []),
    ]);
  async function lacking(lacks: Lack, some: Some): Promise<string[]> {
    const { items } = await api.call(listExpenses, { month, lacks, limit: OPEN_LISTED });
    const wanted = items.filter(({ role, category }) =>
      lacks === "category" ? role !== "PARENT" && !category : role !== "LINE_ITEM",
    );
    const rows = wanted.slice(0, OPEN_LISTED).map((each) => [each.date, money(each), each.description, each.id]);
    return listing(`No ${lacks}`, some, rows, [1]);
  }
  const held = await Promise.all(held_documents.ids.slice(0, OPEN_LISTED).map((id) => api.call(getDocument, { id })));
  return [
    ...(await lacking("receipt", without_receipt)),
    ...(await lacking("payment", without_payment)),
    ...(await lacking("category", uncategorised)),
    ...listing(
      "Held",
      held_documents,
      held.map(({ id, name }) => [name, id]),
    ),
  ];
}

const months = booksCommand("months")
  .description("list the months, or show what one needs before it is closed")
  .argument("[month]", "as YYYY-MM")
  .action(async (month, options): Promise<void> => {
    const api = connect(options);
    if (month) {
      const review = await api.call(getMonth, { month });
      return show(options, review, options.json ? [] : [...describeMonth(review), ...(await openLines(api, review))]);
    }
    const items = await api.list(listMonths);
    showList(options, items, columns(items.map(monthRow)), "There are no expenses yet.");
  });

const close = booksCommand("close")
  .description("lock a month")
  .argument("<month>", "as YYYY-MM")
  .option("--reason <text>", "why it is closed although something is open")
  .action(async (month, options): Promise<void> => {
    const closed = await connect(options).call(closeMonth, { month }, { reason: options.reason });
    show(options, closed, columns([monthRow(closed)]));
  });

const reopen = booksCommand("reopen")
  .description("unlock a month, and read the documents that waited for it")
  .argument("<month>", "as YYYY-MM")
  .requiredOption("--reason <text>", "why, for the audit log")
  .action(async (month, options): Promise<void> => {
    const open = await connect(options).call(reopenMonth, { month }, { reason: options.reason });
    show(options, open, columns([monthRow(open)]));
  });

export const commands = [
  accounts,
  addAccountCommand,
  editAccountCommand,
  mergeAccountsCommand,
  moveStatementCommand,
  setBalance,
  months,
  close,
  reopen,
];
