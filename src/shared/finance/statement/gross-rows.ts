import type { Statement, StatementRow } from "../contracts/statement.ts";

/** A net row becomes its gross and its fee. A row that only takes back another moves no money itself. */
export function grossRows({ rows, account }: Statement): StatementRow[] {
  // A wallet's account is its name, and perhaps the holder's.
  const processor = /^[a-z]+\b/i.exec(account ?? "")?.[0].replace(/^./, (first) => first.toUpperCase()) ?? "Processing";
  return rows.flatMap((row): StatementRow | StatementRow[] => {
    if (row.corrects && !row.corrects.replaces) return { ...row, amount_cents: 0 };
    if (!row.fee_cents) return row;
    const { fee_cents, foreign: _, corrects: __, ...shared } = row;
    const fee: StatementRow = {
      ...shared,
      amount_cents: -fee_cents,
      description: `${processor} fee`,
      bank_id: row.bank_id && `${row.bank_id}:fee`,
      check_number: null,
      type: "Fee",
      flow: fee_cents > 0 ? "purchase" : "refund",
    };
    const gross = row.amount_cents + fee_cents;
    return gross === 0 ? fee : [{ ...row, amount_cents: gross }, fee];
  });
}
