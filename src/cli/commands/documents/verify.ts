import { writeFile } from "node:fs/promises";
import { basename, parse, resolve } from "node:path";
import type { Api } from "../../api.ts";
import { findServer, withThrowAway } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { readDocument } from "../../files.ts";
import { booksCommand, currencyOption, dateOrderOption, type ServerOptions } from "../../options.ts";
import { columns, indent, show, warn } from "../../output.ts";
import { describeFields } from "./describe-document.ts";
import { type Verification, verifyReceipt } from "./verification.ts";

interface Options extends ServerOptions {
  out?: string;
  dateOrder?: string;
  currency?: string;
}

export const verify = booksCommand("verify")
  .description("read and judge one receipt, and write an HTML report; nothing is posted")
  .argument("<file>", "text, JSON, a PDF or a photo")
  .option("--out <file>", "where the report goes (default: NAME.report.html, here)")
  .addOption(dateOrderOption())
  .addOption(currencyOption())
  .action(async (file: string, options: Options): Promise<void> => {
    const report = resolve(options.out ?? `${parse(file).name}.report.html`);
    if (report === resolve(file)) throw new Error("The report would replace the receipt. Give another --out.");
    const bytes = await readDocument(file).catch((error: Error) => {
      throw new Error(`${file}: ${error.message}`);
    });
    const query = { name: basename(file), date_order: options.dateOrder, currency: options.currency };
    const ask = (api: Api): Promise<Verification> => verifyReceipt(api, bytes, query);

    const server = findServer(options);
    if (!server) warn("No server is running, so this uses a throw-away one, without your vendors or settings.");
    const { report_html, ...result } = await (server ? ask(server) : withThrowAway(ask));
    await writeFile(report, report_html);

    show(options, { ...result, report }, [
      ...(result.fields ? [describeFields(result.fields)] : []),
      ...indent(columns(result.scorecard.map((check) => [check.result, check.name, check.detail]))),
      `Verdict: ${result.verdict}. ${result.hold ? `It would be held: ${result.hold}` : "It would be posted."}`,
      `Report: ${report}`,
    ]);
    if (result.hold) process.exitCode = EXIT.waiting;
  });
