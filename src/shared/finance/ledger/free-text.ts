import { findAmounts, parseAmount } from "../../core/money.ts";
import { type Day, findDays, isDay, MONTH } from "../statement/printed/days.ts";
import { tidy } from "../statement/printed/figures.ts";
import { isCheckTotal, type LedgerLine, MONEY_IN, NUMBERED, SUM, VOID, writtenOn } from "./entry.ts";

export type Page = { year: number };
type Priced = { before: string; after: string; amounts: number[] };

const GAP = "  ";
const LEADING_NUMBER = /^[\s,:#*-]*0*(\d{3,8})(?=$|[\s*:]|[,.](?!\d))/;
const OWN_CELL = /(?: {2}| #)(\d{3,6})(?= {2}|\s*$)/;
const NAMED_WITH_YEAR = new RegExp(`(${MONTH} \\d\\d?) +((?:19|20)\\d\\d)\\b`, "i");

const cut = (text: string, start: number, length: number): string =>
  text.slice(0, start) + GAP + text.slice(start + length);

function cellsOf(text: string): string[] {
  return text
    .split(/ {2,}| - |;|, (?!(?:inc|llc|ltd|jr|sr|co|md|cpa)\b)/i)
    .map((cell) => cell.replace(/^[\s,:.$*"-]+|[\s,:$*"(-]+$/g, "").replace(/^\((.*)\)$/, "$1"))
    .filter((cell) => /[\p{L}\d]/u.test(cell) && !/^(?:x|on|dated|usd|amount|cleared)$/i.test(cell));
}

function takeDay(text: string, year: number): { day: Day | null; rest: string } {
  // In "Mar 4 2041 Acme" the number is the check's.
  const line = text.replace(NAMED_WITH_YEAR, (all, day, number) =>
    number > year + 1 || number < year - 15 ? `${day} #${number}` : all,
  );
  const days = findDays(line);
  const found =
    days.find((day) => day.year !== null && day.start < 24) ?? days.find((day) => isDay(day) || day.text.includes("/"));
  return found ? { day: found, rest: cut(line, found.start, found.text.length) } : { day: null, rest: line };
}

function takeAmounts(text: string, bare: boolean): Priced | null {
  const found = findAmounts(text).filter(
    ({ start, end, whole }) =>
      !/[a-z?]/i.test(text[end] ?? "") &&
      !/[\p{L}?]/u.test(text[start - 1] ?? "") &&
      !(whole && /^[.,]\S/.test(text.slice(end))),
  );
  const [first, last] = [found[0], found.at(-1)];
  if (first && last)
    return {
      before: text.slice(0, first.start),
      after: text.slice(last.end).replace(/^\)/, ""),
      amounts: found.map(({ cents }) => cents),
    };
  // People and spreadsheets leave off the cents.
  const match = bare
    ? (/(?<= {2})\$?(\d[\d,]{0,8}(?:\.\d)?)(?= {2}|$)/.exec(text) ?? /(?<= )\$?(\d[\d,]{0,8}(?:\.\d)?)$/.exec(text))
    : null;
  const cents = match ? parseAmount(match[1] ?? "") : null;
  return match && cents !== null
    ? { before: text.slice(0, match.index), after: text.slice(match.index + match[0].length), amounts: [cents] }
    : null;
}

/** One line of a register that has no columns to go by: its parts are told by their shapes, in any order. */
export function readFreeLine(raw: string, line: number, page: Page): LedgerLine {
  const text = tidy(raw).replace(/^(?:[-*•]|\d\d?[.)]) +/, "");
  const { day, rest } = takeDay(text, page.year);
  const number = NUMBERED.exec(rest.trimStart()) ?? LEADING_NUMBER.exec(rest.trimStart());
  let body = number ? cut(rest.trimStart(), number.index, number[0].length) : rest;
  let check_number = number?.[1] ?? null;
  const late = check_number === null && findAmounts(body).length > 0 ? OWN_CELL.exec(body) : null;
  if (late) [check_number, body] = [late[1] ?? null, cut(body, late.index, late[0].length)];

  const priced = takeAmounts(body.trimEnd(), check_number !== null || day !== null);
  const [name = null, ...notes] = priced ? [...cellsOf(priced.before), ...cellsOf(priced.after)] : cellsOf(body);
  const [cents = 0, ...others] = priced?.amounts.filter((each) => each !== 0) ?? [];
  const balance = others.at(-1) ?? null;
  if (VOID.test(text) && (check_number || priced)) return { line, kind: "passed", balance };
  if (!check_number && priced && SUM.test(name ?? "") && isCheckTotal(name ?? ""))
    return { line, kind: "passed", balance: null, total: Math.abs(cents) };
  if (!check_number && priced && SUM.test(name ?? ""))
    return { line, kind: "passed", balance: /total/i.test(name ?? "") ? null : (balance ?? cents) };
  if (!check_number && MONEY_IN.test(name ?? "")) return { line, kind: "passed", balance };
  if (!priced) {
    const yearly = /^(?:19|20)\d\d$/.test(check_number ?? "") && day === null;
    const begun =
      (check_number !== null && !yearly) ||
      (day !== null && name !== null && text.startsWith(day.text) && !/^(?:to|through)\b/.test(name));
    return begun && !/\b(?:register|ledger|page)\b/i.test(text)
      ? { line, kind: "unread" }
      : { line, kind: "note", text };
  }
  if (cents === 0) return { line, kind: "passed", balance };
  if (!check_number && !day && !name) return { line, kind: "passed", balance: null };
  if (others.length > 1 || !(check_number || (day && name))) return { line, kind: "unread" };
  const [payee = "", ...reason] = (name ?? "")
    .replace(/^(?:(?:paid|pay|payable|written) )?to:? |^payee:? |^paid /i, "")
    .replace(/ (?:on|for)$/, "")
    .split(/ for | memo:? | \((?=[^)]*\)$)/);
  const memo = [...reason.map((each) => each.replace(/\)$/, "")), ...notes]
    .join(", ")
    .replace(/^(?:memo|for|re)\b:? */i, "");
  return writtenOn(line, { check_number, day, payee, memo, cents, balance });
}
