import { DateOrder, type ReceiptInput } from "../../contracts/receipt.ts";
import type { ContextRule } from "../../contracts/wrapper.ts";
import { findDates } from "../dates.ts";

export const FIRST_RULES: ContextRule[] = [{ kind: "total_label", value: "total" }];

export function resolveDateOrder(setting: DateOrder | null, rules: readonly ContextRule[]): DateOrder {
  const ruled = rules.findLast((rule) => rule.kind === "date_order" && DateOrder.safeParse(rule.value).success);
  return setting ?? (ruled?.value === "DMY" ? "DMY" : "MDY");
}

export function candidateRules(input: ReceiptInput, expected: { date?: string; total_cents?: number }): ContextRule[] {
  const dates = findDates(input.text).filter(({ readings }) => readings.MDY !== readings.DMY);
  return DateOrder.options
    .filter((order) => dates.some(({ readings }) => readings[order] === expected.date))
    .map((value) => ({ kind: "date_order", value }));
}
