import { withoutTime } from "../../core/dates.ts";
import { findAmounts } from "../../core/money.ts";
import type { DocumentKind } from "../contracts/kinds.ts";
import type { DocumentText } from "../contracts/text.ts";
import { numberIn, readHeadings } from "../ledger/columns.ts";
import { NUMBERED } from "../ledger/entry.ts";
import { readLabelled } from "../ledger/labelled.ts";
import { dateReader, serialDay } from "../statement/cell-date.ts";
import { isHeading } from "../statement/columns.ts";
import { findDays, isDay, leadingDay } from "../statement/printed/days.ts";
import { tidy } from "../statement/printed/figures.ts";
import { isRowLike } from "../statement/printed/head.ts";
import { CLOSING, OPENING } from "../statement/printed/wording.ts";
import { parseTable, serialColumn, type TableRow } from "../statement/table.ts";
import { hasBankHeadings, hasCardHeadings } from "../statement/wording.ts";

const REGISTER =
  /\b(?:check|cheque|checkbook|mom'?s?)\b.{0,12}\b(?:register|ledger|log)\b|\bcheck ?book\b|^ledger\b(?! bal)|\bchecks written\b/i;
const BANK = /\b(?:bank|credit union|checking|savings|credit card|card ?member|visa|mastercard|american express)\b/i;
const STATEMENT = /\bstatement\b|account (?:activity|summary|history)|transaction history/i;
const BANK_ONLY =
  /minimum payment|credit (?:limit|line)|\bwithdrawals\b|\bdeposits\b|(?:beginning|ending|opening|closing) balance|daily balance/i;
const BILL =
  /\b(?:invoice|bill to|sub ?total|amount due|balance due|total due|kwh|therms|meter|service address|folio|departure|room (?:no|number)|cashier|sales tax|receipt)\b/i;
const OWED = /\b(?:amount|balance|total) due\b|\b(?:bill|remit) to\b|\bplease pay\b|\bnet pay\b/i;
const BANK_ROW = /\b(?:pos|ach|debit|purchase|withdrawal|checkcard|atm)\b/i;

const dated = (text: string): boolean => findDays(text).some(isDay);

/** A line that starts with a check's number, before or after its date, and has words and an amount. */
function isCheckLine(line: string): boolean {
  const [day] = findDays(line);
  const rest = (day ? line.replace(day.text, " ") : line).replace(/^(?:[\s,;|"]|-(?!\d))+/, "");
  const labelled = NUMBERED.exec(rest);
  const number =
    labelled?.index === 0 ? labelled[0] : day && /^\d{3,5}(?=[\s,;|"])(?!,\d\d?(?![\d./]))/.exec(rest)?.[0];
  return (
    Boolean(number) &&
    /[a-z]{3}/i.test(rest.slice(number?.length)) &&
    (findAmounts(rest.replace(/,(?=\d+\.)/g, " ")).length > 0 ||
      (day !== undefined && /[\s,;|]\d+(?:\.\d)?$/.test(rest)))
  );
}

/** Whoever keeps a ledger writes what she paid with no sign, and in her own words. */
const isBankRow = ({ cells }: TableRow): boolean =>
  cells.some((cell) => /^(?:[-−(][$€£]?|[$€£]-)\d[\d.,]*\)?$/.test(cell) || BANK_ROW.test(cell)) ||
  (cells.some((cell) => /^(?:check|cheque)\b/i.test(cell)) && cells.some((cell) => /^\d{3,6}$/.test(cell)));

const hasBalance = ({ cells }: TableRow): boolean => cells.filter((cell) => /^\W?[\d,]+\.\d\d$/.test(cell)).length > 1;

function withDays(table: TableRow[]): TableRow[] {
  const readDate = dateReader();
  if (serialColumn(table) === null || table.some(({ cells }) => cells.some((cell) => readDate(cell)))) return table;
  return table.map(({ line, cells }) => ({ line, cells: cells.map((cell) => serialDay(cell) ?? cell) }));
}

function tableKind(rows: TableRow[]): DocumentKind | null {
  const checks = rows.filter(({ cells }) => isCheckLine(cells.join("  "))).length;
  const figures = (cells: string[]): boolean =>
    cells.some((cell) => /^[-+($€£\s]*(?:[A-Z]{3} ?)?\d[\d.,' ]*[-)€\sA-Z]{0,4}$/.test(cell) && !dated(cell));
  const readDate = dateReader();
  const isDate = (cell: string): boolean =>
    cell.length <= 30 && (dated(withoutTime(cell)) || readDate(cell)?.yearless === false);
  const entries = rows.filter(({ cells }) => cells.some(isDate) && figures(cells));
  const header = rows.slice(0, 20).find(({ cells }) => cells.length >= 3 && readHeadings(cells));
  const places = header && readHeadings(header.cells);
  if (header && places?.number !== undefined) {
    const body = rows.filter(({ line }) => line > header.line);
    const numbered = body.filter(({ cells }) => numberIn(cells[places.number ?? 0] ?? "")).length;
    const banked =
      hasBankHeadings(header.cells) ||
      hasCardHeadings(header.cells) ||
      header.cells.some((cell) => /post|type|status|account|^ref/i.test(cell)) ||
      body.some(({ cells }) =>
        cells.some((cell) => BANK_ROW.test(cell) || /^check\b/i.test(cells[places.description ?? -1] ?? "")),
      );
    if (!banked && numbered * 2 >= body.length && numbered > 0) return "moms_ledger";
  }
  const hasHeadings = rows.slice(0, 20).some(({ cells }) => cells.length >= 3 && isHeading(cells, readDate));
  const listsChecks = !header && !hasHeadings && checks > 0 && checks * 2 >= Math.max(entries.length, rows.length / 2);
  if (listsChecks && !entries.some(isBankRow) && !entries.every(hasBalance)) return "moms_ledger";
  const headed = rows
    .slice(0, 20)
    .some(
      ({ cells }) =>
        cells.length >= 3 && cells.some((cell) => /^[^\d]*dat(?:e|etime|um|o)\b[^\d]*$/i.test(cell)) && !figures(cells),
    );
  if (entries.length > 0 && hasHeadings) return "statement";
  return (headed && (entries.length > 0 || rows.length === 1 || header)) ||
    entries.length * 2 > rows.length - ((entries[0]?.cells.length ?? 0) > 3 ? 1 : 0) ||
    entries.length >= 5 ||
    entries.filter(({ cells }) => cells.length >= 6).length >= 2
    ? "statement"
    : null;
}

/** The kind of a document that is a list of payments; null for any other. */
export function rowsKind(text: DocumentText): DocumentKind | null {
  const lines = text.lines.map((line) => tidy(line.text));
  const rest = lines.filter((line) => !isRowLike(line));
  const says = (pattern: RegExp, within = rest): boolean => within.some((line) => pattern.test(line));
  const billed = says(
    BILL,
    rest.filter((line) => line.length < 90),
  );
  const checks = lines.filter(isCheckLine).length;
  const amounts = lines.filter((line) => findAmounts(line).length > 0).length;
  if (
    says(
      REGISTER,
      lines.slice(0, 5).filter((line) => line.length < 60 && findAmounts(line).length === 0),
    ) &&
    !billed
  )
    return "moms_ledger";

  const stubs = readLabelled(text)?.filter((line) => line.kind === "entry" && line.check_number && line.payee);
  if (stubs?.length && !billed) return "moms_ledger";

  const table = parseTable(text);
  const tabled = table && tableKind(withDays(table));
  if (tabled && !(billed && says(/^"?(?:invoice|receipt|sub ?total|bill to)\b/i) && says(/^\W*(?:total|amount due)/i)))
    return tabled;

  const rows = lines.length - rest.length;
  const paper = text.source === "pdf" ? "statement" : "scanned_statement";
  const balances = says(OPENING, lines) && says(CLOSING, lines);
  const titled = says(STATEMENT, rest.slice(0, 40));
  const bank = says(BANK, rest.slice(0, 15));
  if (!billed && !balances && !titled && checks > 0 && checks * 2 >= amounts && (checks > 1 || lines.length <= 3))
    return "moms_ledger";
  if (says(/minimum payment/i) && says(/credit (?:limit|line)|\bpurchases\b/i) && (rows > 0 || balances)) return paper;
  const limited = says(/\bcredit (?:limit|line)\b/i) && says(/\bminimum\b.{0,20}\b(?:due|payment)|\bcard\b/i);
  const carded = rows >= 3 && says(/\bcard (?:number|no\b|statement|ending)|\bcard$/i, rest.slice(0, 10));
  if (((limited && rows > 0) || carded) && says(OPENING, lines) && !says(/\binvoice\b/i, lines)) return paper;
  // No bill sums up both deposits and withdrawals, whatever its small print says of receipts and subtotals.
  const twoWay = says(/\b(?:deposits|additions)\b/i) && says(/\b(?:withdrawals|deductions|subtractions|debits)\b/i);
  if (twoWay && (rows > 0 || balances) && says(/\bbalance\b/i, lines) && !says(OWED)) return paper;
  if (billed) return rows > 0 && bank && (titled || balances) && says(BANK_ONLY) ? paper : null;
  if (balances && (rows > 1 || (titled && (bank || rows > 0)) || says(/\b(?:withdrawals|deposits)\b/i))) return paper;
  if (rows > 0 && ((titled && (bank || rows > 1)) || (rows > 1 && (bank || says(BANK_ONLY)) && rows * 2 >= amounts)))
    return paper;
  if (titled && says(/\bstatement period\b/i) && lines.filter((line) => leadingDay(line)).length >= 3) return paper;
  if (titled && balances && says(/\b(?:opening|beginning)\b/i) && !says(OWED)) return paper;
  if (titled && bank && amounts > 1 && says(/^(?:withdrawals|deposits)\b/i)) return paper;
  if (rest.length === 0 && lines.some((line) => / -\$?\d[\d,]*\.\d\d$/.test(line))) return paper;
  return rows >= 3 && rows * 3 >= amounts * 2 ? paper : null;
}
