import { AT_A_TILL, anyOf, WALLET, wordsOf } from "../finance/descriptor/phrases.ts";

/** Of Forms 1099-NEC and 1099-MISC, by the year of payment. From 2027 the IRS raises it with inflation. */
export const thresholdOf = (year: number): { cents: number; isIndexed: boolean } => ({
  cents: year < 2026 ? 60_000 : 200_000,
  isIndexed: year > 2026,
});

/** Zelle settles nothing itself, so it files no Form 1099-K, and nor does a service that only sends a transfer. */
const DIRECT = anyOf("zelle|quickpay|(?:transfer)?wise");
/** As in `SQ *ROOFER`: a card processor's mark before its merchant. */
const PROCESSED = /\b(?:sq|tst|pp|sp|py|in) ?\*/i;

/** Whether a payment is a processor's to report on Form 1099-K, by its account's kind and its bank row's wording. */
export function isThroughNetwork(account_kind: string | undefined, wording: string | null): boolean {
  if (account_kind === "card" || account_kind === "wallet") return true;
  const words = wordsOf(wording);
  return !DIRECT.test(words) && (AT_A_TILL.test(words) || WALLET.test(words) || PROCESSED.test(wording ?? ""));
}
