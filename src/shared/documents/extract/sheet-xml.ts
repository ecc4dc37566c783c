// What a sheet would cost the workbook library, found before the library is given it.
import { strFromU8, type Unzipped } from "fflate";
import { streamOdsRows } from "hucre/ods";
import { currencyIn } from "../../finance/statement/currency.ts";
import { shared } from "../../finance/statement/outcome.ts";
import { readTags } from "../../finance/tags.ts";

// A cell that shows "€4.50" holds only 4.5. Its currency is in its format.

/** The codes of the formats that an XLSX's cells use. It may define others, such as its author's own currency. */
function usedFormats(styles: Uint8Array): string[] {
  const [codes, used] = [new Map<string, string>(), new Set<string>()];
  let [list, id] = ["", ""];
  readTags([strFromU8(styles)], {
    open(name): void {
      if (/(?:numFmts|Xfs|dxfs)$/.test(name)) list = name;
    },
    attribute(name, value): void {
      if (name === "numFmtId") id = value;
      if (name === "numFmtId" && list.endsWith("cellXfs")) used.add(value);
      if (name === "formatCode" && list.endsWith("numFmts")) codes.set(id, value);
    },
    text: () => {},
    close: () => {},
  });
  // A date's format has letters too, and no place for a digit.
  return [...used].flatMap((each) => codes.get(each) ?? []).filter((code) => code.includes("0.00"));
}

/** The currency that a workbook's amounts are formatted in, where that is one. */
export function formattedCurrency(parts: Unzipped): string | null {
  const { "xl/styles.xml": styles, "content.xml": content } = parts;
  const cells = content ? strFromU8(content).matchAll(/\soffice:currency="([A-Z]{3})"/g) : [];
  const marks = new Set(styles ? usedFormats(styles) : Array.from(cells, ([, code = ""]) => code));
  return shared([...marks].flatMap((mark) => currencyIn(mark.replaceAll("[$", " ")) ?? []));
}

/** No spreadsheet is wider. */
const MAX_COLUMNS = 16_384;

/** One cell may stand for a million by its count of repeats, and the library writes them all out. */
export function odsCellsSpanned(content: Uint8Array): number {
  let [cells, rows, width, filledWidth, repeats, emptyRows] = [0, 1, 0, 0, 1, 0];
  const count = (value: string): number => Math.max(1, Number(value));
  readTags([strFromU8(content)], {
    open(name): void {
      if (name.endsWith("table-row")) [rows, width, filledWidth] = [1, 0, 0];
      if (name.endsWith("table-cell")) repeats = 1;
      if (name.endsWith(":table")) emptyRows = 0;
    },
    attribute(name, value): void {
      if (name === "table:number-rows-repeated") rows = count(value);
      if (name === "table:number-columns-repeated") repeats = count(value);
      if (name === "text:c") cells += count(value);
      if (name.endsWith(":value-type")) filledWidth = Number.POSITIVE_INFINITY;
    },
    text(text): void {
      if (text.trim() !== "") filledWidth = Number.POSITIVE_INFINITY;
    },
    close(name): void {
      if (name.endsWith("table-cell")) width += repeats;
      if (filledWidth === Number.POSITIVE_INFINITY && name.endsWith("table-cell")) filledWidth = width;
      if (width > MAX_COLUMNS) cells = Number.POSITIVE_INFINITY;
      if (!name.endsWith("table-row")) return;
      if (filledWidth > 0) cells += emptyRows + rows * filledWidth;
      emptyRows = filledWidth > 0 ? 0 : emptyRows + rows;
    },
  });
  return cells;
}

/** Each sheet's rows, with the empty ones between them. */
export async function readOdsFile(bytes: Uint8Array): Promise<{ data: unknown[][] }[]> {
  const sheets = new Map<number, unknown[][]>();
  for await (const { sheetIndex = 0, index, values } of streamOdsRows(bytes)) {
    const data = sheets.get(sheetIndex) ?? [];
    data[index] = values;
    sheets.set(sheetIndex, data);
  }
  return [...sheets.values()].map((data) => ({ data }));
}

const PIECE_BYTES = 500_000;
const STEP_BYTES = 16_384;
const MAX_TAG_STEPS = 4;

/** Decoded a piece at a time: the last string that a pattern has searched stays in memory. */
function* rowAndCellTags(xml: Uint8Array): Generator<string> {
  for (let start = 0, end = 0; end >= 0; start = end) {
    end = xml.indexOf("<".charCodeAt(0), start + PIECE_BYTES);
    const piece = strFromU8(xml.subarray(start, end < 0 ? undefined : end));
    for (const [tag] of piece.matchAll(/<(?:\w{1,20}:)?(?:row|c)\s[^<>]*>/g)) yield tag;
  }
}

/**
 * The library fills in every cell above and to the left of the last one, however few of them the file holds.
 * NaN where an address is damaged, which it would take for a far one.
 */
export function cellsSpanned(xml: Uint8Array): number {
  let [rows, filledRows, columns] = [0, 0, 0];
  for (const tag of rowAndCellTags(xml)) {
    const [, letters = "", number = "", rest] = /\sr\s*=\s*["']([A-Z]*)(\d*)([^"']?)/.exec(tag) ?? [];
    if (rest) return Number.NaN;
    rows = Math.max(rows, Number(number));
    // A cell that has only a colour or a border closes itself.
    if (letters === "" || tag.endsWith("/>")) continue;
    filledRows = Math.max(filledRows, Number(number));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows + filledRows * columns;
}

/** The library reads a tag or a value that never ends again for each piece of the sheet, in ever smaller pieces. */
export function hasEndlessTag(xml: Uint8Array): boolean {
  let silent = 0;
  function* steps(): Generator<string> {
    for (let at = 0; at < xml.length && ++silent <= MAX_TAG_STEPS; at += STEP_BYTES) {
      yield strFromU8(xml.subarray(at, at + STEP_BYTES));
    }
  }
  const heard = (): void => {
    silent = 0;
  };
  readTags(steps(), { open: heard, close: heard, text: () => {} });
  return silent > MAX_TAG_STEPS;
}
