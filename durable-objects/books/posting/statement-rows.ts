// A statement's rows as the books enter them.

import type { StatementPosting } from "../../../src/shared/books/contracts/postings.ts";
import type { ReceiptMarks } from "../../../src/shared/finance/contracts/marks.ts";
import type { Flow, Statement, StatementRow } from "../../../src/shared/finance/contracts/statement.ts";
import { classifyRow } from "../../../src/shared/finance/descriptor/classify.ts";
import { checkDigits } from "../../../src/shared/finance/matching/claims.ts";

const CHECK_IN_TEXT =
  /(?:^|[^a-z])(?:check|cheque|chk|chq|ck|draft)(?: paid)?(?: ?(?:no|number|nbr))?[ .:#-]{0,4}(\d{1,10})(?![\d/])/i;

export function checkNumberOf({ check_number, description, amount_cents }: StatementRow): string | null {
  if (amount_cents >= 0) return null;
  // "Transfer to CHK 1234" names an account.
  const written = /\b(?:to|from) ch/i.test(description) ? null : CHECK_IN_TEXT.exec(description)?.[1];
  return checkDigits(check_number) ?? checkDigits(written ?? null);
}

export function wordedFlow(
  row: StatementRow,
  { statement, organisation }: StatementPosting,
  returns: Set<StatementRow>,
): Flow {
  // A row of no amount, such as a waived fee, moves no money.
  if (row.amount_cents === 0) return "transfer";
  if (row.flow) return row.flow;
  const flow = classifyRow(row, statement.account_type, organisation);
  return (flow === "deposit" || flow === "unsorted") && returns.has(row) ? "refund" : flow;
}

export const marksOf = (
  { type, foreign, corrects, flow, bank_category, merchant_code }: StatementRow,
  { on_paper }: Statement,
): ReceiptMarks => ({
  numbers: [],
  times: [],
  ...(on_paper && { on_paper }),
  ...(type && { type }),
  ...(bank_category && { bank_category }),
  ...(merchant_code && { merchant_code }),
  ...(flow && { stated_flow: true }),
  ...(foreign && { foreign }),
  ...(corrects && { corrects: corrects.bank_id }),
});
