import { z } from "zod";

/** Ten billion dollars: above any real expense, and far enough under 2^53 that sums stay exact. */
export const MAX_CENTS = 1_000_000_000_000;
export const Cents = z.int().min(-MAX_CENTS).max(MAX_CENTS);
export const Currency = z
  .string()
  .regex(/^[A-Za-z]{3}$/, "expected a three-letter currency code, such as USD")
  .toUpperCase();
