// SQLite's values to JSON and back, with nothing lost.
import { Buffer } from "node:buffer";
import { Refusal } from "../core/refusal.ts";
import type { Cell } from "./contracts/backup.ts";

export type SqlValue = string | number | ArrayBuffer | null;

const INFINITE: Record<string, string> = { Inf: "9e999", "-Inf": "-9e999" };
const INTEGER = /^-?\d{1,19}$/;

/** A JavaScript number would round a large integer, and D1's JSON has no infinity, so those leave SQLite as text. */
export const exactly = (column: string): string =>
  `iif(typeof(${column}) = 'integer' and ${column} not between ${-Number.MAX_SAFE_INTEGER} and ${Number.MAX_SAFE_INTEGER}
     or typeof(${column}) = 'real' and abs(${column}) = 9e999, cast(${column} as text), ${column})`;

/** `type` is the first letter of SQLite's `typeof`. */
export function toCell(value: unknown, type: string | undefined): Cell {
  if (type === "i" && typeof value === "string") return { integer: value };
  if (type === "r") return { real: INFINITE[String(value)] ?? String(value) };
  // D1 gives an array of bytes, and a Durable Object a buffer.
  if (Array.isArray(value) || value instanceof ArrayBuffer)
    return { blob: Buffer.from(new Uint8Array(value)).toString("base64") };
  if (isCell(value)) return value;
  throw new Error(`SQLite gave a value of the type "${type}" that a backup cannot hold.`);
}

/** Written out because zod takes seconds over the millions of cells in large books. */
function isCell(cell: unknown): cell is Cell {
  if (cell === null || typeof cell === "string" || Number.isSafeInteger(cell)) return true;
  const [[type, text] = [], other] = Object.entries(cell ?? {});
  if (other || typeof text !== "string") return false;
  return type === "blob" || (type === "integer" && INTEGER.test(text)) || (type === "real" && !Number.isNaN(+text));
}

/** The rows of a page, which must all be of one width. */
export function parseRows(json: string): Cell[][] {
  let rows: unknown;
  try {
    rows = JSON.parse(json);
  } catch {
    throw new Refusal(422, "A page of rows is not JSON.");
  }
  const isRow = (row: unknown, _: number, [first]: unknown[][]): boolean =>
    Array.isArray(row) && row.length === first?.length && row.every(isCell);
  if (!Array.isArray(rows) || !rows.every(isRow)) throw new Refusal(422, "A page holds something other than rows.");
  return rows;
}

/** The placeholder and its value. Every number is bound as a real, which only an INTEGER column turns back. */
export function bindCell(cell: Cell, declared = ""): [sql: string, value: SqlValue] {
  if (typeof cell === "number") return [/int/i.test(declared) ? "?" : "cast(? as integer)", cell];
  if (cell === null || typeof cell === "string") return ["?", cell];
  if ("integer" in cell) return ["cast(? as integer)", cell.integer];
  if ("blob" in cell) return ["?", new Uint8Array(Buffer.from(cell.blob, "base64")).buffer];
  return Number.isFinite(+cell.real) ? ["?", +cell.real] : ["cast(? as real)", cell.real];
}
