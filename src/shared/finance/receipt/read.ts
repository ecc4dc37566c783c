import type { DateOrder, ReceiptInput } from "../../contracts/receipt.ts";
import type { ContextRule } from "../../contracts/wrapper.ts";
import { parseDate } from "../dates.ts";
import { findAmounts } from "../money.ts";
import { resolveDateOrder } from "./rules.ts";

export type ReadingOptions = { date_order: DateOrder | null; currency: string; rules: readonly ContextRule[] };
export type Figures = { date: string | null; total_cents: number | null; currency: string };

export function readFigures(input: ReceiptInput, options: ReadingOptions): Figures {
  const line = input.text.split("\n").findLast((text) => /^total/i.test(text) && findAmounts(text).length === 1);
  return {
    date: parseDate(input.text, resolveDateOrder(options.date_order, options.rules)),
    total_cents: findAmounts(line ?? "")[0]?.cents ?? null,
    currency: options.currency,
  };
}
