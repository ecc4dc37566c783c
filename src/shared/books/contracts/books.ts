import type { z } from "zod";
import type { Call } from "../../core/handler.ts";
import type { Keyed } from "../../core/idempotency.ts";
import type { Operation, Output } from "../../core/operation.ts";
import type { Directory, Settings, SettingsChange } from "../../finance/contracts/directory.ts";
import type { Guess } from "../../finance/contracts/guess.ts";
import type { KindReadBy } from "../../finance/contracts/kinds.ts";
import type { Layout } from "../../finance/contracts/lessons.ts";
import type { DuplicateFinding, ReceiptMarks } from "../../finance/contracts/marks.ts";
import type { ReadingBasis } from "../../finance/contracts/readings.ts";
import type { ReceiptFields } from "../../finance/contracts/receipt.ts";
import type { Replay } from "../../loop/contracts/agent-package.ts";
import type { Case } from "../../loop/contracts/case.ts";
import type { Owing } from "../../work/contracts/failures.ts";
import type { SERVED, SERVED_WITH_DOCUMENTS } from "../operations/index.ts";
import type { BookActions } from "./actions.ts";
import type { Changed, Edited } from "./editing.ts";
import type { BookExchange } from "./exchange.ts";
import type { Candidates, Expense } from "./expenses.ts";
import type { BookGuesses } from "./guesses.ts";
import type { Learned } from "./lessons.ts";
import type { BookClosing } from "./months.ts";
import type { Correction, Displacement, ReadingBooks, References, Refused, RowBooks, Standing } from "./postings.ts";
import type { BookReview } from "./review.ts";
import type { BookWarehouse } from "./warehouse.ts";

export interface Purchase {
  document_id: string;
  kind: KindReadBy<"purchase">;
  fields: ReceiptFields & { date: string; total_cents: number; currency: string };
  marks: ReceiptMarks;
  /** From the document's whole text, which the books do not see. Without it they go by the vendor's name. */
  guess?: Guess;
  /** It was read again on another date order, so a date that no person set gives way to this one. */
  anew?: boolean;
  /** It was posted by a rule that is withdrawn, so all that no person set gives way to this reading. */
  mends?: boolean;
}

/** A purchase as a caller describes it, with no document. */
export interface DuplicateQuery {
  /** The parts of its `id_light`. */
  handle: { vendor_key: string; date: string; amount_cents: number } | null;
  date: string;
  amount_cents: number;
  vendor_key: string | null;
  /** A printed name, or a bank's text. */
  name: string | null;
  currency: string | null;
  /** What an amount with no currency most likely is in. */
  home_currency: string;
  /** The receipt's or the invoice's number, and its time of day. */
  number: string | null;
  time: string | null;
}

export type Posting =
  /** `conflicted`: the purchase already has another receipt, which stays; this one became a review note. */
  | {
      result: "inserted" | "already_attached" | "conflicted";
      expense_id: string;
      /** The expense's references. Null when the posting made it. */
      before: References | null;
      after: References;
      displaced: Displacement[];
      /** Where a lesson gave it its category. */
      taught_category?: string;
    }
  | Refused;

export interface ReceiptCorrection {
  /** The reading with the person's changes laid over it. */
  purchase: Purchase;
  /** What the person vouched for. Only these teach the books anything. */
  labels: Correction;
  /** True when the person named nothing, and the labels are only a copy of the reading. */
  confirms_reading?: boolean;
  /** Those of several labels that only repeat the reading. */
  as_shown?: string[];
  /** The vendor's name as it was read, which becomes an alias when the person names the vendor. */
  printed_vendor: string | null;
  /** Owed to the evidence store. Null when the document had no text to learn from. */
  case: Case | null;
  /** What stands noted of the reading once a person has given its date. Absent when they gave none. */
  basis?: ReadingBasis | null | undefined;
  /** What it shows of where this vendor prints its figures, and the ids of the lessons that it overturns. */
  layouts?: { learn: Layout[]; forget: string[] } | undefined;
  /** The `documentVersion` that it was made from. */
  version?: number;
  actor: string;
}

type Served = typeof SERVED & typeof SERVED_WITH_DOCUMENTS;

/** An operation's path, query and body, as one object. */
type Asked<Op extends Operation> = Call<Op>["params"] & Omit<Call<Op>["query"], "entity"> & Call<Op>["input"];

/** A method for each operation that the books serve, under the operation's name and with its types. */
export type BookOperations = {
  [Name in keyof Served]: Served[Name]["route"] extends `GET ${string}`
    ? (asked: Asked<Served[Name]>) => Promise<Output<Served[Name]>>
    : (asked: Asked<Served[Name]>, actor: string, keyed?: Keyed | null) => Promise<Output<Served[Name]>>;
};

/** One entity's books: their operations, and what the other modules need of them beside those. */
export interface Books
  extends BookOperations,
    BookClosing,
    BookExchange,
    BookGuesses,
    RowBooks,
    ReadingBooks,
    BookWarehouse,
    BookReview,
    Owing,
    BookActions {
  directory(): Promise<Directory>;
  /** Refuses unless these documents are voided, and the books hold no expense or bank row. */
  erase(document_ids: string[]): Promise<void>;
  /** The directory less everything that a holdout case taught. */
  trainDirectory(): Promise<Directory>;
  /** Takes the active wrapper's rules, and brings the rows of open months in line with them. */
  followWrapper(): Promise<void>;
  /** Recent bank rows that nobody corrected, for an experiment to read again. */
  paymentReplays(limit: number): Promise<Replay[]>;
  /** Advice for the judge. A purchase is never a duplicate of its own expense. */
  findDuplicates(purchases: Purchase[]): Promise<DuplicateFinding[]>;
  lookUpDuplicates(query: DuplicateQuery): Promise<DuplicateFinding>;
  /** Decides again about duplicates, in one transaction. Posting a document again changes nothing. */
  postPurchases(purchases: Purchase[]): Promise<Posting[]>;
  standings(document_ids: string[]): Promise<Record<string, Standing>>;
  /** Counts the document's corrections and voidings. Its record shows them all by the time that this answers. */
  documentVersion(document_id: string): Promise<number>;
  /** Null, with nothing changed, when the document is no longer at the correction's `version`. */
  correctReceipt(
    correction: ReceiptCorrection,
  ): Promise<({ fields: ReceiptFields; expense_id: string } & Learned) | null>;
  settings(): Promise<Settings>;
  changeSettings(change: SettingsChange, actor: string): Edited<{ settings: Settings; changed: boolean }>;
  lineItems(id: string): Promise<Expense[]>;
  /** `id` is a row's or an expense's. `words` narrows the search, and lifts its limit on dates. */
  candidates(id: string, words: string): Promise<Candidates>;
  /** Those of the receipts whose exact total a bank row confirms. */
  confirmedByBank(document_ids: string[]): Promise<Record<string, { total_cents: number }>>;
  voidDocument(document_id: string, reason: string, actor: string): Promise<Changed>;
  undo(change_id: string, actor: string): Edited<{ undone: string; action: string; summary: string }>;
}

export type ToolBooks = Pick<Books, "directory" | "lookUpDuplicates">;

/** A verifier as MCP offers it. It throws, with the cause, on input that it cannot use. */
export interface FinanceTool {
  name: string;
  description: string;
  input: z.ZodType;
  run(books: ToolBooks, input: unknown): Promise<Record<string, unknown>>;
}
