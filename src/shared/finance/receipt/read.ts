import type { ContextRule } from "../../core/context-rule.ts";
import type { ReceiptInput } from "../contracts/receipt.ts";
import { findCurrency } from "./currency.ts";
import { type OrderOptions, purchaseDates } from "./date-order.ts";
import { toLines } from "./lines.ts";
import { ruledOrder } from "./rules.ts";
import { vocabularyOf } from "./total/labels.ts";
import { findTotal } from "./total/total.ts";

export type ReadingOptions = OrderOptions & {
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
  const date_order = options.date_order ?? ruledOrder(options.rules);
  const { dates, finding } = purchaseDates(lines, labels.date, { ...options, date_order });
  const dated = finding.open ? undefined : dates[0];
  const { currency } = findCurrency(lines, total?.entry.line, options.currency, input.source === "ocr");
  return { date: dated?.date ?? null, total_cents: total?.cents ?? null, currency };
}
