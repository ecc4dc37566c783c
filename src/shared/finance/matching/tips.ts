import { type Claim, dayOf } from "./claims.ts";
import { MAX_TIP, TIPPED, within } from "./windows.ts";

const TIPPED_CATEGORIES = new Set(["meals", "travel"]);
const TIPPED_TRADE =
  /\b(?:restaurante?|ristorante|caf+[eé]|coffee|espresso|bistro|brasserie|diner|grille?|bar|pub|tavern|brew\w*|pizz\w+|trattoria|osteria|taqueria|tacos?|cantina|sushi|ramen|noodles?|thai|bbq|burgers?|steak\w*|kitchen|eatery|deli|bakery|cater\w+|taxi|cab|limo|uber|lyft|doordash|grubhub|instacart|salon|barber\w*|spa|valet|movers|tst)(?![a-z])/i;

type Trade = Pick<Claim, "category" | "vendor" | "description"> & { marks: Pick<Claim["marks"], "tip_line"> };
type Figures = Pick<Claim, "kind" | "date" | "amount_cents">;

export const invitesTip = ({ marks, category, vendor, description }: Trade): boolean =>
  marks.tip_line === true ||
  TIPPED_CATEGORIES.has(category ?? "") ||
  TIPPED_TRADE.test(`${vendor ?? ""} ${description ?? ""}`.slice(0, 500));

/** The most that a bank would show for this bill. A tip is often rounded up to the next whole unit. */
export const withLargestTip = (cents: number): number => Math.ceil((cents * (1 + MAX_TIP)) / 100) * 100;
/** No smaller bill can come to this payment. */
export const lessLargestTip = (cents: number): number => Math.floor((cents - 100) / (1 + MAX_TIP));

/** Whether the amounts and the dates allow it. */
export const hasTipRoom = (receipt: Figures, row: Figures): boolean =>
  receipt.kind === "receipt" &&
  row.amount_cents > receipt.amount_cents &&
  row.amount_cents <= withLargestTip(receipt.amount_cents) &&
  within(dayOf(row.date) - dayOf(receipt.date), TIPPED);

/** Whether a row could be this receipt and a tip, were their payee the same. */
export const mayBeTipped = (receipt: Claim, row: Claim): boolean =>
  hasTipRoom(receipt, row) && (invitesTip(receipt) || invitesTip(row));
