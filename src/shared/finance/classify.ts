import type { DocumentKind } from "../contracts/documents.ts";
import type { DocumentText } from "../contracts/text.ts";
import { isTaxDocument, paperKind } from "./kinds/papers.ts";
import { rowsKind } from "./kinds/rows.ts";
import { isOfx } from "./statement/ofx.ts";

/** A document says what it is on its first pages. */
const SAMPLE_LINES = 250;
const SAMPLE_WIDTH = 1_000;

/** The kind of a document that came with none, from its content alone. */
export function classify(text: DocumentText): DocumentKind {
  if (isOfx(text)) return "statement";
  const lines = text.lines.slice(0, SAMPLE_LINES).map((line) => ({ ...line, text: line.text.slice(0, SAMPLE_WIDTH) }));
  const texts = lines.map((line) => line.text);
  if (text.source === "json") return paperKind(texts) === "invoice" ? "invoice" : "receipt";
  return (
    rowsKind({ source: text.source, lines }) ??
    (isTaxDocument(texts) ? "tax_document" : paperKind(texts, text.source === "ocr"))
  );
}
