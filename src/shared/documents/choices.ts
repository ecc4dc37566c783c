// The two ways in which a document can be read, each shown on one of its own dates or amounts.

import { DateOrder } from "../core/time.ts";
import type { TwoWayDate } from "../finance/contracts/receipt.ts";
import type { StatementAnswer, StatementOptions } from "../finance/contracts/statement.ts";
import type { DocumentText } from "../finance/contracts/text.ts";
import { receiptFinding } from "../finance/receipt/reading.ts";
import { asksOnlyOrder } from "../finance/receipt/verdict.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { StoredDocument } from "./contracts/documents.ts";
import { activeRevision } from "./contracts/first-wrapper.ts";
import { ReceiptTask, todayOf } from "./contracts/reading.ts";
import { type RowReading, readRemembering } from "./intake/layout.ts";
import { textOfDocument } from "./intake/text.ts";

/** A page reads the file up to seven times for this, so a long one is asked about without an example. */
const MAX_LINES = 3_000;
/** A picture's or a PDF's text is kept, but any other file is opened again. */
const MAX_OPENED_BYTES = 500_000;

export const EITHER_OR = {
  money_out: ["negative", "positive"],
  date_order: DateOrder.options,
  decimal: [".", ","],
} as const;
export type EitherOr = keyof typeof EITHER_OR;

/** Money out is negative. */
export type ExampleRow = { date: string | null; amount_cents: number; line: number | null };

export interface Choice {
  field: EitherOr;
  /** The first row that the answer changes, as the file prints it. */
  printed: string;
  options: { value: string; row: ExampleRow; current: boolean }[];
}

function rowsOf(reading: RowReading): ExampleRow[] {
  if ("entries" in reading) return reading.entries.map((entry) => ({ ...entry, amount_cents: -entry.amount_cents }));
  return ("statement" in reading && reading.statement?.rows) || [];
}

const alike = (one: ExampleRow, other: ExampleRow | undefined): boolean =>
  one.date === other?.date && one.amount_cents === other.amount_cents;

async function shortText(services: DocumentsDeps, document: StoredDocument): Promise<DocumentText | null> {
  const isKept = /^image\/|\/pdf$/.test(document.media_type ?? "");
  if (!isKept && document.size > MAX_OPENED_BYTES) return null;
  // A missing file is the viewer's to report, and the question can be answered without it.
  const result = await textOfDocument(services, document, { ocr: false }).catch(() => null);
  return result?.outcome === "text" && result.text.lines.length <= MAX_LINES ? result.text : null;
}

/** Of `fields`, those whose answer changes the rows of a statement or a ledger. Null when the file is too long to try. */
export async function rowChoices(
  services: DocumentsDeps,
  document: StoredDocument,
  fields: EitherOr[],
): Promise<Choice[] | null> {
  const text = await shortText(services, document);
  if (!text) return null;
  const books = services.books(document.entity);
  const [directory, revision] = await Promise.all([books.directory(), activeRevision(services)]);
  const desk = { books, directory, revision, today: todayOf(services.now()) };
  const read = (options: StatementOptions): Promise<RowReading> =>
    document.kind === "moms_ledger" ? services.readLedger(text, options) : services.readStatement(text, options);
  const rowsWith = async (given: StatementAnswer): Promise<ExampleRow[]> =>
    rowsOf((await readRemembering(desk, document, read, { ...document.answer, ...given })).reading);

  const now = document.status === "posted" ? await rowsWith({}) : [];
  const choices: Choice[] = [];
  for (const field of fields) {
    const values = EITHER_OR[field];
    const [ones, others] = [await rowsWith({ [field]: values[0] }), await rowsWith({ [field]: values[1] })];
    const at = ones.findIndex((row, index) => row.line === others[index]?.line && !alike(row, others[index]));
    const rows = [ones[at], others[at]].filter((row) => row !== undefined);
    if (rows.length < 2) continue;
    const options = rows.map((row, side) => ({ value: values[side] ?? "", row, current: alike(row, now[at]) }));
    choices.push({ field, printed: text.lines[rows[0]?.line ?? -1]?.text.slice(0, 200) ?? "", options });
  }
  return choices;
}

/** The date of a receipt that is held for its order of day and month, and for nothing else. */
export async function openDate(
  services: DocumentsDeps,
  { run_id, status, entity }: StoredDocument,
): Promise<TwoWayDate | null> {
  const [trace] = status === "held" && run_id ? await services.traces.get([run_id]) : [];
  if (!trace || !asksOnlyOrder(trace.judgement)) return null;
  const directory = await services.books(entity).directory();
  return receiptFinding(ReceiptTask.parse(trace.input), directory, [], todayOf(services.now())).example;
}
