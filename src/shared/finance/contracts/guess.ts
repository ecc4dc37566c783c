import { z } from "zod";

export const GuessReason = z
  .object({
    code: z.enum(["like_payee", "rule", "brand", "trade_word", "items", "merchant_code", "bank_category", "model"]),
    evidence: z.string().describe("The payee, keyword, brand, word, code, bank's category or model that it rests on"),
  })
  .meta({ id: "GuessReason" });
export type GuessReason = z.infer<typeof GuessReason>;

/** What is known of a payment before anybody has said what it was for. */
export interface KnownPayment {
  source: "bank" | "receipt" | "check";
  /** The bank's whole text, a receipt's vendor, or a check's payee. */
  name: string | null;
  /** A receipt's text, or a check's memo. */
  text?: string | null | undefined;
  bank_category?: string | null | undefined;
  merchant_code?: string | null | undefined;
}

/** A category always has a reason, and is a leaf that the books have. */
export interface Guess {
  payee: string | null;
  category: string | null;
  reason: GuessReason | null;
}
