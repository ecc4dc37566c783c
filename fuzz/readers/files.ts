import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { readCases } from "../../src/cli/commands/loop/case-file.ts";
import { readLabels } from "../../src/cli/eval/labels.ts";
import { bindCell, parseRows } from "../../src/shared/backup/cells.ts";
import { MAX_DOCUMENT_BYTES } from "../../src/shared/documents/contracts/documents.ts";
import { docxText } from "../../src/shared/documents/extract/docx.ts";
import { extractText } from "../../src/shared/documents/extract/index.ts";
import { MAX_TEXT_BYTES } from "../../src/shared/documents/extract/plain.ts";
import { MAX_UNPACKED_BYTES } from "../../src/shared/documents/extract/sheet.ts";
import { readMail } from "../../src/shared/documents/mail/read.ts";
import type { Reader } from "../audit.ts";
import { E_INVOICES } from "../samples/e-invoices.ts";
import { CAMT, MT940, ODS_ROWS, odsFile, QIF } from "../samples/exports.ts";
import {
  BACKUP_ROWS,
  CASE_FILES,
  LABEL_FILES,
  MESSAGES,
  PAGES,
  PDFS,
  SHEETS,
  WORD_BODIES,
  WORKBOOK,
} from "../samples/files.ts";
import { JSON_RECEIPTS, OFX, RECEIPTS, TABLES } from "../samples/paperwork.ts";

const zipped = (parts: Record<string, string>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), {
    level: 0,
    mtime: "2025-03-18",
  });

const workbook = (sheet: string): Uint8Array => zipped({ ...WORKBOOK, "xl/worksheets/sheet1.xml": sheet });
const extracted = (text: string): unknown => extractText(Buffer.from(text));

async function labels(text: string): Promise<unknown> {
  const folder = mkdtempSync(join(tmpdir(), "mazda-fuzz-"));
  try {
    writeFileSync(join(folder, "labels.jsonl"), text);
    return (await readLabels(join(folder, "labels.jsonl"))).map(({ date, total_cents }) => ({ date, total_cents }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The command prints a plain Error as it is. A TypeError or a RangeError would be a slip of ours. */
const refuses = (error: Error): boolean => error.constructor === Error;

export const FILE_READERS: Reader[] = [
  {
    name: "text",
    samples: [...RECEIPTS, ...JSON_RECEIPTS, ...TABLES, ...OFX, ...QIF, ...MT940, ...CAMT],
    limit: MAX_DOCUMENT_BYTES,
    read: extracted,
  },
  {
    name: "bytes",
    samples: [
      workbook(SHEETS.join()),
      Buffer.from(`\ufeff${RECEIPTS[2]}`, "utf16le"),
      Buffer.from(RECEIPTS.join(), "latin1"),
    ].map((bytes) => Buffer.from(bytes).toString("latin1")),
    limit: MAX_DOCUMENT_BYTES,
    read: (text) => extractText(Buffer.from(text, "latin1")),
  },
  { name: "html", samples: PAGES, limit: 10 * 1024 * 1024, read: extracted },
  { name: "e-invoice", samples: E_INVOICES, limit: 10 * 1024 * 1024, read: extracted },
  { name: "eml", samples: MESSAGES, limit: MAX_DOCUMENT_BYTES, read: extracted },
  { name: "pdf", samples: PDFS, limit: MAX_TEXT_BYTES, read: extracted },
  { name: "ods", samples: ODS_ROWS, limit: MAX_UNPACKED_BYTES, read: (rows) => extractText(odsFile(rows)) },
  { name: "xlsx", samples: SHEETS, limit: MAX_UNPACKED_BYTES, read: (sheet) => extractText(workbook(sheet)) },
  {
    name: "docx",
    samples: WORD_BODIES,
    limit: MAX_UNPACKED_BYTES,
    read: (body) => docxText(zipped({ "word/document.xml": body })),
  },
  { name: "mail", samples: MESSAGES, limit: MAX_DOCUMENT_BYTES, read: (text) => readMail(Buffer.from(text)) },
  {
    name: "cases",
    samples: CASE_FILES,
    limit: MAX_TEXT_BYTES,
    read: async (text) => (await readCases(text)).length,
    refuses,
  },
  {
    name: "unlabelled-cases",
    samples: CASE_FILES,
    limit: MAX_TEXT_BYTES,
    read: async (text) =>
      (await readCases(text, { unlabelled: true, variables: ["question", "customer_name"] })).length,
    refuses,
  },
  {
    name: "backup-rows",
    samples: BACKUP_ROWS,
    limit: MAX_TEXT_BYTES,
    read: (text) => parseRows(text).map((row) => row.map((cell) => bindCell(cell))),
  },
  { name: "labels", samples: LABEL_FILES, limit: MAX_TEXT_BYTES, read: labels, refuses },
];
