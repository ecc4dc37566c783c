import { readChecks } from "./check/read.ts";
import type { DocumentKind } from "./contracts/kinds.ts";
import type { DocumentText } from "./contracts/text.ts";
import { findNoSpending, isListOfNoSpending } from "./kinds/no-spending.ts";
import { isTaxDocument, paperKind } from "./kinds/papers.ts";
import { rowsKind } from "./kinds/rows.ts";
import { isPicturedLedger } from "./ledger/picture.ts";
import { exportFormat } from "./statement/formats.ts";

/** A document says what it is on its first pages. */
const SAMPLE_LINES = 250;
const SAMPLE_WIDTH = 1_000;

function sample({ source, lines }: DocumentText): DocumentText {
  const filled = lines.slice(0, SAMPLE_LINES * 4).filter((line) => line.text.trim() !== "");
  return {
    source,
    lines: filled.slice(0, SAMPLE_LINES).map((line) => ({ ...line, text: line.text.slice(0, SAMPLE_WIDTH) })),
  };
}

const listKinds = new WeakMap<DocumentText, DocumentKind | null>();

/** The kind of a statement or a ledger; null for any other document. Extraction asks, and then intake asks again. */
export function listKind(text: DocumentText): DocumentKind | null {
  if (!listKinds.has(text)) listKinds.set(text, rowsKind(sample(text)));
  return listKinds.get(text) ?? null;
}

/** The kind of a document that came with none, from its content alone. */
export function classify(text: DocumentText, organisation?: string): DocumentKind {
  if (exportFormat(text)) return "statement";
  const texts = sample(text).lines.map((line) => line.text.replaceAll("\u00a0", " "));
  if (text.source === "json") return paperKind(texts) === "invoice" ? "invoice" : "receipt";
  const checks = readChecks(text, organisation);
  if (checks.length > 0) return checks.some(({ kind }) => kind === "written") ? "moms_ledger" : "other";
  const listed = isPicturedLedger(sample(text)) ? "moms_ledger" : listKind(text);
  if (listed) return isListOfNoSpending(texts) ? "other" : listed;
  if (isTaxDocument(texts)) return "tax_document";
  return findNoSpending(texts.join("\n"), organisation)?.sure ? "other" : paperKind(texts, text.source === "ocr");
}
