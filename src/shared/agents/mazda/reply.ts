import { z } from "zod";
import { ReceiptFields } from "../../contracts/receipt.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";

const { vendor, vendor_key, date, total_cents, currency, category } = ReceiptFields.shape;

/** Digits in quotes are still cents. "12.50" is not: it may be dollars, and nothing here guesses at money. */
const cents = (value: unknown): unknown => (typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : value);

const Reply = z.object({
  vendor: vendor.catch(null),
  vendor_key: vendor_key.catch(null),
  date: date.catch(null),
  total_cents: z.preprocess(cents, total_cents).catch(null),
  currency: currency.transform((code) => code?.toUpperCase() ?? null).catch(null),
  category: category.catch(null),
});

/** The reading in a reply that came as text or as JSON. A field that is absent or malformed is unread. */
export const readingOf = (output: unknown): ReceiptFields | null => Reply.safeParse(jsonOf(output)).data ?? null;
