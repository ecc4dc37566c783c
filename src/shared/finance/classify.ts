import { withoutTime } from "../core/dates.ts";
import { findAmounts } from "../core/money.ts";
import { readChecks } from "./check/read.ts";
import type { DocumentKind } from "./contracts/kinds.ts";
import type { DocumentText } from "./contracts/text.ts";
import { findNoSpending, isListOfNoSpending } from "./kinds/no-spending.ts";
import { NUMBERED, numberIn, readHeadings, readLabelled } from "./ledger/lines.ts";
import { isPicturedLedger } from "./ledger/picture.ts";
import { oncePer } from "./memo.ts";
import { inEnglish } from "./receipt/total/glossary.ts";
import { dateReader, serialDay } from "./statement/cells.ts";
import { isHeading } from "./statement/columns.ts";
import { exportFormat } from "./statement/formats.ts";
import { findDays, isDay, leadingDay } from "./statement/printed/days.ts";
import { isRowLike } from "./statement/printed/head.ts";
import { tidy } from "./statement/printed/lines.ts";
import { CLOSING, OPENING } from "./statement/printed/wording.ts";
import { parseTable, serialColumn, type TableRow } from "./statement/table.ts";
import { hasBankHeadings, hasCardHeadings } from "./statement/wording.ts";

const TITLE_LINES = 25;
const SENTENCE_WORDS = 9;

const TAX_FORM =
  /\bform (?:w-?[249]|1099|1098|1096|1040|1023|990|94[014]|8283|8868|ss-4)|\b(?:1099-(?:nec|misc|int|div|k|r)|990-(?:ez|n|pf|t))\b|^(?:w-?[29]|1099)\b(?![.,]\d| \S*\d)|wage and tax statement|request for taxpayer|return of organization exempt|omb no\.? ?1545/i;
const TAX_OFFICE =
  /internal revenue service|department of (?:the treasury|revenue|taxation)|franchise tax board|^irs\b|\bnotice cp ?\d/i;
const ACKNOWLEDGEMENT =
  /no goods or services (?:were|was|have been)|(?:donation|contribution|gift) (?:acknowledge?ment|receipt)|acknowledge?ment of (?:your )?(?:donation|gift|contribution)|(?:donation|contribution|gift) (?:is|may be) (?:fully )?tax.deductible/i;
const NOT_A_PURCHASE =
  /\b(?:minutes|agenda|agreement|contract|by-?laws|newsletter|memorandum|resolution|policy|budget|report|proposal)\b|^(?:dear|memo)\b/i;
const LETTER =
  /^(?:dear|sincerely|yours|(?:best|kind|warm) regards|respectfully|whereas)\b|called to order|\bmotion\b|\bhereby\b/i;
const TILL = /total|\b(?:receipt|invoice|cashier|tender|change due|visa|mastercard|amex|rechnung|summe|factur[ae])\b/i;
const BOUGHT =
  /\b(?:receipt|invoice|your (?:order|purchase|payment|bill|subscription|trip|ride)|(?:was|been|were|we) (?:charged|refunded|billed)|you paid|payment (?:of|received)|received (?:from|of|with)|amount (?:due|paid))\b/i;
const ASKS_PAYMENT =
  /\b(?:amount|balance|total|payment|now) ?(?:due|owing|owed|payable)\b|\bplease (?:pay|remit)\b|\bdue (?:date|by|on|upon)\b|\bpay (?:by|this amount)\b/i;
const TERMS =
  /\bbill(?:ed)? to\b|\bterms\b|\bnet ?\d\d\b|\bremit|\bdue (?:date|by|on|upon)\b|payable to|(?:billing|service) (?:period|address)|\bplease pay\b/i;
const PAID =
  /^\W*(?:status\W+)?paid\b(?! (?:to|by the))|paid in full|\b(?:paid (?:on|with|by|via)|date paid|amount paid|payment method|tender(?:ed)?|approved|auth(?:orization)? ?(?:code|#))\b|^(?:cash|change|visa|mastercard|amex|debit)\b.{0,30}\d\.\d\d/i;

/** A hall's agreement may be its receipt too. What is yet "to be paid" is only a term. */
const SETTLED = /(?<!\b(?:be|is|are|not|until|unless) )\bpaid (?:in full|(?:by|with) (?:check|cheque|card|cash))\b/i;

const isSentence = (line: string): boolean =>
  line.split(/\s+/).length >= SENTENCE_WORDS && /[a-z]{2} [a-z]{2}/.test(line);
const priced = (line: string): boolean => findAmounts(line).length > 0;

/** A labelled sum on a line of its own, as bills have and letters do not. */
const hasFoot = (lines: string[]): boolean =>
  lines.some(
    (line) => /total|amount (?:due|paid)|balance due/i.test(inEnglish(line)) && !isSentence(line) && priced(line),
  );

function isTaxDocument(lines: string[]): boolean {
  const top = lines.slice(0, TITLE_LINES);
  // An accountant bills for preparing a Form 990, and a shop sells blank ones.
  const billed =
    hasFoot(lines) &&
    top.some((line) => /\b(?:invoice|receipt|subtotal|bill to|cashier)\b/i.test(line) && !isSentence(line));
  if (ACKNOWLEDGEMENT.test(lines.join(" ").replace(/gift receipt/gi, "")))
    return !lines.some((line) => /\bsub ?total/i.test(line)) && !(billed && isUnpaidBill(lines));
  if (billed || top.slice(0, 5).some((line) => /\b(?:minutes|agenda)\b/i.test(line))) return false;
  return top.some(
    (line) =>
      (TAX_FORM.test(line) || TAX_OFFICE.test(line)) &&
      !priced(line) &&
      !(isSentence(line) && line.search(TAX_FORM) > 12),
  );
}

function isUnpaidBill(lines: string[]): boolean {
  const due = lines.filter((line) => ASKS_PAYMENT.test(line));
  const sums = due.flatMap((line) => findAmounts(line).slice(-1));
  if (sums.at(-1)?.cents === 0) return false;
  const titled = lines.slice(0, TITLE_LINES).some((line) => /\b(?:invoice|statement|bill)\b/i.test(line));
  const terms = lines.some((line) => TERMS.test(line));
  const paid = lines.some((line) => PAID.test(line) && findAmounts(line).at(-1)?.cents !== 0);
  if (paid) return terms && titled && due.some((line) => /balance due/i.test(line) && priced(line));
  const invoice = lines
    .slice(0, TITLE_LINES)
    .some((line) => /^invoice\b|\binvoice$/i.test(line) && !/tax invoice/i.test(line));
  return (due.length > 0 && (terms || titled)) || (invoice && terms);
}

/** In doubt it is a receipt: a receipt that makes no sense is held for a person, while `other` is filed unseen. */
function paperKind(lines: string[], scanned = false): "receipt" | "invoice" | "other" {
  const sentences = lines.filter(isSentence).length;
  const titled = lines.slice(0, 6).some((line) => NOT_A_PURCHASE.test(line) && !priced(line));
  const written = titled || lines.some((line) => LETTER.test(line));
  const bought = lines.some((line) => BOUGHT.test(line));
  const amounts = lines.filter(priced).length;
  const official = lines
    .slice(0, 4)
    .some((line) =>
      /\b(?:meeting minutes|minutes of|board minutes|agenda|by-?laws|budget 20\d\d|treasurer's report)\b|^minutes\b/i.test(
        line,
      ),
    );
  if (official && !lines.some((line) => /\bsub ?total|\btax\b.*\d\.\d\d/i.test(line))) return "other";
  if (!hasFoot(lines)) {
    const settled = lines.some((line) => SETTLED.test(line) && priced(line));
    if (settled && lines.slice(0, 6).some((line) => /\b(?:agreement|contract)\b/i.test(line))) return "receipt";
    const contract = titled && /\b(?:agrees?|shall|parties)\b/i.test(lines.join(" "));
    if (contract || (written && !(bought && amounts > 0))) return "other";
    const till = lines.some((line) => TILL.test(line) && !isSentence(line));
    const worded = sentences >= 3 || (amounts === 0 && (sentences > 0 || !(scanned || /\d/.test(lines.join("")))));
    if (worded && !till && !(bought && amounts > 0) && amounts <= sentences) return "other";
  }
  return isUnpaidBill(lines) ? "invoice" : "receipt";
}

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
function rowsKind(text: DocumentText): DocumentKind | null {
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

/** A document says what it is on its first pages. */
const SAMPLE_LINES = 250;
const SAMPLE_WIDTH = 1_000;

function sample({ source, lines }: DocumentText): DocumentText {
  const filled = lines.slice(0, SAMPLE_LINES * 4).filter((line) => line.text.trim() !== "");
  return {
    source,
    lines: filled.slice(0, SAMPLE_LINES).map((line) => ({ ...line, text: line.text.slice(0, SAMPLE_WIDTH) })),
  };
}

/** The kind of a statement or a ledger; null for any other document. Extraction asks, and then intake asks again. */
export const listKind = oncePer((text: DocumentText): DocumentKind | null => rowsKind(sample(text)));

/** The kind of a document that came with none, from its content alone. */
export function classify(text: DocumentText, organisation?: string): DocumentKind {
  if (exportFormat(text)) return "statement";
  const texts = sample(text).lines.map((line) => line.text.replaceAll("\u00a0", " "));
  if (text.source === "json") return paperKind(texts) === "invoice" ? "invoice" : "receipt";
  const checks = readChecks(text, organisation);
  if (checks.length > 0) return checks.some(({ kind }) => kind === "written") ? "moms_ledger" : "other";
  const listed = isPicturedLedger(sample(text)) ? "moms_ledger" : listKind(text);
  if (listed) return isListOfNoSpending(texts) ? "other" : listed;
  if (isTaxDocument(texts)) return "tax_document";
  return findNoSpending(texts.join("\n"), organisation)?.sure ? "other" : paperKind(texts, text.source === "ocr");
}
