import { type Api, ApiError } from "../../../src/cli/api.ts";
import { editExpense, getExpense } from "../../../src/shared/books/operations/expenses.ts";
import type { Chance } from "../../chance.ts";
import { after } from "../format.ts";
import type { TrueEvent } from "../model.ts";
import type { Finding } from "./equations.ts";
import { eventsOfPapers, eventsOfPayments, traceRows } from "./trace.ts";
import type { View } from "./view.ts";

export interface Edit {
  expense_id: string;
  event: TrueEvent;
  field: "description" | "category" | "date";
  value: string;
}

/** Gives the books' refusal in place of a reply. Any other failure is thrown. */
export const orRefusal = <Reply>(request: Promise<Reply>): Promise<Reply | ApiError> =>
  request.catch((error: unknown) => {
    if (error instanceof ApiError && error.status < 500) return error;
    throw error;
  });

/**
 * Changes one field of an expense, and no amount. It takes a bill, a receipt or a plain purchase's row, which stay
 * expenses whatever comes later, and never one event twice, so that no edit overrules another.
 */
export async function editSomething(
  api: Api,
  view: View,
  chance: Chance,
  categories: string[],
  made: Edit[],
): Promise<Edit[]> {
  const origins = traceRows(view);
  const open = view.expenses.flatMap((expense) => {
    const [event] = [
      ...eventsOfPapers(view, expense),
      ...eventsOfPayments(origins, expense).filter(({ kind }) => kind === "purchase"),
    ];
    return event && made.every((edit) => edit.event !== event) ? [{ expense, event }] : [];
  });
  const chosen = chance.pick(open);
  if (!chosen) return [];
  const { expense, event } = chosen;
  const values = {
    description: `For the supper, item ${made.length + 1}`,
    category: chance.pick(categories) ?? "",
    date: after(expense.date, -9),
  };
  const field = chance.pick(["description", "category", "date"] as const) ?? "description";
  await api.call(editExpense, { id: expense.id }, { [field]: values[field] });
  return [{ expense_id: expense.id, event, field, value: values[field] }];
}

export async function auditEdits(api: Api, view: View, edits: Edit[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { expense_id, event, field, value } of edits) {
    // An expense that was merged away is no longer listed, and its id gives the one that it became.
    const now =
      view.expenses.find(({ id }) => id === expense_id) ?? (await orRefusal(api.call(getExpense, { id: expense_id })));
    const shown = now instanceof ApiError ? "gone" : now[field];
    if (shown === value) continue;
    findings.push({
      check: "edit",
      detail: `${event.kind}, ${event.date} ${event.payee}: the ${field} "${value}" is now ${shown}`,
    });
  }
  return findings;
}
