import {
  type DateRange,
  type Exported,
  type ExportedExpense,
  MAX_ARCHIVE_DOCUMENTS,
} from "../books/contracts/exchange.ts";
import { fileUrl } from "../books/contracts/postings.ts";
import { type ArchiveEntry, archiveName, zipStream } from "../books/exchange/archive.ts";
import { accountsOf, beancountEntry, openDirectives } from "../books/exchange/beancount.ts";
import { EXPENSES_HEADER, expensesCsv, reportCsv } from "../books/exchange/csv.ts";
import { unsortedInWords } from "../books/exchange/report.ts";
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

export async function* expensePages({ pages }: Exported): AsyncGenerator<ExportedExpense[]> {
  for (const page of pages) {
    const json = new Blob([page as Uint8Array<ArrayBuffer>])
      .stream()
      .pipeThrough(new DecompressionStream("deflate-raw"));
    yield JSON.parse(await new Response(json).text());
  }
}

export async function* csvExport(books: Exported, locate = asStored): AsyncGenerator<string> {
  yield EXPENSES_HEADER;
  for await (const page of expensePages(books)) {
    yield expensesCsv(
      page.flatMap((expense) => [expense, ...expense.lines]),
      locate,
    );
  }
}

export async function* beancountExport(books: Exported, locate = asStored): AsyncGenerator<string> {
  const accounts = accountsOf(books.categories);
  let opened = false;
  for await (const page of expensePages(books)) {
    if (!opened && page[0]) yield openDirectives(accounts, page[0].date);
    opened = true;
    yield page.map((expense) => beancountEntry(expense, accounts, locate)).join("");
  }
  for (const sum of books.unsorted) yield `\n; ${unsortedInWords(sum)}\n`;
}

/** Makes the next piece only when the client has taken the last. */
export function textStream(pieces: AsyncIterator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      const piece = await pieces.next();
      if (piece.done) controller.close();
      else controller.enqueue(encoder.encode(piece.value));
    },
  });
}

/** The expenses of each document in the range. */
async function documentsUsed(books: Exported): Promise<Map<string, string[]>> {
  const used = new Map<string, string[]>();
  for await (const page of expensePages(books)) {
    for (const { id, document_ids } of page) {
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
  const books = await services.books(entity).exported(range, { documents: true });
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
    yield { name: "report.csv", input: reportCsv(books.rows), lastModified };
    const unsorted = books.unsorted.map((sum) => `${unsortedInWords(sum)}\n`);
    if (unsorted.length > 0) yield { name: "unsorted.txt", input: unsorted.join(""), lastModified };
    yield { name: "missing.txt", input: missing.join("") || "No document is missing.\n", lastModified };
  }
  return zipStream(entries());
}
