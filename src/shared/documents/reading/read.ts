import type { ContextRule } from "../../core/context-rule.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { ReceiptFields, ReceiptInput } from "../../finance/contracts/receipt.ts";
import { readCategory } from "../../finance/receipt/category.ts";
import { readFigures } from "../../finance/receipt/read.ts";
import { readVendor } from "../../finance/receipt/vendor/vendor-name.ts";
import { receiptOrder } from "./date-order.ts";
import { vendorIndexOf } from "./task.ts";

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
