import { Option } from "commander";
import { counted } from "../../../shared/core/wording.ts";
import { DocumentKind } from "../../../shared/finance/contracts/kinds.ts";
import { connect, findServer } from "../../connect.ts";
import { listFiles } from "../../files.ts";
import { booksCommand, parser, type ServerOptions } from "../../options.ts";
import { indent, say, show, warn } from "../../output.ts";
import { runUntilStopped } from "../../stop.ts";
import { describeFields, exitFor } from "./describe-document.ts";
import { fileSource, type Outcome, uploadAll } from "./upload.ts";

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

type Options = ServerOptions & { kind?: string; account?: string; watch?: boolean; settle: number };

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

export const ingest = booksCommand("ingest")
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
  .action(async (paths: string[], options: Options): Promise<void> => {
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
