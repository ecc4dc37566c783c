import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import { CalendarDate } from "../../core/time.ts";
import type { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import { centsOf, words } from "./parse-reading.ts";

/** Another agent's reading, as text or JSON. It is scored as it stands: the rules and the books fill nothing in. */
export function readingOf(output: unknown): ReceiptFields | null {
  const said = z.looseObject({}).safeParse(jsonOf(output)).data;
  if (!said) return null;
  return {
    vendor: words(said.vendor),
    vendor_key: words(said.vendor_key),
    date: CalendarDate.safeParse(words(said.date)).data ?? null,
    total_cents: Cents.safeParse(centsOf(said)).data ?? null,
    currency: Currency.safeParse(words(said.currency)).data ?? null,
    category: words(said.category),
  };
}
