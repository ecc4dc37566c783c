// Outcome B: what was misread, and what to say about it without giving the answer away.

import type { Check } from "../../core/verdict.ts";
import type { StoredDocument } from "../../documents/contracts/documents.ts";
import { ReceiptTask } from "../../documents/contracts/reading.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { verifyFigures } from "../../finance/receipt/verify.ts";
import { normalizeVendor } from "../../finance/vendors.ts";
import type { Trace } from "../../loop/contracts/trace.ts";

const QUOTED_LINES = 3;
const QUOTED_CHARACTERS = 120;

const ADVICE: Record<string, string> = {
  run: "The run ended without an answer. Give the reading itself, as the JSON object that is asked for.",
  output: "The answer was not a reading of a receipt. Answer with only the JSON object that is asked for.",
  document: "No total and no date were given, but the document shows at least one. Read it again from top to bottom.",
  total: "The total was not what the document shows as paid. Cash tendered, change and savings are not the total.",
  date: "The date was not the day of the purchase. Due dates and return-by dates are not it; mind the order of day and month.",
  currency: "The currency was not the document's. Look for a code or a symbol beside the total.",
  vendor: "The vendor was not the seller that the document names. Look at the letterhead, and check the key.",
  category: "The category does not exist, or is not the one that this vendor is filed under. Check it.",
};

export interface Misreading {
  check: Check;
  advice: string;
}

/** An empty reading of a shopping list is right; of a receipt it is not. */
function showsFigures({ input, started_at }: Trace): boolean {
  const nothing = { date: null, total_cents: null, currency: "USD" };
  const options = { date_order: "MDY", currency: "USD", today: started_at.slice(0, 10) } as const;
  return verifyFigures(ReceiptTask.parse(input), nothing, options).some(
    ({ name, result, code }) => name !== "currency" && result === "fail" && code === "misread",
  );
}

function blamesReading(trace: Trace, { name, result, code }: Check): boolean {
  if (result !== "fail") return false;
  if (name === "document") {
    const fields = ReceiptFields.safeParse(trace.output).data;
    return fields?.total_cents === null && fields.date === null && showsFigures(trace);
  }
  return ["total", "date", "currency"].includes(name) ? code === "misread" : name in ADVICE;
}

/** The judge's own words hold the answer, and a model that copied it would pass with nothing read. So no digit is shown. */
function adviceOn({ name, evidence }: Check): string {
  const lines = name === "total" || name === "date" ? evidence.slice(0, QUOTED_LINES) : [];
  const quoted = lines.map((line) => JSON.stringify(line.slice(0, QUOTED_CHARACTERS).replace(/\p{N}/gu, "_")));
  const where = quoted.length > 0 ? ` The judge relied on these lines, their digits hidden: ${quoted.join(", ")}.` : "";
  return `${ADVICE[name]}${where}`;
}

export const foundByJudge = (trace: Trace): Misreading[] =>
  trace.judgement.scorecard
    .filter((check) => blamesReading(trace, check))
    .map((check) => ({ check, advice: adviceOn(check) }));

/** Naming a vendor or a category that the books did not have teaches them, and corrects no reading. */
export function foundByPerson(trace: Trace, { corrected, fields: now, run_id }: StoredDocument): Misreading[] {
  const read = ReceiptFields.safeParse(trace.output).data;
  if (!corrected || !now || !read || run_id !== trace.id) return [];
  const renamed = normalizeVendor(read.vendor ?? "") !== normalizeVendor(now.vendor ?? "");
  const changed = {
    total: read.total_cents !== now.total_cents,
    date: read.date !== now.date,
    currency: read.currency !== null && read.currency !== now.currency,
    vendor: read.vendor_key === null ? renamed : read.vendor_key !== now.vendor_key,
    category: read.category !== null && read.category !== now.category,
  };
  return Object.entries(changed)
    .filter(([, differs]) => differs)
    .map(([name]) => ({
      check: { name, result: "fail", detail: `A person corrected the ${name}.`, evidence: [] },
      advice: `A person corrected this reading. ${ADVICE[name]}`,
    }));
}
