import type { Purchase } from "../../contracts/books.ts";
import type { ReceiptFields } from "../../contracts/receipt.ts";
import { readMarks } from "../../finance/receipt/identity.ts";
import type { ReceiptTask } from "./task.ts";

/** Null when the reading lacks something that every expense has. */
export function toPurchase(
  document_id: string,
  { text, kind }: Pick<ReceiptTask, "text" | "kind">,
  fields: ReceiptFields,
): Purchase | null {
  const { date, total_cents, currency } = fields;
  if (date === null || total_cents === null || currency === null) return null;
  return { document_id, kind, fields: { ...fields, date, total_cents, currency }, marks: readMarks(text) };
}
