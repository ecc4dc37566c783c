import { aboutKind, DocumentKind } from "../../../../src/shared/finance/contracts/kinds.ts";

const AMOUNT = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2 });
const DAY = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });
const MONTH = new Intl.DateTimeFormat("en-US", { month: "short", year: "numeric", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat("en-US", {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
  timeZone: "UTC",
});

const OWN_WORDS: Record<string, string> = {
  ...Object.fromEntries(DocumentKind.options.map((kind) => [kind, aboutKind(kind).name])),
  total_cents: "Total",
  missed_vendor_key: "Unknown vendor",
};

/** `needs_review` as "Needs review". */
export const inWords = (key: string): string =>
  Object.hasOwn(OWN_WORDS, key)
    ? String(OWN_WORDS[key])
    : key.charAt(0).toUpperCase() + key.slice(1).toLowerCase().replace(/[_.]/g, " ");

export const money = (cents: number, currency?: string | null): string =>
  AMOUNT.format(cents / 100) + (currency ? ` ${currency}` : "");
export const dollars = (microdollars: number): string =>
  `$${(microdollars / 1e6).toFixed(microdollars > 0 && microdollars < 100_000 ? 4 : 2)}`;

/** With the month's name, so that it reads alike to those who put the day first. */
export const day = (date: string): string => DAY.format(new Date(date));
export const monthName = (month: string): string => MONTH.format(new Date(`${month}-01`));
export const moment = (at: string): string => `${MOMENT.format(new Date(at))} UTC`;

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;

export const categoryName = (categories: { key: string; name: string }[], key: string | null): string =>
  categories.find((category) => category.key === key)?.name ?? key ?? "No category";

export const sentenceOf = (expense: {
  description: string;
  date: string;
  amount_cents: number;
  currency: string;
}): string => `${expense.description}, ${day(expense.date)}, ${money(expense.amount_cents, expense.currency)}`;
