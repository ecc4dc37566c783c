import { writeFile } from "node:fs/promises";
import { basename, parse, resolve } from "node:path";
import { Option } from "@commander-js/extra-typings";
import type { Correction } from "../../../shared/books/contracts/postings.ts";
import { counted } from "../../../shared/core/wording.ts";
import { DocumentStatus } from "../../../shared/documents/contracts/documents.ts";
import { correctDocument, listDocuments } from "../../../shared/documents/operations/documents.ts";
import { DocumentKind } from "../../../shared/finance/contracts/kinds.ts";
import type { Api } from "../../api.ts";
import { connect, findServer, withThrowAway } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { listFiles, readNamedFile } from "../../files.ts";
import {
  booksCommand,
  currencyOption,
  dateOrderOption,
  type OptionsOf,
  parser,
  toCents,
  toDate,
} from "../../options.ts";
import { columns, indent, learnedLines, say, show, warn } from "../../output.ts";
import { runUntilStopped } from "../../stop.ts";
import { describeDocument, describeFields, exitFor } from "./describe-document.ts";
import { review, sort } from "./review.ts";
import { fileSource, type Outcome, uploadAll, type Verification, verifyReceipt } from "./upload.ts";

const WORDS: Record<Outcome["status"], string> = {
  posted: "posted",
  held: "held",
  waiting: "waiting for a service",
  failed: "failed",
  not_sent: "not sent",
};

const describeOutcome = ({ file, status, reason, document }: Outcome): string[] => [
  `${file}: ${WORDS[status]}${document ? ` (${document.id})` : ""}`,
  ...indent([...(document?.fields ? [describeFields(document.fields)] : []), ...(reason ? [reason] : [])]),
];

type Options = OptionsOf<typeof ingest>;

const seconds = parser(
  (text) => (Number(text) > 0 && Number(text) <= 3_600 ? Number(text) : null),
  "up to 3600 seconds",
);

async function keepIngesting(folders: string[], options: Options): Promise<void> {
  // A server that is down is waited for; a bad address or a missing token is not.
  findServer(options);
  const { watchFolders } = await import("./watch.ts");
  const watcher = await runUntilStopped(
    watchFolders(folders, {
      server: options,
      query: { kind: options.kind, account: options.account },
      quietMs: options.settle * 1_000,
      report: (outcome) => say(...(options.json ? [JSON.stringify(outcome)] : describeOutcome(outcome))),
    }),
  );
  warn(`Watching ${folders.join(", ")}. Stop with Ctrl-C.`);
  await watcher.failed.finally(watcher.close);
}

const ingest = booksCommand("ingest")
  .description("upload files and folders, and wait for what becomes of each")
  .argument("<paths...>", "files, or folders to search; hidden files in a folder are skipped")
  .addOption(
    new Option("--kind <kind>", "what they are (default: by folder name, else worked out)").choices(
      DocumentKind.options,
    ),
  )
  .option("--account <name>", "the bank account of a statement")
  .option("--watch", "keep running, and send each file that arrives in the folders")
  .option("--settle <seconds>", "with --watch, how long a file must stay unchanged before it is sent", seconds, 3)
  .addHelpText(
    "after",
    `
A folder named receipts, bank_statements, scanned_statements or ledger_documents
gives its files their kind. Sending a file again changes nothing. With --watch,
nothing is moved or deleted, and the folder may be a network share.`,
  )
  .action(async (paths, options): Promise<void> => {
    if (options.watch) return keepIngesting(paths, options);
    const api = connect(options);
    const files = await listFiles(paths);
    if (files.length === 0) throw new Error(`There are no files in ${paths.join(", ")}.`);
    const items = await uploadAll(api, files.map(fileSource), { kind: options.kind, account: options.account });

    const tally = Object.entries(WORDS).map(([status, words]) => ({
      status,
      words,
      size: items.filter((item) => item.status === status).length,
    }));
    const counts = Object.fromEntries(tally.map(({ status, size }) => [status, size]));
    const parts = tally.filter(({ size }) => size > 0).map(({ size, words }) => `${size} ${words}`);
    const repeated = items.filter((item) => item.repeated).length;
    show(options, { counts, items }, [
      ...items.filter(({ status }) => status !== "posted").flatMap(describeOutcome),
      `${counted(items.length, "file")}: ${parts.join(", ")}.`,
      ...(repeated ? [`${counted(repeated, "was", "were")} there already, and not read again.`] : []),
      ...(counts.waiting ? ["What is waiting is stored, and will be read when the service is available."] : []),
      ...(counts.held ? ["Settle what is held with `mazda correct ID`; `mazda review` lists it."] : []),
    ]);
    process.exitCode = exitFor(items.map(({ status }) => status));
  });

const verify = booksCommand("verify")
  .description("read and judge one receipt, and write an HTML report; nothing is posted")
  .argument("<file>", "text, JSON, a PDF or a photo")
  .option("--out <file>", "where the report goes (default: NAME.report.html, here)")
  .addOption(dateOrderOption())
  .addOption(currencyOption())
  .action(async (file, options): Promise<void> => {
    const report = resolve(options.out ?? `${parse(file).name}.report.html`);
    if (report === resolve(file)) throw new Error("The report would replace the receipt. Give another --out.");
    const bytes = await readNamedFile(file);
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

const documents = booksCommand("documents")
  .description("list documents, or search their names, vendors and filed text")
  .argument("[words...]", "all must be there")
  .addOption(new Option("--kind <kind>", "only this kind").choices(DocumentKind.options))
  .addOption(new Option("--status <status>", "only this status").choices(DocumentStatus.options))
  .action(async (words, options): Promise<void> => {
    const { kind, status } = options;
    const found = await connect(options).list(listDocuments, { q: words.join(" "), kind, status });
    show(options, found, found.length > 0 ? found.flatMap(describeDocument) : ["No document matches."]);
  });

const correct = booksCommand("correct")
  .description("fix a reading, or with no flags confirm it; the books and the agent both learn")
  .argument("<id>", "the document, as `mazda review` shows it")
  .option("--vendor <name>", "who was paid")
  .option("--date <date>", "the day of the purchase, as YYYY-MM-DD", toDate)
  .option("--total <amount>", "such as 12.50; negative for a refund", toCents)
  .addOption(currencyOption("the currency of the total"))
  .option("--category <key>", "a key from `mazda categories`")
  .action(async (id, options): Promise<void> => {
    const { vendor, date, total, currency, category } = options;
    const correction: Correction = { vendor, date, total_cents: total, currency, category };
    const document = await connect(options).call(correctDocument, { id }, correction);
    show(options, document, [...describeDocument(document), ...learnedLines(options, document)]);
  });

export const commands = [ingest, verify, documents, review, sort, correct];
