import type { DateRange, Exported, ExportedExpense } from "../../books/contracts/exchange.ts";
import { accountsOf, beancountEntry, openDirectives } from "../../books/exchange/beancount.ts";
import { EXPENSES_HEADER, expensesCsv } from "../../books/exchange/csv.ts";
import { unsortedInWords } from "../../books/exchange/report.ts";
import { Refusal } from "../../core/refusal.ts";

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
