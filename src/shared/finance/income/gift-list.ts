// The gifts that a count sheet or a deposit slip lists, with or without headings.

import { findDates } from "../../core/dates.ts";
import { addUp, findAmounts, parseAmount } from "../../core/money.ts";
import type { Gift } from "../contracts/income.ts";
import type { Cell, DocumentText } from "../contracts/text.ts";
import { parseTable } from "../statement/table.ts";
import { wordsOf } from "../words.ts";
import { categoryInWords } from "./categories.ts";
import { giverName } from "./givers.ts";

/** A line in its columns. `words` has no numbers. */
export type PaperLine = { cells: Cell[]; text: string; words: string };

const plain = (text: string): string =>
  wordsOf(text)
    .filter((word) => !/\d/.test(word))
    .join(" ");

const lineOf = (cells: Cell[]): PaperLine => {
  const text = cells.flatMap((cell) => cell.text || []).join("  ");
  return { cells, text, words: plain(text) };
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

export function linesOf(text: DocumentText): PaperLine[] {
  const table = parseTable(text)?.map(({ cells }) => lineOf(cells.map((text, at) => ({ text, left: at, right: at }))));
  if (table?.some(isHeading)) return table;
  return text.lines.map(({ text, cells }) =>
    lineOf(
      cells ??
        Array.from(text.matchAll(/[^\s|]+(?: [^\s|]+)*/g), ({ 0: text, index }) => ({
          text,
          left: index,
          right: index + text.length,
        })),
    ),
  );
}

export const SUM = /\b(?:sub ?)?totals?\b|^(?:net|amount)\b|\bamount$|\bdeposit(?:ed)?\b/;
export const ASIDE = /\b(?:balance|less|fees?|available|to date|ytd|last|previous|goal|budget)\b/;
const CHECKS = /^(?:total )?(?:checks|cheques|envelopes)(?: total| listed| attached| below| above)?$/;
const CASH =
  /^(?:cash|currency|coins?|bills|notes|ones|fives|tens|twenties|fifties|hundreds|quarters|dimes|nickels|pennies|x|s x|s)\b/;
const MARKS = /\b(?:check|cheque|chk|ck|env|envelope|no|cash)\b\.?|#|\(|\)|\s[-–—]\s|\.{2,}|:|\S*\d\S*/gi;
const A_FUND =
  /\bfund$|^(?:general|building|missions?|benevolence|youth|roof|memorials?|scholarships?|capital campaign|music|flowers|outreach|food pantry)$/i;

type Group = "named" | "fund" | "loose" | "cash" | "cash_total" | "checks";
type Item = Gift & { group: Group };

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
  return { amount_cents, giver, fund, category, group: giver ? "named" : fund && !who ? "fund" : unnamed };
}

/** A name may have a comma or a third word too, so only what is plainly a fund is taken off its end. */
function partedFromFund(text: string): string[] {
  const [, name, fund = ""] = /^(.+), ([^,]+)$/.exec(text) ?? /^(\S+ \S.*) (\S+ fund)$/i.exec(text) ?? [];
  return name && A_FUND.test(fund) ? [name, fund] : [text];
}

function withoutHeadings(line: PaperLine, hasFunds: boolean): Item[] {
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

function underHeadings(line: PaperLine, heading: Cell[]): Item[] {
  const isWhole = line.cells.length === heading.length || heading.every(({ left, right }) => left === right);
  const away = (one: Cell, other: Cell): number =>
    Math.min(Math.abs(one.left - other.left), Math.abs(one.right - other.right));
  const placed = line.cells.flatMap((cell, at) => {
    const head = isWhole ? heading[at] : heading.toSorted((a, b) => away(a, cell) - away(b, cell))[0];
    return head && cell.text ? { text: cell.text, head: head.text, column: columnOf(head) } : [];
  });
  const amounts = (column: string): { head: string; cents: number }[] =>
    placed.flatMap(({ text, head, ...cell }) => {
      // Under "Check", a number with no cents is the check's own.
      const cents = cell.column !== column ? 0 : column === "tender" ? findAmounts(text)[0]?.cents : parseAmount(text);
      return cents ? { head, cents } : [];
    });
  const said = (column: string): string =>
    placed.flatMap((cell) => (cell.column === column ? cell.text : [])).join(" ");
  const [who, memo] = [said("giver"), said("memo")];
  const [stated] = amounts("amount");
  const byFund = amounts("of_fund");
  const sum = (some: { cents: number }[]): number => addUp(some.map(({ cents }) => cents));
  if (byFund.length > 0 && (!stated || stated.cents === sum(byFund)))
    return byFund.map(({ head, cents }) => itemOf(line, cents, who, head, memo));
  const hasFunds = heading.some((cell) => columnOf(cell) === "fund");
  const cents = stated?.cents ?? sum(amounts("tender"));
  if (!isWhole || cents === 0) return withoutHeadings(line, hasFunds);
  return [itemOf(line, cents, who, said("fund") || (A_FUND.test(memo) ? memo : null), memo)];
}

export function readItems(lines: PaperLine[]): Item[] {
  let heading: Cell[] | null = null;
  return lines.flatMap((line): Item[] => {
    if (isHeading(line)) heading = line.cells;
    if (!/\d/.test(line.text)) return [];
    if (/^(?:total (?:cash|currency)|(?:cash|currency) (?:sub)?total)/.test(line.words))
      return withoutHeadings(line, false).map((item) => ({ ...item, giver: null, fund: null, group: "cash_total" }));
    if (SUM.test(line.words) || ASIDE.test(plain(line.cells[0]?.text ?? ""))) return [];
    return heading ? underHeadings(line, heading) : withoutHeadings(line, false);
  });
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
