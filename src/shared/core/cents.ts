import { z } from "zod";
import { MAX_CENTS } from "./money.ts";

export const Cents = z.int().min(-MAX_CENTS).max(MAX_CENTS);
export const Currency = z
  .string()
  .regex(/^[A-Za-z]{3}$/, "expected a three-letter currency code, such as USD")
  .toUpperCase();
