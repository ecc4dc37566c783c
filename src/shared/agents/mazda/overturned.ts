import { labelsOf, wrongFields } from "../../documents/contracts/evaluation.ts";
import { PaymentReading, paymentLabelsOf, wrongOfPayment } from "../../documents/contracts/payments.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";

/** To name a vendor or a category that the books did not know is to teach them, and no fault of the reading. */
export function overturned(output: unknown, expected: unknown): boolean {
  const payment = PaymentReading.safeParse(output).data;
  if (payment)
    return wrongOfPayment(payment, paymentLabelsOf(expected)).some(
      (field) => field !== "vendor" && payment[field] !== null,
    );
  const fields = ReceiptFields.safeParse(output).data;
  const wrong = wrongFields(fields, labelsOf(expected));
  // The category of a vendor that is only now named was no more than a guess.
  const isNewVendor = wrong.includes("vendor") && fields?.vendor_key === null;
  const wasUnknown = (field: string): boolean =>
    (field === "vendor" && isNewVendor) || (field === "category" && (isNewVendor || fields?.category === null));
  return !wrong.every(wasUnknown);
}
