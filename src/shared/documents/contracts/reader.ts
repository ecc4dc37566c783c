import type { Mail } from "../../agents/manager/contracts/channels.ts";
import type { ImportRow } from "../../books/contracts/exchange.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DateOrder } from "../../core/time.ts";
import type { LedgerReading, StatementOptions, StatementReading } from "../../finance/contracts/statement.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import type { Pages } from "./documents.ts";
import type { Extraction } from "./extraction.ts";

export type ImportOptions = {
  /** The order that the books know. */
  date_order: DateOrder | null;
  /** The order that was given for this file. */
  answered?: DateOrder | undefined;
  currency: string;
  today: string;
};

export type ImportTable = { rows: ImportRow[]; ignored: string[] };

/** The reader was ended, because the file took more time or memory than it may. */
export class OverBudget extends Refusal {
  constructor(detail: string) {
    super(422, detail);
  }
}

/** Opens files where they cannot stop the server. Any call may throw `OverBudget`. */
export interface Reader {
  extractText(bytes: Uint8Array): Promise<Extraction>;
  decodeText(bytes: Uint8Array): Promise<string>;
  /** Null when it is damaged or too large. */
  docxText(bytes: Uint8Array): Promise<string | null>;
  /** Refuses what is not a message. */
  readMail(raw: Uint8Array): Promise<Mail>;
  readStatement(text: DocumentText, options: StatementOptions): Promise<StatementReading>;
  readLedger(text: DocumentText, options: StatementOptions): Promise<LedgerReading>;
  readExpenses(text: DocumentText, options: ImportOptions): Promise<ImportTable>;
  pages: Pages;
}
