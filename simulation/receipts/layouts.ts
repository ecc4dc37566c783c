import { formatCents } from "../../src/shared/core/money.ts";
import type { Shop } from "./shops.ts";

export interface Sale {
  shop: Shop;
  number: number;
  /** `YYYY-MM-DD`. Every layout prints it day-first. */
  date: string;
  time: string;
  items: { name: string; quantity: number; cents: number }[];
  subtotal: number;
  tax: number;
  total: number;
}

const row = (label: string, cents: number, sign = ""): string =>
  label.padEnd(26) + `${sign}${formatCents(cents)}`.padStart(10);

const dayFirst = (date: string, separator: string): string => date.split("-").reverse().join(separator);

function cashTill({ shop, number, date, time, items, subtotal, tax, total }: Sale): string[] {
  const tendered = Math.ceil(total / 2_000) * 2_000;
  return [
    shop.name.toUpperCase(),
    shop.address.toUpperCase(),
    `${dayFirst(date, "/")} ${time}  RECEIPT #${number}`,
    ...items.map(({ name, quantity, cents }) => row(`${quantity} ${name.toUpperCase()}`, cents)),
    row("SUBTOTAL", subtotal),
    row("GST 15%", tax),
    row("TOTAL", total),
    row("CASH", tendered),
    row("CHANGE", tendered - total),
  ];
}

const cardSlip = ({ shop, number, date, time, items, subtotal, tax, total }: Sale): string[] => [
  `Welcome to ${shop.name}`,
  shop.address,
  "-".repeat(36),
  ...items.map(({ name, quantity, cents }) => row(`${name} x${quantity}`, cents, "$")),
  "-".repeat(36),
  row("Sub total", subtotal, "$"),
  row("Tax", tax, "$"),
  row("Total", total, "$"),
  row("Visa", total, "$"),
  `Trans ${number}   ${dayFirst(date.slice(2), "/")} ${time}`,
  "Please keep your receipt",
];

const counterBill = ({ shop, number, date, items, subtotal, tax, total }: Sale): string[] => [
  `${shop.name} Ltd`,
  shop.address,
  `Receipt No: ${number}`,
  `Date: ${dayFirst(date, "-")}`,
  "",
  ...items.map(({ name, quantity, cents }) => row(`${name} ${quantity} @ ${formatCents(cents / quantity)}`, cents)),
  "",
  row("Subtotal", subtotal),
  row("GST", tax),
  row("Amount due", total, "$"),
  row("Paid by card", total, "$"),
];

export const LAYOUTS: ((sale: Sale) => string[])[] = [cashTill, cardSlip, counterBill];
