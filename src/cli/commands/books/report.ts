import { pipeline } from "node:stream/promises";
import { Option } from "commander";
import type { ExpenseReport } from "../../../shared/books/contracts/exchange.ts";
import { unsortedInWords } from "../../../shared/books/exchange/report.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { getExpenseReport, getExpenseReportCsv } from "../../../shared/documents/operations/exports.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, section, show, warn } from "../../output.ts";

const table = <Sum extends ExpenseReport["totals"][number]>(
  sums: Sum[],
  label: (sum: Sum) => string | null,
): string[] =>
  columns(
    sums.map((sum) => [label(sum) ?? "uncategorised", `${formatCents(sum.amount_cents)} ${sum.currency}`]),
    [1],
  );

export const report = booksCommand("report")
  .description("sum the expenses by month, category and functional class")
  .option("--from <date>", "the first day, as YYYY-MM-DD")
  .option("--to <date>", "the last day")
  .addOption(new Option("--csv", "print the rows as CSV").conflicts("json"))
  .action(async (options: ServerOptions & { from?: string; to?: string; csv?: boolean }): Promise<void> => {
    const api = connect(options);
    const range = { from: options.from, to: options.to };
    const sums = await api.call(getExpenseReport, range);
    if (options.csv) {
      warn(...sums.unsorted.map(unsortedInWords));
      return pipeline(await api.download(getExpenseReportCsv, range), process.stdout, { end: false });
    }
    show(options, sums, [
      ...(sums.rows.length === 0 ? ["There are no expenses in that time."] : table(sums.totals, () => "Total")),
      ...sums.unsorted.map(unsortedInWords),
      ...section(
        "By month",
        table(sums.by_month, (sum) => sum.month),
      ),
      ...section(
        "By category",
        table(sums.by_category, (sum) => sum.category),
      ),
      ...section(
        "By functional class",
        table(sums.by_functional_class, (sum) => sum.functional_class),
      ),
    ]);
  });
