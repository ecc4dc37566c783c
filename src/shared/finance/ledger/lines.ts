import { withoutTime } from "../../core/dates.ts";
import { findAmounts, parseAmount } from "../../core/money.ts";
import type { StatementAnswer } from "../contracts/statement.ts";
import type { DocumentText } from "../contracts/text.ts";
import { serialDay } from "../statement/cells.ts";
import { type Day, findDays, isDay, MONTH } from "../statement/printed/days.ts";
import { tidy } from "../statement/printed/lines.ts";
import { wordsOf } from "../statement/printed/wording.ts";
import { parseTable, type TableRow } from "../statement/table.ts";

export type Written = {
  kind: "entry";
  check_number: string | null;
  day: Day | null;
  payee: string | null;
  memo: string | null;
  cents: number;
  balance: number | null;
};

/** What one line of a register is. Deposits, voids and totals are `passed`; a `note` may give the page's year. */
export type LedgerLine = { line: number } & (
  | Written
  | { kind: "passed"; balance: number | null; total?: number }
  | { kind: "note"; text: string }
  | { kind: "unread" }
);

/** An empty payee or memo is none, and a payment counts the same whichever sign it was written with. */
function writtenOn(line: number, entry: Omit<Written, "kind">): LedgerLine {
  const { payee, memo, cents } = entry;
  return { ...entry, line, kind: "entry", payee: payee || null, memo: memo || null, cents: Math.abs(cents) };
}

const VOID = /\b(?:void|voided|spoiled|spoilt)\b|(?:^|\d +| {2})cancell?ed(?: {2}|$)/i;
const MONEY_IN = /^(?:(?:mobile|direct|cash|atm|bank) )?(?:deposits?|dep|interest|dividend|credit$|transfer from)\b/i;
const SUM =
  /^(?:(?:(?:page|month|monthly|grand|sub) ?)?totals?(?: (?:for|of|checks?|paid|written|spent|payments|deposits|this)\b.*)?|[a-z]+ total|(?:(?:beginning|opening|starting|previous|ending|closing|new|current) )?bal(?:ance)?\b.{0,20}|(?:brought|carried) (?:forward|over))$/i;
const isCheckTotal = (label: string): boolean => /total/i.test(label) && !/deposit|bal/i.test(label);
export const NUMBERED =
  /(?:\b(?:check|cheque|chk|ck)\.? ?(?:#|no\.?|number)?|^no\.?|^#)[ :]*0*(\d{1,8})\b(?![/.]\d|-\d)/i;

const HEADINGS = {
  balance: /\bbal(?:ance)?\b/,
  date: /^(?!.*\b(?:clear|post))(?:.*\b(?:date|dated)\b|when$|day$|written$)/,
  credit: /\b(?:deposits?|credits?|money in|received)\b|^in$/,
  amount:
    /\b(?:amount|amt|debits?|withdrawals?|how much|sum|total|cost|dollars|spent)\b|^(?:payments?|paid|(?:paid |money )?out|\$)$/,
  number: /^(?:(?:check|cheque|chk|ck|ref)(?: ?(?:no|num|nbr|number))?|no|nr|num|number(?: or code)?|#)$/,
  payee: /\b(?:payee|to|vendor|name|who|whom|recipient|merchant)\b/,
  description: /\b(?:description|transaction|details|particulars)\b/,
  memo: /\b(?:memo|notes?|for|purpose|what|reason|comments?)\b/,
};
type Role = keyof typeof HEADINGS;
type Places = Partial<Record<Role, number>>;

/** A spreadsheet may have formatted a check's number as 1,042 or 1042.0. */
export function numberIn(cell: string): string | null {
  return (
    /^(?:[a-z]{2,6}\.? ?)?#? ?0*(\d{1,8})(?:[.,]00?)?\*?$/i.exec(cell.replace(/(?<=\d)[.,\s](?=\d{3})/g, ""))?.[1] ??
    null
  );
}

export function roleOf(heading: string): Role | undefined {
  const name = wordsOf(heading) || heading;
  return (Object.keys(HEADINGS) as Role[]).find((each) => HEADINGS[each].test(name));
}

/** A spreadsheet that has lost a cell's format shows its date as a count of days. */
const withoutSerial = (cell: string): string => serialDay(cell) ?? cell;

/** The column of each role, if `cells` are a register's headings. */
export function readHeadings(cells: string[], answer: StatementAnswer["columns"] = {}): Places | null {
  if (cells.some((cell) => /\d\d/.test(cell))) return null;
  const places: Places = {};
  for (const [at, cell] of cells.entries()) {
    const role = roleOf(cell);
    if (role) places[role] ??= at;
  }
  for (const [role, column] of Object.entries(answer)) {
    const at =
      typeof column === "number" ? column - 1 : cells.findIndex((cell) => cell.toLowerCase() === column?.toLowerCase());
    if (at >= 0) places[role === "debit" ? "amount" : role === "description" ? "payee" : (role as Role)] = at;
  }
  return places.amount !== undefined && Object.keys(places).length >= 2 ? places : null;
}

function readRow({ line, cells }: TableRow, places: Places): LedgerLine {
  const cell = (role: Role): string => (cells[places[role] ?? -1] ?? "").replace(/^-+$/, "").replace(/\s+/g, " ");
  const balance = parseAmount(cell("balance"));
  const payee = cell("payee") || cell("description");
  const check_number = numberIn(cell("number"));
  const cents = parseAmount(cell("amount"));
  const summed = !check_number && cells.some((each) => SUM.test(each.replace(/:$/, "")));
  const voided = cells.some((each) =>
    each === payee ? VOID.test(each) : /^\W*(?:void|voided|cancell?ed)\b/i.test(each),
  );
  const deposit =
    places.credit === undefined
      ? !check_number && [payee, cell("number")].some((each) => MONEY_IN.test(each))
      : !cents && cell("credit") !== "";
  if (summed && cents && cells.some(isCheckTotal)) return { line, kind: "passed", balance, total: Math.abs(cents) };
  if (summed || voided || deposit || cents === 0) return { line, kind: "passed", balance };
  if (cell("amount") === "" && !payee && balance !== null) return { line, kind: "passed", balance };
  const day = findDays(withoutTime(withoutSerial(cell("date"))))[0] ?? null;
  if (cents === null && cells.filter((each) => each !== "").length === 1)
    return { line, kind: "note", text: cells.join(" ") };
  if (cents === null || (day === null && /\d/.test(cell("date")))) return { line, kind: "unread" };
  if (!check_number && !day && !payee) return { line, kind: "passed", balance };
  const memo = cell("memo") || (cell("payee") && cell("description"));
  return writtenOn(line, { check_number, day, payee, memo, cents, balance });
}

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
function readFreeLine(raw: string, line: number, year: number): LedgerLine {
  const text = tidy(raw).replace(/^(?:[-*•]|\d\d?[.)]) +/, "");
  const { day, rest } = takeDay(text, year);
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

type Stub = { line: number; cells: string[]; places: Places };

/** Checks copied from their stubs, with "Check: 1042", "Payee: Acme" and so on each on a line. Null for other text. */
export function readLabelled(text: DocumentText): LedgerLine[] | null {
  const stubs: Stub[] = [];
  const others: LedgerLine[] = [];
  for (const [line, { text: written }] of text.lines.entries()) {
    if (written.trim() === "") continue;
    const [, label = "", value = ""] = /^([a-z .#]{1,24}):([^:]*)$/i.exec(written.trim()) ?? [];
    const role = /total/i.test(label) ? undefined : roleOf(label.trim());
    if (!role) {
      others.push(
        /\d\.\d\d/.test(written) && !/total/i.test(written)
          ? { line, kind: "unread" }
          : { line, kind: "note", text: written },
      );
      continue;
    }
    let stub = stubs.at(-1);
    if (!stub || stub.places[role] !== undefined) {
      stub = { line, cells: [], places: {} };
      stubs.push(stub);
    }
    stub.places[role] = stub.cells.push(value.trim()) - 1;
  }
  const whole = stubs.filter(({ places }) => places.amount !== undefined && places.number !== undefined);
  if (whole.length * 2 <= stubs.length || others.length > whole.length * 2) return null;
  return [...stubs.map((stub) => readRow(stub, stub.places)), ...others].sort((left, right) => left.line - right.line);
}

/** What each line of a register is: by its column where there are headings, else by the shapes of its parts. */
export function readLines(text: DocumentText, year: number, columns?: StatementAnswer["columns"]): LedgerLine[] {
  const labelled = readLabelled(text);
  if (labelled) return labelled;
  const table = parseTable(text);
  if (!table) return text.lines.map((line, at) => readFreeLine(line.text, at, year));
  let places: Places | null = null;
  let width = 0;
  return table.map((row) => {
    const { line, cells } = row;
    const raw = text.lines[line]?.text ?? "";
    if (cells.every((cell) => /^[-:=+ ]*$/.test(cell))) return { line, kind: "note", text: "" };
    const headings = readHeadings(cells, columns);
    if (headings) {
      [places, width] = [headings, cells.length];
      return { line, kind: "note", text: "" };
    }
    if (!places && columns?.amount) places = readHeadings([], columns);
    // Typed by hand, the comma of "$1,250.00" or "Mar 4, 2025" is not quoted, and is no separator.
    const typed = !/["\t;|]/.test(raw) && (/, /.test(raw) || /\$\d{1,3},\d{3}\b/.test(raw));
    const overflows = width > 0 && cells.slice(width).some((cell) => cell !== "");
    if (places && !overflows && !(typed && /\d,\d{3}\b/.test(raw))) {
      const read = readRow(row, places);
      // Lines arrive trimmed, so a tab-separated row with no check number has moved one column to the left.
      if (cells.length >= width || !raw.includes("\t") || /^#?\d+$/.test(cells[0] ?? "") || places.number !== 0)
        return read;
      return readRow({ line, cells: /\d/.test(cells[0] ?? "") ? ["", ...cells] : cells }, places);
    }
    if (overflows && !typed) return { line, kind: "unread" };
    // Left as it is, a date saved as a count of days would be taken for the amount.
    const undated = cells.length >= 4 && findDays(cells.join("  ")).length === 0;
    const serial = undated ? cells.slice(0, -1).findLastIndex((cell) => /^4\d{4}$/.test(cell)) : -1;
    if (serial >= 0) return readFreeLine(cells.with(serial, withoutSerial(cells[serial] ?? "")).join("  "), line, year);
    return readFreeLine(typed ? raw.replace(/,(?! |\d{3}\b)|(?<!\d),(?! )/g, ", ") : cells.join("  "), line, year);
  });
}
