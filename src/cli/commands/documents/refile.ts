import { Argument, Option } from "commander";
import type { Document } from "../../../shared/documents/contracts/documents.ts";
import {
  answerDocument,
  joinDocuments,
  reclassifyDocument,
  retryDocument,
  splitDocument,
} from "../../../shared/documents/operations/refiling.ts";
import { DocumentKind } from "../../../shared/finance/contracts/kinds.ts";
import type { StatementAnswer } from "../../../shared/finance/contracts/statement.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { booksCommand, dateOrderOption, parser, type ServerOptions } from "../../options.ts";
import { show } from "../../output.ts";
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

const toColumns = parser((text) => {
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

export const retry = booksCommand("retry")
  .description("read a held or failed document again")
  .argument(...ID)
  .action((id: string, options: ServerOptions) => refile(options, id, (api) => api.call(retryDocument, { id })));

type AnswerOptions = ServerOptions &
  Pick<StatementAnswer, "decimal" | "currency" | "columns" | "year" | "accept"> & {
    moneyOut?: StatementAnswer["money_out"];
    dateOrder?: StatementAnswer["date_order"];
    skipLines?: number[];
  };

export const answer = booksCommand("answer")
  .description("settle what a statement or ledger could not, or change an answer; it is remembered for the layout")
  .argument(...ID)
  .addOption(new Option("--money-out <sign>", "the sign that money spent has in it").choices(["negative", "positive"]))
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
  .action((id: string, options: AnswerOptions) => {
    const { moneyOut, dateOrder, skipLines, decimal, currency, columns, year, accept } = options;
    const renamed = { money_out: moneyOut, date_order: dateOrder, skip_lines: skipLines };
    const given = { ...renamed, decimal, currency, columns, year, accept };
    return refile(options, id, (api) => api.call(answerDocument, { id }, given));
  });

export const reclassify = booksCommand("reclassify")
  .description("read a document again as another kind")
  .argument(...ID)
  .addArgument(new Argument("<kind>").choices(DocumentKind.options))
  .action((id: string, kind: DocumentKind, options: ServerOptions) =>
    refile(options, id, (api) => api.call(reclassifyDocument, { id }, { kind })),
  );

export const split = booksCommand("split")
  .description("cut a batch scan into documents")
  .argument(...ID)
  .argument(
    "[parts...]",
    "the pages of each part, such as 1 2-3 4; without them, each page is one",
    (text, earlier: number[][] = []) => [...earlier, toNumbers(text)],
  )
  .action(async (id: string, parts: number[][], options: ServerOptions): Promise<void> => {
    const api = connect(options);
    const body = parts.length > 0 ? { parts } : {};
    await showOutcomes(api, options, (await api.call(splitDocument, { id }, body)).ids);
  });

export const join = booksCommand("join")
  .description("make one document of pages that were sent apart")
  .argument("<ids...>", "the pages, in order")
  .addOption(
    new Option("--kind <kind>", "what the whole is, if it should not be worked out").choices(DocumentKind.options),
  )
  .action(async (ids: string[], options: ServerOptions & { kind?: DocumentKind }): Promise<void> => {
    const api = connect(options);
    const { id } = await api.call(joinDocuments, {}, { ids, kind: options.kind });
    await showOutcomes(api, options, [id]);
  });
