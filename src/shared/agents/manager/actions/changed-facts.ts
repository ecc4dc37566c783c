import { formatCents } from "../../../core/money.ts";
import type { Facts } from "../contracts/actions.ts";

const NAMES: Record<keyof Facts, string> = {
  amount_cents: "amount",
  currency: "currency",
  date: "date",
  vendor_key: "vendor",
  description: "description",
};

const shown = (value: string | number | null | undefined): string =>
  typeof value === "number" ? formatCents(value) : (value ?? "none");

/** What is no longer as a suggestion found it, in a sentence, or null. A fact that was not kept is not compared. */
export function changedFacts(then: Partial<Facts>, now: Partial<Facts>): string | null {
  const changes = (Object.keys(NAMES) as (keyof Facts)[])
    .filter((fact) => then[fact] !== undefined && then[fact] !== now[fact])
    .map((fact) => `its ${NAMES[fact]} was ${shown(then[fact])} and is now ${shown(now[fact])}`);
  return changes.length > 0 ? `The transaction has changed since the suggestion: ${changes.join("; ")}.` : null;
}
