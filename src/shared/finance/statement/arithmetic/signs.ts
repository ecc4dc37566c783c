import type { Entry } from "../entries.ts";
import type { Doubt } from "../outcome.ts";
import { describedDirection, isCardPayment, typeDirection } from "../wording.ts";
import { movements } from "./running-balance.ts";
import { factorOf, SAMPLE_ROWS, type SignClues, signedFactor } from "./sign-evidence.ts";

/** What to multiply each entry by so that money out is negative. With a doubt, it is a guess to show. */
export type Signs = { factors: number[]; doubt: Doubt | null };

export const askSign = (why: string): Doubt => ({
  question: "money_out",
  reason: `${why}. Answer money_out with positive or negative: the sign that money spent has in this file.`,
});

/** No amount is negative, so each row needs its own evidence. */
function unsigned(entries: Entry[], clues: SignClues): Signs {
  const types = new Map([...new Set(entries.map((entry) => entry.type))].map((type) => [type, typeDirection(type)]));
  const paid = entries
    .slice(0, SAMPLE_ROWS)
    .some((entry) => /thank/i.test(entry.description) && isCardPayment(entry.description));
  const card = clues.cardHeadings || paid;
  const moved = movements(entries, clues.newestFirst, clues.opening);
  const typed = entries.map(
    (entry) =>
      entry.direction || entry.section || types.get(entry.type) || (card && /^payment$/i.test(entry.type) ? 1 : 0),
  );
  // A card's balance is a debt, which rises with spending.
  const agreement = moved.reduce((sum, sign, index) => sum + sign * (typed[index] ?? 0), 0);
  const polarity = Math.sign(agreement) || (paid ? -1 : 1);
  const given = factorOf(clues.answer ?? clues.remembered);
  const oneWay = !(moved.includes(1) && moved.includes(-1));
  const onlyMarked = new Set(entries.map((entry) => entry.direction));
  const known = entries.map((entry, index) => {
    // Where only the credits are marked CR, the rest are debits.
    const unmarked = onlyMarked.size === 2 && onlyMarked.has(0) ? (onlyMarked.has(1) ? -1 : 1) : 0;
    const byBalance = oneWay && clues.answer ? 0 : (moved[index] ?? 0) * polarity;
    return entry.direction || unmarked || byBalance || (typed[index] ?? 0);
  });
  const open = known.filter((sign, index) => sign === 0 && entries[index]?.cents !== 0).length;
  // The earliest row has no balance before it. Where every later one is spending, so is it, unless it says otherwise.
  const falling = open === 1 && moved.some(Boolean) && !known.includes(1);
  let doubt: Doubt | null = null;
  const factors = entries.map((entry, index) => {
    if (known[index] || entry.cents === 0) return known[index] || 1;
    const described = describedDirection(entry.description);
    if (open === 1 && moved.some(Boolean) && !clues.answer && (described || falling)) return described || -1;
    if (given) return card && described === 1 ? 1 : given;
    if (clues.cardHeadings && described !== 1) return -1;
    const why =
      open === entries.length ? "Every amount is positive" : `The amount on line ${entry.line + 1} has no sign`;
    doubt ??= askSign(`${why}, and nothing in the file tells money out from money in`);
    return described || -1;
  });
  return { factors, doubt };
}

/** For a file whose amounts are in one column, or in two that have no headings. */
export function settleSigns(entries: Entry[], clues: SignClues): Signs {
  if (entries.every((entry) => entry.cents >= 0)) {
    return unsigned(clues.wallet ? entries.map((entry) => ({ ...entry, type: "" })) : entries, clues);
  }
  const factor = factorOf(clues.answer) || signedFactor(entries, clues);
  const doubt = factor
    ? null
    : askSign("The amounts have both signs, and nothing in the file shows which is money out");
  return { factors: entries.map(() => factor || 1), doubt };
}
