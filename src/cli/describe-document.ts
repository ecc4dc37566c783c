import type { Document } from "../shared/contracts/documents.ts";
import type { ReceiptFields } from "../shared/contracts/receipt.ts";
import { formatCents } from "../shared/finance/money.ts";
import { EXIT } from "./exit.ts";
import { indent } from "./output.ts";
import type { Outcome } from "./upload.ts";

export function describeFields({ vendor, date, total_cents, currency, category }: ReceiptFields): string {
  const total = total_cents === null ? "no total" : `${formatCents(total_cents)} ${currency ?? ""}`.trim();
  return [vendor ?? "no vendor", date ?? "no date", total, category ?? "no category"].join(" · ");
}

export const describeDocument = ({ id, name, status, reason, fields }: Document): string[] => [
  `${id}  ${status}  ${name}`,
  ...indent([...(fields ? [describeFields(fields)] : []), ...(reason ? [reason] : [])]),
];

export function exitFor(statuses: Outcome["status"][]): number {
  if (statuses.some((status) => status === "failed" || status === "not_sent")) return EXIT.failed;
  return statuses.every((status) => status === "posted") ? EXIT.done : EXIT.waiting;
}
