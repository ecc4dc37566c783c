import Papa from "papaparse";
import { formatCents } from "../../core/money.ts";
import { guardCell } from "../../finance/cell-guard.ts";
import { idLight } from "../../finance/vendors.ts";
import type { ExportLine, ReportRow } from "../contracts/exchange.ts";
import { ReferenceField } from "../contracts/expenses.ts";
import type { JournalBalance, JournalEntry, Settlement } from "../contracts/journal.ts";
import { fileUrl } from "../contracts/postings.ts";

/** Without it Excel reads UTF-8 in the local code page. */
export const BOM = "\ufeff";
const OTHER_SEPARATOR = /[;|\t]/;

/** A date or a number of ours, which a spreadsheet should read as one. Every other cell is text. */
type Figure = { figure: string | number };
type Cell = Figure | string | null | undefined;

export const amount = (cents: number): Figure => ({ figure: formatCents(cents) });
const written = (cell: Cell): string => (typeof cell === "string" ? guardCell(cell) : String(cell?.figure ?? ""));

export function toCsv(rows: Cell[][]): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map(written));
  return `${Papa.unparse(cells, { quotes: (cell: string) => OTHER_SEPARATOR.test(cell) })}\r\n`;
}

const NAMES =
  "date amount line_amount currency description vendor vendor_key category status role id parent_id id_light";
const headerOf = (names: string): string => BOM + toCsv([names.split(" ")]);
export const EXPENSES_HEADER = headerOf(
  `${NAMES} ${ReferenceField.options.join(" ")} account check_number paid_on owed fund`,
);

type Locate = (reference: string) => string | null;

/** A line item's money has a column of its own, so that the sum of `amount` counts everything once. */
export const expensesCsv = (lines: (ExportLine & { settlement?: Settlement })[], locate: Locate): string =>
  toCsv(
    lines.map((line) => [
      { figure: line.date },
      line.parent_id ? null : amount(line.amount_cents),
      line.parent_id ? amount(line.amount_cents) : null,
      line.currency,
      line.description,
      line.vendor,
      line.vendor_key,
      line.category,
      line.status,
      line.role,
      line.id,
      line.parent_id,
      line.vendor_key && idLight(line.vendor_key, line.date, line.amount_cents),
      ...ReferenceField.options.map((field) => line[field] && locate(line[field])),
      line.settlement?.paid_by.join(", "),
      checkCell(line.settlement?.check_numbers.join(", ")),
      line.settlement?.paid_on && { figure: line.settlement.paid_on },
      line.settlement?.owed_cents ? amount(line.settlement.owed_cents) : null,
      line.fund,
    ]),
  );

const checkCell = (number: string | null | undefined): Cell =>
  number && /^[1-9]\d{0,14}$/.test(number) ? { figure: number } : number;

function paperOf({ references = {}, document_ids = [] }: JournalEntry, locate: Locate): string | undefined {
  const all = [...Object.values(references), ...document_ids.map(fileUrl)];
  return all.flatMap((reference) => (reference && locate(reference)) || [])[0];
}

export const JOURNAL_HEADER = headerOf(
  "date entry account debit credit currency name description check_number fund expense_id document",
);

export const journalCsv = (entries: JournalEntry[], locate: Locate): string =>
  toCsv(
    entries.flatMap((entry) =>
      entry.postings.map(({ account, cents, giver, fund, expense_id }) => [
        ...[{ figure: entry.date }, entry.id, account],
        ...(cents > 0 ? [amount(cents), null] : [null, amount(-cents)]),
        ...[entry.currency, giver === undefined ? entry.payee : giver, entry.description],
        ...[checkCell(entry.check_number), fund, expense_id, paperOf(entry, locate)],
      ]),
    ),
  );

export const INCOME_HEADER = headerOf("date amount currency giver category fund account description row_id document");

/** Money in is positive. */
export const incomeCsv = (entries: JournalEntry[], locate: Locate): string =>
  toCsv(
    entries.flatMap((entry) =>
      entry.postings
        .filter(({ income_category }) => income_category !== undefined)
        .map(({ cents, giver, income_category, fund }) => [
          ...[{ figure: entry.date }, amount(-cents), entry.currency, giver, income_category, fund],
          ...[entry.bank, entry.description, entry.id, paperOf(entry, locate)],
        ]),
    ),
  );

export const balancesCsv = (balances: JournalBalance[]): string =>
  headerOf("account date balance currency") +
  toCsv(balances.map(({ account, date, cents, currency }) => [account, { figure: date }, amount(cents), currency]));

export const reportCsv = (rows: ReportRow[]): string =>
  BOM +
  toCsv([
    ["month", "currency", "functional_class", "category", "count", "amount"],
    ...rows.map((row) => [
      { figure: row.month },
      row.currency,
      row.functional_class ?? "uncategorised",
      row.category ?? "uncategorised",
      { figure: row.count },
      amount(row.amount_cents),
    ]),
  ]);
