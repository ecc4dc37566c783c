import { classify } from "../../shared/finance/classify.ts";
import { isReadBy } from "../../shared/finance/contracts/kinds.ts";
import type { StatementOptions } from "../../shared/finance/contracts/statement.ts";
import type { TextLine } from "../../shared/finance/contracts/text.ts";
import { toLines } from "../../shared/finance/receipt/lines.ts";
import { checkTotal } from "../../shared/finance/receipt/total/check-total.ts";
import { FIXED_RULES, vocabularyOf } from "../../shared/finance/receipt/total/labels.ts";
import { findTotal } from "../../shared/finance/receipt/total/total.ts";
import { lostTotal } from "../../shared/finance/receipt/verify.ts";
import { readStatement } from "../../shared/finance/statement/read.ts";

/**
 * What a page's own arithmetic makes of one reading of it. `amounts` is what would be posted, or null if the page would
 * be held. They are `proven` when a sum gives them, and `disputed` when they pass although another sum fails.
 */
export type Sums = {
  amounts: string | null;
  proven: boolean;
  disputed: boolean;
  /** The payment is not quite the total, as when a line with the rounded one was lost. */
  inexact?: boolean;
  /** A receipt's total, as printed. */
  line?: string;
};

const HELD: Sums = { amounts: null, proven: false, disputed: true };

export function receiptSums(page: TextLine[]): Sums {
  const lines = toLines({ text: page.map(({ text }) => text).join("\n"), source: "ocr" });
  const total = findTotal(lines, vocabularyOf(FIXED_RULES).total);
  if (!total || checkTotal(lines, total, total.cents, true).result !== "pass" || lostTotal(lines, total)) return HELD;
  const { subtotal, payment } = total.witnesses;
  const proven = Object.values(total.witnesses).some((witness) => witness?.stance === "proves");
  return {
    amounts: String(total.cents),
    proven,
    inexact: payment?.stance === "allows",
    line: total.entry.line.printed,
    disputed: [subtotal, payment].some((witness) => witness?.stance === "denies"),
  };
}

/** Only the amounts matter here, so any order of day and month will do. */
const ANY_BOOKS: StatementOptions = { date_order: "MDY", today: "2999-12-31", layouts: {}, answer: {} };

function statementSums(lines: TextLine[]): Sums {
  const reading = readStatement({ source: "ocr", lines }, ANY_BOOKS);
  if (reading.outcome !== "read") return HELD;
  return { amounts: reading.statement.rows.map((row) => row.amount_cents).join(), proven: true, disputed: false };
}

/** The arithmetic for this kind of page; null for paper that has none. */
export function sumsFor(lines: TextLine[]): ((lines: TextLine[]) => Sums) | null {
  const kind = classify({ source: "ocr", lines });
  if (isReadBy(kind, "purchase")) return receiptSums;
  return isReadBy(kind, "statement") ? statementSums : null;
}
