// The reader's side: all that is done with a file whose cost cannot be told from its size.

import type { ImportTable, TableOptions } from "../../books/contracts/exchange.ts";
import { isRefusal, type RefusalStatus } from "../../core/refusal.ts";
import type { LedgerReading, StatementOptions, StatementReading } from "../../finance/contracts/statement.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import type { PageFile } from "../contracts/documents.ts";
import type { Extraction } from "../contracts/executor.ts";
import type { Mail } from "../contracts/reader.ts";
import { decode, encode } from "./wire.ts";

const operations = {
  extractText: async (bytes: Uint8Array): Promise<Extraction> =>
    (await import("../extract/index.ts")).extractText(bytes),
  docxText: async (bytes: Uint8Array): Promise<string | null> => (await import("../extract/docx.ts")).docxText(bytes),
  readMail: async (raw: Uint8Array): Promise<Mail> => (await import("../mail/read.ts")).readMail(raw),
  countPages: async (pdf: Uint8Array): Promise<number> => (await import("../extract/pages.ts")).countPages(pdf),
  splitPages: async (pdf: Uint8Array, parts: number[][]): Promise<Uint8Array[]> =>
    (await import("../extract/pages.ts")).splitPages(pdf, parts),
  joinPages: async (files: PageFile[]): Promise<Uint8Array> => (await import("../extract/pages.ts")).joinPages(files),
  readStatement: async (text: DocumentText, options: StatementOptions): Promise<StatementReading> =>
    (await import("../../finance/statement/read.ts")).readStatement(text, options),
  readLedger: async (text: DocumentText, options: StatementOptions): Promise<LedgerReading> =>
    (await import("../../finance/ledger/read.ts")).readLedger(text, options),
  readExpenses: async (text: DocumentText, options: TableOptions): Promise<ImportTable> =>
    (await import("../../books/exchange/read.ts")).readExpenses(text, options),
};

export type Operations = typeof operations;
export type Call = { name: keyof Operations; input: unknown[] };
export type Reply = { result: unknown } | { refused: { status: RefusalStatus; detail: string } };

async function run({ name, input }: Call): Promise<Reply> {
  try {
    return { result: await (operations[name] as (...input: unknown[]) => Promise<unknown>)(...input) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { refused: { status: error.status, detail: error.message } };
  } finally {
    // V8 keeps the last string that any pattern matched, which may be the whole file.
    /^/.test("");
  }
}

export async function answer(request: Request): Promise<Response> {
  return new Response(encode(await run(await decode<Call>(request.body as ReadableStream<Uint8Array>))));
}
