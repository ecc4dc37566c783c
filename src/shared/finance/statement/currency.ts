import type { StatementOptions, StatementReading, StatementRow } from "../contracts/statement.ts";
import { SIGNS, WRITTEN_WITH_DOLLAR } from "../receipt/currency.ts";
import { currencyCode, looseAmount } from "./cells.ts";
import { cellAt, type Dialect, type Entry } from "./entries.ts";
import { plain } from "./headings.ts";
import type { Doubt } from "./outcome.ts";

// What a purchase abroad cost in the shop's own currency, which its receipt shows.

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

const EURO_AREA = "AD AT BE CY DE EE ES FI FR GR HR IE IT LT LU LV MC MT NL PT SI SK SM";
const OTHER_COUNTRIES = "GBP CHF DKK NOK SEK ISK PLN CZK HUF RON RSD UAH TRY ILS AED SAR BRL".split(" ");
/** By the first two letters of an IBAN. A national currency's code starts with its country's. */
const BY_COUNTRY = new Map([
  ...EURO_AREA.split(" ").map((country) => [country, "EUR"] as const),
  ...OTHER_COUNTRIES.map((code) => [code.slice(0, 2), code] as const),
  ["LI", "CHF"],
]);
const IBAN = /\b([A-Z]{2})\d\d ?[A-Z\d]{4}(?: ?[A-Z\d]){7,26}\b/;
const OTHER_PARTY = /counter|partner|payee|payer|benefic|recipient|tegen|gegen|empf|begu|proti|contrepartie/;

const WORDS: [RegExp, string][] = Object.entries({
  EUR: "euros?",
  GBP: "sterling pounds?|pounds? sterling",
  USD: "u\\.?s\\.? dollars?",
  CAD: "canadian dollars?",
  AUD: "australian dollars?",
  CHF: "s?fr\\.|swiss francs?",
  PLN: "zł",
  CZK: "kč",
  HUF: "ft(?!\\.? \\p{L})",
  RON: "lei(?! \\p{L})",
  RUB: "₽|руб",
  TRY: "₺",
}).map(([code, words]) => [new RegExp(`(?<!\\p{L})(?:${words})(?!\\p{L})`, "iu"), code]);
const SIGN = /(?<![A-Z])[A-Z]{1,2}\$|[€£¥￥₹₩₱฿₪]|(?<![A-Z])RM(?![A-Z])/;
const KRONER = ["SEK", "NOK", "DKK", "ISK"];

/** The currency that a heading, an amount or a cell of currencies names by its code, its sign or its name. */
export function currencyIn(text: string): string | null {
  const cell = text.slice(0, 80);
  const code = cell.match(/(?<!\p{L})[A-Z]{3}(?!\p{L})/gu)?.find(currencyCode);
  const named = currencyCode(code ?? cell.toUpperCase()) ?? SIGNS[SIGN.exec(cell)?.[0] ?? ""];
  return named ?? WORDS.find(([words]) => words.test(cell))?.[1] ?? null;
}

/** A heading may be in any case, so only a well-known code counts: "All debits" are not Albanian lek. */
export const headingCurrency = (heading: string): string | null =>
  plain(heading.slice(0, 80))
    .split(" ")
    .map((word) => (word.length === 3 ? SIGNS[word.toUpperCase()] : undefined))
    .find(Boolean) ?? currencyIn(heading.replace(/^[A-Z]{3}\b/, ""));

const LABEL = "currency|w[aä]e?hrung|devise|valuta|moneda|waluta";
const AFTER_WORD = "((?:(?:US|Canadian|Australian|Swiss|pounds?) )?[^\\s():,;]{1,12})(?=\\s*(?:[),;.]|$))";
/** Where a title may name a currency. Elsewhere in it, "Euro" and "PHP" are parts of names. */
const TITLE_PLACES = [
  new RegExp(`(?:\\b(?:in|en|${LABEL})\\W{1,4}|[(:] ?)${AFTER_WORD}`, "gi"),
  /\b(EUR|USD|GBP|CHF)\b/g,
  /\b([A-Z]{3})(?= ?-?\d[\d.,' ]{0,15}[.,]\d\d| [Aa]ccount)/g,
  /[.,]\d\d ?([^\s\d]{1,3})(?!\S)/g,
  /([A-Z]{1,2}\$|[€£₹])/g,
  /^(\S{1,4})$/g,
];
const LABELLED = new RegExp(LABEL, "i");
/** Codes that are also words or names, as in "Filter: ALL". They count only under a label. */
const WORD_LIKE = /^(?:ALL|AMD|BAM|BOB|COP|CUP|GEL|MAD|MOP|PEN|RON|SOS|TOP|TRY|LEI|FT)$/i;

function titleCurrencies(cells: string[]): string[] {
  const codes = cells.flatMap((cell, at) => {
    const text = cell.slice(0, 200);
    const isLabelled = LABELLED.test(text) || LABELLED.test(cells[at - 1]?.slice(0, 200) ?? "");
    return TITLE_PLACES.flatMap((place) => [...text.matchAll(place)])
      .filter(([, part = ""]) => isLabelled || !WORD_LIKE.test(part))
      .flatMap(([, part = ""]) => currencyIn(part) ?? []);
  });
  return [...new Set(codes)];
}

/** The holder's own IBAN: in a title, or the same in a column of every row. */
export function ownIban(entries: Entry[], titles: string[], { head, columns }: Dialect): string | null {
  const isOwn = (cell: string, column: number): boolean =>
    IBAN.exec(cell.slice(0, 50))?.[0] === cell &&
    !OTHER_PARTY.test(plain(cellAt(head.headings, column))) &&
    (entries.length > 1 || column === 0 || column === columns.account) &&
    entries.every(({ cells }) => cells[column] === cell);
  const titled = titles.map((title) => IBAN.exec(title.slice(0, 200))?.[0]).find(Boolean);
  return titled ?? entries[0]?.cells.find(isOwn) ?? null;
}

type Currencies = { of(entry: Entry): string | null; doubt: Doubt | null };

const ask = (why: string): Doubt => ({
  question: "currency",
  reason: `${why}. Give the three-letter code of the account's own currency.`,
});

/** The currency of the rows that show none themselves. Null is the books' own. */
function fileCurrency(entries: Entry[], titles: string[], dialect: Dialect, books: string): string | Doubt | null {
  const { head, columns } = dialect;
  const balance = headingCurrency(cellAt(head.headings, columns.balance));
  const kept = balance ?? currencyIn(cellAt(entries[0]?.cells ?? [], columns.balance));
  const titled = titleCurrencies(titles);
  if (kept || titled.length === 1) return kept ?? titled[0] ?? null;
  if (titled.length > 1) return ask(`The file names ${titled.slice(0, 5).join(" and ")}, and its amounts show neither`);

  const money = [columns.amount, columns.debit, columns.credit, columns.currency];
  const written = [head.headings, ...entries.slice(0, 20).map(({ cells }) => cells)]
    .flatMap((cells) => money.map((column) => cellAt(cells, column)))
    .join(" ");
  if (written.includes("$")) return WRITTEN_WITH_DOLLAR.has(books) ? null : "USD";
  const national = BY_COUNTRY.get(ownIban(entries, titles, dialect)?.slice(0, 2) ?? "");
  if (national) return national;
  if (/(?<![a-z])kr(?![a-z])/i.test(written) && !KRONER.includes(books)) {
    return ask("The amounts are in kroner, which may be Swedish, Norwegian, Danish or Icelandic");
  }
  return head.headings.some((heading) => plain(heading) === "sort code") ? "GBP" : null;
}

/** Each row's currency, from the nearest place that shows one. `titles` are the cells above the table. */
export function settleCurrency(
  entries: Entry[],
  titles: string[],
  dialect: Dialect,
  { answer, currency: books = "USD" }: StatementOptions,
  remembered: string | undefined,
): Currencies {
  const { head, columns } = dialect;
  const money = [columns.amount, columns.debit, columns.credit];
  const unit = money.map((column) => headingCurrency(cellAt(head.headings, column))).find(Boolean);
  const known = new Map<string, string | null>();
  const named = (cell: string): string | null => {
    const marks = cell
      .slice(0, 80)
      .replace(/\d[\d.,]*/g, " ")
      .trim();
    if (!known.has(marks)) known.set(marks, currencyIn(marks));
    return known.get(marks) ?? null;
  };
  // Under its heading any three letters are a currency, a withdrawn one too.
  const listed = (cell: string): string | null => named(cell) ?? (/^[a-z]{3}$/i.test(cell) ? cell.toUpperCase() : null);
  // Under "Amount (EUR)" a column of currencies tells what a shop abroad charged in.
  const own = ({ cells }: Entry): string | null =>
    money.map((column) => named(cellAt(cells, column))).find(Boolean) ??
    unit ??
    listed(cellAt(cells, columns.currency));
  const shown = new Set(entries.map(own));
  if (!shown.delete(null)) return { of: own, doubt: null };
  const [only] = shown.size === 1 ? shown : [];
  const isForeign = columns.currency !== undefined && entries.filter(own).length * 2 < entries.length;
  const rest = answer.currency ?? (isForeign ? undefined : only) ?? fileCurrency(entries, titles, dialect, books);
  if (rest === null || typeof rest === "string") return { of: (entry) => own(entry) ?? rest, doubt: null };
  return { of: (entry) => own(entry) ?? remembered ?? null, doubt: remembered ? null : rest };
}
