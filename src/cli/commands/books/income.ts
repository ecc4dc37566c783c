import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { Income, RowSplit } from "../../../shared/books/contracts/expenses.ts";
import { type Fund, type IncomePaper, PAPER_NAMES, PaperStatus } from "../../../shared/books/contracts/income.ts";
import * as operations from "../../../shared/books/operations/income.ts";
import { getRow, splitRow } from "../../../shared/books/operations/payments.ts";
import { addUp, formatCents } from "../../../shared/core/money.ts";
import { type IncomeCategory, REVENUE_LINES, RevenueLine } from "../../../shared/finance/contracts/income.ts";
import { connect } from "../../connect.ts";
import { booksCommand, EARLIER, lifted, parser, REMEMBER, toCents } from "../../options.ts";
import { columns, money, showChange, showList } from "../../output.ts";

const ROW = ["<row>", "the deposit's row, from `mazda income`"] as const;

function incomeTable(items: Income[]): string[] {
  const rows = items.map((line) => [
    line.date,
    money(line),
    line.giver ?? `(${line.description})`,
    line.category_by === "guess" ? `${line.category} (guess)` : (line.category ?? "-"),
    line.fund ?? "-",
    line.row_id,
    String(line.part),
  ]);
  return columns([["DATE", "AMOUNT", "GIVER", "CATEGORY", "FUND", "ROW", "PART"], ...rows], [1]);
}

const income = booksCommand("income")
  .description("list the income by date, with its category, giver and fund, and its total")
  .option("--month <month>", "as YYYY-MM")
  .option("--category <key>", "a key from `mazda income-categories`, or none")
  .option("--giver <name>", "a giver's whole name, or none")
  .option("--fund <key>", "a key from `mazda funds`, or none")
  .option("--guessed", "only what has a guessed category")
  .action(async (options): Promise<void> => {
    const { month, category, giver, fund, guessed } = options;
    const query = { month, category, giver, fund, category_by: guessed && ("guess" as const) };
    const items = await connect(options).list(operations.listIncome, query);
    items.sort((one, other) => one.date.localeCompare(other.date));
    const totals = Array.from(
      Map.groupBy(items, ({ currency }) => currency),
      ([currency, own]) => `Total: ${money({ currency, amount_cents: addUp(own.map((line) => line.amount_cents)) })}`,
    );
    showList(options, items, [...incomeTable(items), "", ...totals], "There is no income to list.");
  });

const editIncome = booksCommand("edit-income")
  .description("set a deposit's category, giver or fund")
  .argument(...ROW)
  .option("--category <key>", "a key from `mazda income-categories`")
  .option("--giver <name>", "who gave it")
  .option("--no-giver", "it has no giver")
  .option("--fund <key>", "a fund or a program from `mazda funds`")
  .option("--no-fund", "it is in no fund")
  .option(
    "--part <number>",
    "only this part of a split deposit",
    parser((text) => (/^[1-9]\d*$/.test(text) ? Number(text) : null), "1 or more"),
  )
  .option(...REMEMBER)
  .option(...EARLIER)
  .action(async (id, options): Promise<void> => {
    const { category, part, remember, earlier } = options;
    const body = { category, giver: lifted(options.giver), fund: lifted(options.fund), part, remember, earlier };
    const row = await connect(options).call(operations.editIncome, { id }, body);
    showChange(options, row, incomeTable(row.income));
  });

function toParts(text: string, earlier: RowSplit["parts"] = []): RowSplit["parts"] {
  const [amount = "", ...rest] = text.split(":");
  if (rest.length > 3) throw new InvalidArgumentError("Expected AMOUNT:CATEGORY:GIVER:FUND, or the start of that.");
  const [category, giver, fund] = rest.map((each) => each.trim() || undefined);
  return [...earlier, { kind: "income", amount_cents: toCents(amount), category, giver, fund }];
}

const splitDeposit = booksCommand("split-deposit")
  .description("split a deposit's income into parts that add up to it")
  .argument(...ROW)
  .requiredOption("--part <amount[:category[:giver[:fund]]]>", "once for each part", toParts)
  .action(async (id, options): Promise<void> => {
    const api = connect(options);
    const { parts, income } = await api.call(getRow, { id });
    const others = income.length > 0 ? parts.filter(({ kind }) => kind !== "income") : [];
    const kept = others.map(({ kind, amount_cents }) => ({ kind, amount_cents }));
    const row = await api.call(splitRow, { id }, { parts: [...options.part, ...kept] });
    showChange(options, row, incomeTable(row.income));
  });

function paperTable(items: IncomePaper[]): string[] {
  const rows = items.map(({ document_id, kind, date, total_cents, currency, status, row_id, candidates }) => [
    date ?? "-",
    money({ amount_cents: total_cents, currency }),
    PAPER_NAMES[kind],
    document_id,
    row_id ?? (status === "doubtful" ? candidates.map((row) => `${row.id} of ${row.date}?`).join(" ") : "none yet"),
  ]);
  return columns([["DATE", "AMOUNT", "PAPER", "DOCUMENT", "DEPOSIT"], ...rows], [1]);
}

const papers = booksCommand("income-papers")
  .description("list the deposit slips, count sheets and gift notices, each with its deposit")
  .addOption(new Option("--status <status>", "only those").choices(PaperStatus.options))
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(operations.listIncomePapers, { status: options.status });
    showList(options, items, paperTable(items), "There are no papers to list.");
  });

const support = booksCommand("support")
  .description("say which deposit a slip, a count sheet or a gift notice supports")
  .argument("<document>", "from `mazda income-papers`")
  .argument("<row>", "the deposit's row, or none")
  .action(async (id, row, options): Promise<void> => {
    const paper = await connect(options).call(
      operations.attachIncomePaper,
      { id },
      { row_id: row === "none" ? null : row },
    );
    showChange(options, paper, paperTable([paper]));
  });

const categoryTable = (items: IncomeCategory[]): string[] =>
  columns([
    ["KEY", "NAME", "FORM 990"],
    ...items.map(({ key, name, line }) => [key, name, `${line}. ${REVENUE_LINES[line]}`]),
  ]);

const lineOption = (): Option<"--line <line>", undefined, undefined, undefined, false, RevenueLine> =>
  new Option("--line <line>", "its line of Form 990, Part VIII").choices(RevenueLine.options);

const categories = booksCommand("income-categories")
  .description("list the categories that income can have")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(operations.listIncomeCategories);
    showList(options, items, categoryTable(items), "There is none.");
  });

const addCategory = booksCommand("add-income-category")
  .description("add a category of income")
  .argument("<name>")
  .addOption(lineOption())
  .action(async (name, options): Promise<void> => {
    const category = await connect(options).call(operations.addIncomeCategory, {}, { name, line: options.line });
    showChange(options, category, categoryTable([category]));
  });

const editCategory = booksCommand("edit-income-category")
  .description("rename a category of income, or change its line")
  .argument("<category>", "its key or name")
  .option("--rename <name>", "its new name")
  .addOption(lineOption())
  .action(async (id, options): Promise<void> => {
    const body = { name: options.rename, line: options.line };
    const category = await connect(options).call(operations.editIncomeCategory, { id }, body);
    showChange(options, category, categoryTable([category]));
  });

const removeCategory = booksCommand("remove-income-category")
  .description("delete a category of income, or merge it into another")
  .argument("<category>", "its key or name")
  .option("--into <category>", "where its income and lessons go")
  .action(async (id, options): Promise<void> => {
    const removed = await connect(options).call(operations.removeIncomeCategory, { id, into: options.into });
    showChange(options, removed, [`The category ${id} is gone.`]);
  });

const sortOf = ({ kind, restricted }: Fund): string => `${restricted ? "restricted" : "unrestricted"} ${kind}`;
const describeFund = (fund: Fund): string[] => [
  `${fund.name} (${fund.key}): ${sortOf(fund)}, opening with ${formatCents(fund.opening_cents)}.`,
];

const funds = booksCommand("funds")
  .description("list the funds and programs, with their balances")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(operations.listFunds);
    const rows = items.map((fund) => [
      ...[fund.key, fund.name, sortOf(fund)],
      ...[fund.opening_cents, fund.income_cents, fund.expense_cents, fund.balance_cents].map(formatCents),
    ]);
    const table = columns(
      [["KEY", "NAME", "IT IS", "OPENING", "INCOME", "EXPENSES", "BALANCE"], ...rows],
      [3, 4, 5, 6],
    );
    showList(options, items, table, "There is no fund yet. Add one: mazda add-fund NAME");
  });

const OPENING = ["--opening <amount>", "what it held before anything in these books", toCents] as const;
const RESTRICTED = ["--restricted", "its givers said what it may be spent on"] as const;

const addFund = booksCommand("add-fund")
  .description("add a fund or a program")
  .argument("<name>")
  .option("--program", "it is a program")
  .option(...RESTRICTED)
  .option(...OPENING)
  .action(async (name, options): Promise<void> => {
    const { program, restricted, opening } = options;
    const body = { name, kind: program && ("program" as const), restricted, opening_cents: opening };
    const fund = await connect(options).call(operations.addFund, {}, body);
    showChange(options, fund, describeFund(fund));
  });

const editFund = booksCommand("edit-fund")
  .description("rename a fund or a program, restrict or release it, or set its opening balance")
  .argument("<fund>", "its key or name")
  .option("--rename <name>", "its new name")
  .option(...RESTRICTED)
  .option("--no-restricted", "it may be spent on anything")
  .option(...OPENING)
  .action(async (id, options): Promise<void> => {
    const body = { name: options.rename, restricted: options.restricted, opening_cents: options.opening };
    const fund = await connect(options).call(operations.editFund, { id }, body);
    showChange(options, fund, describeFund(fund));
  });

const removeFund = booksCommand("remove-fund")
  .description("delete a fund or a program that nothing is marked with")
  .argument("<fund>", "its key or name")
  .action(async (id, options): Promise<void> => {
    showChange(options, await connect(options).call(operations.removeFund, { id }), [`The fund ${id} is gone.`]);
  });

export const commands = [
  ...[income, editIncome, splitDeposit, papers, support],
  ...[funds, addFund, editFund, removeFund],
  ...[categories, addCategory, editCategory, removeCategory],
];
