// What a purchase abroad cost in the shop's own currency, which its receipt shows.
import type { StatementReading, StatementRow } from "../contracts/statement.ts";
import { SIGNS } from "../receipt/currency.ts";
import { looseAmount } from "./columns.ts";
import { currencyIn, headingCurrency } from "./currency.ts";
import { plain } from "./headings.ts";

type Foreign = NonNullable<StatementRow["foreign"]>;

const FIGURE = "\\d{1,3}(?:[,.]?\\d{3}){0,3}(?:[.,]\\d\\d)?";
const NAME = "[A-Z]{3}|[€£¥]|(?:EUROPEAN UNION |EU )?EUROS?|[A-Z]{4,10} (?:POUNDS?|DOLLARS?|STERLING|FRANCS?)";
/** A rate such as 1.1240 and a date such as 07/15 are no amounts. */
const PLACES = [
  new RegExp(`(?<![\\w.,/#*-])(?<figure>${FIGURE})(?: ?[@X] ?[\\d.]{1,20})? ?(?<name>${NAME})(?![A-Z])`, "gi"),
  new RegExp(`(?<![A-Z])(?<name>${NAME})(?: AMOUNT| AMT)?:? ?(?<figure>${FIGURE})(?![.,/]?\\d)`, "gi"),
];
const HAS_NO_CENTS = /^(?:JPY|KRW|HUF|CLP|ISK|VND|UGX)$/;

function foreignOf(figure: string, currency: string | null, own: string | null): Foreign | undefined {
  const amount_cents = Math.abs(looseAmount(figure) ?? 0);
  return currency && currency !== own && amount_cents > 0 ? { amount_cents, currency } : undefined;
}

/** From a row's text, as in "HOTEL ALBA 100.00 EUR". `own` is the account's currency. */
export function foreignIn(text: string, own: string | null): Foreign | undefined {
  if (!/\d[.,]\d\d|JPY|KRW|HUF|CLP|ISK|VND|UGX|¥/.test(text)) return undefined;
  for (const { groups: { figure = "", name = "" } = {} } of PLACES.flatMap((place) => [
    ...text.slice(0, 300).matchAll(place),
  ])) {
    // Many a word of three letters is some currency's code, so only the well-known ones count.
    const currency = name.length === 3 ? (SIGNS[name.toUpperCase()] ?? null) : currencyIn(name);
    const isAmount = /[.,]\d\d$/.test(figure) || HAS_NO_CENTS.test(currency ?? "");
    const found = isAmount ? foreignOf(figure, currency, own) : undefined;
    if (found) return found;
  }
  return undefined;
}

const ABROAD = "(?:foreign|original|local|fx)(?: spend| transaction)?";
const AMOUNT = new RegExp(`^(?:${ABROAD}(?: currency)? amount|amount (?:in )?${ABROAD}(?: currency)?)\\b`);
const CURRENCY = new RegExp(`^${ABROAD} currency(?: code)?$`);

/** Reads it from a table's columns for it, or from the details beside the description. */
export function foreignReader(headings: string[]): (cells: string[], own: string) => Pick<StatementRow, "foreign"> {
  const [amount = -1, currency = -1, details = -1] = [AMOUNT, CURRENCY, /^(?:extended details|memo)$/].map((pattern) =>
    headings.findIndex((heading) => pattern.test(plain(heading.slice(0, 80)))),
  );
  const unit = headingCurrency(headings[amount] ?? "");
  return (cells, own) => {
    const figure = cells[amount];
    const foreign = figure
      ? foreignOf(figure, currencyIn(cells[currency] ?? figure) ?? unit, own)
      : foreignIn(cells[details] ?? "", own);
    return foreign ? { foreign } : {};
  };
}

/** Gives each row that lacks one the foreign amount in its text. `books` is the books' own currency. */
export function withForeign(reading: StatementReading, books = "USD"): StatementReading {
  const statement = reading.outcome === "unreadable" ? null : reading.statement;
  for (const row of statement?.rows ?? []) {
    const foreign = row.foreign ?? foreignIn(row.description, row.currency ?? statement?.currency ?? books);
    if (foreign) row.foreign = foreign;
  }
  return reading;
}
