import { formatCents } from "../../core/money.ts";
import type { Teaching } from "../contracts/lessons.ts";
import type { Flow } from "../contracts/statement.ts";

const FLOWS: Record<Flow, string> = {
  purchase: "an expense",
  refund: "a refund",
  deposit: "income",
  transfer: "a transfer",
  unsorted: "unsorted",
};

/** A lesson and its scope in one sentence. `payee` and `category` are names, where it has them. */
export function wordLesson(lesson: Teaching, { payee, category }: { payee: string; category: string }): string {
  switch (lesson.kind) {
    case "name":
      return `${lesson.name} is a vendor.`;
    case "alias":
      return `"${lesson.alias}" is ${payee}.`;
    case "merged_key":
      return `The vendor ${lesson.old_key} is now ${payee}.`;
    case "category": {
      const amount = lesson.amount_cents === undefined ? "" : ` of ${formatCents(lesson.amount_cents)}`;
      const worded = lesson.wording ? ` that the bank words "${lesson.wording}"` : "";
      const unless = lesson.unless_items ? ", unless a receipt's items show otherwise" : "";
      return `Payments${amount} to ${payee}${worded} go in ${category}${unless}.`;
    }
    case "flow":
      return `Money ${lesson.direction} that the bank words "${lesson.wording}" is ${FLOWS[lesson.flow]}.`;
    case "income": {
      const whose = lesson.by === "giver" ? `from ${lesson.payer}` : `that the bank words "${lesson.payer}"`;
      const said = [lesson.giver && `is given by ${lesson.giver}`, lesson.category && `goes in ${category}`];
      return `Income ${whose} ${said.filter(Boolean).join(" and ")}.`;
    }
    case "layout":
      return `${payee} prints its ${lesson.field} beside "${lesson.label}".`;
    case "no_receipt":
      return `Payments to ${payee} need no receipt.`;
  }
}
