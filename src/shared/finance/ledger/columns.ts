import { withoutTime } from "../../core/dates.ts";
import { parseAmount } from "../../core/money.ts";
import type { StatementAnswer } from "../contracts/statement.ts";
import { serialDay } from "../statement/cell-date.ts";
import { findDays } from "../statement/printed/days.ts";
import { wordsOf } from "../statement/printed/wording.ts";
import type { TableRow } from "../statement/table.ts";
import { isCheckTotal, type LedgerLine, MONEY_IN, SUM, VOID, writtenOn } from "./entry.ts";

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
export type Places = Partial<Record<Role, number>>;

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
export const withoutSerial = (cell: string): string => serialDay(cell) ?? cell;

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

export function readRow({ line, cells }: TableRow, places: Places): LedgerLine {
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
