import {
  type DateRange,
  type Exported,
  type ExportedExpense,
  type ExportedJournal,
  MAX_ARCHIVE_DOCUMENTS,
} from "../books/contracts/exchange.ts";
import type { Journal, JournalEntry } from "../books/contracts/journal.ts";
import { fileUrl } from "../books/contracts/postings.ts";
import { type ArchiveEntry, archiveName, zipStream } from "../books/exchange/archive.ts";
import { balanceDirective, beancountEntry, openDirectives } from "../books/exchange/beancount.ts";
import {
  balancesCsv,
  EXPENSES_HEADER,
  expensesCsv,
  INCOME_HEADER,
  incomeCsv,
  JOURNAL_HEADER,
  journalCsv,
  reportCsv,
} from "../books/exchange/csv.ts";
import { entryOfExpense } from "../books/exchange/journal.ts";
import { unsortedInWords } from "../books/exchange/report.ts";
import { reportToCsv } from "../books/exchange/report-text.ts";
import { Refusal } from "../core/refusal.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { fileKey } from "./contracts/documents.ts";

/** Where a reference should point in the export; null leaves it out. */
type Locate = (reference: string) => string | null;
const asStored: Locate = (reference) => reference;

export function ordered({ from, to }: DateRange): DateRange {
  if (from > to) throw new Refusal(422, `The range ends (${to}) before it starts (${from}).`);
  return { from, to };
}

async function* unpacked<Item>({ pages }: { pages: Uint8Array[] }): AsyncGenerator<Item[]> {
  for (const page of pages) {
    const json = new Blob([page as Uint8Array<ArrayBuffer>])
      .stream()
      .pipeThrough(new DecompressionStream("deflate-raw"));
    yield JSON.parse(await new Response(json).text());
  }
}

export async function* csvExport(books: Exported, locate = asStored): AsyncGenerator<string> {
  yield EXPENSES_HEADER;
  for await (const page of unpacked<ExportedExpense>(books)) {
    yield expensesCsv(
      page.flatMap((expense) => [expense, ...expense.lines]),
      locate,
    );
  }
}

async function* entryPages(books: ExportedJournal): AsyncGenerator<JournalEntry[]> {
  yield* unpacked<JournalEntry>(books.journal);
  for await (const page of unpacked<ExportedExpense>(books))
    yield page.map((expense) => entryOfExpense(books.journal.chart, expense));
}

export async function* journalExport(books: ExportedJournal, locate = asStored): AsyncGenerator<string> {
  yield JOURNAL_HEADER;
  for await (const page of entryPages(books)) yield journalCsv(page, locate);
}

export async function* incomeExport(journal: Pick<Journal, "pages">, locate = asStored): AsyncGenerator<string> {
  yield INCOME_HEADER;
  for await (const page of unpacked<JournalEntry>(journal)) yield incomeCsv(page, locate);
}

export async function* beancountExport(books: ExportedJournal, locate = asStored): AsyncGenerator<string> {
  const { chart, since, balances } = books.journal;
  if (since) yield openDirectives(chart, since);
  for await (const page of entryPages(books)) yield page.map((entry) => beancountEntry(entry, locate)).join("");
  yield `\n${balances.map(balanceDirective).join("")}`;
  for (const sum of books.unsorted) yield `\n; ${unsortedInWords(sum)}\n`;
}

/** Makes the next piece only when the client has taken the last. */
export function textStream(pieces: AsyncIterator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      let piece = await pieces.next();
      while (!piece.done && piece.value === "") piece = await pieces.next();
      if (piece.done) controller.close();
      else controller.enqueue(encoder.encode(piece.value));
    },
  });
}

/** The expenses and the bank rows of each document in the range. */
async function documentsUsed(books: ExportedJournal): Promise<Map<string, string[]>> {
  const used = new Map<string, string[]>();
  async function* pages(): AsyncGenerator<Pick<JournalEntry, "id" | "document_ids">[]> {
    yield* unpacked<ExportedExpense>(books);
    yield* unpacked<JournalEntry>(books.journal);
  }
  for await (const page of pages()) {
    for (const { id, document_ids = [] } of page) {
      for (const document of document_ids)
        used
          .set(document, used.get(document) ?? [])
          .get(document)
          ?.push(id);
    }
    if (used.size > MAX_ARCHIVE_DOCUMENTS) {
      throw new Refusal(413, `The year has over ${MAX_ARCHIVE_DOCUMENTS} documents, more than one archive can hold.`);
    }
  }
  return used;
}

/** A range of the books with its documents, as a ZIP. */
export async function archive(services: DocumentsDeps, entity: string, range: DateRange): Promise<ReadableStream> {
  const books = await services.books(entity).exportedJournal(range, { archive: true });
  const used = await documentsUsed(books);
  const stored = new Map((await services.documents.stored([...used.keys()])).map((row) => [row.id, row]));
  const lastModified = services.now();

  // The documents go first: only then is it known which references have a file to point at.
  async function* entries(): AsyncGenerator<ArchiveEntry> {
    const names = new Map<string, string>();
    const missing: string[] = [];
    for (const [id, expense_ids] of used) {
      const document = stored.get(id);
      const input = document && (await services.files.stream(fileKey(document.sha256)));
      const name = archiveName(id, document?.name ?? "unknown");
      if (input) {
        names.set(fileUrl(id), name);
        yield { name, input, lastModified };
      } else missing.push(`${name} is missing. It supports ${expense_ids.join(", ")}.\n`);
    }
    const locate = (reference: string): string | null => names.get(reference) ?? null;
    yield { name: "expenses.csv", input: textStream(csvExport(books, locate)), lastModified };
    yield { name: "expenses.beancount", input: textStream(beancountExport(books, locate)), lastModified };
    yield { name: "income.csv", input: textStream(incomeExport(books.journal, locate)), lastModified };
    yield { name: "journal.csv", input: textStream(journalExport(books, locate)), lastModified };
    yield { name: "balances.csv", input: balancesCsv(books.journal.balances), lastModified };
    for (const report of books.reports)
      yield { name: `reports/${report.report}.csv`, input: reportToCsv(report), lastModified };
    yield { name: "report.csv", input: reportCsv(books.rows), lastModified };
    const unsorted = books.unsorted.map((sum) => `${unsortedInWords(sum)}\n`);
    if (unsorted.length > 0) yield { name: "unsorted.txt", input: unsorted.join(""), lastModified };
    yield { name: "missing.txt", input: missing.join("") || "No document is missing.\n", lastModified };
  }
  return zipStream(entries());
}
