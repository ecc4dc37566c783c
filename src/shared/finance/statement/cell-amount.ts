import { type DecimalMark, parseAmount, provenDecimal } from "../../core/money.ts";

/** `mark` is a DR or CR beside the number, which says the direction whatever the file's sign is. */
export type CellAmount = { cents: number; mark: "out" | "in" | null };

const MARKED = /^(DR|CR|DB)\.? ?(?=[^a-z])|(?<=[^a-z]) ?(DR|CR|DB|D|C|S|H|AF|BIJ)\.?$/i;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

/** An ISO 4217 code as the books spell it; null for any other text. Russian banks keep the rouble's old code. */
export const currencyCode = (text: string): string | null =>
  text === "RUR" ? "RUB" : CURRENCIES.has(text) ? text : null;

/** A cell that holds one amount, perhaps with a bank's marks and currencies around it, or null. */
export function readAmount(cell: string, decimal: DecimalMark): CellAmount | null {
  if (cell.length > 40) return null;
  if (/^-?\d(?:\.\d+)?e[-+]0?\d$/i.test(cell)) return readAmount(Number(cell).toFixed(8), ".");
  const marked = MARKED.exec(cell);
  const bare = (marked ? cell.replace(MARKED, "") : cell)
    .replace(/(?<![a-z])(?:kr|zł|kč|ft|lei|s?fr|руб)(?![a-z])\.?|[+₽₺]/gi, "")
    .replace(/\b[A-Z]{3}\b/, (code) => (currencyCode(code) && /[.,]\d\d/.test(cell) ? "" : code))
    .replace(/(?<=[-−–(]|[$€£])\s+|\s+(?=[-−)])/g, "")
    .trim();
  const cents = parseAmount(bare, decimal);
  if (cents === null) return null;
  const word = marked?.[1] ?? marked?.[2];
  return { cents, mark: word ? (/^[CHB]/i.test(word) ? "in" : "out") : null };
}

/** An amount in a format that has no thousands separator, so that a lone mark is the decimal one. */
export function fixedAmount(field = ""): number | null {
  const digits = field.replace(/(?<=\d)[.,]$/, "").replace(/^([-+]?)0+(?=\d)/, "$1");
  return readAmount(digits, provenDecimal(digits) ?? (digits.includes(",") ? "," : "."))?.cents ?? null;
}
