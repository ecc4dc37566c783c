import { Argument, Option } from "@commander-js/extra-typings";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import type { Document } from "../../../shared/documents/contracts/documents.ts";
import {
  answerDocument,
  joinDocuments,
  listEntries,
  reclassifyDocument,
  retryDocument,
  retryHeld,
  splitDocument,
  typeEntries,
} from "../../../shared/documents/operations/documents.ts";
import { needsTyping, type PictureEntry, type TypedEntry } from "../../../shared/finance/contracts/entries.ts";
import { DocumentKind } from "../../../shared/finance/contracts/kinds.ts";
import type { StatementAnswer } from "../../../shared/finance/contracts/statement.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import {
  booksCommand,
  dateOrderOption,
  type OptionsOf,
  parser,
  type ServerOptions,
  toCents,
  toDate,
} from "../../options.ts";
import { columns, show, warn } from "../../output.ts";
import { describeDocument, exitFor } from "./describe-document.ts";
import { documentWaiter, statusOf } from "./upload.ts";

const ID = ["<id>", "the document, as `mazda review` shows it"] as const;
const MOST_NUMBERS = 1_000;

/** "1,3-5" as [1, 3, 4, 5]. */
function numbersIn(text: string): number[] | null {
  const ranges = text.split(",").map((range) => /^\s*(\d{1,6})(?:-(\d{1,6}))?\s*$/.exec(range));
  const numbers: number[] = [];
  for (const range of ranges) {
    const [first, last] = [Number(range?.[1]), Number(range?.[2] ?? range?.[1])];
    if (!(first >= 1 && last >= first && last - first < MOST_NUMBERS)) return null;
    for (let number = first; number <= last; number += 1) numbers.push(number);
  }
  return numbers;
}

const toNumbers = parser(numbersIn, "numbers from 1, such as 2 or 1,3-5");

const toColumns = parser((text): StatementAnswer["columns"] | null => {
  const pairs = text.split(",").map((pair) => /^\s*(\w+)\s*=\s*(.+?)\s*$/.exec(pair));
  if (pairs.includes(null)) return null;
  return Object.fromEntries(pairs.map((pair) => [pair?.[1], Number(pair?.[2]) || pair?.[2]]));
}, "pairs such as date=1,amount=Net");

async function showOutcomes(api: Api, options: ServerOptions, ids: string[]): Promise<void> {
  const documents: Document[] = await Promise.all(ids.map(documentWaiter(api)));
  show(options, documents.length === 1 ? documents[0] : documents, documents.flatMap(describeDocument));
  process.exitCode = exitFor(documents.map(statusOf));
}

async function refile(options: ServerOptions, id: string, send: (api: Api) => Promise<unknown>): Promise<void> {
  const api = connect(options);
  await send(api);
  await showOutcomes(api, options, [id]);
}

const retry = booksCommand("retry")
  .description("read a held or failed document again")
  .argument("[id]", ID[1])
  .option("--held", "every held document")
  .action(async (id, options, command): Promise<void> => {
    if (!id === !options.held) command.error("error: give either a document's id or --held");
    if (id) return refile(options, id, (api) => api.call(retryDocument, { id }));
    const reply = await connect(options).call(retryHeld);
    show(options, reply, [`Being read again: ${counted(reply.queued, "document")}.`]);
  });

const answer = booksCommand("answer")
  .description("settle what a statement or ledger could not, or change an answer; it is remembered for the layout")
  .argument(...ID)
  .addOption(
    new Option("--money-out <sign>", "the sign that money spent has in it").choices(["negative", "positive"] as const),
  )
  .addOption(dateOrderOption())
  .addOption(new Option("--decimal <mark>", "its decimal mark").choices([".", ","]))
  .option("--currency <code>", "the currency of the amounts that show none, such as SEK")
  .option(
    "--columns <pairs>",
    "date, description, amount, debit, credit or balance, each =HEADING or =POSITION",
    toColumns,
  )
  .option("--year <year>", "the year of its last row", Number)
  .option("--skip-lines <lines>", "lines that are not transactions, such as 12,40-41", toNumbers)
  .option("--accept", "post the rows as they were read, although they miss a printed total")
  .action((id, options) => {
    const { moneyOut, dateOrder, skipLines, decimal, currency, columns, year, accept } = options;
    const renamed = { money_out: moneyOut, date_order: dateOrder, skip_lines: skipLines };
    const given = { ...renamed, decimal, currency, columns, year, accept };
    return refile(options, id, (api) => api.call(answerDocument, { id }, given));
  });

const reclassify = booksCommand("reclassify")
  .description("read a document again as another kind")
  .argument(...ID)
  .addArgument(new Argument("<kind>").choices(DocumentKind.options))
  .action((id, kind, options) => refile(options, id, (api) => api.call(reclassifyDocument, { id }, { kind })));

const split = booksCommand("split")
  .description("cut a batch scan into documents")
  .argument(...ID)
  .argument(
    "[parts...]",
    "the pages of each part, such as 1 2-3 4; without them, each page is one",
    (text, earlier: number[][] = []) => [...earlier, toNumbers(text)],
  )
  .action(async (id, parts, options): Promise<void> => {
    const api = connect(options);
    const body = parts.length > 0 ? { parts } : {};
    await showOutcomes(api, options, (await api.call(splitDocument, { id }, body)).ids);
  });

const join = booksCommand("join")
  .description("make one document of pages that were sent apart")
  .argument("<ids...>", "the pages, in order")
  .addOption(
    new Option("--kind <kind>", "what the whole is, if it should not be worked out").choices(DocumentKind.options),
  )
  .action(async (ids, options): Promise<void> => {
    const api = connect(options);
    const { id } = await api.call(joinDocuments, {}, { ids, kind: options.kind });
    await showOutcomes(api, options, [id]);
  });

type Options = OptionsOf<typeof entries>;

const list = (api: Api, id: string): Promise<PictureEntry[]> => api.list(listEntries, { id });

function describeEntries(id: string, all: PictureEntry[]): string[] {
  const rows = all.map(({ id, status, check_number, date, payee, amount_cents }) =>
    [id, status, check_number, date, payee, amount_cents && formatCents(amount_cents)].map((cell) =>
      String(cell ?? "-"),
    ),
  );
  const table = columns([["Entry", "Status", "Check", "Date", "Payee", "Amount"], ...rows], [5]);
  const hint = `Confirm one with \`mazda entries ${id} ENTRY\`, adding --number, --payee or --amount where it is misread.`;
  return all.some(needsTyping) ? [...table, "", hint] : table;
}

/** The flags laid over what was read. */
function typed(id: string | undefined, read: PictureEntry | undefined, options: Options): TypedEntry {
  return {
    id,
    check_number: options.number ?? read?.check_number ?? undefined,
    date: options.date ?? read?.date ?? undefined,
    payee: options.payee ?? read?.payee ?? undefined,
    amount_cents: options.amount ?? read?.amount_cents ?? undefined,
    memo: options.memo ?? read?.memo ?? undefined,
    omit: options.omit,
  };
}

const entries = booksCommand("entries")
  .description("list the entries of a pictured ledger or check, or type one")
  .argument("<id>", "the document, as `mazda review` shows it")
  .argument("[entry]", "the entry to type, or with no flags to confirm; without it, the flags add one that OCR missed")
  .option("--number <digits>", "the check's number")
  .option("--date <date>", "the day that it was written, as YYYY-MM-DD", toDate)
  .option("--payee <name>", "who was paid")
  .option("--amount <amount>", "such as 12.50", toCents)
  .option("--memo <text>", "what it was for")
  .option("--omit", "it is no payment: leave it out")
  .action(async (id, entry, options): Promise<void> => {
    const api = connect(options);
    let all = await list(api, id);
    const read = all.find((each) => each.id === entry);
    const given = typed(entry, read, options);
    if (Object.values(given).some((value) => value !== undefined)) {
      await api.call(typeEntries, { id }, { entries: [given] });
      const document = await documentWaiter(api)(id);
      if (document.status !== "posted") {
        warn(...describeDocument(document));
        process.exitCode = EXIT.waiting;
      }
      all = await list(api, id);
    }
    show(options, all, describeEntries(id, all));
  });

export const commands = [answer, entries, retry, reclassify, split, join];
