import type { ReceiptInput } from "../../contracts/receipt.ts";
import { oncePer } from "../../memo.ts";
import { type Line, toLines } from "../lines.ts";
import { FIXED_RULES, vocabularyOf } from "./labels.ts";
import { findTotal, type TotalFinding } from "./total.ts";

type FixedReading = { lines: Line[]; total: TotalFinding | undefined };

/** A document under the judge's own labels. It is parsed once for the checks of its figures and for its payment. */
export const fixedReading = oncePer((input: ReceiptInput): FixedReading => {
  const lines = toLines(input);
  return { lines, total: findTotal(lines, vocabularyOf(FIXED_RULES).total) };
});
