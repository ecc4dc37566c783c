import type { DateOrder } from "../../core/time.ts";
import type { LayoutAnswer } from "./statement.ts";

/** Whose way of writing dates a document follows. A chain's shops abroad differ, so the currency is part of it. */
export interface Issuer {
  /** A vendor, an account, or the layout of a statement that names none; null when the document does not say. */
  source: string | null;
  currency: string;
}

/** The order of day and month that the books' documents have shown. */
export interface KnownOrders {
  /** By `issuerKey`. */
  issuers: Record<string, DateOrder>;
  /** Of all the documents in a currency. */
  currencies: Record<string, DateOrder>;
}

export const issuerKey = ({ source, currency }: Issuer): string => `${currency} ${source}`;

/** What a document's reading showed, and what it took from the books and so would be wrong without. */
export interface ReadingBasis extends Issuer {
  document_id: string;
  shown: DateOrder | null;
  /** A person gave the order that is `shown`. */
  answered: boolean;
  /** Where a date depends on the books' order: that order, or "open" while the document waits for one. */
  assumed: DateOrder | "open" | null;
  layout: string | null;
  /** What was remembered for the layout when the document was read. */
  remembered: LayoutAnswer;
  /** Its own answer, once that has been remembered for the layout. Null leaves what was noted before. */
  taught: LayoutAnswer | null;
}
