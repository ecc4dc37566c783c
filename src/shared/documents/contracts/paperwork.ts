import type { Directory } from "../../finance/contracts/directory.ts";
import type { ReceiptInput } from "../../finance/contracts/receipt.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import type { Picture } from "../../loop/contracts/model.ts";
import type { NewDocument } from "./documents.ts";
import type { Unreadable } from "./executor.ts";
import type { MazdaWorld, Photograph } from "./reading.ts";

export type TextResult = { media_type: string | null } & (
  | { outcome: "text"; text: DocumentText }
  | Unreadable
  | { outcome: "needs_ocr" }
  /** No delay: it waits for configuration. */
  | { outcome: "wait"; reason: string; code?: "no_executor"; retry_after_seconds: number | null }
);

export const plainText = (text: DocumentText): string => text.lines.map((line) => line.text).join("\n");

export function receiptInput(text: DocumentText): ReceiptInput {
  const unsure = text.lines.filter((line) => line.unsure).map((line) => line.text);
  return { text: plainText(text), source: text.source, ...(unsure.length > 0 && { unsure }) };
}

export type Upload = Pick<NewDocument, "entity" | "name" | "kind" | "account" | "media_type"> & { bytes: Uint8Array };

/** What the agents ask of the documents module. */
export interface Paperwork {
  /** Stores a file and queues its reading. */
  receive(upload: Upload): Promise<{ id: string; isNew: boolean }>;
  /** With OCR where it needs that. Nothing is stored. */
  textOf(bytes: Uint8Array): Promise<TextResult>;
  pictures(photograph: Photograph | undefined): Promise<Picture[]>;
  /** What one entity's books know, with the organisation's name. */
  directory(entity: string): Promise<Directory>;
  /** Every entity's: all of it, or only what was not learned from a holdout case. */
  world(view: "directory" | "trainDirectory"): Promise<MazdaWorld>;
  /** Reads again what was read on grounds that no longer hold, and gives how many. */
  reconsider(entity: string): Promise<number>;
}
