import { findAmounts } from "../../../core/money.ts";

const TOTAL = /(?<!sub[ -]?)total|amount\s?(due|paid|payable)|balance\s?due/i;

/** The line, from 0, on which a receipt states this total. Null when no one line does so beyond doubt. */
export function totalLine(lines: readonly { text: string }[], total_cents: number): number | null {
  const stating = lines.flatMap(({ text }, line) =>
    findAmounts(text).some(({ cents }) => Math.abs(cents) === Math.abs(total_cents)) ? [{ text, line }] : [],
  );
  return (stating.find(({ text }) => TOTAL.test(text)) ?? (stating.length === 1 ? stating[0] : null))?.line ?? null;
}
