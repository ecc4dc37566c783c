import type { Check, Judgement } from "../../core/verdict.ts";
import type { DuplicateFinding } from "../contracts/marks.ts";
import type { FailureType } from "../contracts/receipt.ts";

/** In order of weight: the first check that did not pass names the failure. */
const FAILURE_TYPES: Record<string, FailureType> = {
  output: "incomplete_report",
  document: "unsupported_document",
  total: "wrong_total",
  date: "wrong_date",
  date_order: "wrong_date",
  currency: "wrong_total",
  duplicate: "missed_duplicate",
  vendor: "missed_vendor_key",
  category: "wrong_category",
};

/** One finding of the judge. Each line of its evidence is quoted once. */
export const toCheck = (name: string, result: Check["result"], detail: string, evidence: string[] = []): Check => ({
  name,
  result,
  detail,
  evidence: [...new Set(evidence)],
});

/** An unknown vendor changes no sum, so the expense is posted and waits for its name there. */
const holds = (check: Check): boolean =>
  check.result === "fail" || (check.result === "doubt" && check.name !== "vendor");

/** Whether the order of day and month is all that stands between a reading and the books. */
export function asksOnlyOrder({ scorecard }: Judgement): boolean {
  const [first, second] = scorecard.filter(holds);
  return first?.name === "date_order" && !second;
}

export function toJudgement(scorecard: Check[]): Judgement {
  const open = scorecard.filter((check) => check.result !== "pass");
  const worst = Object.keys(FAILURE_TYPES).find((name) => open.some((check) => check.name === name));
  const reasons = open.filter(holds).map((check) => check.detail);
  return {
    scorecard,
    verdict: open.some((check) => check.result === "fail") ? "fail" : open.length > 0 ? "needs_review" : "pass",
    failure_type: open.length > 0 ? (FAILURE_TYPES[worst ?? ""] ?? "other") : null,
    hold: reasons.length > 0 ? reasons.join(" ") : null,
  };
}

/** The expense that the judge thinks a purchase may duplicate. */
export const suspectedDuplicate = ({ scorecard }: Judgement): string | undefined =>
  scorecard.find(({ name, result }) => name === "duplicate" && result === "doubt")?.evidence[0];

export function duplicateCheck(finding: DuplicateFinding): Check {
  const { exact_duplicate_expense_id: exact, fuzzy_duplicate_expense_id: fuzzy } = finding;
  const name = "duplicate";
  if (exact) {
    const detail = `This is the same purchase as expense ${exact}, so it makes no second expense.`;
    return { name, result: "pass", detail, evidence: [exact] };
  }
  if (fuzzy) {
    const detail = `It may be a duplicate of expense ${fuzzy}: the amount is the same, the vendor and date are close, and no receipt number or time tells them apart. Confirm it to post it as a separate purchase.`;
    return { name, result: "doubt", detail, evidence: [fuzzy] };
  }
  return { name, result: "pass", detail: "No expense in the books looks like this purchase.", evidence: [] };
}
