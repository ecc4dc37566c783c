// The learned rules on which a posted reading rests, so that a rollback finds what to read again.

import { isDeepStrictEqual } from "node:util";
import { type ContextRule, ruleKey } from "../../core/context-rule.ts";
import type { Judgement } from "../../core/verdict.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { ReceiptInput } from "../../finance/contracts/receipt.ts";
import { oncePer } from "../../finance/memo.ts";
import { toLines } from "../../finance/receipt/lines.ts";
import { readReceipt } from "../../finance/receipt/reading.ts";
import { labelKey } from "../../finance/receipt/total/labels.ts";
import { FIRST_WRAPPER } from "../contracts/first-wrapper.ts";

const FIRST = new Set(FIRST_WRAPPER.context_strategy.rules.map(ruleKey));

/** The books keep their own note of what rests on a date order. */
const learnedAmong = oncePer((rules: readonly ContextRule[]) =>
  rules.filter((rule) => rule.kind !== "date_order" && !FIRST.has(ruleKey(rule))),
);

/** The learned rules whose words are on the paper, if without them it would be held or read otherwise. */
export function restsOn(
  input: ReceiptInput,
  { scorecard }: Judgement,
  { directory, rules, today }: { directory: Directory; rules: readonly ContextRule[]; today: string },
): string[] | undefined {
  const learned = learnedAmong(rules);
  if (learned.length === 0) return undefined;
  const words = toLines(input)
    .map(({ text }) => labelKey(text))
    .join("");
  const printed = learned.filter(({ value, scope }) => words.includes(labelKey(scope ?? value)));
  if (printed.length === 0) return undefined;
  const without = rules.filter((rule) => !printed.includes(rule));
  const matters =
    scorecard.some(({ code }) => code === "by_rule") ||
    !isDeepStrictEqual(readReceipt(input, directory, rules, today), readReceipt(input, directory, without, today));
  return matters ? printed.map(ruleKey) : undefined;
}
