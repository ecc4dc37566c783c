import type { Judgement } from "../../core/verdict.ts";
import { CHOSEN_CATEGORY, labelsOf, wrongFields } from "../../documents/contracts/evaluation.ts";
import {
  BY_LEARNED_RULE,
  PaymentReading,
  paymentLabelsOf,
  wrongOfPayment,
} from "../../documents/contracts/payments.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import type { LearnedGuess } from "../../loop/contracts/agent-package.ts";

/** About as often as a first guess is wrong. A wrong transfer takes money out of the totals, and is allowed less. */
const ALLOWANCE = { category: 0.2, transfer: 0.1 };

export const onlyGuesses = (output: unknown): boolean => PaymentReading.safeParse(output).success;

/** To name an unknown vendor, or to replace a guess at a category, is to teach the books, and no fault of a reading. */
export function overturned(output: unknown, expected: unknown, judgement?: Judgement): boolean {
  if (onlyGuesses(output)) return false;
  const fields = ReceiptFields.safeParse(output).data;
  // A minion has no first guess, and answers for any category that it gives.
  const isGuessed = judgement !== undefined || fields?.category === null;
  const wasUnknown = (field: string): boolean =>
    (field === "vendor" && fields?.vendor_key === null) || (field === "category" && isGuessed);
  return !wrongFields(fields, labelsOf(expected)).every(wasUnknown);
}

/** A category or a transfer that the first wrapper would not have given. */
export function guessIn(output: unknown, expected: unknown, { scorecard }: Judgement): LearnedGuess | null {
  if (!scorecard.some(({ name }) => name === BY_LEARNED_RULE || name === CHOSEN_CATEGORY)) return null;
  const payment = PaymentReading.safeParse(output).data;
  const wrong = payment
    ? wrongOfPayment(payment, paymentLabelsOf(expected)).some((field) => field !== "vendor")
    : wrongFields(ReceiptFields.safeParse(output).data, labelsOf(expected)).includes("category");
  return { allowance: ALLOWANCE[payment?.flow === "transfer" ? "transfer" : "category"], wrong };
}
