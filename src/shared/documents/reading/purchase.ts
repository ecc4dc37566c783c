import type { Purchase } from "../../books/contracts/books.ts";
import type { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { readMarks } from "../../finance/receipt/identity.ts";
import { isOnAccount, readPayment } from "../../finance/receipt/payment.ts";
import type { ReceiptTask } from "../contracts/reading.ts";

/** Null when the reading lacks something that every expense has. */
export function toPurchase(
  document_id: string,
  task: Pick<ReceiptTask, "text" | "source" | "kind">,
  fields: ReceiptFields,
): Purchase | null {
  const { date, total_cents, currency } = fields;
  if (date === null || total_cents === null || currency === null) return null;
  const payment = readPayment(task, total_cents);
  const on_account = task.kind === "receipt" && isOnAccount(task);
  const marks = { ...readMarks(task.text), ...(payment && { payment }), ...(on_account && { on_account }) };
  return { document_id, kind: task.kind, fields: { ...fields, date, total_cents, currency }, marks };
}
