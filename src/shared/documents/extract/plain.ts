import { decodeText } from "../../core/platform/decode.ts";
import { listKind } from "../../finance/classify.ts";
import { MAX_STATEMENT_ROWS } from "../../finance/contracts/statement.ts";
import type { TextLine } from "../../finance/contracts/text.ts";
import { linesFromJson, looksLikeJson, splitLines } from "../../finance/receipt/json.ts";
import { type ExportFormat, exportFormat } from "../../finance/statement/formats.ts";
import { parseTable } from "../../finance/statement/table.ts";
import { type Extraction, type Unreadable, unreadable } from "../contracts/executor.ts";
import { refuseText } from "./unread-formats.ts";

// A bank's export as lines, within limits that keep its reading inside a Worker's 128 MB.

/** OFX spends up to ten lines on a row. */
const MAX_LINES = 1_000_000;
/** Titles, totals and pending rows are filled lines too. */
const MAX_FILLED_LINES = 2 * MAX_STATEMENT_ROWS;
const MAX_FILLED_CELLS = 2_000_000;
/** One character outside Latin-1 doubles the whole text in memory, which leaves a long one less room for its lines. */
const WIDE = { characters: 16_000_000, lines: 150_000 };
const LINES_REMEMBERED = 1_000;

const tooMuch = (what: string): Unreadable => unreadable(`The file has over ${what}. Download it in shorter periods.`);
const written = (count: number): string => count.toLocaleString("en-US");

function* eachLine(text: string): Generator<string> {
  let start = 0;
  for (const { 0: end, index } of text.matchAll(/\r\n?|\n/g)) {
    yield text.slice(start, index);
    start = index + end.length;
  }
  yield text.slice(start);
}

function filledCells(line: string): number {
  const cell = /[\p{L}\d][^,;\t|]*/gu;
  let count = 0;
  while (cell.test(line)) count++;
  return count;
}

/** Empty lines and leading tabs are kept: without them, columns shift and line numbers are not the file's. */
export function exportLines(whole: string, { isTable }: { isTable: boolean }): TextLine[] | Unreadable {
  const lines: TextLine[] = [];
  const isWide = whole.length > WIDE.characters && /[\u0100-\uffff]/.test(whole);
  const filled = { lines: 0, cells: 0 };
  // Half of an OFX file's lines are the same few tags, and they share one object.
  const recent = new Map<string, TextLine>();
  for (const raw of eachLine(whole)) {
    // By the line, since one such code would otherwise copy the whole file.
    const text = raw.replace(COLOURS, "").replaceAll("\u001a", "").replaceAll("\0", "");
    const cells = isTable ? filledCells(text) : 0;
    const line = (cells === 0 && recent.get(text)) || { text, page: 1 };
    if (recent.size >= LINES_REMEMBERED) recent.clear();
    if (cells === 0) recent.set(text, line);
    else filled.lines++;
    filled.cells += cells;
    if (lines.push(line) > MAX_LINES) return tooMuch("a million lines");
    if (isWide && lines.length > WIDE.lines) {
      return tooMuch(`${written(WIDE.lines)} lines and 16 million characters, some of them outside Latin-1`);
    }
    if (filled.cells > MAX_FILLED_CELLS) return tooMuch(`${written(MAX_FILLED_CELLS)} filled cells`);
    if (filled.lines > MAX_FILLED_LINES) {
      return tooMuch(
        `${written(MAX_FILLED_LINES)} filled lines, and a statement may have ${written(MAX_STATEMENT_ROWS)} rows`,
      );
    }
  }
  return lines;
}

export const MAX_TEXT_BYTES = 2 * 1024 * 1024;
export const MAX_EXPORT_BYTES = 25 * 1024 * 1024;
const SAMPLE_BYTES = 4_096;
const HEAD_CHARACTERS = 32_768;
const LINE_END = /\r\n?|\n/;
/** Text copied from a terminal has them, and without its escape `[32m` would join the number after it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with one
const COLOURS = /\u001b\[[\d;]{0,40}m/g;
/** JSON copied from a chat or kept by hand has a code fence or comments. No line of JSON itself begins so. */
const AROUND_JSON = /^[ \t]{0,40}(?:```|~~~|\/\/|#).*/gm;
const PRINTED_LINE_END = /\f?(?:\r\n?|\n)\f?|[\f\u2028\u2029]/;

/** A till's printer leaves a few control codes in a saved receipt; in binary data they are one character in ten. */
function isBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES);
  const controls = sample.match(/[^\P{Cc}\s]|\ufffd/gu)?.length ?? 0;
  return controls > 2 && controls > sample.length * 0.05;
}

const numbered = (lines: string[]): TextLine[] => lines.map((text) => ({ text, page: 1 }));

function exportForm(text: string): ExportFormat | "table" | null {
  const head = { source: "text" as const, lines: numbered(text.slice(0, HEAD_CHARACTERS).split(LINE_END)) };
  return exportFormat(head) ?? (parseTable(head)?.some(({ cells }) => cells.length >= 3) ? "table" : null);
}

/** Plain text, a bank's export or JSON; null when the bytes are neither. */
export function extractPlain(bytes: Uint8Array): Extraction | null {
  const tooLong = bytes.length > MAX_TEXT_BYTES;
  const decoded = decodeText(bytes.length > MAX_EXPORT_BYTES ? bytes.subarray(0, SAMPLE_BYTES) : bytes);
  const text = (tooLong ? decoded.slice(0, MAX_TEXT_BYTES) : decoded).replace(COLOURS, "");
  if (isBinary(text)) return null;
  const refusal = refuseText(text.slice(0, HEAD_CHARACTERS));
  if (refusal) return { media_type: "text/plain", ...refusal };
  const json = tooLong ? text : text.replace(AROUND_JSON, "");
  const media_type = looksLikeJson(json) ? "application/json" : "text/plain";
  const form = media_type === "text/plain" && exportForm(text);
  if (form) {
    const lines =
      bytes.length > MAX_EXPORT_BYTES
        ? unreadable("The file has over 25 MB. Download it in shorter periods.")
        : exportLines(decoded, { isTable: form === "table" });
    if (!Array.isArray(lines)) return { media_type, ...lines };
    return { media_type, outcome: "text", text: { source: "text", lines } };
  }
  if (tooLong)
    return { media_type, ...unreadable("The file has over 2 MB of text.", "Send one receipt in each file.") };
  if (media_type === "application/json") {
    const read = linesFromJson(json);
    if ("reason" in read) return { media_type, ...unreadable(read.reason) };
    return { media_type, outcome: "text", text: { source: read.source, lines: numbered(read.lines) } };
  }
  const lines = splitLines(text);
  if (lines.length === 0) return { media_type, ...unreadable("The file is blank. Check that it is the right one.") };
  const compact = { source: "text" as const, lines: numbered(lines) };
  if (listKind(compact) === null) return { media_type, outcome: "text", text: compact };
  // A hold names a line of a statement or a ledger by its number, which has to be the one that an editor shows.
  const whole = text.split(PRINTED_LINE_END).map((line) => line.replace(/[^\P{Cc}\t]|[\u200b\ufeff]/gu, ""));
  return { media_type, outcome: "text", text: { source: "text", lines: numbered(whole) } };
}
