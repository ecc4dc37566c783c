import type { Command } from "commander";
import { formatCents } from "../../../shared/core/money.ts";
import { listEntries, typeEntries } from "../../../shared/documents/operations/refiling.ts";
import { needsTyping, type PictureEntry, type TypedEntry } from "../../../shared/finance/contracts/entries.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { booksCommand, type ServerOptions, toCents, toDate } from "../../options.ts";
import { columns, show, warn } from "../../output.ts";
import { describeDocument } from "./describe-document.ts";
import { documentWaiter } from "./upload.ts";

type Options = ServerOptions &
  Pick<TypedEntry, "date" | "payee" | "memo" | "omit"> & { number?: string; amount?: number };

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

export const entries: Command = booksCommand("entries")
  .description("list the entries of a pictured ledger or check, or type one")
  .argument("<id>", "the document, as `mazda review` shows it")
  .argument("[entry]", "the entry to type, or with no flags to confirm; without it, the flags add one that OCR missed")
  .option("--number <digits>", "the check's number")
  .option("--date <date>", "the day that it was written, as YYYY-MM-DD", toDate)
  .option("--payee <name>", "who was paid")
  .option("--amount <amount>", "such as 12.50", toCents)
  .option("--memo <text>", "what it was for")
  .option("--omit", "it is no payment: leave it out")
  .action(async (id: string, entry: string | undefined, options: Options): Promise<void> => {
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
