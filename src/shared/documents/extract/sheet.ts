import { strToU8, type Unzipped, unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import readXlsxFile from "read-excel-file/universal";
import { utcDay } from "../../core/time.ts";
import { standalone } from "../../finance/contracts/text.ts";
import type { Extraction } from "../contracts/executor.ts";
import { type Unreadable, unreadable } from "../contracts/executor.ts";
import { cellsSpanned, formattedCurrency, hasEndlessTag, odsCellsSpanned, readOdsFile } from "./sheet-xml.ts";

/** The XML is in memory several times over while it is read, and a Worker has 128 MB. */
export const MAX_UNPACKED_BYTES = 20 * 1024 * 1024;
/** One character outside Latin-1 doubles its whole part in memory. */
const MAX_WIDE_BYTES = 14 * 1024 * 1024;
const MAX_CELLS = 3_000_000;
/** Cells share their strings, so a small workbook can hold far more text than it unpacks to. */
const MAX_CHARACTERS = 25_000_000;
const TOO_LONG = "The workbook's cells hold over 25 million characters.";
const AS_CSV = "Save its transactions as CSV.";
const TOO_WIDE =
  "The workbook's sheets span over 3 million cells. Clear any stray cell far below or beside the table, or save it as CSV.";
const DAMAGED = "The workbook is damaged or cut off. Save it again, as XLSX or CSV.";

type Workbook = { sheets: Promise<{ data: unknown[][] }[]>; currency: string | null };

function cellText(value: unknown): string {
  // The library gives the cell's own day and time as UTC.
  if (value instanceof Date) return utcDay(value.getTime() + 500);
  // A sum of cents carries float noise; eight decimals are below any amount and above the noise.
  if (typeof value === "number") return String(Number(value.toFixed(8)));
  return standalone(String(value ?? "").replace(/\s+/g, " "));
}

/** The workbook's XML parts, or null past the limit. */
function unpacked(bytes: Uint8Array): Unzipped | null {
  let size = 0;
  const parts = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (!/\.(?:xml|rels)$/.test(name)) return false;
      size += originalSize;
      return size <= MAX_UNPACKED_BYTES;
    },
  });
  return size <= MAX_UNPACKED_BYTES ? parts : null;
}

/** In UTF-8 such a character starts with a byte past this one. */
const isWide = (xml: Uint8Array): boolean => xml.some((byte) => byte > 0xc3);

/** Its sheets, or why not. It does not await, which would keep two more copies of the XML in memory meanwhile. */
function readWorkbook(bytes: Uint8Array): Workbook | Unreadable {
  const parts = unpacked(bytes);
  if (!parts) return unreadable("The workbook unpacks to over 20 MB.", AS_CSV);
  if (Object.values(parts).reduce((sum, xml) => sum + (isWide(xml) ? xml.length : 0), 0) > MAX_WIDE_BYTES) {
    return unreadable("The workbook unpacks to over 14 MB with characters outside Latin-1.", AS_CSV);
  }
  if (Object.entries(parts).some(([name, xml]) => name.includes("worksheets/") && hasEndlessTag(xml)))
    return unreadable(DAMAGED);
  // Only an ODS file has this part.
  const content = parts["content.xml"];
  const cells = content
    ? odsCellsSpanned(content)
    : Object.values(parts).reduce((sum, xml) => sum + cellsSpanned(xml), 0);
  if (Number.isNaN(cells)) return unreadable(DAMAGED);
  if (cells > MAX_CELLS) return unreadable(TOO_WIDE);
  const currency = formattedCurrency(parts);
  if (content) {
    const mimetype = strToU8("application/vnd.oasis.opendocument.spreadsheet");
    return { sheets: readOdsFile(zipSync({ mimetype, "content.xml": content }, { level: 0 })), currency };
  }
  // Stored plain, since the library would inflate in a thread, which workerd lacks.
  return { sheets: readXlsxFile(zipSync(parts, { level: 0 })), currency };
}

function charactersIn(sheets: { data: unknown[][] }[]): number {
  let count = 0;
  for (const { data } of sheets) {
    for (const row of data) for (const cell of row ?? []) if (typeof cell === "string") count += cell.length;
  }
  return count;
}

const ROWS_AT_A_TIME = 1_000;

const isTransaction = (cells: string[]): boolean =>
  cells.some((cell) => /^(?:\d{1,4}[-/. ]\w{1,9}[-/. ]\d|\p{L}{3,9} \d\d?,|[34]\d{4}$|20\d{6}$)/u.test(cell)) &&
  cells.some((cell) => /^[^\p{L}\d]{0,3}\d[\d.,' ]*\D{0,4}$/u.test(cell));

/** The sheets that hold transactions, as lines of tab-separated cells. In the first, line N is the sheet's row N. */
export async function extractSheet(bytes: Uint8Array, media_type: string): Promise<Extraction> {
  let sheets: string[][][];
  let currency: string | null;
  try {
    const read = readWorkbook(bytes);
    if ("outcome" in read) return { media_type, ...read };
    currency = read.currency;
    const tables = await read.sheets;
    if (charactersIn(tables) > MAX_CHARACTERS) return { media_type, ...unreadable(TOO_LONG, AS_CSV) };
    // Emptied as it is copied, or the table would be in memory twice.
    sheets = tables.map(({ data }) =>
      Array.from({ length: data.length }, () => data.pop()?.map(cellText) ?? []).reverse(),
    );
  } catch {
    return { media_type, ...unreadable(DAMAGED) };
  }
  const ranked = sheets
    .filter((rows) => rows.length > 0)
    .map((rows) => ({
      rows,
      count: rows.filter(isTransaction).length,
      above: rows[rows.findIndex(isTransaction) - 1]?.join(),
    }));
  const best = ranked.toSorted((left, right) => right.count - left.count)[0];
  if (!best) return { media_type, ...unreadable("The workbook is blank. Check that it is the right one.") };
  // A workbook with a sheet for each month has the same headings on all of them.
  const rows = ranked
    .filter((sheet) => sheet === best || (best.above && sheet.above === best.above))
    .flatMap((sheet) => sheet.rows);
  const lines: string[] = [];
  // The library adds cell to cell, and until that string is read it takes several times the memory of its text.
  for (let start = 0; start < rows.length; start += ROWS_AT_A_TIME) {
    lines.push(
      ...Papa.unparse(rows.slice(start, start + ROWS_AT_A_TIME), { delimiter: "\t", newline: "\n" }).split("\n"),
    );
  }
  lines.push("");
  const numbered = lines.map((text) => ({ text, page: 1 }));
  return { media_type, outcome: "text", text: { source: "text", lines: numbered, ...(currency && { currency }) } };
}
