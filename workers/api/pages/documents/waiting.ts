import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import type { ReviewNote } from "../../../../src/shared/books/contracts/review-notes.ts";
import { NOTE_QUESTIONS } from "../../../../src/shared/books/questions.ts";
import { isVoided, type StoredDocument } from "../../../../src/shared/documents/contracts/documents.ts";
import { reduceDescriptor } from "../../../../src/shared/finance/descriptors.ts";
import type { Visit } from "../visit.ts";

/** Of each sort. More come up as these are dealt with. */
const limit = 100;

export type Waiting = { id: string; title: string } & (
  | { sort: "held" | "failed"; document: StoredDocument }
  | { sort: "note"; note: ReviewNote }
  | { sort: "vendor"; expense: Expense }
);

/** What waits for a person, the weightiest first, and which sorts have more than are listed. */
export async function findWaiting({
  services,
  books,
  entity,
}: Visit): Promise<{ items: Waiting[]; more: Record<Waiting["sort"], boolean> }> {
  const [held, failed, notes, nameless] = await Promise.all([
    services.documents.list(entity, { limit, status: "held" }),
    services.documents.list(entity, { limit, status: "failed", order: "newest" }),
    books.reviewNotes({ limit, status: "open" }),
    books.expenses({ limit, status: "NEEDS_VENDOR_KEY" }),
  ]);
  const documents = [...held.items, ...failed.items.filter((document) => !isVoided(document))];
  // Naming a vendor once names it on all its expenses, so it is asked once.
  const byName = Map.groupBy(
    nameless.items.filter(({ role }) => role !== "LINE_ITEM"),
    ({ vendor, description }) => vendor ?? reduceDescriptor(description) ?? description,
  );
  const items: Waiting[] = [
    ...documents.map(
      (document): Waiting => ({
        sort: document.status === "held" ? "held" : "failed",
        id: document.id,
        title: document.name,
        document,
      }),
    ),
    ...notes.items.map(
      (note): Waiting => ({ sort: "note", id: note.id, title: NOTE_QUESTIONS[note.kind].title, note }),
    ),
    ...[...byName].flatMap(([title, [expense]]): Waiting[] =>
      expense ? [{ sort: "vendor", id: expense.id, title, expense }] : [],
    ),
  ];
  return {
    items,
    more: {
      held: !!held.next_cursor,
      failed: !!failed.next_cursor,
      note: !!notes.next_cursor,
      vendor: !!nameless.next_cursor,
    },
  };
}
