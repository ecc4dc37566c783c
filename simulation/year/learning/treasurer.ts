// A treasurer who knows the truth, and says each thing only when the books ask it or have it wrong.
import { type Api, ApiError } from "../../../src/cli/api.ts";
import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import type { PayeeGroup } from "../../../src/shared/books/contracts/review.ts";
import { editExpense } from "../../../src/shared/books/operations/expenses.ts";
import { answerGroup } from "../../../src/shared/books/operations/review.ts";
import type { Question } from "../../../src/shared/documents/contracts/queue.ts";
import { getReviewQueue } from "../../../src/shared/documents/operations/documents.ts";
import { answerDocument, answerNote } from "../auditor/answer.ts";
import { orRefusal } from "../auditor/edits.ts";
import { type Origins, traceRows } from "../auditor/trace.ts";
import { look, papersOf, type View } from "../auditor/view.ts";

/** One request that changes the books. */
export interface Touch {
  kind: string;
  about: string;
  refused?: string;
}

type Step = Touch & { key: string; take(): Promise<unknown> | null };

/** What an expense was truly for: by its own paper, or else by the row that paid it. */
export function truthOf(view: View, origins: Origins, expense: Expense): string | null {
  const [row] = expense.payments.flatMap(({ row_id }) => origins.get(row_id) ?? []);
  const trace = papersOf(view, expense).find(({ event }) => event) ?? row;
  return trace?.category ?? trace?.event?.category ?? null;
}

function answer(api: Api, view: View, origins: Origins, question: Question): Step[] {
  const { id, title: about } = question;
  if (question.sort === "note") {
    const { note } = question;
    const flow = note.kind === "unsorted_row" && origins.get(note.row_ids[0] ?? "")?.flow;
    const take = (): Promise<unknown> =>
      flow && flow !== "unsorted" ? api.call(answerGroup, { id }, { flow }) : answerNote(api, view, origins, note);
    return [{ kind: note.kind, about: note.detail, key: [id, note.expense_ids, note.row_ids].join(), take }];
  }
  const { document } = question;
  const paper = view.sent.get(id);
  const key = [id, document.kind, document.question].join();
  const take = (): Promise<unknown> | null => (paper ? answerDocument(api, document, paper) : null);
  return [{ kind: question.sort, about: `${about}: ${document.reason}`, key, take }];
}

/** One answer for a payee's spending, by the expense that stands for it. */
function categorise(api: Api, view: View, origins: Origins, { id, title }: PayeeGroup): Step[] {
  const expense = view.expenses.find((each) => each.id === id);
  const category = expense && truthOf(view, origins, expense);
  if (!category) return [];
  const take = (): Promise<unknown> => api.call(answerGroup, { id }, { category });
  return [{ kind: "no category", about: `${title}: truly ${category}`, key: `payee ${id}`, take }];
}

/** She gives the category alone, and never says that a purchase is an exception. */
function correction(api: Api, view: View, origins: Origins, expense: Expense): Step[] {
  const { id, category: shown, category_source, description } = expense;
  const category = truthOf(view, origins, expense);
  if (!category || category === shown) return [];
  return [
    {
      kind: shown ? "wrong category" : "no category",
      about: `${description}: ${shown ?? "none"}, truly ${category}. ${category_source?.why ?? ""}`,
      key: `category ${id} ${shown}`,
      take: () => api.call(editExpense, { id }, { category }),
    },
  ];
}

/** Answers the queue from the top, then goes down the expenses, and looks again after each touch. None is `tried` twice. */
export async function keepBooks(api: Api, first: View, tried: Set<string>): Promise<{ view: View; touches: Touch[] }> {
  const touches: Touch[] = [];
  for (let view = first; ; view = await look(api, view.sent)) {
    const origins = traceRows(view);
    const { questions, uncategorised } = await api.call(getReviewQueue, {});
    const step = [
      ...questions.flatMap((question) => answer(api, view, origins, question)),
      ...uncategorised.flatMap((group) => categorise(api, view, origins, group)),
      ...view.expenses.flatMap((expense) => correction(api, view, origins, expense)),
    ].find(({ key }) => !tried.has(key));
    if (!step) return { view, touches };
    tried.add(step.key);
    const request = step.take();
    const reply = request && (await orRefusal(request));
    touches.push({
      kind: step.kind,
      about: step.about,
      refused: reply instanceof ApiError ? reply.message : undefined,
    });
    await api.idle();
  }
}
