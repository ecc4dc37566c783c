import type { DateOrder, ReceiptInput } from "../../contracts/receipt.ts";
import type { ContextRule } from "../../contracts/wrapper.ts";
import { findCurrency } from "./currency.ts";
import { vocabularyOf } from "./labels.ts";
import { toLines } from "./lines.ts";
import { rankDates } from "./purchase-date.ts";
import { resolveDateOrder } from "./rules.ts";
import { findTotal } from "./total.ts";

export type ReadingOptions = {
  /** The operator's setting; null when never set. */
  date_order: DateOrder | null;
  /** The books' default. */
  currency: string;
  rules: readonly ContextRule[];
};
export type Figures = { date: string | null; total_cents: number | null; currency: string };

/** The best reading under a wrapper's rules. It may be a guess: only `verifyFigures` confirms. */
export function readFigures(input: ReceiptInput, options: ReadingOptions): Figures {
  const lines = toLines(input);
  const labels = vocabularyOf(options.rules);
  const total = findTotal(lines, labels.total);
  const [dated] = rankDates(lines, labels.date, resolveDateOrder(options.date_order, options.rules));
  const { currency } = findCurrency(lines, total?.entry.line, options.currency, input.source === "ocr");
  return { date: dated?.date ?? null, total_cents: total?.cents ?? null, currency };
}
