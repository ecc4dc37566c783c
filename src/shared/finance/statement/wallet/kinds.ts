// What a wallet's word for a row means.
import type { Flow } from "../../contracts/statement.ts";
import { anyOf, wordsOf } from "../../descriptor/phrases.ts";
import type { TableRow } from "../table.ts";
import { field, type Wallet } from "./layout.ts";

const FEE = anyOf("fees?|charges for|network cost|^tax$");
const HOLD = anyOf("holds?|release|reserved?");
export const CONVERSION = anyOf("conversion|converted");
const DISPUTE = anyOf("chargeback|dispute|refund failure");
const REFUND = anyOf("refund(?:ed)?|reversal|return(?:ed)?|failure");
const MOVE = anyOf(
  "withdraw(?:al)?|payout|transfer|cash (?:out|in)|top ?up|topped up|add(?:ed)? (?:funds|money|cash)|funds added|funding",
  "(?<!direct )deposit|charge from|(?:buyer credit|credit card) payment",
);
const ADJUSTMENT = anyOf("adjustment|correction");
const BY_CARD = anyOf("(?:merchant|card) (?:transaction|purchase)|cash card");

/** The word for a row's kind. A monthly statement has it under "Description", and Wise at the start of that. */
export function kindOf(wallet: Wallet, row: TableRow): string {
  const described = wordsOf(field(wallet, row, "description"));
  if (wallet.service === "Wise") return described.split(" ", 3).join(" ");
  return wordsOf(field(wallet, row, "kind")) || (wallet.service === "PayPal" ? described : "");
}

/** Money that stays the organisation's: a hold, a conversion, a payout or funding. */
export const isMove = (kind: string): boolean =>
  HOLD.test(kind) || CONVERSION.test(kind) || (MOVE.test(kind) && !/\bmass\b/.test(kind));

export function flowOf({ service }: Wallet, kind: string, cents: number, isNamed: boolean): Flow {
  const isOut = cents < 0;
  const onlyCollects = service === null || service === "Stripe" || service === "Square";
  if (FEE.test(kind)) return isOut ? "purchase" : "refund";
  if (/\batm\b|cash advance|cash withdrawal/.test(kind)) return "unsorted";
  // A donation platform's "bank transfer" is how the donor paid.
  if (isMove(kind) && (service !== null || isOut || HOLD.test(kind))) return "transfer";
  if (DISPUTE.test(kind)) return "deposit";
  if (REFUND.test(kind)) return isOut || onlyCollects ? "deposit" : "refund";
  if (onlyCollects) return !isOut || kind === "" || ADJUSTMENT.test(kind) ? "deposit" : "unsorted";
  if (ADJUSTMENT.test(kind) || (!isNamed && !/payment|purchase|sent|received|card/.test(kind) && isOut))
    return "unsorted";
  if (isOut) return "purchase";
  return BY_CARD.test(kind) ? "refund" : "deposit";
}
