import { PAPER_NAMES } from "../../books/contracts/income.ts";
import { formatCents } from "../../core/money.ts";
import { counted } from "../../core/wording.ts";
import type { IncomePaperReading } from "../../finance/contracts/income.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import { booksOrder } from "../../finance/date-order.ts";
import { type FoundIncomePaper, readIncomePaper } from "../../finance/income/papers.ts";
import { orderSources } from "../../finance/receipt/reading.ts";
import type { ClaimedDocument } from "../contracts/documents.ts";
import type { Desk } from "./outcome.ts";

export function asIncomePaper(
  { directory, revision }: Desk,
  { answer }: ClaimedDocument,
  text: DocumentText,
): FoundIncomePaper | null {
  const sources = orderSources(directory, revision.wrapper.context_strategy.rules);
  const date_order = booksOrder({ source: null, currency: directory.settings.currency }, sources);
  return readIncomePaper(text, { date_order, organisation: directory.organisation, skip_lines: answer?.skip_lines });
}

export function describePaper({ kind, total_cents, gifts }: IncomePaperReading): string {
  const named = gifts.filter(({ giver }) => giver).length;
  const givers = named > 0 ? `, with ${counted(named, "named gift")}` : "";
  return `This is a ${PAPER_NAMES[kind]} for ${formatCents(total_cents)}${givers}. It adds no money: the bank's deposit does.`;
}
