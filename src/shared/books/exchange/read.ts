import { Cents, ISO_CODES } from "../../core/cents.ts";
import { findDates } from "../../core/dates.ts";
import { formatCents, parseAmount, provenDecimal } from "../../core/money.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DateOrder } from "../../core/time.ts";
import { isLikelyDate, UNLIKELY_YEAR } from "../../core/time.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import { countryOrder, isDotted } from "../../finance/country.ts";
import { settleOrder } from "../../finance/date-order.ts";
import { parseTable } from "../../finance/statement/table.ts";
import type { ImportTable, TableOptions } from "../contracts/exchange.ts";
import { type ImportRow, MAX_IMPORT_ROWS } from "../contracts/exchange.ts";
import { ReferenceField } from "../contracts/expenses.ts";
import { type Column, findHeader, type Header } from "./columns.ts";

type Row = { line: number; width: number; cell(column: Column): string | null };
type Fault = { line: number; cause: string };
type Parsed = ImportRow & { parent_id: string | null };

const FAULTS_SHOWN = 20;
const MAX_CELL_LENGTH = 2_000;
const SIGNS: Record<string, string> = { "€": "EUR", "£": "GBP", "₹": "INR", RM: "MYR", US$: "USD" };
const TOTAL = /^(?:grand |sub)?totals?:?$|^sum:?$/i;

function refuseAny(faults: Fault[]): void {
  if (faults.length === 0) return;
  const shown = faults.slice(0, FAULTS_SHOWN).map(({ line, cause }) => `Line ${line}: ${cause}.`);
  const more = faults.length > FAULTS_SHOWN ? ` And ${faults.length - FAULTS_SHOWN} more.` : "";
  throw new Refusal(422, `Nothing was imported. ${shown.join(" ")}${more}`);
}

function orderOf(rows: Row[], { date_order: outside, answered, today }: TableOptions): DateOrder | null {
  const proof = (order: DateOrder): Row | undefined =>
    rows.find((row) => findDates(row.cell("date") ?? "")[0]?.proves === order);
  const [monthFirst, dayFirst] = [proof("MDY"), proof("DMY")];
  if (monthFirst && dayFirst) {
    refuseAny([{ line: dayFirst.line, cause: `its date has the day first, and line ${monthFirst.line} the month` }]);
  }
  const dates = rows.flatMap((row) => {
    const text = row.cell("date") ?? "";
    return findDates(text).map(({ readings }) => ({ text, readings }));
  });
  // The table is the organisation's own, so the currencies of its rows say nothing of who wrote the dates.
  const dotted = isDotted(dates[0]?.text ?? "");
  const shown = dotted ? countryOrder(rows[0]?.cell("amount") ?? "", dotted) : null;
  const proven = monthFirst ? "MDY" : dayFirst ? "DMY" : null;
  const { order, doubt } = settleOrder({ dates, proven, answered, shown, outside, today });
  return doubt ? null : order;
}

/** Each reader below throws a RangeError whose message is the row's fault. */
function dateOf({ cell }: Row, order: DateOrder | null): string {
  const text = cell("date") ?? "";
  const [date, second] = findDates(text);
  if (!date || second) throw new RangeError(text ? `"${text}" is not a date` : "it has no date");
  if (order === null && date.readings.MDY !== date.readings.DMY) {
    throw new RangeError(`"${text}" can be read two ways; give the date order, MDY or DMY`);
  }
  const read = date.readings[order ?? "MDY"];
  if (!isLikelyDate(read)) throw new RangeError(`in "${text}", ${UNLIKELY_YEAR}`);
  return read;
}

function centsOf({ cell }: Row): number {
  const [cents, text] = [cell("amount_cents"), cell("amount") ?? cell("line_amount")];
  if (cents !== null) {
    const whole = /^-?\d+(?:\.0+)?$/.test(cents) ? Cents.safeParse(Number(cents)).data : undefined;
    if (whole === undefined) throw new RangeError(`"${cents}" is not a whole number of cents`);
    if (text !== null && parseAmount(text, provenDecimal(text) ?? "printed") !== whole)
      throw new RangeError(`"${text}" is not ${cents} cents`);
    return whole;
  }
  if (text === null) throw new RangeError("it has no amount");
  const amount = parseAmount(text, "typed");
  if (amount !== null) return amount;
  const fault = parseAmount(text) === null ? "is not an amount" : "can be read two ways; give two decimals";
  throw new RangeError(`"${text}" ${fault}`);
}

function namedCurrency(text: string): string | null {
  const mark = /[A-Z]*\$|[€£¥￥₹₩₱฿₪]|[A-Z]{2,3}/.exec(text.toUpperCase().replace(/CR$/, ""))?.[0];
  if (mark === undefined || mark === "$") return null;
  const code = SIGNS[mark] ?? mark;
  if (!ISO_CODES.has(code)) throw new RangeError(`"${text}" needs a three-letter currency code, such as USD`);
  return code;
}

function currencyOf({ cell }: Row, fallback: string): string {
  const column = cell("currency");
  if (column && column !== "$" && !/^[a-z]{3}$/i.test(SIGNS[column] ?? column)) {
    throw new RangeError(`"${column}" is not a three-letter currency code`);
  }
  const [stated, printed] = [namedCurrency(column ?? ""), namedCurrency(cell("amount") ?? "")];
  if (stated && printed && stated !== printed) throw new RangeError(`its amount is in ${printed}, not ${stated}`);
  return stated ?? printed ?? fallback;
}

function parseRow(row: Row, header: Header, { date_order, currency }: TableOptions): Parsed {
  const { cell, line } = row;
  if (row.width > header.row.cells.length) {
    throw new RangeError("it has more cells than the header; put quotes around a value that holds the separator");
  }
  const parent_id = cell("parent_id") === "0" ? null : cell("parent_id");
  if (!parent_id && /^line.?item$/i.test(cell("role") ?? "")) throw new RangeError("this line item has no parent_id");
  const heading = header.row.cells[header.places.get("amount") ?? -1] ?? "";
  return {
    line,
    id: cell("id"),
    parent_id,
    date: parent_id ? "" : dateOf(row, date_order),
    amount_cents: centsOf(row),
    currency: currencyOf(row, namedCurrency(/\((.{1,3})\)$/.exec(heading)?.[1] ?? "") ?? currency),
    description: cell("description"),
    vendor: cell("vendor"),
    vendor_key: cell("vendor_key") ?? /^(.+)(?:_\d\d){3}_\d+_\d\d$/.exec(cell("id_light") ?? "")?.[1] ?? null,
    category: cell("category"),
    references: Object.fromEntries(ReferenceField.options.filter(cell).map((field) => [field, cell(field)])),
    lines: [],
  };
}

/** Puts each line item under its parent, so that its money counts once. */
function nest(rows: Parsed[]): ImportRow[] {
  const faults: Fault[] = [];
  const expenses = rows.filter(({ parent_id }) => !parent_id);
  const byId = Map.groupBy(expenses, ({ id }) => id);
  for (const { parent_id, line, amount_cents, description, category, references } of rows) {
    if (!parent_id) continue;
    const [parent, rival] = byId.get(parent_id) ?? [];
    if (!parent || rival) {
      faults.push({ line, cause: `${rival ? "several expenses have" : "no expense has"} the id "${parent_id}"` });
      continue;
    }
    parent.lines.push({ line, amount_cents, description, category });
    parent.references = { ...references, ...parent.references };
  }
  for (const { line, lines, amount_cents } of expenses) {
    const sum = lines.reduce((total, item) => total + item.amount_cents, 0);
    if (lines.length > 0 && sum !== amount_cents) {
      faults.push({ line, cause: `its line items add up to ${formatCents(sum)}, not ${formatCents(amount_cents)}` });
    }
  }
  refuseAny(faults);
  return expenses.map(({ parent_id: _, ...row }) => row);
}

/** Every row of an expense table, or a refusal that names the lines at fault. */
export function readExpenses(text: DocumentText, options: TableOptions): ImportTable {
  const table = parseTable(text) ?? [];
  const header = findHeader(table);
  const heading = header.row.cells.join();
  const body = table.filter(({ line, cells }) => line > header.row.line && cells.join() !== heading);
  if (body.length > MAX_IMPORT_ROWS) {
    throw new Refusal(413, `The table has over ${MAX_IMPORT_ROWS} rows. Import it a year at a time.`);
  }
  refuseAny(
    body
      .filter(({ cells }) => cells.some((cell) => cell.length > MAX_CELL_LENGTH))
      .map(({ line }) => ({ line: line + 1, cause: `a cell has over ${MAX_CELL_LENGTH} characters` })),
  );
  const rows = body.flatMap(({ line, cells }): Row[] => {
    const cell = (column: Column): string | null => {
      const value = cells[header.places.get(column) ?? -1] ?? "";
      return /^(?:|NULL|\\N)$/i.test(value) ? null : value;
    };
    const isTotal = cells.some((value) => TOTAL.test(value)) && !/\d/.test(cell("date") ?? "") && !cell("parent_id");
    return isTotal ? [] : [{ line: line + 1, width: cells.findLastIndex(Boolean) + 1, cell }];
  });

  const settled = { ...options, date_order: orderOf(rows, options) };
  const faults: Fault[] = [];
  const parsed = rows.flatMap((row) => {
    try {
      return parseRow(row, header, settled);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      faults.push({ line: row.line, cause: error.message });
      return [];
    }
  });
  refuseAny(faults);
  return { rows: nest(parsed), ignored: header.ignored };
}
