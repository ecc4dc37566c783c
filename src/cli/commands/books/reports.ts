import { pipeline } from "node:stream/promises";
import { Argument, type CommandUnknownOpts, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { type Allocation, Basis, type Budget, type ReportName } from "../../../shared/books/contracts/reports.ts";
import { cellsOf, headingOf, linesIn, remarksOf } from "../../../shared/books/exchange/report-text.ts";
import {
  editAllocation,
  editBudget,
  getBudget,
  importBudget,
  listAllocations,
  listFigureRows,
  REPORTS,
} from "../../../shared/books/operations/reports.ts";
import { formatCents, parseAmount } from "../../../shared/core/money.ts";
import { connect } from "../../connect.ts";
import { readNamedFile } from "../../files.ts";
import { booksCommand, currencyOption } from "../../options.ts";
import { columns, section, show, showChange, showList } from "../../output.ts";

function reportCommand(name: string, report: ReportName, description: string): CommandUnknownOpts {
  const hasBasis = report === "activities" || report === "functional-expenses";
  return booksCommand(name)
    .description(description)
    .option("--year <year>", "a calendar year")
    .option("--from <date>", "the first day, as YYYY-MM-DD")
    .option("--to <date>", "the last day")
    .addOption(new Option("--basis <basis>", "accrual unless given").choices(Basis.options).hideHelp(!hasBasis))
    .option("--fund <name>", "only this fund or program")
    .addOption(new Option("--csv", "print it as CSV").conflicts(["json", "rows"]))
    .option("--rows <line>", "list the rows of the line with this name")
    .option("--column <title>", "with --rows: only those of this column")
    .action(async (options): Promise<void> => {
      const api = connect(options);
      const { year, from, to, basis, fund, rows, column } = options;
      const query = { year, from, to, basis, fund };
      if (options.csv) return pipeline(await api.download(REPORTS[report].csv, query), process.stdout, { end: false });
      const result = await api.call(REPORTS[report].json, query);
      if (rows === undefined) {
        const tables = result.tables.flatMap((table) => [
          "",
          ...columns(
            cellsOf(table),
            table.columns.map((_, at) => at + 1),
          ),
        ]);
        return show(options, result, [headingOf(result), ...tables, "", ...remarksOf(result)]);
      }

      const isCalled = (wanted: string, ...names: string[]): boolean =>
        names.some((each) => each.toLowerCase() === wanted.toLowerCase());
      const figures = isCalled(rows, "unsorted")
        ? result.unsorted
        : result.tables.flatMap((table) => {
            const usual = table.columns.find(({ key }) => ["actual", "closing", "total", "owed"].includes(key));
            const at = table.columns.findIndex(({ key, title }) => isCalled(column ?? usual?.key ?? "", key, title));
            return linesIn(table).flatMap(({ line }) => (isCalled(rows, line.name) && line.figures[at]) || []);
          });
      if (figures.length === 0)
        throw new Error(`The report has no figure for "${rows}". Name a line and a column as it prints them.`);
      const lists = [];
      for (const { query: figure } of figures) {
        const { title, amount_cents, currency } = await api.call(listFigureRows, { ...figure, limit: 1 });
        lists.push({ title, amount_cents, currency, items: await api.list(listFigureRows, figure) });
      }
      const lines = lists.flatMap(({ title, amount_cents, currency, items }) => [
        `${title}, ${formatCents(amount_cents)} ${currency}`,
        ...columns(
          items.map((row) => [
            row.date,
            formatCents(row.amount_cents),
            row.party ?? row.description,
            row.category ?? "",
            row.document_ids.join(" "),
          ]),
          [1],
        ),
      ]);
      show(options, { items: lists }, lines);
    });
}

function budgetLines({ months, currency, lines }: Budget): string[] {
  const of = (kind: string): string[] =>
    columns(
      lines.flatMap((line) =>
        line.kind === kind && line.amount_cents !== null ? [[line.name, formatCents(line.amount_cents)]] : [],
      ),
      [1],
    );
  const body = [...section("Income", of("income")), ...section("Expenses", of("expense"))];
  return [
    `${body.length > 0 ? "The" : "There is no"} budget from ${months[0]} to ${months.at(-1)}, in ${currency}`,
    ...body,
  ];
}

function plannedLine(text: string): { category: string; amount_cents: number | null } {
  const [category, amount] = [text.slice(0, Math.max(0, text.lastIndexOf("="))), text.slice(text.lastIndexOf("=") + 1)];
  const amount_cents = parseAmount(amount, "typed");
  if (!category || (amount_cents === null && amount !== "none"))
    throw new InvalidArgumentError("Give it as Rent=12,000.00, or as Rent=none.");
  return { category, amount_cents };
}

const budget = booksCommand("budget")
  .description("show a year's budget, set it, or import it")
  .argument("<year>", "such as 2026, or a fiscal year's first month, such as 2025-07")
  .addArgument(
    new Argument("[category=amount...]", "the year's amount; none takes the line out").argParser(
      (text, earlier: ReturnType<typeof plannedLine>[] = []) => [...earlier, plannedLine(text)],
    ),
  )
  .option("--import <file>", "a CSV or XLSX table of categories and amounts")
  .addOption(currencyOption("the budget's currency (default: that of the books)"))
  .action(async (year, lines, options, command: CommandUnknownOpts): Promise<void> => {
    const api = connect(options);
    const { currency, import: file } = options;
    const given = lines ?? [];
    if (file && given.length > 0) command.error("error: give either amounts or --import");
    if (!file && given.length === 0) {
      const stored = await api.call(getBudget, { year, currency });
      return show(options, stored, budgetLines(stored));
    }
    const changed = file
      ? (await api.upload(importBudget, { year, currency }, await readNamedFile(file))).body
      : await api.call(editBudget, { year }, { currency, lines: given });
    showChange(options, changed, budgetLines(changed));
  });

function percent(text: string): number {
  if (!/^\d{1,3}(\.\d\d?)?%?$/.test(text)) throw new InvalidArgumentError("Give a percentage, such as 60 or 33.33.");
  return Number.parseFloat(text);
}

const allocationLines = (items: Allocation[]): string[] =>
  columns(
    [
      ["Category", "Line", "Program", "Management", "Fundraising", "From"],
      ...items.map(({ name, line, line_name, shares, from }) => [
        ...[name, `${line}. ${line_name}`],
        ...[shares.program, shares.management_and_general, shares.fundraising].map((share) =>
          share ? `${share}%` : "",
        ),
        from ?? "",
      ]),
    ],
    [2, 3, 4],
  );

const allocate = booksCommand("allocate")
  .description("share a category between program, management and fundraising, or put it on a line of Form 990")
  .argument("[category]", "without one, list them all")
  .option("--program <percent>", "its share of program services", percent)
  .option("--management <percent>", "of management and general", percent)
  .option("--fundraising <percent>", "of fundraising", percent)
  .addOption(
    new Option("--unshared", "give it all to its own class").conflicts(["program", "management", "fundraising"]),
  )
  .option("--line <line>", "of Part IX, such as 11g")
  .option("--from <month>", "as YYYY-MM (default: every month after the last closed one)")
  .action(async (id, options, command: CommandUnknownOpts): Promise<void> => {
    const api = connect(options);
    const { program, management, fundraising, unshared, line, from } = options;
    const isShared = (program ?? management ?? fundraising) !== undefined;
    const changes = isShared || unshared === true || line !== undefined;
    if (changes !== (id !== undefined))
      command.error("error: give a category with its shares or its --line, or neither");
    if (id === undefined) {
      const items = await api.list(listAllocations);
      return showList(options, items, allocationLines(items), "There are no categories.");
    }
    const shares = isShared
      ? { program, management_and_general: management, fundraising }
      : unshared
        ? null
        : undefined;
    const changed = await api.call(editAllocation, { id }, { line, shares, from });
    showChange(options, changed, allocationLines([changed]));
  });

export const commands = [
  reportCommand("activities", "activities", "income and expenses, against the budget and last year"),
  reportCommand("cash", "cash", "cash by account and by fund, with what is owed"),
  reportCommand("functional-expenses", "functional-expenses", "expenses on the lines of Form 990, Part IX"),
  reportCommand("payee-totals", "payees", "what each payee was paid in a calendar year, for Form 1099"),
  reportCommand("giver-totals", "givers", "what each giver gave in a year"),
  budget,
  allocate,
];
