import { findAmounts } from "../../core/money.ts";
import type { IncomePaperKind } from "../contracts/income.ts";
import { readLetterhead } from "../receipt/vendor/letterhead.ts";
import { isOrganisation, type Party, type Role, readParties } from "../receipt/vendor/parties.ts";
import { fold, hasLegalForm, TRADE_WORDS } from "../words.ts";
import { CARD, type Clues, PAPERS, type Paper, phrase } from "./no-spending-papers.ts";

type OwnPaper = {
  /** The line that puts the organisation on the selling side. */
  line: string;
  /** It bills somebody else, or asks that the organisation be paid, and names no other seller. */
  sure: boolean;
};

/** A letterhead may stand under a title and a few fields. */
const LETTERHEAD_ROWS = 8;

const SELLING: Role[] = ["seller", "stockist", "payee", "lockbox"];
/** The organisation's own forms for paying somebody carry its letterhead too. */
const CLAIM = /\breimburs|\b(?:check|cheque|payment) request|\bexpense (?:report|claim)|\bvoucher\b|\bpetty cash/i;
const PAID_TO =
  /\b(?:payment|funds|check|deposit|donation|gift|grant)\b.{0,40} (?:sent|made|issued|paid) to ([^.]{3,100})/i;

/** Whether the organisation issued this paper, or is to be paid by it. */
function findOwnPaper(text: string, organisation: string | undefined): OwnPaper | undefined {
  if (organisation === undefined) return undefined;
  const { lines, parties, ownRows } = readParties(text, organisation);
  const party = (own: boolean, roles: Role[]): Party | undefined =>
    parties.find(({ role, name }) => roles.includes(role) && isOrganisation(name, organisation) === own);
  if (party(true, ["customer"])) return undefined;

  // "From" and "To" are the seller and the customer on an invoice. Elsewhere they are who paid, or who wrote.
  const top = lines.slice(0, LETTERHEAD_ROWS);
  const isInvoice =
    top.some(({ words }) => words.includes("invoice")) && !top.some(({ words }) => words[0] === "subject");
  const sellers: Role[] = isInvoice ? [...SELLING, "sender"] : SELLING;
  const [selling, otherSeller] = [party(true, sellers), party(false, sellers)];
  const billed = party(false, isInvoice ? ["customer", "recipient"] : ["customer"]);
  const firstOther = lines.findIndex(({ kind }) => kind === "name");
  const heading = ownRows.find((row) => row < LETTERHEAD_ROWS && (firstOther < 0 || row <= firstOther));
  const heads = heading !== undefined && !party(true, ["sender"]);
  if (selling) return { line: lines[selling.row]?.text ?? "", sure: !otherSeller && (heads || billed !== undefined) };

  const paidToUs = lines.find((line) => isOrganisation(PAID_TO.exec(line.text)?.[1] ?? "", organisation));
  if (paidToUs) return { line: paidToUs.text, sure: false };
  if (!heads || otherSeller) return undefined;
  // A bill whose logo is a picture opens with its customer too, but then it bills nobody else.
  const { vouched } = readLetterhead(text, [], organisation);
  if (vouched && !billed) return undefined;
  // A bare "Customer:" may give the organisation's code in the seller's books, or its treasurer.
  const billsOther = billed !== undefined && /\b(?:to|from)\b/i.test(lines[billed.row]?.text ?? "");
  return {
    line: lines[heading]?.text ?? "",
    sure: billsOther && !vouched && !top.some(({ text }) => CLAIM.test(text)),
  };
}

/** A name, a date and a total alone are how a purchase is jotted down. A sum of several figures may be of anything. */
const MIN_AMOUNTS = 3;

const BUYING =
  phrase(`invoice|receipt|bill(?:ed|ing)?|order|purchased?|paid|pay(?:ment|able)?|charge[ds]?|due|sub total|tax|fare|fees?|
  refund(?:ed)?|reimburs\\w+|expenses?|service (?:report|call|ticket)|registration|subscription`);
const TRADING = phrase("thanks?|qty|price|discount|shipping|delivery|labou?r|cashier|tip|tel|phone|www|com");
/** Single words would catch many a receipt, so they count only on a paper that has no word of buying. */
const OTHER_TITLE =
  phrase(`report|summary|timesheet|worksheet|tally|inventory|appraisal|valuation|schedule|forecast|request|application|options|
  advice|notice|notification|confirmation|results|incoming|^deposits?$|income|revenue|collected|received|offerings?|donations|fundraiser|raffle|
  (?:bake|rummage|yard|plant|book) sale`);
const OTHER_TOTAL =
  phrase(`(?:total|amount) (?:\\w+ )?(?:value|hours|miles|income|raised|collected|credited|requested|awarded)|
  (?:estimated|projected|proposed|expected) (?:total|cost)|total (?:estimated|projected)|(?:gross|net|ticket) (?:sales|proceeds)|you sold`);

const PHONE_OR_MAIL = /\b\d{3}[-.) ]{1,2}\d{3}[-.]\d{4}\b|\w@\w/;

/** Whether the paper has an address, a telephone, a label for its seller or buyer, or a name such as a business has. */
function namesBusiness(text: string): boolean {
  const { lines, parties } = readParties(text);
  const isFirm = lines.some(
    ({ kind, name, words }) =>
      kind === "address" || (kind === "name" && (hasLegalForm(name) || words.some((word) => TRADE_WORDS.has(word)))),
  );
  return isFirm || parties.length > 0 || PHONE_OR_MAIL.test(text);
}

/**
 * Whether nothing shows that a paper records a purchase. No list can name every other paper that has a date and a
 * total, so a purchase has to show itself: by a word of buying, or else by a business that could have sold something.
 */
function lacksPurchase(text: string, clues: Clues, titles: string[], amounts: number): boolean {
  const { invoice, receipt, paid, taxed, owed, says } = clues;
  if (amounts === 0 || invoice || receipt || paid || taxed || owed || says(BUYING) || says(CARD)) return false;
  if (titles.some((title) => OTHER_TITLE.test(title)) || says(OTHER_TOTAL)) return true;
  return amounts >= MIN_AMOUNTS && says(/^total$/) && !says(TRADING) && !namesBusiness(text);
}

/** Why a paper is no expense. Where it is not `sure`, a person decides. `unmarked`: it only lacks the marks of a purchase. */
type NoSpending = { reason: string; line: string; sure: boolean; unmarked?: true };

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
    ? { reason: NO_PURCHASE, line: rows[0]?.line ?? "", sure: false, unmarked: true }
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

/** Whether it bills, charges tax or claims expenses, as no list of gifts does. */
export function asksForMoney(text: string): boolean {
  const rows = rowsOf(text);
  const { invoice, owed, taxed, receipt, paid, says } = cluesOf(rows, titleRows(rows));
  return invoice || owed || taxed || (receipt && paid) || says(/\bexpense (?:form|report|claim)|\breimbursement\b/, 3);
}

const WITHDRAWAL = /\bwithdraw(?:al)?\b/;
const TO_US =
  /\b(?:you|youve)(?: have)?(?: just)? (?:received|got)\b|\b(?:sent|paid) you\b|^(?:gift|donation|contribution|grant) (?:received|notification|notice|award)\b|\bto your (?:organi[sz]ation|campaign|fundraiser)\b/;

/** The kind of a paper about money that came in. `toUs`: it says that its reader was paid. */
export function findIncomeKind(text: string): { kind: IncomePaperKind; titled: boolean; toUs: boolean } | undefined {
  const rows = rowsOf(text);
  const titles = titleRows(rows);
  const clues = cluesOf(rows, titles);
  if (clues.says(/\bin kind\b/, TITLE_ROWS)) return undefined;
  const found = PAPERS.flatMap((paper) => {
    const finding = paper.income && match(paper, rows, titles, clues);
    if (!paper.income || !finding || (paper.income === "deposit_slip" && clues.says(WITHDRAWAL, 6))) return [];
    const titled = titles.some(({ cells }) => cells.some((cell) => paper.title.test(cell)));
    return { kind: paper.income, titled, toUs: clues.says(TO_US), weight: 2 * Number(titled) + Number(finding.sure) };
  });
  return found.sort((a, b) => b.weight - a.weight)[0];
}
