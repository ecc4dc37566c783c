// The wrapper's `transfer_wording` rules: words that make a row a move between the organisation's own accounts.
import type { ContextRule } from "../../core/context-rule.ts";
import type { Flow } from "../contracts/statement.ts";
import { FEE, namesNobody, wordsOf } from "./phrases.ts";

export const TRANSFER_WORDING = "transfer_wording";

const LEAST_LETTERS = 4;
const MOST_WORDS = 3;
const MOST_CANDIDATES = 24;

/** Whether a rule has the row's words. A fee for a move is spending still, and a refund is no move. */
export function isRuledTransfer(description: string, worded: Flow | null, rules: readonly ContextRule[]): boolean {
  if (worded === "transfer" || worded === "refund") return false;
  const wordings = rules.filter(({ kind }) => kind === TRANSFER_WORDING);
  if (wordings.length === 0) return false;
  const text = ` ${wordsOf(description)} `;
  return !FEE.test(text) && wordings.some(({ value }) => wordsOf(value) && text.includes(` ${wordsOf(value)} `));
}

/**
 * Each run of a few words, the longest first, since of two rules that mend the same rows the narrower is the safer.
 * A number is one account's own, and the bank's words alone stand on every kind of row.
 */
export function candidateTransferRules(description: string): ContextRule[] {
  const words = wordsOf(description).split(" ");
  const runs = words.flatMap((_, start) =>
    Array.from({ length: MOST_WORDS }, (_, more) => words.slice(start, start + more + 1).join(" ")),
  );
  return [...new Set(runs)]
    .filter((run) => run.length >= LEAST_LETTERS && !/\d/.test(run) && !namesNobody(run))
    .slice(0, MOST_CANDIDATES)
    .sort((a, b) => b.length - a.length)
    .map((value) => ({ kind: TRANSFER_WORDING, value }));
}
