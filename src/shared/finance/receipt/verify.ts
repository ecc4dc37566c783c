import type { ContextRule } from "../../core/context-rule.ts";
import { findDates } from "../../core/dates.ts";
import { formatCents } from "../../core/money.ts";
import type { DateOrder } from "../../core/time.ts";
import type { Check } from "../../core/verdict.ts";
import type { Layout } from "../contracts/lessons.ts";
import type { ReceiptFields, ReceiptInput } from "../contracts/receipt.ts";
import { findNoSpending } from "../kinds/no-spending.ts";
import { checkCurrency, findCurrency } from "./currency.ts";
import { readMarks } from "./identity.ts";
import { type CheckedTotal, ruledTotal, taughtDates, taughtTotal } from "./layout/layouts.ts";
import type { Line } from "./lines.ts";
import { checkDate, checkOrder, purchaseDates } from "./purchase-date.ts";
import { checkTotal } from "./total/check-total.ts";
import { fixedReading } from "./total/fixed-reading.ts";
import { FIXED_RULES, vocabularyOf, withFixedRules } from "./total/labels.ts";
import type { TotalFinding } from "./total/total.ts";
import { toCheck } from "./verdict.ts";

/** A line as its words alone: no case, numbers, stars or punctuation. */
type Worded = { words: string; line: Line; row: number };

const TITLE_ROWS = 20;
const SENTENCE_WORDS = 6;

const OFFER = "(?:quote|quotation|estimate|pro ?forma(?: invoice)?|angebot|kostenvoranschlag|devis|presupuesto)";
const OFFER_TITLE = new RegExp(`^(?:(?:type|status|price|sales|cost|repair|service|job|project|work) )?${OFFER}$`);
const OFFER_MENTION = new RegExp(
  `(?:^| )${OFFER}(?:$| (?:no|not|nr|number|date|total|valid|for|only|is valid|expires|[a-z]{1,3}$)\\b)`,
);
const BILL_TITLE = /(?:^| )(?:invoice|receipt|rechnung|facture|factura)(?:$| (?:no|nr|number|date|from|[a-z]{1,3}$)\b)/;
const NOT_A_BILL = /\bnot (?:an? )?(?:tax )?(?:invoice|receipt|bill)|forma/;

/** A stamp is a line of these words only, so small print and "Insurance declined" are not stamps. */
const STAMP_WORDS =
  "(?:this|your|the|was|has|been|is|transaction|trans|sale|purchase|order|receipt|invoice|check|payment|status|type|" +
  "result|response|card|credit|debit|visa|mastercard|amex|discover|auth|authorization|post|copy|customer|merchant|x+)";
const stamp = (word: string, rest = "$"): RegExp =>
  new RegExp(`^(?:${STAMP_WORDS} ){0,5}(?:${word})(?: ${STAMP_WORDS}){0,3}${rest}`);
const VOIDED = stamp(
  "void|voided|cancell?ed|storno|storniert",
  "(?:$| (?:do not|not a|no charge|no sale|by \\w+$|on$))",
);
const DECLINED = stamp(
  "declined?|denied|not approved|not authori[sz]ed|failed|unsuccessful",
  "(?:$| (?!cards|pay|tr|ch))",
);
const APPROVED = stamp("approved", "\\b");
const REFUNDED = /^status (?:partially )?refunded$/;
const JSON_FIGURE = /(?:^|[{,] ?)"\w[\w -]{0,40}" ?: ?-?\d/;
const WHOLE_SALE = /trans|sale|order|receipt|invoice|status/;
const PURCHASE_WORD =
  /\b(?:receipt|invoice|order|paid|payment|charged|purchased?|bought|bill|due|donation|gift|refund|subtotal|tax)/;

function worded(line: Line, row: number): Worded {
  const words =
    line.text
      .slice(0, 200)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  // A stamp is often letter-spaced: "V O I D".
  return { words: words.join(words.every((word) => word.length === 1) ? "" : " "), line, row };
}

function findOffer(rows: Worded[], { bill }: TotalFinding): Worded | undefined {
  const top = rows.slice(0, TITLE_ROWS).filter(({ line }) => line.amounts.length === 0);
  const title = top.find(
    ({ words, line }) => /^pro ?forma invoice/.test(words) || (OFFER_TITLE.test(words) && !/[\d:#]/.test(line.text)),
  );
  if (title) return title;
  // An invoice may cite the quote that it follows.
  const billed = top.some(({ words }) => BILL_TITLE.test(words) && !NOT_A_BILL.test(words));
  const paid = bill.foot.some(({ role, key }) => role === "tender" && !/deposit|amount$/.test(key));
  return rows.find(({ words, line, row }) => {
    if (/^type /.test(words) && OFFER_TITLE.test(words)) return true;
    if (billed || paid || /\b(?:free|please|per|call)\b/.test(words)) return false;
    const titled = row < TITLE_ROWS && line.amounts.length === 0;
    return OFFER_MENTION.test(words) && (titled || /^(?:this|total) | total$/.test(words));
  });
}

function findVoid(rows: Worded[], { entry }: TotalFinding): Worded | undefined {
  const firstPrice = rows.findIndex(({ line }) => line.amounts.length > 0);
  return rows.find(({ words, line, row }) => {
    if (!VOIDED.test(words)) return false;
    // Among the items, a bare "Void" strikes out one of them.
    const amongItems = row >= firstPrice && row < entry.row;
    return !amongItems || (WHOLE_SALE.test(words) && line.amounts.length === 0);
  });
}

function findDecline(rows: Worded[], { bill }: TotalFinding): Worded | undefined {
  const declined = rows.findLast(({ words }) => DECLINED.test(words));
  if (!declined) return undefined;
  const tenders = bill.foot.filter(({ role, cents }) => role === "tender" && cents > 0);
  const retried = tenders.some(
    ({ row, key }) =>
      row > declined.row && !/amount|amt/.test(key) && (/^cash/.test(key) || (tenders[0]?.row ?? row) <= declined.row),
  );
  return retried || rows.slice(declined.row + 1).some(({ words }) => APPROVED.test(words)) ? undefined : declined;
}

function findProse(rows: Worded[], { entry }: TotalFinding): Worded | undefined {
  const row = rows[entry.row];
  const inSentence = row && !entry.plain && row.words.split(" ").length >= SENTENCE_WORDS;
  return inSentence && !rows.some(({ words }) => PURCHASE_WORD.test(words)) ? row : undefined;
}

const REPLACING =
  /^(?:(?:corrected|revised|amended|replacement) (?:tax )?invoice(?: no| number)?|(?:this invoice )?(?:replaces|supersedes) invoice(?: no| number)?|korrigierte rechnung)$/;

const findReplacing = (rows: Worded[], { cents }: TotalFinding): Worded | undefined =>
  cents > 0 ? rows.find(({ words, line }) => REPLACING.test(words) && line.amounts.length === 0) : undefined;

const NUMBERED = /^(?:tax )?(?:invoice|receipt)(?: no| number)?(?: [a-z]{1,4})?$/;

/** The head of another bill: its own number and its own date, below this one's amounts and above amounts of its own. */
function findSecondBill(rows: Worded[]): Worded | undefined {
  const priced = rows.filter(({ line }) => line.amounts.length > 0).map(({ row }) => row);
  const [top = 0, bottom = 0] = [priced[0], priced.at(-1)];
  const heads = rows.filter(({ words, line }) => line.amounts.length === 0 && NUMBERED.test(words));
  if (heads.length < 2) return undefined;
  const numberOf = ({ line }: Worded): string[] => readMarks(line.printed).numbers[0]?.split(":") ?? [];
  const own = new Map(heads.filter(({ row }) => row < top).map((head) => numberOf(head) as [string, string]));
  return heads.find((head) => {
    if (head.row < top || head.row > bottom) return false;
    const [series = "", number] = numberOf(head);
    const isDated = rows
      .slice(Math.max(0, head.row - 2), head.row + 3)
      .some(({ line }) => findDates(line.text).length > 0);
    return own.has(series) && own.get(series) !== number && isDated;
  });
}

/** JSON drops the zeros of 48.60 and 45.00, so as text only some of its amounts are seen, and an item passes for the total. */
const findJson = (rows: Worded[]): Worded | undefined => rows.find(({ line }) => JSON_FIGURE.test(line.text));

/** A doubt about a document whose sums may be right, but which records no money spent or was read as the wrong form. */
function checkDocument(lines: Line[], total: TotalFinding | undefined, organisation?: string): Check[] {
  const unspent = findNoSpending(lines.map(({ printed }) => printed).join("\n"), organisation);
  // The words that a lesson or a rule gives for the total mark a purchase, as "amount due" does.
  if (unspent && !(unspent.unmarked && total?.entry.taught))
    return [{ name: "document", result: "doubt", detail: unspent.reason, evidence: [unspent.line] }];
  if (!total) return [];
  const rows = lines.map(worded);
  const findings: [Worded | undefined, string][] = [
    [findOffer(rows, total), "This looks like a quote, an estimate or a pro-forma, not a record of a purchase."],
    [findVoid(rows, total), "The document is marked void or cancelled, so no money may have been spent."],
    [findDecline(rows, total), "The payment was declined or failed, and no later payment is shown."],
    [rows.find(({ words }) => REFUNDED.test(words)), "The purchase is marked as refunded since it was made."],
    [
      findReplacing(rows, total),
      "This invoice takes the place of an earlier one. Void that one if it is in the books, and then confirm this.",
    ],
    [findSecondBill(rows), "A second bill seems to begin here. Send each bill as a file or a page of its own."],
    [findProse(rows, total), "The amount stands in a sentence, and nothing marks the document as a receipt or a bill."],
    [
      findJson(rows),
      "It holds JSON among other text, so amounts may have been missed. Send the JSON as a file of its own.",
    ],
  ];
  return findings.flatMap(([found, detail]) =>
    found ? [{ name: "document", result: "doubt", detail, evidence: [found.line.printed] }] : [],
  );
}

/** A total's line that lost some of its figure: "Total 25." or "Total $10.7". */
const BROKEN_TOTAL = /^(?:net|grand)? ?total\W{0,4}(?:RM ?)?(\d{1,6})[.,](\d?)(?!\d)/i;

/** What only a picture does to a total that its sums confirm: it may have lost the line that gives the true one. */
export function lostTotal(lines: Line[], { cents }: TotalFinding): Check | undefined {
  const total = formatCents(Math.abs(cents));
  const broken = lines.find(({ text }) => {
    const [, units, tenths] = BROKEN_TOTAL.exec(text) ?? [];
    return units !== undefined && !total.startsWith(`${units}.${tenths}`);
  });
  return (
    broken &&
    toCheck("total", "doubt", `The line of the total is partly illegible, and does not begin like ${total}.`, [
      broken.printed,
    ])
  );
}

/** A picture's checks of its total and date, with the doubts that OCR adds. `unsure` has the lines that it flagged. */
function withPictureDoubts(
  [totalCheck, dateCheck]: [Check, Check],
  { lines, total, dated, unsure }: { lines: Line[]; total?: TotalFinding; dated?: Line; unsure: string[] },
): [Check, Check] {
  const faint = (name: string, line: Line | undefined): Check | undefined =>
    line && unsure.some((text) => text.startsWith(line.printed) || line.printed.endsWith(text))
      ? toCheck(name, "doubt", `The ${name} is hard to make out. Compare it with the picture.`, [line.printed])
      : undefined;
  const ofTotal = total && (lostTotal(lines, total) ?? faint("total", total.entry.line));
  return [
    totalCheck.result === "pass" ? (ofTotal ?? totalCheck) : totalCheck,
    dateCheck.result === "pass" ? (faint("date", dated) ?? dateCheck) : dateCheck,
  ];
}

type ClaimedFigures = Pick<ReceiptFields, "date" | "total_cents" | "currency">;
export type VerifyOptions = {
  date_order: DateOrder | null;
  currency: string;
  today: string;
  organisation?: string | undefined;
  /** This vendor's lessons. */
  layouts?: readonly Layout[];
  /** The wrapper's. Only its learned labels count, and only to say which line is meant. */
  rules?: readonly ContextRule[];
};

function judgeTotal(
  input: ReceiptInput,
  claimed: number | null,
  { layouts = [], rules = [] }: VerifyOptions,
): CheckedTotal {
  const { lines, total } = fixedReading(input);
  const taught = taughtTotal(input, layouts);
  if (taught) {
    const { finding, check } = taught;
    if (!finding || claimed === finding.cents) return { finding: finding ?? total, check };
    const read = claimed === null ? "No total was read" : `The total was read as ${formatCents(claimed)}`;
    return { finding, check: { ...check, result: "fail", code: "misread", detail: `${read}. ${check.detail}` } };
  }
  const check = checkTotal(lines, total, claimed, input.source === "ocr");
  const ruled = check.result === "pass" ? undefined : ruledTotal(input, rules);
  return ruled?.finding.cents === claimed ? ruled : { finding: total, check };
}

function judgeDate(
  input: ReceiptInput,
  claimed: string | null,
  options: VerifyOptions,
): { dated?: Line; check: Check } {
  const { lines } = fixedReading(input);
  const taught = taughtDates(input, options.layouts ?? []);
  if (taught?.doubt) return { check: taught.doubt };
  function under(rules: readonly ContextRule[], code?: Check["code"]): { dated?: Line; check: Check } {
    const { dates, finding } = purchaseDates(lines, vocabularyOf(rules).date, { ...options, taught: taught?.dates });
    const check = checkOrder(finding, dates) ?? checkDate(dates, claimed, options.today, input.source === "ocr");
    return { dated: dates[0]?.line, check: check.result === "pass" && code ? { ...check, code } : check };
  }
  if (taught) return under(FIXED_RULES, "by_lesson");
  const fixed = under(FIXED_RULES);
  const rules = withFixedRules(options.rules ?? FIXED_RULES);
  if (fixed.check.result === "pass" || !vocabularyOf(rules).date.some((label) => label.taught)) return fixed;
  const ruled = under(rules, "by_rule");
  return ruled.check.code === "misread" ? fixed : ruled;
}

/**
 * Checks any reading against the document: "total", "date" and "currency", and "document" where it records no
 * purchase. A lesson or a rule may say which line is meant, but neither can loosen the arithmetic.
 */
export function verifyFigures(input: ReceiptInput, claimed: ClaimedFigures, options: VerifyOptions): Check[] {
  const { lines } = fixedReading(input);
  const ocr = input.source === "ocr";
  const { finding: total, check } = judgeTotal(input, claimed.total_cents, options);
  const { dated, check: dateCheck } = judgeDate(input, claimed.date, options);
  const figures: [Check, Check] = [check, dateCheck];
  return [
    ...(ocr ? withPictureDoubts(figures, { lines, total, dated, unsure: input.unsure ?? [] }) : figures),
    checkCurrency(findCurrency(lines, total?.entry.line, options.currency, ocr), claimed.currency),
    ...checkDocument(lines, total, options.organisation),
  ];
}
