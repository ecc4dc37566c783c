import { drawReceipt } from "../../test/support/pictures.ts";
import type { Purchase } from "../auditor/record.ts";
import type { Chance } from "../chance.ts";

export const VENDORS = ["Larkspur Hardware", "Juniper Stationery", "Harbour Lane Timber", "Quince Print Works"];

/** Amounts are 10 cents apart, so that one which is corrected by less is still its own purchase's. */
export function planPurchases(count: number, chance: Chance): Purchase[] {
  return Array.from({ length: count }, (_, key) => ({
    key,
    vendor: chance.pick(VENDORS) ?? "",
    // After the 12th, so that no date can be read two ways.
    date: `2026-0${1 + chance.below(5)}-${13 + chance.below(16)}`,
    cents: 1_003 + key * 10,
    quickbooks_id: null,
  }));
}

const dollars = (cents: number): string => (cents / 100).toFixed(2);
const printed = (date: string): string => `${date.slice(5, 7)}/${date.slice(8)}/${date.slice(0, 4)}`;

function rowsOf({ key, vendor, date, cents }: Purchase, isDated: boolean): string[][] {
  const total = dollars(cents);
  const head = [[vendor], [`Receipt No: ${70_000 + key}`], ...(isDated ? [[`Date: ${printed(date)}`]] : [])];
  return [...head, ["Goods", total], ["Subtotal", total], ["Total", total], ["VISA", total]];
}

const lines = (rows: string[][], separator: string): Buffer =>
  Buffer.from(rows.map((row) => `${row.join(separator)}\n`).join(""));

/** Each `copy` is the same receipt in other bytes, as a second scan would be. */
export const receiptOf = (purchase: Purchase, { copy = 0, isDated = true } = {}): Buffer =>
  lines(rowsOf(purchase, isDated), " ".repeat(1 + copy));

export const pictureOf = (purchase: Purchase): Buffer => drawReceipt({ rows: rowsOf(purchase, true) });

export function statementOf(purchases: Purchase[]): Buffer {
  const rows = purchases
    .toSorted((a, b) => a.date.localeCompare(b.date))
    .map(({ date, vendor, cents }) => [printed(date), vendor.toUpperCase(), dollars(-cents)]);
  return lines([["Date", "Description", "Amount"], ...rows], ",");
}
