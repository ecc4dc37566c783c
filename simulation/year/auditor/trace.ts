import type { BankRow, Expense } from "../../../src/shared/books/contracts/expenses.ts";
import type { Movement, TrueEvent } from "../model.ts";
import { papersOf, type View } from "./view.ts";

/** The true row behind each row of the books, by id. A processor's gift may be two rows there, the gross and the fee. */
export type Origins = Map<string, Movement>;

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z]+|\d+/g));

export function traceRows(view: View): Origins {
  const origins: Origins = new Map();
  const claimed = new Set<string>();
  for (const row of view.rows) {
    const claim = ({ id }: Movement): string => `${id} ${row.amount_cents}`;
    const fits = ({ date, posted, cents, fee = 0 }: Movement): boolean =>
      [date, posted].includes(row.date) && [cents, cents + fee, -fee].includes(row.amount_cents);
    const likeness = (origin: Movement): number =>
      wordsOf(`${origin.text} ${origin.party ?? ""}`).intersection(wordsOf(row.description)).size -
      (claimed.has(claim(origin)) ? 0.5 : 0);
    const candidates = papersOf(view, row).flatMap(({ period }) => period?.rows.filter(fits) ?? []);
    const [best] = candidates.sort((a, b) => likeness(b) - likeness(a));
    if (!best) continue;
    origins.set(row.id, best);
    claimed.add(claim(best));
  }
  return origins;
}

export const eventsOfPapers = (view: View, { documents }: Pick<BankRow, "documents">): TrueEvent[] =>
  papersOf(view, { documents }).flatMap(({ event }) => event ?? []);

export const eventsOfPayments = (origins: Origins, { payments }: Expense): TrueEvent[] =>
  payments.flatMap(({ row_id }) => origins.get(row_id)?.event ?? []);
