import { counted } from "../../../shared/core/wording.ts";
import { importExpenses } from "../../../shared/documents/operations/imports.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { readDocument } from "../../files.ts";
import { booksCommand, currencyOption, dateOrderOption, type ServerOptions } from "../../options.ts";
import { section, show } from "../../output.ts";

type Options = ServerOptions & {
  files?: string;
  dryRun?: boolean;
  dateOrder?: string;
  currency?: string;
  corrects?: string[];
  new?: string[];
};

export const importTable = booksCommand("import")
  .description("import an existing table of expenses, with its files")
  .argument("<file>", "CSV or XLSX")
  .option("--files <dir>", "the folder that holds the files that the table refers to")
  .option("--dry-run", "say what would happen, and change nothing")
  .option("--corrects <line:expense...>", "these lines correct expenses of an earlier import")
  .option("--new <line...>", "these lines are other purchases, however alike; `all` for every line in doubt")
  .addOption(dateOrderOption())
  .addOption(currencyOption("the currency of a row that names none"))
  .action(async (file: string, options: Options): Promise<void> => {
    const { attachFiles, openFolder } = await import("../documents/attach-files.ts");
    const api = connect(options);
    const folder = options.files === undefined ? null : await openFolder(options.files);
    const bytes = await readDocument(file).catch((error: Error) => {
      throw new Error(`${file}: ${error.message}`);
    });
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
      ...section(
        body.dry_run ? "Would correct:" : "Corrected:",
        body.corrected.map(({ line, expense_id }) => `line ${line}: ${expense_id}`),
      ),
      ...section("Columns not imported:", body.ignored_columns),
      ...section(
        "Unknown categories (add them, then import again):",
        body.unknown_categories.map(({ category, lines }) => `${category}: line ${lines.join(", ")}`),
      ),
      ...section(
        "References not attached:",
        left.map(({ line, field, reference, reason }) => `line ${line}, ${field}: ${reference}  ${reason}`),
      ),
    ]);
    if (left.length + body.unknown_categories.length > 0) process.exitCode = EXIT.waiting;
  });
