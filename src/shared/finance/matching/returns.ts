import type { StatementRow } from "../contracts/statement.ts";
import { classifyRow } from "../descriptors.ts";
import { squash } from "../words.ts";
import { type Claim, dayOf } from "./claims.ts";
import { RETURNED, within } from "./windows.ts";

/** Money goes both ways under these words without being a return. */
const MOVES_MONEY =
  /\b(?:dep|deposit|ach|eft|wire|transfer|xfer|zelle|venmo|cash|atm|check|cheque|interest|dividend|donation|gift|grant|payment|payout|payroll|adjustment|misc|miscellaneous|memo|tithe|offering)\b|^\W*(?:paypal|stripe|square)\W*$/i;

/** A credit whose words do not say where the money came from. An earlier purchase from its payer makes it a return. */
export const mayBeReturn = ({ worded_flow, vendor_key, vendor, description }: Claim): boolean =>
  (worded_flow === "deposit" || worded_flow === "unsorted") &&
  vendor !== null &&
  vendor_key === null &&
  !MOVES_MONEY.test(description ?? "");

/** The credits that bear the very text of a larger purchase before them on this statement: part of it was returned. */
export function partReturns(rows: StatementRow[]): Set<StatementRow> {
  const credits = rows.filter(({ amount_cents, description }) => amount_cents > 0 && !MOVES_MONEY.test(description));
  const returns = new Set<StatementRow>();
  if (credits.length === 0) return returns;
  const texts = new Set(credits.map(({ description }) => squash(description)));
  const largest = new Map<string, Map<number, number>>();
  for (const row of rows) {
    const { amount_cents, description, date } = row;
    const text = squash(description);
    if (amount_cents >= 0 || text === "" || !texts.has(text)) continue;
    // A gift that was reversed has its giver's name too.
    if ((row.flow ?? classifyRow(row, "bank")) !== "purchase") continue;
    const byDay = largest.get(text) ?? new Map<number, number>();
    largest.set(text, byDay.set(dayOf(date), Math.max(byDay.get(dayOf(date)) ?? 0, -amount_cents)));
  }
  for (const credit of credits) {
    const [byDay, day] = [largest.get(squash(credit.description)), dayOf(credit.date)];
    for (let ago = RETURNED[0]; byDay && within(ago, RETURNED); ago++) {
      if ((byDay.get(day - ago) ?? 0) >= credit.amount_cents) returns.add(credit);
    }
  }
  return returns;
}
