import type { ImportTable, TableOptions } from "../../books/contracts/exchange.ts";
import { Refusal } from "../../core/refusal.ts";
import type { LedgerReading, StatementOptions, StatementReading } from "../../finance/contracts/statement.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import type { Pages } from "./documents.ts";
import type { Extraction } from "./executor.ts";

export type MailFile = { name: string; bytes: Uint8Array };

/** Addresses are in lower case. */
export interface Mail {
  /** Null unless it names exactly one. */
  from: string | null;
  subject: string;
  message_id: string | null;
  /** Of earlier messages, oldest first. */
  references: string[];
  /** What the sender wrote, without quoted history or signature. */
  written: string;
  forwarded: string;
  origin: "person" | "automatic" | "bounce";
  /** Cloudflare checked it, and found that it came from the sender's domain. */
  authenticated: boolean;
  attachments: MailFile[];
  /** Pictures that are small or named like a logo, and so more often part of the letterhead than a receipt. */
  ornaments: (MailFile & { isNamedLogo: boolean })[];
  /** `receipt` where its own or its forwarded text is laid out like one, `priced` where it only states an amount. */
  body: "receipt" | "priced" | "other";
}

/** The reader was ended, because the file took more time or memory than it may. */
export class OverBudget extends Refusal {
  constructor(detail: string) {
    super(422, detail);
  }
}

/** Opens files where they cannot stop the server. Any call may throw `OverBudget`. */
export interface Reader {
  extractText(bytes: Uint8Array): Promise<Extraction>;
  /** Null when it is damaged or too large. */
  docxText(bytes: Uint8Array): Promise<string | null>;
  /** Refuses what is not a message. */
  readMail(raw: Uint8Array): Promise<Mail>;
  readStatement(text: DocumentText, options: StatementOptions): Promise<StatementReading>;
  readLedger(text: DocumentText, options: StatementOptions): Promise<LedgerReading>;
  readExpenses(text: DocumentText, options: TableOptions): Promise<ImportTable>;
  pages: Pages;
}

/** Printable ASCII alone, so that one can go back out in a header as it is. */
const MESSAGE_ID = /<[!-;=?-~]{1,250}>/g;

export const messageIds = (header = ""): string[] => header.match(MESSAGE_ID) ?? [];
