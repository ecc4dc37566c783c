import { createHash } from "node:crypto";
import { formatCents } from "../../../src/shared/core/money.ts";
import type { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import type { StoredExpense } from "../expenses.ts";
import { describeExpense } from "../history/history.ts";
import type { WantedNote } from "../matching/review-notes.ts";
import type { Difference } from "./rehearsal.ts";

const MAX_NAMED = 6;

const FLOWS: Record<Flow, string> = {
  purchase: "spending",
  refund: "a refund",
  deposit: "income",
  transfer: "a transfer",
  unsorted: "unsorted, and in no total until you say what it is",
};

function list(items: string[]): string {
  const more = items.length - MAX_NAMED;
  return [...items.toSorted().slice(0, MAX_NAMED), ...(more > 0 ? [`${more} more`] : [])].join("; ");
}

const named = (expenses: StoredExpense[]): string =>
  list(expenses.map((expense) => `${describeExpense(expense)}${expense.category ? ` (${expense.category})` : ""}`));

function byMonth(before: StoredExpense[], after: StoredExpense[]): string[] {
  const placeOf = ({ date, currency }: StoredExpense): string => `${date.slice(0, 7)} ${currency}`;
  const [was, now] = [Map.groupBy(before, placeOf), Map.groupBy(after, placeOf)];
  const sum = (expenses: StoredExpense[] = []): number =>
    expenses.reduce((cents, each) => cents + each.amount_cents, 0);
  return [...new Set([...was.keys(), ...now.keys()])].sort().flatMap((place) => {
    const [month, currency] = place.split(" ");
    const cents = sum(now.get(place)) - sum(was.get(place));
    const moves = `${cents > 0 ? "rise" : "fall"} by ${formatCents(Math.abs(cents))} ${currency}`;
    return cents === 0 ? [] : `Spending in ${month} would ${moves}.`;
  });
}

/** Its key follows from its words, so a note stands for exactly the change that it shows. */
export function newRulesNote(differences: Difference[], subjects: string[]): WantedNote {
  const [before, after] = [differences.flatMap((each) => each.before), differences.flatMap((each) => each.after)];
  const rows = differences
    .flatMap(({ resorted }) => resorted)
    .map((row) => {
      const shown = { ...row, description: row.description ?? "", amount_cents: Math.abs(row.amount_cents) };
      return `${describeExpense(shown)} would be ${FLOWS[row.flow ?? "purchase"]}`;
    });
  const detail = [
    "This release would count some of your earlier books differently.",
    ...(before.length > 0 ? [`Counted now: ${named(before)}.`] : []),
    ...(after.length > 0 ? [`Counted then: ${named(after)}.`] : []),
    ...(rows.length > 0 ? [`On the bank's statement, ${list(rows)}.`] : []),
    ...byMonth(before, after),
    "Nothing changes unless you accept this, and a closed month has to be reopened first.",
  ].join(" ");
  return {
    kind: "new_rules",
    key: createHash("sha256").update(`${subjects.toSorted()} ${detail}`).digest("hex"),
    detail,
    document_id: differences[0]?.evidence[0]?.document_id ?? null,
    other_document_id: null,
    expense_ids: before.map(({ id }) => id),
    subjects,
    candidates: [],
  };
}
