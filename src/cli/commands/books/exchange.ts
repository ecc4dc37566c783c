import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { Argument, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import type { ReferenceAudit } from "../../../shared/books/contracts/exchange.ts";
import { Basis } from "../../../shared/books/contracts/reports.ts";
import type { Amount } from "../../../shared/books/contracts/warehouse.ts";
import { unsortedInWords } from "../../../shared/books/exchange/report.ts";
import { listCategories } from "../../../shared/books/operations/directory.ts";
import { fieldInWords } from "../../../shared/core/plain.ts";
import { counted } from "../../../shared/core/wording.ts";
import {
  auditReferences,
  exportBeancount,
  exportCsv,
  exportIncome,
  exportJournal,
  exportYear,
  getBoardPacket,
  getExpenseReport,
  getExpenseReportCsv,
  getReferenceAudit,
  importExpenses,
  repairSharedReceipt,
} from "../../../shared/documents/operations/books.ts";
import { type Api, unlessMissing } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { readNamedFile } from "../../files.ts";
import { booksCommand, currencyOption, dateOrderOption } from "../../options.ts";
import { columns, listed, money, section, show, warn } from "../../output.ts";

const importTable = booksCommand("import")
  .description("import an existing table of expenses, with its files")
  .argument("<file>", "CSV or XLSX")
  .option("--files <dir>", "the folder that holds the files that the table refers to")
  .option("--dry-run", "say what would happen, and change nothing")
  .option("--corrects <line:expense...>", "these lines correct expenses of an earlier import")
  .option("--new <line...>", "these lines are other purchases, however alike; `all` for every line in doubt")
  .addOption(dateOrderOption())
  .addOption(currencyOption("the currency of a row that names none"))
  .addHelpText(
    "after",
    `
The table needs the columns Date and Amount (or amount_cents), with money spent
positive. It may have Vendor, Description, Category and Currency, and files under
Receipt, Document, Scanned statement and Moms ledger. Usual names such as Payee,
Memo and Total are known too. A row with a parent_id is a line item of the row
with that id. --files finds each file by the end of its path, and fetches no URL.`,
  )
  .action(async (file, options): Promise<void> => {
    const { attachFiles, openFolder } = await import("../documents/attach-files.ts");
    const api = connect(options);
    const folder = options.files === undefined ? null : await openFolder(options.files);
    const bytes = await readNamedFile(file);
    const query = {
      dry_run: String(options.dryRun ?? false),
      date_order: options.dateOrder,
      currency: options.currency,
      corrects: options.corrects?.join(),
      new: options.new?.join(),
    };
    const { body } = await api.upload(importExpenses, query, bytes);
    const left = await attachFiles(api, folder, body);
    const attached = body.references.length - left.length;
    show(options, { ...body, attached, references: left }, [
      `${body.dry_run ? "Would add" : "Added"} ${counted(body.added, "expense")}, ` +
        `${counted(body.vendors_added.length, "vendor")} and ${counted(attached, "reference")}. ` +
        `Already in the books: ${body.already_there}.`,
      ...listed(
        body.dry_run ? "Would correct:" : "Corrected:",
        body.corrected,
        ({ line, expense_id }) => `line ${line}: ${expense_id}`,
      ),
      ...section("Columns not imported:", body.ignored_columns),
      ...listed(
        "Unknown categories (add them, then import again):",
        body.unknown_categories,
        ({ category, lines }) => `${category}: line ${lines.join(", ")}`,
      ),
      ...listed(
        "References not attached:",
        left,
        ({ line, field, reference, reason }) => `line ${line}, ${field}: ${reference}  ${reason}`,
      ),
    ]);
    if (left.length + body.unknown_categories.length > 0) process.exitCode = EXIT.waiting;
  });

const FILES = {
  csv: exportCsv,
  income: exportIncome,
  journal: exportJournal,
  beancount: exportBeancount,
  zip: exportYear,
};

/** A download that breaks off must not replace a good file, or pass for a whole one. */
async function save(body: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  const partial = `${path}.${process.pid}.part`;
  try {
    await pipeline(body, createWriteStream(partial));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

const exportBooks = booksCommand("export")
  .description("export the expenses, the income or the journal as CSV, the books for Beancount, or a year as a ZIP")
  .addArgument(
    new Argument("[format]").choices(["csv", "income", "journal", "beancount", "zip"] as const).default("csv"),
  )
  .option("--from <date>", "the first day, as YYYY-MM-DD")
  .option("--to <date>", "the last day")
  .option("--year <year>", "for zip: the year in which the fiscal year starts")
  .option("--start-month <month>", "for zip: its first month, 1 to 12 (default: 1)")
  .option("-o, --output <file>", "where to write it (default: stdout)")
  .action(async (format, options, command: CommandUnknownOpts): Promise<void> => {
    const { from, to, year, startMonth, output } = options;
    if (format === "zip" && (!year || !output || from || to)) {
      command.error("error: zip takes --year and --output, and neither --from nor --to");
    }
    if (format !== "zip" && (year || startMonth)) command.error(`error: ${format} takes its dates as --from and --to`);
    if (options.json && !output) command.error("error: --json needs --output");
    const api = connect(options);
    const body = await (format === "zip"
      ? api.download(FILES.zip, { year, start_month: startMonth })
      : api.download(FILES[format], { from, to }));
    if (!output) return pipeline(body, process.stdout, { end: false });
    await save(body, output);
    show(options, { file: output }, [`Wrote ${output}.`]);
  });

const packet = booksCommand("packet")
  .description("save a month's board packet as one file, to print or to send")
  .argument("<month>", "as YYYY-MM")
  .addOption(new Option("--basis <basis>", "accrual unless given").choices(Basis.options))
  .option("--start-month <month>", "the fiscal year's first month, 1 to 12 (default: 1)")
  .option("-o, --output <file>", "where to write it (default: board-packet-MONTH.html)")
  .action(async (month, options): Promise<void> => {
    const { basis, startMonth, output = `board-packet-${month}.html` } = options;
    await save(await connect(options).download(getBoardPacket, { month, basis, start_month: startMonth }), output);
    show(options, { file: output }, [
      `Wrote ${output}. Open it in a browser to read it, print it or save it as a PDF.`,
    ]);
  });

function sumTable<Sum extends Amount>(sums: Sum[], label: (sum: Sum) => string | null): string[] {
  const rows = sums.map((sum) => [label(sum) ?? "No category", money(sum)]);
  return columns(rows, [1]);
}

const report = booksCommand("report")
  .description("sum the expenses by month, category and functional class")
  .option("--from <date>", "the first day, as YYYY-MM-DD")
  .option("--to <date>", "the last day")
  .addOption(new Option("--csv", "print the rows as CSV").conflicts("json"))
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const range = { from: options.from, to: options.to };
    const sums = await api.call(getExpenseReport, range);
    if (options.csv) {
      warn(...sums.unsorted.map(unsortedInWords));
      return pipeline(await api.download(getExpenseReportCsv, range), process.stdout, { end: false });
    }
    const months = sumTable(sums.by_month, (sum) => sum.month);
    const names = new Map((await api.list(listCategories)).map(({ key, name }) => [key, name]));
    const categories = sumTable(sums.by_category, ({ category }) => category && (names.get(category) ?? category));
    const classes = sumTable(
      sums.by_functional_class,
      (sum) => sum.functional_class && fieldInWords(sum.functional_class),
    );
    show(options, sums, [
      ...(sums.rows.length === 0 ? ["There are no expenses in that time."] : sumTable(sums.totals, () => "Total")),
      ...sums.unsorted.map(unsortedInWords),
      ...section("By month", months),
      ...section("By category", categories),
      ...section("By functional class", classes),
    ]);
  });

async function runAudit(api: Api): Promise<ReferenceAudit> {
  const before = await api.call(getReferenceAudit).catch(unlessMissing);
  await api.call(auditReferences);
  return api.until(async (idle) => {
    const result = await api.call(getReferenceAudit).catch(unlessMissing);
    if (result && result.finished_at !== before?.finished_at) return result;
    if (idle) throw new Error("The audit did not finish. The server's log has the cause.");
    return null;
  });
}

const audit = booksCommand("audit")
  .description("check that every reference leads to a stored file")
  .option("--last", "show the latest result, and start no audit")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const result = options.last ? await api.call(getReferenceAudit) : await runAudit(api);
    const { dead, shared_receipts } = result;
    show(options, result, [
      `Checked ${counted(result.documents_checked, "document")} at ${result.finished_at}: ${dead.length} missing.`,
      ...section(
        "Dead references:",
        dead.flatMap((lost) => [
          `${lost.document_id} ${lost.name ?? ""}: ${lost.expense_ids.join(", ")}`,
          `  ${lost.remedy}`,
        ]),
      ),
      ...listed(
        "The receipt of several unrelated expenses (if it is a statement, run: mazda repair DOCUMENT):",
        shared_receipts,
        ({ document_id, expense_ids }) => `${document_id}: ${expense_ids.join(", ")}`,
      ),
    ]);
    if (dead.length + shared_receipts.length > 0) process.exitCode = EXIT.waiting;
  });

const repair = booksCommand("repair")
  .description("move a statement that was filed as a receipt to document_url")
  .argument("<document>", "its id, as `mazda audit` lists it")
  .action(async (document_id, options): Promise<void> => {
    const result = await connect(options).call(repairSharedReceipt, {}, { document_id });
    show(options, result, [
      `Moved it on ${counted(result.moved.length, "expense")}.`,
      ...listed("Left as they were:", result.left, ({ expense_id, reason }) => `${expense_id}: ${reason}`),
    ]);
    if (result.left.length > 0) process.exitCode = EXIT.waiting;
  });

export const commands = [importTable, exportBooks, packet, report, audit, repair];
