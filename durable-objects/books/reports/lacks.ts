import type { Lack } from "../../../src/shared/books/contracts/expenses.ts";
import { sqlKinds } from "../../../src/shared/finance/contracts/kinds.ts";

/** Conditions on `expenses`. A month's review, the list and the snapshot share them, so that they cannot disagree. */
export const WITHOUT_RECEIPT = `receipt_url is null
  and coalesce(vendor_key, '') not in (select subject from lessons where kind = 'no_receipt')
  and expenses.id not in (select expense_id from evidence where side = 'invoice' and +expense_id is not null)`;
/** Two statuses mean that it is paid, which spares most expenses the look-up. */
export const WITHOUT_PAYMENT = `owed_cents != 0 and status not in ('NONE', 'COUNTERPART_DOCUMENT_LINKED') and not exists (select 1 from evidence
  where expense_id = expenses.id and (kind in ${sqlKinds("statement")} or decided ->> 'cash'))`;

/** An itemised expense lacks one where a line does, or where its lines no longer add up to it. */
const WITHOUT_CATEGORY = `coalesce((select count(category) < count(*) or sum(amount_cents) != expenses.amount_cents
  from line_items where parent_id = expenses.id group by parent_id), category is null)`;

export const LACKING: Record<Lack, string> = {
  receipt: WITHOUT_RECEIPT,
  payment: WITHOUT_PAYMENT,
  category: WITHOUT_CATEGORY,
};
