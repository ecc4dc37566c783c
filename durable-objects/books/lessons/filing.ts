// Gives evidence its payee and its category: by a person's word, else by a lesson, else by a guess.
//
// A payee that nobody declared is only a name and a key in `filing`. Matching and the judge go by `vendor_key`, which
// stays null, so such a payee proves nothing to them, and making one rebuilds no index.

import type { Guess, KnownPayment } from "../../../src/shared/finance/contracts/guess.ts";
import type { Lesson } from "../../../src/shared/finance/contracts/lessons.ts";
import { guessPayment, successorOf } from "../../../src/shared/finance/guess/guess.ts";
import {
  type Charge,
  chargeWording,
  flowWording,
  lessonFor,
  narrowness,
} from "../../../src/shared/finance/lessons/scope.ts";
import { isRow, sideOf } from "../../../src/shared/finance/matching/claims.ts";
import { normalizeVendor, vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import type { Evidence } from "../evidence.ts";
import type { Filing } from "../tables.ts";

/** Above a lesson on the whole payee, which gave way to them, and below any narrower one. */
const BY_ITEMS = 1.5;

export const payeeOf = ({ vendor_key, filing }: Evidence): string | null => vendor_key ?? filing?.key ?? null;

export const chargeOf = (evidence: Evidence): Charge => ({
  wording: () => (isRow(evidence) ? chargeWording(evidence.description ?? "") : null),
  amount_cents: evidence.amount_cents,
});

export function paymentOf(evidence: Evidence): KnownPayment {
  const { kind, vendor, description, marks } = evidence;
  if (isRow(evidence)) {
    return {
      source: "bank",
      name: description,
      bank_category: marks.bank_category,
      merchant_code: marks.merchant_code,
    };
  }
  return { source: kind === "moms_ledger" || kind === "entry" ? "check" : "receipt", name: vendor, text: description };
}

export const guessFor = (directory: DirectoryCache, evidence: Evidence): Guess =>
  guessPayment(paymentOf(evidence), directory.get(), directory.rules());

/** What was guessed when it came. A category from an earlier release stands as a guess with no reason. */
function earlierGuess(directory: DirectoryCache, evidence: Evidence): Guess {
  const { filing, category, vouched, vendor_key } = evidence;
  if (filing) return filing.guess;
  const guess = guessFor(directory, evidence);
  return category && !vouched.category && !vendor_key ? { ...guess, category, reason: null } : guess;
}

function payeeFor(directory: DirectoryCache, evidence: Evidence, name: string | null): Pick<Filing, "key" | "name"> {
  // An entry with no vendor has only a description.
  if (evidence.vendor_key || evidence.kind === "entry" || !name || !normalizeVendor(name)) return {};
  const known = directory.payee(name, isRow(evidence) ? evidence.description : null);
  return { key: known?.vendor_key ?? vendorKeyOf(name), name: known?.name ?? name };
}

/** The evidence as the lessons in force now file it. */
export function filed(
  directory: DirectoryCache,
  evidence: Evidence,
  first = earlierGuess(directory, evidence),
): Evidence {
  const payee = payeeFor(directory, evidence, first.payee);
  const guess = first.category
    ? first
    : { ...first, ...directory.modelGuess(evidence.vendor_key ?? payee.key ?? null) };
  const filing = { ...payee, guess };
  if (evidence.vouched.category) return { ...evidence, filing };
  const present = guess.category && successorOf(directory.get().successors, guess.category);
  const guessed = directory.isCategory(present) ? present : null;
  const lesson = lessonFor(directory.categoryLessons(evidence.vendor_key ?? filing.key ?? null), chargeOf(evidence));
  if (!lesson) return { ...evidence, category: guessed, filing };
  if (lesson.unless_items && guessed && guessed !== lesson.category && guess.reason?.code === "items")
    return { ...evidence, category: guessed, filing: { ...filing, weight: BY_ITEMS } };
  return {
    ...evidence,
    category: lesson.category,
    filing: { ...filing, lesson: lesson.id, weight: narrowness(lesson) },
  };
}

/** The same under another vendor. A category that came with the wrong one goes with it. */
export const filedUnder = (directory: DirectoryCache, evidence: Evidence, vendor_key: string | null): Evidence =>
  filed(directory, { ...evidence, vendor_key }, earlierGuess(directory, evidence));

export type RowScope = Pick<Lesson<"flow">, "wording" | "direction">;

/** Null for a row that no lesson can be about. */
export function rowScopeOf(row: Evidence): RowScope | null {
  if (row.amount_cents === 0 || sideOf(row) === "check") return null;
  const direction = row.amount_cents > 0 ? "out" : "in";
  const wording = flowWording(row.description ?? "", direction);
  return wording === null ? null : { wording, direction };
}

/** The row with what the lesson on its wording, if there is one now, says that it is. */
export function sorted(directory: DirectoryCache, row: Evidence): Evidence {
  const lessons = directory.flowLessons();
  if (lessons.size === 0 && !row.marks.taught) return row;
  const scope = rowScopeOf(row);
  const lesson = scope && lessons.get(`${scope.direction}|${scope.wording}`);
  const { taught: _, ...marks } = row.marks;
  return { ...row, marks: { ...marks, ...(lesson && { taught: { lesson: lesson.id, flow: lesson.flow } }) } };
}
