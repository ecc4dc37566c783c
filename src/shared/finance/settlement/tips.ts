import type { Claim } from "../matching/claims.ts";
import type { Bill } from "./items.ts";

export const MAX_TIP = 0.3;
const TIPPED_CATEGORIES = new Set(["meals", "travel"]);
const TIPPED_TRADE =
  /\b(?:restaurante?|ristorante|caf+[eé]|coffee|espresso|bistro|brasserie|diner|grille?|bar|pub|tavern|brew\w*|pizz\w+|trattoria|osteria|taqueria|tacos?|cantina|sushi|ramen|noodles?|thai|bbq|burgers?|steak\w*|kitchen|eatery|deli|bakery|cater\w+|taxi|cab|limo|uber|lyft|doordash|grubhub|instacart|salon|barber\w*|spa|valet|movers|tst)(?![a-z])/i;

export const invitesTip = ({
  marks,
  category,
  vendor,
  description,
}: Pick<Claim, "marks" | "category" | "vendor" | "description">): boolean =>
  marks.tip_line === true ||
  TIPPED_CATEGORIES.has(category ?? "") ||
  TIPPED_TRADE.test(`${vendor ?? ""} ${description ?? ""}`.slice(0, 500));

/** The most that a bank would show for this bill. A tip is often rounded up to the next whole unit. */
export const withLargestTip = (cents: number): number => Math.ceil((cents * (1 + MAX_TIP)) / 100) * 100;

export const mayBeTipped = ({ invoiced, party }: Bill): boolean => !invoiced && party.claims.some(invitesTip);

const USUAL_PERCENTS = [10, 15, 18, 20, 22, 25];
const LEAST_TIP = 0.08;

/** Whether `paid` is the bill with a tip as people choose one: a round tip, a round total or a usual share. */
export function hasUsualTip(billed: number, paid: number): boolean {
  const tip = paid - billed;
  if (tip < LEAST_TIP * billed || paid > withLargestTip(billed)) return false;
  return (
    tip % 50 === 0 || paid % 100 === 0 || USUAL_PERCENTS.some((share) => Math.abs(tip - (billed * share) / 100) < 1)
  );
}
