import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { Argument, type Command } from "commander";
import { exportBeancount, exportCsv, exportYear } from "../../../shared/documents/operations/exports.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { show } from "../../output.ts";

const FILES = { csv: exportCsv, beancount: exportBeancount, zip: exportYear };

type Options = ServerOptions & { from?: string; to?: string; year?: string; startMonth?: string; output?: string };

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

export const exportBooks = booksCommand("export")
  .description("export the expenses as CSV or Beancount, or a fiscal year with its documents as a ZIP")
  .addArgument(new Argument("[format]").choices(Object.keys(FILES)).default("csv"))
  .option("--from <date>", "the first day, as YYYY-MM-DD")
  .option("--to <date>", "the last day")
  .option("--year <year>", "for zip: the year in which the fiscal year starts")
  .option("--start-month <month>", "for zip: its first month, 1 to 12 (default: 1)")
  .option("-o, --output <file>", "where to write it (default: stdout)")
  .action(async (format: keyof typeof FILES, options: Options, command: Command): Promise<void> => {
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
