import { extractText } from "../../src/shared/documents/extract/index.ts";
import { classify } from "../../src/shared/finance/classify.ts";
import type { StatementOptions, StatementReading } from "../../src/shared/finance/contracts/statement.ts";
import { readStatement } from "../../src/shared/finance/statement/read.ts";
import { answering } from "./paper.ts";

/** Reads a file as intake does, and fails where intake would not take it for a statement. */
export async function readExport(
  file: string | Uint8Array,
  options: Partial<StatementOptions> = {},
): Promise<StatementReading> {
  const extracted = await extractText(Buffer.from(file));
  if (extracted.outcome !== "text") throw new Error(`It has no text: ${JSON.stringify(extracted)}`);
  const kind = classify(extracted.text);
  if (kind !== "statement") throw new Error(`It was taken for a ${kind}.`);
  return readStatement(extracted.text, { ...answering(), ...options });
}

/** The outcome or its question, then each row as its date, its cents and its description. */
export function summary(reading: StatementReading): string[] {
  if (reading.outcome === "unreadable") return [reading.reason];
  const rows = (reading.statement?.rows ?? []).map((row) => `${row.date} ${row.amount_cents} ${row.description}`);
  return [reading.outcome === "held" ? reading.question : "read", ...rows];
}

export const SIGNED = "Date,Description,Amount";

/** A table whose rows are given a day each, from 13 January 2026. */
export const table = (head: string, ...rows: string[]): string =>
  `${[head, ...rows.map((row, at) => `1/${13 + at}/26,${row}`)].join("\n")}\n`;
