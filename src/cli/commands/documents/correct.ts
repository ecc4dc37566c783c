import type { Correction } from "../../../shared/books/contracts/postings.ts";
import { correctDocument } from "../../../shared/documents/operations/documents.ts";
import { connect } from "../../connect.ts";
import { booksCommand, currencyOption, type ServerOptions, toCents, toDate } from "../../options.ts";
import { show } from "../../output.ts";
import { describeDocument } from "./describe-document.ts";

type Options = ServerOptions & Omit<Correction, "total_cents"> & { total?: number };

export const correct = booksCommand("correct")
  .description("fix a reading, or with no flags confirm it; the books and the agent both learn")
  .argument("<id>", "the document, as `mazda review` shows it")
  .option("--vendor <name>", "who was paid")
  .option("--date <date>", "the day of the purchase, as YYYY-MM-DD", toDate)
  .option("--total <amount>", "such as 12.50; negative for a refund", toCents)
  .addOption(currencyOption("the currency of the total"))
  .option("--category <key>", "a key from `mazda categories`")
  .action(async (id: string, options: Options): Promise<void> => {
    const { vendor, date, total, currency, category } = options;
    const correction: Correction = { vendor, date, total_cents: total, currency, category };
    const document = await connect(options).call(correctDocument, { id }, correction);
    show(options, document, describeDocument(document));
  });
