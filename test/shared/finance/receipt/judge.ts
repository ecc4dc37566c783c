import { FIRST_RULES, readFigures } from "../../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../../src/shared/finance/receipt/verify.ts";

/** The reading of a receipt and the judge's checks of it, by name. A bar stands for a line break. */
export function judge(text, { source = "text", currency = "USD", date_order = "MDY", claim = {} } = {}) {
  const input = { text: text.replaceAll("|", "\n"), source };
  const read = readFigures(input, { date_order, currency, rules: FIRST_RULES });
  const checks = verifyFigures(input, { ...read, ...claim }, { date_order, currency, today: "2025-06-30" });
  return { read, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}
