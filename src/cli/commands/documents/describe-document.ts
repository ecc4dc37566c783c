import { formatCents, moneyOutAndIn } from "../../../shared/core/money.ts";
import { forTerminal } from "../../../shared/core/plain.ts";
import { counted } from "../../../shared/core/wording.ts";
import type { Document, StoredDocument } from "../../../shared/documents/contracts/documents.ts";
import type { ReceiptFields } from "../../../shared/finance/contracts/receipt.ts";
import type { Transaction } from "../../../shared/finance/contracts/statement.ts";
import { EXIT } from "../../exit.ts";
import { indent } from "../../output.ts";
import type { Outcome } from "./upload.ts";

export function describeFields({ vendor, date, total_cents, currency, category }: ReceiptFields): string {
  const total = total_cents === null ? "no total" : `${formatCents(total_cents)} ${currency ?? ""}`.trim();
  return [vendor ?? "no vendor", date ?? "no date", total, category ?? "no category"].join(" · ");
}

function describeRows(rows: Transaction[]): string {
  const { money_out_cents, money_in_cents } = moneyOutAndIn(rows);
  return `${counted(rows.length, "row")} · ${formatCents(money_out_cents)} out · ${formatCents(money_in_cents)} in`;
}

export function describeDocument({
  id,
  name,
  kind,
  status,
  ...document
}: StoredDocument & Partial<Document>): string[] {
  const { fields, transactions, reason, question, replaced_by } = document;
  const details = [
    fields && describeFields(fields),
    transactions && `${kind} · ${describeRows(transactions)}`,
    reason && forTerminal(reason),
    question &&
      `Settle it with \`mazda answer ${id} --${question.replace("_", "-")}${question === "accept" ? "" : " …"}\`.`,
    replaced_by.length > 0 && `Its pages are in the books as ${replaced_by.join(", ")}.`,
  ];
  return [`${id}  ${status}  ${name}`, ...indent(details.filter((line) => typeof line === "string"))];
}

export function exitFor(statuses: Outcome["status"][]): number {
  if (statuses.some((status) => status === "failed" || status === "not_sent")) return EXIT.failed;
  return statuses.every((status) => status === "posted") ? EXIT.done : EXIT.waiting;
}
