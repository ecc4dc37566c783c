// The one queue of questions. The Review page, the dashboard's tiles and `mazda review` only lay it out.
import type { Expense } from "../books/contracts/expenses.ts";
import { NOTE_QUESTIONS } from "../books/index.ts";
import { reduceDescriptor } from "../finance/descriptor/reduce.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { StoredDocument } from "./contracts/documents.ts";
import type { Question, ReviewQueue } from "./contracts/queue.ts";

const printedName = ({ vendor, description }: Expense): string | null => vendor ?? reduceDescriptor(description);

/** Naming a vendor once names it on all its expenses, so it is asked once. */
function vendorQuestions(expenses: Expense[]): Question[] {
  const byName = Map.groupBy(
    expenses.filter(({ role }) => role !== "LINE_ITEM"),
    (expense) => printedName(expense) ?? expense.description,
  );
  return [...byName].flatMap(([title, alike]) => {
    const [expense] = alike;
    if (!expense) return [];
    const printed = printedName(expense) !== null;
    const expense_ids = printed ? alike.map(({ id }) => id) : [expense.id];
    return { sort: "vendor", id: expense.id, title, expense, expense_ids, printed };
  });
}

/** What waits for a person, the weightiest first. `limit` is of each sort: more come up as these are dealt with. */
export async function reviewQueue(
  { documents, books }: Pick<DocumentsDeps, "documents" | "books">,
  { entity, limit = 100 }: { entity: string; limit?: number },
): Promise<ReviewQueue> {
  const [held, failed, note, vendor, queued] = await Promise.all([
    documents.list(entity, { limit, status: "held" }),
    documents.list(entity, { limit, status: "failed", order: "newest", stuck: true }),
    books(entity).listReviewNotes({ limit, status: "open" }),
    // Asked of the books, since a document keeps the reading it had before its vendor was taught.
    books(entity).listExpenses({ limit, status: "NEEDS_VENDOR_KEY" }),
    documents.list(entity, { limit, status: "queued", stuck: true }),
  ]);
  const stored = ({ items }: typeof held): StoredDocument[] => items.map(({ seq: _, ...document }) => document);
  const pages = { held, failed, note, vendor };
  return {
    questions: [
      ...(["held", "failed"] as const).flatMap((sort) =>
        stored(pages[sort]).map((document) => ({ sort, id: document.id, title: document.name, document })),
      ),
      ...note.items.map(
        (note): Question => ({ sort: "note", id: note.id, title: NOTE_QUESTIONS[note.kind].title, note }),
      ),
      ...vendorQuestions(vendor.items),
    ],
    more: (["held", "failed", "note", "vendor"] as const).filter((sort) => pages[sort].next_cursor),
    waiting: stored(queued),
  };
}
