import type { ReceiptInput } from "../contracts/receipt.ts";
import { type Line, toLines } from "./lines.ts";
import { FIXED_RULES, vocabularyOf } from "./total/labels.ts";
import { findTotal, type TotalFinding } from "./total/total.ts";

export type FixedReading = { lines: Line[]; total: TotalFinding | undefined };

const readings = new WeakMap<ReceiptInput, FixedReading>();

/** A document under the judge's own labels. It is parsed once for the checks of its figures and for its payment. */
export function fixedReading(input: ReceiptInput): FixedReading {
  const known = readings.get(input);
  if (known) return known;
  const lines = toLines(input);
  const reading = { lines, total: findTotal(lines, vocabularyOf(FIXED_RULES).total) };
  readings.set(input, reading);
  return reading;
}
