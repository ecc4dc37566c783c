import { findAmounts } from "../../core/money.ts";
import { fold } from "../words.ts";
import { type Clues, PAPERS, type Paper } from "./no-spending-papers.ts";
import { findOwnPaper } from "./own-paper.ts";
import { lacksPurchase } from "./purchase-evidence.ts";

/** Why a paper is no expense. Where it is not `sure`, a person decides. */
export type NoSpending = { reason: string; line: string; sure: boolean };

/** A line, and each of its columns, as words alone. */
type Row = { line: string; words: string; cells: string[]; cents: number | undefined };

const MAX_LINE_LENGTH = 300;
/** Of each end of a long paper. */
const END_ROWS = 150;
const TITLE_ROWS = 12;
const LIST_TITLE_ROWS = 4;
/** A row of more columns heads a table. */
const MAX_TITLE_CELLS = 3;
const MAX_TITLE_WORDS = 8;

const BILL_TITLE =
  /(?:^| )(?:invoice|bill|folio|rechnung|facture|factura)(?: (?:no|nr|number|date|from .*|[a-z]{1,3}))?$/;
const RECEIPT_TITLE = /(?:^| )(?:receipt|quittung)(?: (?:no|number|from .*))?$/;
const NOT_ITS_TITLE = /\b(?:not|no|keine|forma|proforma|send|mail|on|with|per|to)\b/;
const TENDER =
  /^(?:paid|(?:total|amount|deposit) (?:paid|charged)|payment(?: received| made)?$|cash(?: tend\w*)?$|change(?: due)?$|visa|master ?card|amex|american express|discover|debit|credit card)/;
const CHARGED =
  /\b(?:(?:was|been|we|weve|we have) (?:successfully )?(?:charged|billed)|charged to|paid (?:in full|on|with|by|via)|you paid|payment (?:was )?(?:received|successful|complete)|auth(?:orization)? code|approval code)\b|^(?:(?:payment )?status )?(?:pre)?paid$/;
const NOT_YET = /\b(?:not|nothing|no|havent|hasnt|wont|will|until|if|when|once|must|to be|be paid)\b/;
const SETTLED = /^(?:balance|(?:balance|amount|total) due)$/;
const SALES_TAX = /^(?:sales |total )?(?:tax|gst|vat|hst)\b/;
const OWED = /\b(?:amount|balance|total) due\b|\bplease (?:pay|remit)\b/;

/** Far less than shows that it was paid: a hand's "pd ck 1046", a card's name or a seller's terms. */
const PAYMENT_TALK =
  /\b(?:paid|pd|ck|debited|charged|pay (?:from|by)|payment (?:method|type)|visa|master ?card|amex|paypal|ending in)\b|^(?:check|cheque|cash)(?: no)?$|^terms net\b/;
/** A printer sells pledge cards and copies of a budget. */
const ITEM_FIELD = /^(?:item|job|product|description|title) ?:/i;

const NO_PURCHASE =
  "Nothing on it shows a purchase: it is not called a receipt or a bill, and has no tax, payment or amount due. Confirm it only if the organisation spent this.";
const OWN_SURE = "This was issued by the organisation itself, or asks that it be paid, so it is not an expense.";
const OWN_DOUBT =
  "The organisation's own name stands where the seller's should, so this may be its own invoice or receipt.";

/** Without numbers, since a title is the same whatever its number or its date. */
const wordsIn = (text: string): string => (fold(text).match(/\p{L}+/gu) ?? []).join(" ");

function rowsOf(text: string): Row[] {
  const all = text.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  return (all.length > 2 * END_ROWS ? [...all.slice(0, END_ROWS), ...all.slice(-END_ROWS)] : all).map((printed) => {
    const line = printed.trim().slice(0, MAX_LINE_LENGTH);
    const cells = line
      .split(/\s{2,}|\t/)
      .map((cell) => wordsIn(cell.replace(/(?<=\p{L}{3}) ?(?:#| no\b| nr\b| number\b| [–|-] | \S{0,6}\d).*/iu, "")));
    return { line, words: wordsIn(line), cells, cents: findAmounts(line).at(-1)?.cents };
  });
}

/** The rows that may hold a title. With a price beside or under them, the same words are something that was bought. */
function titleRows(rows: Row[]): Row[] {
  const top = rows.slice(0, TITLE_ROWS);
  const firstPrice = top.findIndex(({ cents }, at) => cents !== undefined && at > 1);
  return top.filter(({ line, cents, cells }, at) => {
    const isItem = cents !== undefined || (rows[at + 1]?.words === "" && rows[at + 1]?.cents !== undefined && at > 1);
    return !isItem && !ITEM_FIELD.test(line) && cells.length <= MAX_TITLE_CELLS && (firstPrice < 0 || at < firstPrice);
  });
}

function cluesOf(rows: Row[], titles: Row[]): Clues {
  const titled = (pattern: RegExp): boolean =>
    titles.some(({ cells }) => cells.some((cell) => pattern.test(cell) && !NOT_ITS_TITLE.test(cell)));
  const priced = (pattern: RegExp): boolean => rows.some(({ words, cents }) => Boolean(cents) && pattern.test(words));
  return {
    invoice: titled(BILL_TITLE),
    receipt: titled(RECEIPT_TITLE),
    paid:
      priced(TENDER) ||
      rows.some(({ words, cents }) => cents === 0 && SETTLED.test(words)) ||
      rows.some(({ words, cents }) => cents !== 0 && CHARGED.test(words) && !NOT_YET.test(words)),
    taxed: priced(SALES_TAX),
    owed: priced(OWED),
    says: (pattern, within = rows.length) => rows.slice(0, within).some(({ words }) => pattern.test(words)),
  };
}

function match(paper: Paper, rows: Row[], titles: Row[], clues: Clues): NoSpending | undefined {
  const isTitle = (cell: string): boolean => cell.split(" ").length <= MAX_TITLE_WORDS && paper.title.test(cell);
  const title = titles.find(({ cells }) => cells.some(isTitle));
  const sign = rows.find(({ words }) => paper.sign?.test(words));
  const found = title ?? sign;
  const verdict = found && paper.weigh({ ...clues, titled: title !== undefined, signed: sign !== undefined });
  if (!found || !verdict) return undefined;
  // What is filed is seen by nobody, so it takes less to stop that than to post.
  const mayBeBill = paper.mayBill && (clues.invoice || clues.says(PAYMENT_TALK));
  return { reason: paper.reason, line: found.line, sure: verdict === "sure" && !mayBeBill };
}

/** Whether a paper that may have a date and a total records no spending all the same. */
export function findNoSpending(text: string, organisation?: string): NoSpending | undefined {
  const rows = rowsOf(text);
  const titles = titleRows(rows);
  const clues = cluesOf(rows, titles);
  const findings = PAPERS.flatMap((paper) => match(paper, rows, titles, clues) ?? []);
  const own = findOwnPaper(text, organisation);
  if (own) findings.push({ ...own, reason: own.sure ? OWN_SURE : OWN_DOUBT });
  if (findings.length > 0) return findings.find(({ sure }) => sure) ?? findings[0];
  // What shows a purchase may stand in the middle of a long paper, which was not looked at.
  if (rows.length === 2 * END_ROWS) return undefined;
  const amounts = rows.filter(({ cents }) => cents !== undefined).length;
  const headings = titles.map(({ words }) => words);
  return lacksPurchase(text, clues, headings, amounts)
    ? { reason: NO_PURCHASE, line: rows[0]?.line ?? "", sure: false }
    : undefined;
}

/**
 * A deposit slip or a count lists checks, and would pass for a ledger or a statement. Only its title can say so: the
 * same words are in the rows and the section headings of any bank's file.
 */
export function isListOfNoSpending(lines: string[]): boolean {
  const rows = rowsOf(lines.join("\n"));
  const titles = titleRows(rows.slice(0, LIST_TITLE_ROWS)).filter(
    ({ line, cells }) => cells.length === 1 && !/[,;]\S/.test(line),
  );
  const clues = cluesOf(rows, titles);
  if (clues.says(/\b(?:statement|balance|withdrawals|register|ledger)\b/)) return false;
  return PAPERS.some(
    (paper) =>
      paper.lists &&
      match(paper, rows, titles, clues)?.sure &&
      titles.some(({ cells }) => paper.title.test(cells[0] ?? "")),
  );
}
