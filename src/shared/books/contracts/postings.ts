// What the books say of a posting, then and now, so that a run can be reviewed without taking the agent's word.

import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import { CalendarDate, type DateOrder } from "../../core/time.ts";
import type { EntryLink } from "../../finance/contracts/entries.ts";
import type { DocumentKind, KindReadBy } from "../../finance/contracts/kinds.ts";
import type { ReadingBasis } from "../../finance/contracts/readings.ts";
import type { LayoutAnswer, LedgerEntry, Statement, StatementRow } from "../../finance/contracts/statement.ts";
import type { ReferenceField } from "./expenses.ts";

export type References = Record<ReferenceField, string | null>;

/** A reference that a posting replaced or emptied. */
export interface Displacement {
  expense_id: string;
  field: ReferenceField;
  before: string;
  after: string | null;
  /**
   * What became of its document. `moved`: matching put it elsewhere. `gave_way`: it is an invoice, and still linked.
   * `overwritten`: it is still linked, and no invoice. `lost`: it is no longer in the books.
   */
  fate: "lost" | "overwritten" | "gave_way" | "moved";
}

/** A posting lists no more displacements than this, the gravest first. */
export const MAX_DISPLACEMENTS = 50;

export interface Refused {
  result: "held";
  /** The expense that a purchase may duplicate. */
  duplicate_of?: string;
  reason: string;
  /** The books threw an error, as opposed to declining. */
  crashed?: true;
}

export type RowsPosted = { result: "posted"; displaced: Displacement[] } | Refused;

/** `other` is a document that is linked to the expense; `stranger` one that is not. */
export const Holder = z.enum(["own", "other", "stranger", "empty"]);
export type Holder = z.infer<typeof Holder>;

export const AmountSource = z.enum([
  "own",
  "allocated",
  "cleared",
  "tip",
  "person",
  "sibling",
  "unexplained",
  "nowhere",
]);
export const DateSource = z.enum(["own", "near", "person", "unexplained", "nowhere"]);

/** All of a document's links to expenses that look alike, so that 10,000 rows are a few of these. */
export type LinkShape = Record<ReferenceField, Holder> & {
  links: number;
  /** One of them. */
  expense_id: string;
  /** A person also attached the document to the expense, in a field of their choice. */
  placed: 0 | 1;
  /**
   * Where the expense's amount comes from. `tip`: a bank row, a tip larger. `person`: an edit, a match or a settlement.
   * `allocated`: parts of rows and what is owed. `cleared`: the bank's amount for a ledger's check. `sibling`: a like document. `unexplained`: other evidence, for none of those reasons. `nowhere`: no evidence.
   */
  amount: z.infer<typeof AmountSource>;
  /** `near`: other evidence, within the widest window of matching. */
  date: z.infer<typeof DateSource>;
};

/** A standing names no more references than this, so that the work of a review is bounded. */
export const MAX_REFERENCES = 50;

/** What the books hold of one document now. */
export interface Standing {
  kinds: DocumentKind[];
  rows: number;
  /** Money spent is positive. */
  total_cents: number;
  first_date: string | null;
  /** A person has set one of its figures. */
  edited: boolean;
  /** It was voided or reclassified at some time. */
  withdrawn: boolean;
  /** Purchases and refunds that are on no live expense. */
  unlinked: number;
  /** For a receipt or an invoice: every expense that it is on, or has been on. */
  expense_ids: string[];
  shapes: LinkShape[];
  /** The distinct references of its expenses. */
  references: string[];
}

/** The fields given are the person's labels. An empty correction confirms the whole reading. */
export const Correction = z
  .strictObject({
    vendor: z.string().trim().min(1).max(200),
    date: CalendarDate,
    total_cents: Cents,
    currency: Currency,
    category: z.string().min(1).max(100),
  })
  .partial()
  .meta({ id: "Correction" });
export type Correction = z.infer<typeof Correction>;

export const fileUrl = (documentId: string): string => `/v1/documents/${documentId}/file`;
export const documentOfUrl = (url: string): string | null => /^\/v1\/documents\/([^/]+)\/file$/.exec(url)?.[1] ?? null;

export interface StatementPosting {
  document_id: string;
  kind: KindReadBy<"statement">;
  /** The uploader's, which outranks the file's. With neither, it is the account that the file continues. */
  account: string | null;
  /** As in its reading. */
  layout?: string | null;
  statement: Statement;
  /** The entity's name, since a move to it is a transfer. */
  organisation?: string | undefined;
  /** It was read again on another answer, so these rows replace the posted ones if they differ. */
  anew?: boolean;
}

/**
 * The books' side of documents with rows. Posting is one transaction and idempotent by document id, and it replaces
 * whatever the document said before under another kind, as `postPurchases` does.
 */
export interface RowBooks {
  /** The rows of a long statement that follow the posting's own are asked of `rowsFrom`, until it gives none. */
  postStatement(posting: StatementPosting, rowsFrom?: (start: number) => Promise<StatementRow[]>): Promise<RowsPosted>;
  postLedger(posting: { document_id: string; entries: LedgerEntry[]; anew?: boolean }): Promise<RowsPosted>;
  entryLinks(document_id: string): Promise<EntryLink[]>;
  /** Takes all that a document said out of the books. Refuses if that would change a closed month. */
  withdrawDocument(document_id: string, actor: string): Promise<void>;
  /** The expenses that each document supports now, in the order of its rows. */
  expenseIdsOf(document_ids: string[]): Promise<Record<string, string[]>>;
  layoutAnswers(): Promise<Record<string, LayoutAnswer>>;
  rememberLayout(layout: string, answer: LayoutAnswer, actor: string): Promise<void>;
}

/** The books' memory of how each document was read. */
export interface ReadingBooks {
  /**
   * Replaces what was noted of each document. One with no `basis` showed nothing and depends on nothing.
   * Gives `outdatedReadings` as they then are.
   */
  noteReadings(
    readings: { document_id: string; basis: ReadingBasis | null }[],
    rule: DateOrder | null,
  ): Promise<string[]>;
  /** The documents in the books that show this name as a seller's or in a row, and so read otherwise if it is their own. */
  documentsNaming(organisation: string): Promise<string[]>;
  /** Those of these purchases whose figures must stay: their month is closed, or a person set them on the expense. */
  settledPurchases(document_ids: string[]): Promise<Record<string, "closed" | "edited">>;
  /** A payee's latest documents whose figures no person set, outside closed months. */
  openPurchases(vendor_key: string, limit: number): Promise<string[]>;
  readingsOfLayout(layout: string): Promise<Pick<ReadingBasis, "document_id" | "source" | "taught">[]>;
  /**
   * The documents that would be read differently now. `rule` is the order that an approved rule gives, and `noted`
   * are the documents that the caller has just noted.
   */
  outdatedReadings(rule: DateOrder | null, noted: string[]): Promise<string[]>;
}
