import type { Purchase } from "../../books/contracts/books.ts";
import type { ContextRule } from "../../core/context-rule.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { ReceiptFields, ReceiptInput } from "../../finance/contracts/receipt.ts";
import { readCategory } from "../../finance/receipt/category.ts";
import { readMarks } from "../../finance/receipt/identity.ts";
import { isOnAccount, readPayment } from "../../finance/receipt/payment.ts";
import { readFigures } from "../../finance/receipt/rules.ts";
import { readVendor } from "../../finance/receipt/vendor/vendor-name.ts";
import { receiptOrder } from "./date-order.ts";
import { type ReceiptTask, vendorIndexOf } from "./task.ts";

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

/** The `rules` runtime's whole reading of a receipt. */
export function readReceipt(
  input: ReceiptInput,
  directory: Directory,
  rules: readonly ContextRule[],
  today?: string,
): ReceiptFields {
  const { vendor, vendor_key } = readVendor(input.text, vendorIndexOf(directory), rules, directory.organisation);
  const known = directory.vendors.find((candidate) => candidate.vendor_key === vendor_key) ?? null;
  const { date, total_cents, currency } = readFigures(input, {
    ...directory.settings,
    date_order: receiptOrder(input, directory, rules),
    today,
    rules,
  });
  const category = readCategory(input.text, known, directory.categories, rules);
  return { vendor, vendor_key, date, total_cents, currency, category };
}
