import { drawReceipt } from "../../test/support/pictures.ts";
import type { Deal, Purchase } from "../auditor/record.ts";
import type { Chance } from "../chance.ts";

export const VENDORS = ["Larkspur Hardware", "Juniper Stationery", "Harbour Lane Timber", "Quince Print Works"];

export const PURCHASES_A_MONTH = 60;

/** The paperwork moves on through the months, as real books do. After the 12th, so that no date can be read two ways. */
export const dateOf = (key: number, eachMonth: number, chance: Chance): string =>
  new Date(Date.UTC(2016, Math.floor(key / eachMonth), 13 + chance.below(16))).toISOString().slice(0, 10);

/** Amounts are 10 cents apart, so that one which is corrected by less is still its own purchase's. */
export function planPurchases(count: number, chance: Chance): Purchase[] {
  return Array.from({ length: count }, (_, key) => ({
    key,
    vendor: chance.pick(VENDORS) ?? "",
    date: dateOf(key, PURCHASES_A_MONTH, chance),
    cents: 1_003 + key * 10,
    quickbooks_id: null,
  }));
}

const dollars = (cents: number): string => (cents / 100).toFixed(2);
const printed = (date: string): string => `${date.slice(5, 7)}/${date.slice(8)}/${date.slice(0, 4)}`;

type Sale = Omit<Purchase, "quickbooks_id">;

function rowsOf({ key, vendor, date, cents }: Sale, isDated: boolean): string[][] {
  const total = dollars(cents);
  const head = [[vendor], [`Receipt No: ${70_000 + key}`], ...(isDated ? [[`Date: ${printed(date)}`]] : [])];
  return [...head, ["Goods", total], ["Subtotal", total], ["Total", total], ["VISA", total]];
}

const lines = (rows: string[][], separator: string): Buffer =>
  Buffer.from(rows.map((row) => `${row.join(separator)}\n`).join(""));

/** Each `copy` is the same receipt in other bytes, as a second scan would be. */
export const receiptOf = (purchase: Sale, { copy = 0, isDated = true } = {}): Buffer =>
  lines(rowsOf(purchase, isDated), " ".repeat(1 + copy));

export const pictureOf = (purchase: Purchase): Buffer => drawReceipt({ rows: rowsOf(purchase, true) });

export function statementOf(purchases: Purchase[]): Buffer {
  const rows = purchases
    .toSorted((a, b) => a.date.localeCompare(b.date))
    .map(({ date, vendor, cents }) => [printed(date), vendor.toUpperCase(), dollars(-cents)]);
  return lines([["Date", "Description", "Amount"], ...rows], ",");
}

const checkNumber = ({ key }: Deal): string => String(1_001 + key);

export function downloadOf(deal: Deal): Buffer {
  const party = deal.party.toUpperCase();
  const wordings: Partial<Record<Deal["kind"], string>> = {
    check: `CHECK ${checkNumber(deal)}`,
    deposit: "DEPOSIT",
    withdrawal: `ATM WITHDRAWAL ${party}`,
    "card payment": `POS PURCHASE ${party}`,
  };
  const amount = dollars(deal.cents);
  const row = [
    printed(deal.date),
    wordings[deal.kind] ?? party,
    ...(deal.kind === "deposit" ? ["", amount] : [amount, ""]),
  ];
  return lines([["Date", "Description", "Debit", "Credit"], row], ",");
}

export function invoiceOf({ key, party, date, cents }: Deal): Buffer {
  const head = [[party], ["INVOICE"], [`Invoice No: ${50_000 + key}`], [`Invoice date: ${printed(date)}`]];
  const sums = ["Repairs", "Subtotal", "Total due"].map((label) => [label, `$${dollars(cents)}`]);
  return lines([...head, ...sums, ["Payment is due within 30 days."]], "  ");
}

export const ledgerOf = (deal: Deal): Buffer =>
  lines(
    [["Check register"], [`Check ${checkNumber(deal)}`, printed(deal.date), deal.party, dollars(deal.cents)]],
    "  ",
  );

export function countSheetOf({ date, cents, gifts = [] }: Deal): Buffer {
  const given = gifts.map(({ giver, amount_cents }) => [giver ?? "", dollars(amount_cents)]);
  return lines([["Offering Count Sheet"], [`Date: ${printed(date)}`], ...given, ["Total", dollars(cents)]], "   ");
}
