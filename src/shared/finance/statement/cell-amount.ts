import { parseAmount } from "../../core/money.ts";

export type DecimalMark = "." | ",";

/** `mark` is a DR or CR beside the number, which says the direction whatever the file's sign is. */
export type CellAmount = { cents: number; mark: "out" | "in" | null };

const MARKED = /^(DR|CR|DB)\.? ?(?=[^a-z])|(?<=[^a-z]) ?(DR|CR|DB|D|C|S|H|AF|BIJ)\.?$/i;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

/** An ISO 4217 code as the books spell it; null for any other text. Russian banks keep the rouble's old code. */
export const currencyCode = (text: string): string | null =>
  text === "RUR" ? "RUB" : CURRENCIES.has(text) ? text : null;

const NUMBER = /[.,]?\d(?:[\d.,'’\s]*\d)?/;

/** The decimal mark that this spelling proves; 1,234 and 12 prove none. */
export function provenDecimal(cell: string): DecimalMark | null {
  const digits = NUMBER.exec(cell)?.[0] ?? "";
  const at = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  if (at < 0) return null;
  const [last, other] = digits[at] === "." ? ([".", ","] as const) : ([",", "."] as const);
  if (digits.length - at !== 4 || digits.includes(other) || !/^[1-9]\d{0,2}[.,]/.test(digits)) return last;
  return digits.indexOf(last) < at ? other : null;
}

/** A cell that holds one amount, or null. A fraction of a cent is no amount, unless it is a spreadsheet's float noise. */
export function readAmount(cell: string, decimal: DecimalMark): CellAmount | null {
  if (cell.length > 40) return null;
  if (/^-?\d(?:\.\d+)?e[-+]0?\d$/i.test(cell)) return readAmount(Number(cell).toFixed(8), ".");
  const marked = MARKED.exec(cell);
  const bare = (marked ? cell.replace(MARKED, "") : cell)
    .replace(/(?<![a-z])(?:kr|zł|kč|ft|lei|s?fr|руб)(?![a-z])\.?|[+₽₺]/gi, "")
    .replace(/\b[A-Z]{3}\b/, (code) => (currencyCode(code) && /[.,]\d\d/.test(cell) ? "" : code))
    .replace(/(?<=[-−–(]|[$€£])\s+|\s+(?=[-−)])/g, "")
    .trim();
  const digits = NUMBER.exec(bare)?.[0];
  if (digits === undefined) return null;
  const [units = "", fraction = "", extra] = digits.split(decimal);
  if (extra !== undefined || !/^\d{0,2}(?:0*|0{6}\d*|9{6}\d*)$/.test(fraction)) return null;
  if (fraction.length > 2 && !/^(?:0*$|0{6}|9{6})/.test(fraction.slice(2))) return null;
  const cents = parseAmount(bare.replace(digits, `${units}.${fraction.slice(0, 2).padEnd(2, "0")}`));
  if (cents === null) return null;
  const carry = fraction[2] === "9" ? (/[-−–(]/.test(bare) ? -1 : 1) : 0;
  const word = marked?.[1] ?? marked?.[2];
  return { cents: cents + carry, mark: word ? (/^[CHB]/i.test(word) ? "in" : "out") : null };
}

/** An amount in a format that has no thousands separator, so that a lone mark is the decimal one. */
export function fixedAmount(field = ""): number | null {
  const digits = field.replace(/(?<=\d)[.,]$/, "").replace(/^([-+]?)0+(?=\d)/, "$1");
  return readAmount(digits, provenDecimal(digits) ?? (digits.includes(",") ? "," : "."))?.cents ?? null;
}
