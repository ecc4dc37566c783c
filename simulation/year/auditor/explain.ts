import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { grouped } from "../format.ts";
import { type Movement, sum, type TrueEvent } from "../model.ts";
import { eventsOfPapers, eventsOfPayments, type Origins, traceRows } from "./trace.ts";
import { papersOf, type View } from "./view.ts";

interface Share {
  event: TrueEvent | undefined;
  cents: number;
  expense: Expense;
}

/** A payment counts towards the event of its row, and the rest of an expense towards that of its paper. */
function shares(view: View, origins: Origins, expense: Expense): Share[] {
  const paid = expense.payments.map(({ row_id, amount_cents }) => ({
    event: origins.get(row_id)?.event,
    cents: amount_cents,
    expense,
  }));
  const [event] = [...eventsOfPapers(view, expense), ...eventsOfPayments(origins, expense)];
  return [...paid, { event, cents: expense.amount_cents - sum(paid, ({ cents }) => cents), expense }];
}

export function describeExpense(view: View, expense: Expense): string {
  const { date, amount_cents, currency, vendor, description, owed_cents, payments } = expense;
  const [paid, papers] = [
    payments.map((payment) => grouped(payment.amount_cents)),
    papersOf(view, expense).map(({ name }) => name),
  ];
  return `expense ${date} ${grouped(amount_cents)} ${currency} ${vendor ?? description}: paid [${paid.join(" ")}], owed ${grouped(owed_cents)}, from ${papers.join(" ")}`;
}

export interface Miscount {
  /** The kind of the true event. */
  kind: string;
  /** By how much the books count it too high. */
  cents: number;
  /** The event, with its rows, papers and expenses. */
  lines: string[];
}

/** Each true event that the books count at another figure, and each expense that comes of no event. */
export function miscounts(view: View, events: TrueEvent[]): Miscount[] {
  const origins = traceRows(view);
  const counted = Map.groupBy(
    view.expenses.flatMap((expense) => shares(view, origins, expense)),
    ({ event }) => event,
  );
  const shown = Map.groupBy(view.rows, ({ id }) => origins.get(id));

  function describeRow(row: Movement): string {
    const parts = shown
      .get(row)
      ?.flatMap((each) => each.parts.map((part) => `${part.kind} ${grouped(part.amount_cents)}`));
    return `row ${row.account} ${row.date} ${grouped(row.cents)} "${row.text}" is ${row.flow}; shown as ${parts?.join(", ") ?? "nothing"}`;
  }
  const describePapers = (event: TrueEvent): string[] =>
    [...view.sent].flatMap(([id, { event: of, name, kind, reading }]) => {
      if (of !== event || !reading) return [];
      const stopped = view.stopped.some((document) => document.id === id) ? " (not posted)" : "";
      return `${kind} ${name} ${reading.date} ${grouped(reading.total_cents)} ${reading.currency} ${reading.vendor}${stopped}`;
    });

  const off = events.flatMap((event): Miscount[] => {
    const own = counted.get(event) ?? [];
    const cents = sum(own, (share) => share.cents);
    if (cents === event.spent && own.every(({ expense }) => expense.currency === "USD")) return [];
    const expenses = [...new Set(own.map(({ expense }) => expense))].map((expense) => describeExpense(view, expense));
    const traces = [...event.rows.map(describeRow), ...describePapers(event), ...expenses];
    const head = `${event.date} ${event.payee}: counted ${grouped(cents)}, truly ${grouped(event.spent)}`;
    return [{ kind: event.kind, cents: cents - event.spent, lines: [head, ...traces.map((line) => `  ${line}`)] }];
  });
  const strays = (counted.get(undefined) ?? []).filter(({ cents }) => cents !== 0);
  return [
    ...off,
    ...strays.map(({ cents, expense }) => ({ kind: "no true event", cents, lines: [describeExpense(view, expense)] })),
  ];
}
