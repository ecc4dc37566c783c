// The gifts that a count sheet or a deposit slip lists, with or without headings.

import { findDates } from "../../core/dates.ts";
import { addUp, findAmounts, type Notation, parseAmount, provenDecimal } from "../../core/money.ts";
import type { Gift } from "../contracts/income.ts";
import type { Cell, DocumentText } from "../contracts/text.ts";
import { scientific, serialDay } from "../statement/cells.ts";
import { parseTable, SEPARATORS, split, type TableRow } from "../statement/table.ts";
import { wordsOf } from "../words.ts";
import { categoryInWords } from "./categories.ts";
import { giverName } from "./givers.ts";

/** A line in its columns. `line` is its place in the document, from 0, and `words` has no numbers. */
export type PaperLine = { line: number; cells: Cell[]; text: string; words: string };

const plain = (text: string): string =>
  wordsOf(text)
    .filter((word) => !/\d/.test(word))
    .join(" ");

const lineOf = (line: number, cells: Cell[]): PaperLine => {
  const text = cells.flatMap((cell) => cell.text || []).join("  ");
  return { line, cells, text, words: plain(text) };
};

const COLUMNS = Object.entries({
  giver: "(?:donor|giver|contributor|member|payer|received from|from)s?(?: name)?|(?:full |first |last )?name",
  fund: "fund(?: name)?|designation|designated(?: for)?|restriction|purpose|program",
  amount: "(?:gift |donation |check |total )?amount(?: \\w{3})?|total|gift|donation",
  tender: "cash|checks?|cheques?|coins?|currency",
  memo: "memo|notes?|for|description|category",
  other: "(?:\\w+ )?(?:date|no|number|num|method|type|ref|email|address|phone|id)|envelope|env|ck|bank|payment|",
}).map(([column, names]) => ({ column, names: new RegExp(`^(?:${names})$`) }));

/** Under any other heading are the amounts given to the fund of that name. */
function columnOf({ text }: Cell): string {
  const column = COLUMNS.find(({ names }) => names.test(plain(text)))?.column ?? "of_fund";
  return column === "tender" && text.includes("#") ? "other" : column;
}

export const isHeading = ({ cells, text }: PaperLine): boolean =>
  cells.length > 1 &&
  !/\d/.test(text) &&
  cells.some((cell) => columnOf(cell) === "giver") &&
  cells.some((cell) => ["amount", "tender", "of_fund"].includes(columnOf(cell)));

const fromTable = (rows: Iterable<TableRow>): PaperLine[] =>
  Array.from(rows, ({ line, cells }) =>
    lineOf(
      line,
      cells.map((text, at) => ({ text, left: at, right: at })),
    ),
  );

function cellsOf(text: DocumentText): PaperLine[] {
  const table = fromTable(parseTable(text) ?? []);
  if (table.some(isHeading)) return table;
  // A statement's table is known by its dates, and a list may have none. Its separator is the one that gives it headings.
  const printed = text.source === "text" ? text.lines.map((line) => line.text) : [];
  for (const separator of SEPARATORS.filter((each) => printed.some((line) => line.includes(each)))) {
    const rows = fromTable(split(printed, separator));
    if (rows.some(isHeading)) return rows;
  }
  return text.lines.map(({ text, cells }, line) =>
    lineOf(
      line,
      cells ??
        Array.from(text.matchAll(/[^\s|]+(?: [^\s|]+)*/g), ({ 0: text, index }) => ({
          text,
          left: index,
          right: index + text.length,
        })),
    ),
  );
}

const OF_DAYS = /^(?:\w+ )?date\b/;
const LABELLED_SERIAL = /(?<=\bdate(?: \p{L}{1,10}){0,2}[\s:,;"]{1,10})\d{5}(?:\.\d+)?(?![\w./-])/iu;

/** A spreadsheet may save a date as a count of days. Only its heading or its label tells that from an amount. */
export function linesOf(text: DocumentText): PaperLine[] {
  let heading: Cell[] = [];
  return cellsOf(text).map((line) => {
    if (isHeading(line)) heading = line.cells;
    const cells = line.cells.map((cell, at) => {
      const labels = [headOf(line, heading, at), line.cells[at - 1]];
      const day = labels.some((label) => OF_DAYS.test(plain(label?.text ?? ""))) ? serialDay(cell.text) : null;
      return { ...cell, text: day ?? cell.text.replace(LABELLED_SERIAL, (days) => serialDay(days) ?? days) };
    });
    return lineOf(line.line, cells);
  });
}

const isWhole = ({ cells }: PaperLine, heading: Cell[]): boolean =>
  cells.length === heading.length || heading.every(({ left, right }) => left === right);

/** The heading over a line's cell: by their order, or the nearest where the line leaves a column empty. */
function headOf(line: PaperLine, heading: Cell[], at: number): Cell | undefined {
  const cell = line.cells[at];
  if (!cell || isWhole(line, heading)) return heading[at];
  const away = ({ left, right }: Cell): number => Math.min(Math.abs(left - cell.left), Math.abs(right - cell.right));
  return heading.reduce((nearest, head) => (away(head) < away(nearest) ? head : nearest));
}

const SUM = /\b(?:sub ?)?totals?\b|^(?:net|amount)\b|\bamount$|\bdeposit(?:ed)?\b/;
export const ASIDE = /\b(?:balance|less|fees?|available|to date|ytd|last|previous|goal|budget)\b/;
const CHECKS = /^(?:total )?(?:checks|cheques|envelopes)(?: total| listed| attached| below| above)?$/;
const CASH =
  /^(?:cash|currency|coins?|bills|notes|ones|fives|tens|twenties|fifties|hundreds|quarters|dimes|nickels|pennies|x|s x|s)\b/;
const MARKS = /\b(?:check|cheque|chk|ck|env|envelope|no|cash)\b\.?|#|\(|\)|\s[-–—]\s|\.{2,}|:|\S*\d\S*/gi;
const A_FUND =
  /\bfund$|^(?:general|building|missions?|benevolence|youth|roof|memorials?|scholarships?|capital campaign|music|flowers|outreach|food pantry)$/i;

type Group = "named" | "fund" | "loose" | "cash" | "cash_total" | "checks";
type Item = Gift & { group: Group; line: number };
/** What stands in the place of a gift's amount, and is none. */
export type Unread = { line: number; written: string };

/** "Dues" and "Tickets" say what the money is, and set none of it aside. */
export function fundIn(purpose: string): string | null {
  const isKind = categoryInWords(purpose) !== null && !A_FUND.test(purpose);
  return !isKind && /\p{L}{2}/u.test(purpose) ? purpose.slice(0, 100) : null;
}

function itemOf(line: PaperLine, amount_cents: number, who: string | null, purpose: string | null, memo = ""): Item {
  const giver = CASH.test(plain(who ?? "")) ? null : giverName(who);
  const category = categoryInWords(`${purpose ?? ""} ${memo} ${giver ? "" : (who ?? "")}`);
  const fund = fundIn(purpose ?? "");
  const unnamed = CHECKS.test(line.words) ? "checks" : CASH.test(line.words) ? "cash" : "loose";
  return {
    amount_cents,
    giver,
    fund,
    category,
    line: line.line,
    group: giver ? "named" : fund && !who ? "fund" : unnamed,
  };
}

/** A name may have a comma or a third word too, so only what is plainly a fund is taken off its end. */
function partedFromFund(text: string): string[] {
  const [, name, fund = ""] = /^(.+), ([^,]+)$/.exec(text) ?? /^(\S+ \S.*) (\S+ fund)$/i.exec(text) ?? [];
  return name && A_FUND.test(fund) ? [name, fund] : [text];
}

/** A line's last word, if it has cents or a currency sign but also a letter or a blot, as "15O.00" and "$?" have. */
const BLOTTED = /(?<![^\s|,;:])(?:[$€£][\w?#*,.]{1,15}|(?=\S{0,15}[\d?])[\dOoIlSB?#*,]{1,15}[.,][\dOoIlSB?#*]{2})$/;

function withoutHeadings(line: PaperLine, hasFunds: boolean): (Item | Unread)[] {
  const written = BLOTTED.exec(line.text)?.[0];
  if (written && /[^\d$€£,.]/.test(written) && parseAmount(written) === null) return [{ line: line.line, written }];
  const amount = findAmounts(line.text).at(-1);
  if (!amount || amount.cents <= 0) return [];
  const undated = findDates(line.text).reduce(
    (text, { start, end }) => text.slice(0, start) + " ".repeat(end - start) + text.slice(end),
    line.text,
  );
  const [first = null, second = null] = undated
    .replace(MARKS, "  ")
    .split(/\s{2,}/)
    .map((piece) => piece.replace(/^[\s,;]+|[\s,;]+$/g, ""))
    .flatMap(partedFromFund)
    .filter((piece) => /\p{L}{2}/u.test(piece) && piece !== amount.sign);
  if (first && !second && A_FUND.test(first)) return [itemOf(line, amount.cents, null, first)];
  const isFund = second !== null && (hasFunds || A_FUND.test(second));
  return [itemOf(line, amount.cents, first ?? "", isFund ? second : null, second ?? "")];
}

type Placed = { text: string; head: string; column: string };

const placedUnder = (line: PaperLine, heading: Cell[]): Placed[] =>
  line.cells.flatMap(({ text }, at) => {
    const head = headOf(line, heading, at);
    return head && text ? { text, head: head.text, column: columnOf(head) } : [];
  });

const saidIn = (placed: Placed[], column: string): string =>
  placed.flatMap((cell) => (cell.column === column ? cell.text : [])).join(" ");

/** How a sheet shows that nothing was given. */
const NOTHING = /^[$€£]? ?[-–—]*$/;

function underHeadings(line: PaperLine, heading: Cell[], notation: Notation): (Item | Unread)[] {
  const placed = placedUnder(line, heading);
  const centsOf = (text: string): number | null => parseAmount(scientific(text) ?? text, notation);
  const amounts = (column: string): { head: string; cents: number }[] =>
    placed.flatMap(({ text, head, ...cell }) => {
      // Under "Check", a number with no cents is the check's own.
      const isCheck = column === "tender" && /che/i.test(head);
      const cents = cell.column !== column ? 0 : isCheck ? findAmounts(text)[0]?.cents : centsOf(text);
      return cents ? { head, cents } : [];
    });
  const said = (column: string): string => saidIn(placed, column);
  const [who, memo] = [said("giver"), said("memo")];
  const [stated] = amounts("amount");
  const byFund = amounts("of_fund");
  const sum = (some: { cents: number }[]): number => addUp(some.map(({ cents }) => cents));
  // A heading that is not known may be over anything, so there only what has the look of money is missed.
  const isOwed = ({ text, column }: Placed): boolean =>
    column === "amount" || (!stated && ["of_fund", "tender"].includes(column) && BLOTTED.test(text));
  const unread = placed.find((cell) => isOwed(cell) && !NOTHING.test(cell.text) && centsOf(cell.text) === null);
  if (
    unread &&
    line.cells.filter(({ text }) => text).length > 1 &&
    (isWhole(line, heading) || findAmounts(line.text).length === 0)
  )
    return [{ line: line.line, written: unread.text }];
  // With no quotes around it, 1,250.00 is two cells.
  const [last, beyond] = isWhole(line, heading) ? line.cells.slice(heading.length - 1) : [];
  if (/^\d{3}(?:\.\d\d)?$/.test(beyond?.text ?? ""))
    return [{ line: line.line, written: `${last?.text},${beyond?.text}` }];
  if (byFund.length > 0 && (!stated || stated.cents === sum(byFund)))
    return byFund.map(({ head, cents }) => itemOf(line, cents, who, head, memo));
  const hasFunds = heading.some((cell) => columnOf(cell) === "fund");
  const cents = stated?.cents ?? sum(amounts("tender"));
  // A roll lists members who gave nothing, but gives them no date.
  const isDated = placed.some(({ head }) => OF_DAYS.test(plain(head)));
  const isBlank = !placed.some(({ column }) => ["amount", "tender", "of_fund"].includes(column));
  if (who && isDated && isBlank && findAmounts(line.text).length === 0) return [{ line: line.line, written: "" }];
  if (!isWhole(line, heading) || cents === 0) return withoutHeadings(line, hasFunds);
  return [itemOf(line, cents, who, said("fund") || (A_FUND.test(memo) ? memo : null), memo)];
}

/** "Hall deposit" in a giver's memo does not make her line a sum. */
function isSum(line: PaperLine, heading: Cell[] | null): boolean {
  if (!SUM.test(line.words)) return false;
  const placed = heading && isWhole(line, heading) ? placedUnder(line, heading) : [];
  const others = placed.flatMap(({ text, column }) => (column === "memo" ? [] : text));
  return !giverName(saidIn(placed, "giver")) || SUM.test(plain(others.join(" ")));
}

/** The decimal mark that the list's own amounts show. With none, "1.250" is not guessed at. */
function notationOf(lines: PaperLine[]): Notation {
  const amounts = lines.flatMap(({ cells }) => cells.filter(({ text }) => parseAmount(text) !== null));
  const [mark, other] = new Set(amounts.flatMap(({ text }) => provenDecimal(text) ?? []));
  return mark === "," && !other ? mark : "typed";
}

export function readItems(lines: PaperLine[]): { items: Item[]; unread: Unread[]; sums: PaperLine[] } {
  const notation = notationOf(lines);
  const sums: PaperLine[] = [];
  let heading: Cell[] | null = null;
  const read = lines.flatMap((line): (Item | Unread)[] => {
    if (isHeading(line)) {
      heading = line.cells;
      return [];
    }
    const isSummed = isSum(line, heading);
    if (isSummed) sums.push(line);
    if (/^(?:total (?:cash|currency)|(?:cash|currency) (?:sub)?total)/.test(line.words))
      return withoutHeadings(line, false).map((item) =>
        "group" in item ? { ...item, giver: null, fund: null, group: "cash_total" } : item,
      );
    if (isSummed || ASIDE.test(plain(line.cells[0]?.text ?? ""))) return [];
    // Signatures and notes come under the list too.
    const isProse = !/[\d?]/.test(line.text) && (line.cells.length !== heading?.length || line.text.includes(":"));
    if (isProse) return [];
    return heading ? underHeadings(line, heading, notation) : withoutHeadings(line, false);
  });
  return { items: read.filter((each) => "group" in each), unread: read.filter((each) => "written" in each), sums };
}

/** A sheet may give the same money several times over: by giver, by fund and by tender. */
const RESTS: Group[][] = [
  [],
  ["loose"],
  ["cash"],
  ["loose", "cash"],
  ["cash_total"],
  ["loose", "cash_total"],
  ["loose", "cash", "checks"],
];

/** The most telling of the items that sum to the total, with the unnamed ones joined. None if no such set does. */
export function giftsSummingTo(items: Item[], total_cents: number): Gift[] {
  const leads: Group[][] = [["named"], ["named", "fund"], ["fund"], []];
  const whole = leads
    .flatMap((lead) => RESTS.map((rest) => [...lead, ...rest]))
    .map((groups) => items.filter(({ group }) => groups.includes(group)))
    .filter((some) => addUp(some.map(({ amount_cents }) => amount_cents)) === total_cents);
  const told = (some: Item[]): number => some.filter(({ giver, fund }) => giver ?? fund).length;
  const [best = []] = whole.sort((a, b) => told(b) - told(a));
  const joined = Map.groupBy(best, (item) => (item.giver ? item : `${item.fund} ${item.category}`));
  return Array.from(joined.values(), (same) => {
    const { giver, fund, category } = same[0] as Item;
    return { amount_cents: addUp(same.map(({ amount_cents }) => amount_cents)), giver, fund, category };
  });
}
