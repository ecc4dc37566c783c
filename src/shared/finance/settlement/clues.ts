// What leads from a bill to its payments, and back, when their amounts differ. The books search by the same clues.
import type { PaymentTerms } from "../contracts/marks.ts";
import { isTelling } from "../descriptor/vocabulary.ts";
import { wordsOf } from "../words.ts";

/** A bank cuts a name short, so words are known by their starts. */
const STEM_LETTERS = 5;

/** The starts of the words that could be a name, wherever in a bank's text they stand. */
export const stemsOf = (text: string | null): string[] =>
  wordsOf((text ?? "").slice(0, 300)).flatMap((word) =>
    word.length >= STEM_LETTERS && /^[a-z]+$/.test(word) && isTelling(word) ? word.slice(0, STEM_LETTERS) : [],
  );

/** The amounts other than its total that a document says a row will show. */
export const statedAmounts = (
  { charges = [], due_cents, instalment_cents, late_cents }: PaymentTerms,
  total: number,
): number[] =>
  [...charges, due_cents ?? total, instalment_cents ?? total, late_cents ?? total].filter((cents) => cents !== total);
