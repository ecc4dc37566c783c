import type { Judgement } from "../../core/verdict.ts";
import { CHOSEN_CATEGORY, labelsOf, wrongFields } from "../../documents/contracts/evaluation.ts";
import {
  BY_LEARNED_RULE,
  PaymentReading,
  paymentLabelsOf,
  wrongOfPayment,
} from "../../documents/contracts/payments.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";

/** To name an unknown vendor, or to replace a first guess at a category, is to teach the books, and no fault of a revision. */
export function overturned(output: unknown, expected: unknown, judgement?: Judgement): boolean {
  const has = (check: string): boolean => judgement?.scorecard.some(({ name }) => name === check) ?? false;
  const payment = PaymentReading.safeParse(output).data;
  // So too for a row, or the baseline's misses, from which the cases were made, would excuse any number of a rule's.
  if (payment)
    return (
      has(BY_LEARNED_RULE) && wrongOfPayment(payment, paymentLabelsOf(expected)).some((field) => field !== "vendor")
    );
  const fields = ReceiptFields.safeParse(output).data;
  // A minion has no first guess, and answers for any category that it gives.
  const isChosen = judgement ? has(CHOSEN_CATEGORY) : fields?.category !== null;
  const wasUnknown = (field: string): boolean =>
    (field === "vendor" && fields?.vendor_key === null) || (field === "category" && !isChosen);
  return !wrongFields(fields, labelsOf(expected)).every(wasUnknown);
}
