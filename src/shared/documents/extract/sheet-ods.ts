import { strFromU8 } from "fflate";
import { streamOdsRows } from "hucre/ods";
import { readTags } from "../../finance/tags.ts";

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
