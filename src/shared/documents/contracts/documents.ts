import { z } from "zod";
import { Learned } from "../../books/contracts/lessons.ts";
import type { Page, PageQuery } from "../../core/page.ts";
import { Verdict } from "../../core/verdict.ts";
import { DocumentKind } from "../../finance/contracts/kinds.ts";
import { FailureType, ReceiptFields } from "../../finance/contracts/receipt.ts";
import { StatementAnswer, StatementQuestion, Transaction } from "../../finance/contracts/statement.ts";
import type { Trace } from "../../loop/contracts/trace.ts";

export const MAX_DOCUMENT_BYTES = 25 * 1024 * 1024;
export const MAX_PDF_PAGES = 500;
export const MAX_RECEIPT_CHARACTERS = 200_000;

export const DocumentStatus = z.enum(["queued", "running", "posted", "held", "failed"]);
export type DocumentStatus = z.infer<typeof DocumentStatus>;

/** `no_executor`: it waits for one that is down, or not configured. */
export const ReasonCode = z.enum(["voided", "duplicate", "no_executor"]);
export type ReasonCode = z.infer<typeof ReasonCode>;

export const Document = z
  .object({
    id: z.string(),
    entity: z.string(),
    name: z.string(),
    kind: DocumentKind.nullable(),
    account: z.string().nullable(),
    status: DocumentStatus,
    reason: z.string().nullable().describe("For people. Its wording may change"),
    reason_code: ReasonCode.nullable(),
    duplicate_of: z.string().nullable().describe("The expense that a held document may duplicate"),
    run_id: z.string().nullable(),
    verdict: Verdict.nullable(),
    failure_type: z
      .string()
      .nullable()
      .describe(`Such as ${FailureType.options.join(", ")}`),
    fields: ReceiptFields.nullable(),
    transactions: z.array(Transaction).nullable().describe("A statement's rows, or a ledger's dated entries"),
    question: StatementQuestion.nullable().describe("For a held statement or ledger: the answer that would settle it"),
    answer: StatementAnswer.nullable(),
    replaced_by: z.array(z.string()).describe("The documents that this one was split into, or joined in"),
    expense_ids: z.array(z.string()),
    corrected: z.boolean(),
    lessons: Learned.shape.lessons
      .optional()
      .describe("Only in the reply to a correction: what it taught of categories and layouts"),
    sha256: z.string(),
    size: z.int(),
    media_type: z.string().nullable(),
    received_at: z.iso.datetime(),
  })
  .meta({ id: "Document" });
export type Document = z.infer<typeof Document>;

/** The row in D1. A statement's rows are a file, and the books alone know a document's expenses. */
export const StoredDocument = Document.omit({ transactions: true, expense_ids: true }).meta({ id: "StoredDocument" });
export type StoredDocument = z.infer<typeof StoredDocument>;

export type NewDocument = Pick<Document, "id" | "entity" | "name" | "kind" | "account" | "sha256" | "size"> &
  Partial<Pick<Document, "media_type">>;

/** Scans have a queue of their own, and so has what a model reads, so that nothing else waits behind either. */
export type Lane = "intake" | "scans" | "model";

/** A queue's message for a small file. It carries a copy, which saves its reader a trip to the file store. */
export interface Parcel {
  id: string;
  bytes: Uint8Array;
}

export interface ClaimedDocument extends StoredDocument {
  /** Its file, if that came with the message. */
  bytes?: Uint8Array;
  attempts: number;
  /** Its kind, its answer or its date order changed once it was posted, so the books may hold an older reading. */
  reclassified: boolean;
  /** Its last reading rested on a learned rule. */
  by_rule: boolean;
}

export type Reading = Pick<
  Document,
  | "id"
  | "kind"
  | "status"
  | "reason"
  | "reason_code"
  | "duplicate_of"
  | "run_id"
  | "verdict"
  | "failure_type"
  | "fields"
  | "media_type"
  | "question"
  | "replaced_by"
> & { search_text?: string; rests_on?: string[] | undefined };

/** What a person can change about a document, after which it is read again. */
export type DocumentChange = Partial<Pick<Document, "kind" | "account" | "answer" | "replaced_by">>;

/** Puts a claimed document back in line. */
export interface Deferral {
  id: string;
  lane: Lane;
  reason: string | null;
  reason_code?: ReasonCode;
  /** Null when it waits for configuration: then it is not pending, and is looked at again now and then. */
  delay_seconds: number | null;
  /** With it, the next lane finds the text that was kept, and does not read a picture again. */
  media_type?: string | null;
  attempts: number;
}

export const DocumentFilter = z.object({
  status: DocumentStatus.optional(),
  kind: DocumentKind.optional(),
  order: z.enum(["newest"]).optional().describe("Latest first; otherwise oldest first"),
  q: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("Words in the name, the vendor, or the text of a filed document; or its total"),
});
export type DocumentFilter = z.infer<typeof DocumentFilter>;

export interface Documents {
  /** Records the document and queues it. False when it was already there. */
  add(document: NewDocument, bytes?: Uint8Array): Promise<boolean>;
  get(id: string): Promise<StoredDocument | null>;
  /** In one query. An unknown id is left out. */
  getAll(ids: string[]): Promise<StoredDocument[]>;
  /** With `stuck`, only those that have a reason, and that nobody has voided. */
  list(
    entity: string,
    query: PageQuery & DocumentFilter & { stuck?: true },
  ): Promise<Page<StoredDocument & { seq: number }>>;
  /** Where the files of these documents are kept, in one query. An unknown id is left out. */
  stored(ids: string[]): Promise<Pick<Document, "id" | "entity" | "name" | "sha256">[]>;
  /** With `untried`, it leaves those on which an earlier attempt was spent. */
  claim(ids: string[], lane: Lane, lease: string, only?: { untried: boolean }): Promise<ClaimedDocument[]>;
  /**
   * One write for a whole batch. A document whose lease was taken away in the meantime is left alone. The same write
   * queues the `outdated` ones, so that the work never looks finished in between. Gives those left alone.
   */
  settle(
    lease: string,
    batch: { readings: Reading[]; deferrals: Deferral[]; traces: Trace[]; outdated?: string[] },
  ): Promise<string[]>;
  /** Records a person's decision, and takes the lease from any reading under way. */
  markCorrected(id: string, fields: ReceiptFields): Promise<void>;
  /** Shows it as failed, so that only a retry reads it again. */
  markVoided(id: string, reason: string): Promise<void>;
  /** Makes the change and queues the document. False, with nothing changed, while it is being read. */
  change(id: string, change: DocumentChange): Promise<boolean>;
  /** Queues held documents again, one held or failed document, or `outdated` ones, posted or held. Gives how many. */
  reread(which: { id: string } | { outdated: string[] } | { entity?: string; held?: string[] }): Promise<number>;
  /** The posted, uncorrected documents that rest on a rule whose key is not among these. */
  postedWithout(entity: string, rules: string[]): Promise<Pick<Document, "id" | "name">[]>;
  /** The runs of a sample of posted receipts that nobody corrected. */
  uncorrectedRuns(limit: number): Promise<string[]>;
  entities(): Promise<string[]>;
  /** Queues at once the documents that wait for a model's configuration or budget. */
  wake(): Promise<void>;
  sweep(options: { restarted: boolean }): Promise<void>;
  pending(): Promise<number>;
}

/** Files are stored by content, so a reference cannot go dead because something was moved or renamed. */
export const fileKey = (sha256: string): string => `files/${sha256}`;
export const rowsKey = (documentId: string): string => `rows/${documentId}.json`;

export interface PageFile {
  bytes: Uint8Array;
  media_type: string;
}

/** Cuts and joins scans. Each refuses, with the cause, a file that it cannot use. */
export interface Pages {
  count(pdf: Uint8Array): Promise<number>;
  /** One PDF for each list of page numbers, which count from 1. */
  split(pdf: Uint8Array, parts: number[][]): AsyncIterable<Uint8Array>;
  join(files: PageFile[]): Promise<Uint8Array>;
}

/** One that waits for a service has a reason, and a person need not wait with it. */
export const isBeingRead = ({ status, reason }: StoredDocument): boolean =>
  status === "running" || (status === "queued" && !reason);

export const isVoided = ({ reason_code }: StoredDocument): boolean => reason_code === "voided";

export const TOO_LONG = `It has over ${MAX_RECEIPT_CHARACTERS.toLocaleString("en-US")} characters of text, which is more than a receipt or an invoice.`;
