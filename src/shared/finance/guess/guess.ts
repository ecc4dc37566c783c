import type { ContextRule } from "../../core/context-rule.ts";
import type { Directory } from "../contracts/directory.ts";
import type { Guess, GuessReason, KnownPayment } from "../contracts/guess.ts";
import { reduceDescriptor } from "../descriptor/reduce.ts";
import { readCategory } from "../receipt/category.ts";

/**
 * A clean payee and a first category. The caller has already looked for a lesson and for the vendor's own category.
 * The lists of vendors, categories and rules are each indexed once, so pass the same arrays for a whole batch.
 */
export function guessPayment(
  { source, name, text }: KnownPayment,
  directory: Pick<Directory, "vendors" | "categories">,
  rules: readonly ContextRule[],
): Guess {
  const payee = name && source === "bank" ? reduceDescriptor(name) : name;
  const category = readCategory(`${name ?? ""}\n${text ?? ""}`, null, directory.categories, rules);
  return { payee, category, reason: category ? { code: "rule", evidence: payee ?? "" } : null };
}

const REASONS: Record<GuessReason["code"], (evidence: string) => string> = {
  like_payee: (payee) => `these books put ${payee} there`,
  rule: (keyword) => `it mentions "${keyword}"`,
  brand: (brand) => `${brand} is a known business of that kind`,
  trade_word: (word) => `its name says "${word}"`,
  items: (words) => `it was for "${words}"`,
  merchant_code: (code) => `its merchant code is ${code}`,
  bank_category: (category) => `the bank files it under "${category}"`,
  model: (model) => `the model ${model} went by the payee's name`,
};

/** Completes "Guessed because …". */
export const wordReason = ({ code, evidence }: GuessReason): string => REASONS[code](evidence);
