import { Option } from "commander";
import { DocumentKind } from "../../shared/contracts/documents.ts";
import { connect } from "../connect.ts";
import { describeFields, exitFor } from "../describe-document.ts";
import { listFiles, readDocument } from "../files.ts";
import { booksCommand, type ServerOptions } from "../options.ts";
import { count, indent, show } from "../output.ts";
import { type Outcome, uploadAll } from "../upload.ts";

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

export const ingest = booksCommand("ingest")
  .description("upload files and folders, and wait for what becomes of each")
  .argument("<paths...>", "files, or folders to search; hidden files in a folder are skipped")
  .addOption(new Option("--kind <kind>", "what they are (default: worked out)").choices(DocumentKind.options))
  .option("--account <name>", "the bank account of a statement")
  .action(async (paths: string[], options: ServerOptions & { kind?: string; account?: string }): Promise<void> => {
    const api = connect(options);
    const files = await listFiles(paths);
    if (files.length === 0) throw new Error(`There are no files in ${paths.join(", ")}.`);
    const sources = files.map((file) => ({ file, read: () => readDocument(file) }));
    const items = await uploadAll(api, sources, { kind: options.kind, account: options.account });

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
      `${count(items.length, "file")}: ${parts.join(", ")}.`,
      ...(repeated ? [`${count(repeated, "was", "were")} there already, and not read again.`] : []),
      ...(counts.waiting ? ["What is waiting is stored, and will be read when the service is available."] : []),
      ...(counts.held ? ["Settle what is held with `mazda correct ID`; `mazda review` lists it."] : []),
    ]);
    process.exitCode = exitFor(items.map(({ status }) => status));
  });
