import type { DateOrder } from "../../core/time.ts";
import type { Check } from "../../core/verdict.ts";
import type { ReceiptInput } from "../contracts/receipt.ts";
import { checkDate } from "./check-date.ts";
import { checkDocument } from "./check-document.ts";
import { withPictureDoubts } from "./check-picture.ts";
import { checkCurrency, findCurrency } from "./currency.ts";
import { checkOrder, purchaseDates } from "./date-order.ts";
import { fixedReading } from "./fixed-reading.ts";
import { checkTotal } from "./total/check-total.ts";
import { FIXED_RULES, vocabularyOf } from "./total/labels.ts";

export type ClaimedFigures = { date: string | null; total_cents: number | null; currency: string | null };
export type VerifyOptions = {
  date_order: DateOrder | null;
  currency: string;
  today: string;
  organisation?: string | undefined;
};

/**
 * Checks any reading against the document: "total", "date" and "currency", and "document" where it records no
 * purchase. It takes no wrapper rules, so that no edit to a wrapper can loosen it.
 */
export function verifyFigures(input: ReceiptInput, claimed: ClaimedFigures, options: VerifyOptions): Check[] {
  const { lines, total } = fixedReading(input);
  const labels = vocabularyOf(FIXED_RULES);
  const ocr = input.source === "ocr";
  const { dates, finding } = purchaseDates(lines, labels.date, options);
  const figures: [Check, Check] = [
    checkTotal(lines, total, claimed.total_cents, ocr),
    checkOrder(finding, dates) ?? checkDate(dates, claimed.date, options.today, ocr),
  ];
  return [
    ...(ocr
      ? withPictureDoubts(figures, { lines, total, dated: dates[0]?.line, unsure: input.unsure ?? [] })
      : figures),
    checkCurrency(findCurrency(lines, total?.entry.line, options.currency, ocr), claimed.currency),
    ...checkDocument(lines, total, options.organisation),
  ];
}
