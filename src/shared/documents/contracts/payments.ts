// Mazda's other task: a payment with no receipt to read, such as a bank row or a check. It never goes to a model.
import { z } from "zod";
import { DEFAULT_ENTITY } from "../../books/contracts/entities.ts";
import { Cents } from "../../core/cents.ts";
import type { ContextRule } from "../../core/context-rule.ts";
import type { Directory, Vendor } from "../../finance/contracts/directory.ts";
import { Flow } from "../../finance/contracts/statement.ts";
import { classifyRow } from "../../finance/descriptor/classify.ts";
import { matchDescriptor } from "../../finance/descriptor/match.ts";
import { isRuledTransfer } from "../../finance/descriptor/transfer-rules.ts";
import { guessPayment } from "../../finance/guess/guess.ts";
import { sameVendorName } from "../../finance/receipt/vendor/vendor-name.ts";
import { matchVendor, vendorIndexOf } from "../../finance/vendors.ts";

const Text = z.string().max(2_000);

export const PaymentTask = z.object({
  entity: z.string().toLowerCase().default(DEFAULT_ENTITY),
  payment: z.object({
    source: z.enum(["bank", "receipt", "check"]).default("bank"),
    name: Text.nullable(),
    text: Text.nullish(),
    bank_category: Text.nullish(),
    merchant_code: Text.nullish(),
  }),
  /** Money out is negative. An expense that was typed or imported has no row. */
  row: z
    .object({
      description: Text,
      amount_cents: Cents,
      account_type: z.enum(["bank", "savings", "card", "wallet"]).nullable().default(null),
      type: Text.nullable().default(null),
      check_number: Text.nullable().default(null),
      /** Where the file's own columns say what the row is. */
      flow: Flow.optional(),
    })
    .optional(),
});
export type PaymentTask = z.infer<typeof PaymentTask>;

/** The check on a live run of a row that a learned rule decided. */
export const BY_LEARNED_RULE = "learned_rule";

export const isPayment = (input: unknown): boolean => input instanceof Object && "payment" in input;

export const PaymentReading = z.object({ flow: Flow, vendor: z.string().nullable(), category: z.string().nullable() });
export type PaymentReading = z.infer<typeof PaymentReading>;

export const PaymentLabels = z.object({ flow: Flow, vendor: z.string(), category: z.string() }).partial();
export type PaymentLabels = z.infer<typeof PaymentLabels>;

export const paymentLabelsOf = (expected: unknown): PaymentLabels => PaymentLabels.safeParse(expected).data ?? {};

export function vendorPaid({ payment: { source, name } }: PaymentTask, directory: Directory): Vendor | undefined {
  const index = vendorIndexOf(directory);
  const match = (source === "bank" ? matchDescriptor : matchVendor)(index, name ?? "");
  return index.byKey.get(match?.vendor_key ?? "");
}

function flowOf({ row }: PaymentTask, { organisation }: Directory, rules: readonly ContextRule[]): Flow {
  if (!row || row.flow) return row?.flow ?? "purchase";
  const worded = classifyRow(row, row.account_type, organisation);
  return isRuledTransfer(row.description, worded, rules) ? "transfer" : worded;
}

/** What the books make of a payment that stands alone, by the code that they use themselves. */
export function readPayment(task: PaymentTask, directory: Directory, rules: readonly ContextRule[]): PaymentReading {
  const flow = flowOf(task, directory, rules);
  if (flow !== "purchase" && flow !== "refund") return { flow, vendor: null, category: null };
  const known = vendorPaid(task, directory);
  const { payee, category } = guessPayment(task.payment, directory, rules);
  return { flow, vendor: known?.name ?? payee, category: known?.category ?? category };
}

export const wrongOfPayment = (reading: PaymentReading, labels: PaymentLabels): (keyof PaymentLabels)[] =>
  PaymentLabels.keyof().options.filter((field) => {
    const [read, label] = [reading[field], labels[field]];
    if (label === undefined) return false;
    return field === "vendor" && read ? !sameVendorName(read, label) : read !== label;
  });

/** A transfer is in no total, so spending or income that is taken for one is gone with nobody asked. */
export const hidesMoney = ({ flow }: PaymentReading, labels: PaymentLabels): boolean =>
  flow === "transfer" && Object.keys(labels).length > 0 && labels.flow !== "transfer";
