import { z } from "zod";
import { MAX_CENTS } from "./money.ts";

export const Cents = z.int().min(-MAX_CENTS).max(MAX_CENTS);

export const ISO_CODES: ReadonlySet<string> = new Set(Intl.supportedValuesOf("currency"));

export const Currency = z
  .string()
  .toUpperCase()
  .refine((code) => ISO_CODES.has(code), "expected a real three-letter currency code, such as USD");
