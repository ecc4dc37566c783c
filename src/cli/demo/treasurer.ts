// The demo's treasurer. She knows what each payment was for, and says so only where the books ask or are wrong.
import type { Expense } from "../../shared/books/contracts/expenses.ts";
import { listCategories } from "../../shared/books/operations/directory.ts";
import { editExpense, listExpenses } from "../../shared/books/operations/expenses.ts";
import { formatCents } from "../../shared/core/money.ts";
import { correctDocument, getReviewQueue } from "../../shared/documents/operations/documents.ts";
import { type Happening, happenings } from "../../shared/documents/quarter/events.ts";
import { receiptName } from "../../shared/documents/quarter/papers.ts";
import type { Api } from "../api.ts";

const SPENDING = happenings().filter(({ category }) => category);

export function insist(condition: unknown, expectation: string): asserts condition {
  if (!condition) throw new Error(`The demo did not come out. It expected ${expectation}.`);
}

/** No two payees of the quarter are paid the same amount. */
export const truthOf = ({ amount_cents }: Expense): Happening | undefined =>
  SPENDING.find(({ cents }) => cents === amount_cents);

export const isRight = (expense: Expense): boolean => expense.category === truthOf(expense)?.category;

/** Makes one touch and tells of it, or gives null when nothing is left to do. */
async function touch(api: Api, names: Map<string | null, string>): Promise<string | null> {
  const [question] = (await api.call(getReviewQueue, {})).questions;
  if (question) {
    const truth = SPENDING.find((each) => question.sort === "held" && receiptName(each) === question.document.name);
    insist(truth && question.sort === "held", `no question but a held receipt, and was asked: ${question.title}`);
    await api.call(correctDocument, { id: question.document.id }, { total_cents: truth.cents });
    return `${truth.party}: a receipt was held, since its total did not add up. It is ${formatCents(truth.cents)}.`;
  }
  const wrong = (await api.list(listExpenses)).find((expense) => !isRight(expense));
  if (!wrong) return null;
  const { party, category } = truthOf(wrong) ?? {};
  insist(category, `no expense of ${formatCents(wrong.amount_cents)}`);
  await api.call(editExpense, { id: wrong.id }, { category });
  const guess = names.get(wrong.category);
  return `${party}: ${names.get(category)}${guess ? `, not ${guess}` : ""}.`;
}

/** She looks again after each touch, since one may settle many. */
export async function putRight(api: Api): Promise<string[]> {
  const names = new Map((await api.list(listCategories)).map(({ key, name }) => [key, name]));
  const touches: string[] = [];
  for (let told = await touch(api, names); told; told = await touch(api, names)) {
    insist(touches.push(told) <= SPENDING.length, "her corrections to last");
    await api.idle();
  }
  return touches;
}
