import { z } from "zod";

export const DocumentKind = z.enum([
  "receipt",
  "invoice",
  "statement",
  "scanned_statement",
  "moms_ledger",
  "tax_document",
  "other",
]);
export type DocumentKind = z.infer<typeof DocumentKind>;
