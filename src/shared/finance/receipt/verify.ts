import type { DateOrder, ReceiptInput } from "../../contracts/receipt.ts";
import type { Check } from "../../contracts/verdict.ts";
import { readFigures } from "./read.ts";

export type ClaimedFigures = { date: string | null; total_cents: number | null; currency: string | null };
export type VerifyOptions = { date_order: DateOrder; currency: string; today: string };

export function verifyFigures(input: ReceiptInput, claimed: ClaimedFigures, options: VerifyOptions): Check[] {
  const read = readFigures(input, { ...options, rules: [] });
  const check = (name: string, printed: unknown, value: unknown): Check =>
    printed !== null && printed === value
      ? { name, result: "pass", detail: `The ${name} is as printed.`, evidence: [] }
      : { name, result: "doubt", detail: `The ${name} could not be confirmed.`, evidence: [] };
  return [
    check("total", read.total_cents, claimed.total_cents),
    check("date", read.date, claimed.date),
    check("currency", read.currency, claimed.currency),
  ];
}
