import { z } from "zod";
import { MAX_CENTS } from "./money.ts";

export const Cents = z.int().min(-MAX_CENTS).max(MAX_CENTS);

export const ISO_CODES: ReadonlySet<string> = new Set(Intl.supportedValuesOf("currency"));

export const Currency = z
  .string()
  .regex(/^[A-Za-z]{3}$/, { error: "expected a three-letter currency code, such as USD", abort: true })
  .toUpperCase()
  .refine((code) => ISO_CODES.has(code), "there is no such currency; expected a code such as USD");
