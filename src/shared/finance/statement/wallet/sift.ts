import type { LeftOut } from "../../contracts/statement.ts";
import { looseAmount } from "../columns.ts";
import type { TableRow } from "../table.ts";
import { UNSETTLED } from "../wording.ts";
import { isMove, kindOf } from "./kinds.ts";
import { field, type Wallet } from "./layout.ts";

const NO_MONEY = /^(?!.*\bhold\b).*\bauthori[sz]ation\b|^order$|^(?:invoice|request) (?:sent|received)|\bitem$/;
const UNPAID = /^(?:incomplete|uncaptured|blocked|unpaid|requires[ _].*)$/i;

/** What a till took in cash or by check never reaches the processor. */
export const takenByHand = (wallet: Wallet, row: TableRow): number =>
  wallet.service === "Square"
    ? (looseAmount(field(wallet, row, "cash")) ?? 0) + (looseAmount(field(wallet, row, "other_tender")) ?? 0)
    : 0;

/** Completes "It is …" for a row that does not move the balance. */
function whyLeftOut(wallet: Wallet, row: TableRow): string | null {
  const cell = (name: Parameters<typeof field>[2]): string => field(wallet, row, name).toLowerCase();
  const [kind, status, impact] = [kindOf(wallet, row), cell("status"), cell("impact")];
  if (impact === "memo" || (impact === "" && NO_MONEY.test(kind))) {
    return /authori/.test(kind) ? "an authorisation" : "a memo";
  }
  // The balance counts a hold, and money on its way from a bank, while they are still called pending.
  if (/^(?:pending|processing)$/.test(status) && (impact !== "" || isMove(kind))) return null;
  if (UNSETTLED.test(status) || UNPAID.test(status) || (status === "refunded" && cell("direction") === "out"))
    return status;
  if (cell("captured") === "false") return "an authorisation";
  const byHand = takenByHand(wallet, row);
  return byHand !== 0 && byHand === looseAmount(cell("gross")) ? "paid in cash or by check" : null;
}

/** The table without the rows that move no money, and with a balance that has a column to itself as a labelled line. */
export function sift(wallet: Wallet, rows: TableRow[], start: number): { rows: TableRow[]; leftOut: LeftOut[] } {
  const leftOut: LeftOut[] = [];
  const body = rows.slice(start).flatMap((row): TableRow | TableRow[] => {
    const why = whyLeftOut(wallet, row);
    if (why) {
      leftOut.push({ line: row.line, why });
      return [];
    }
    if (field(wallet, row, "gross") !== "") return withNet(wallet, row);
    const ends = (["opening", "closing"] as const).filter((end) => field(wallet, row, end) !== "");
    return ends.length > 0 ? ends.map((end) => balanceLine(wallet, row, end)) : row;
  });
  return { rows: [...rows.slice(0, start), ...body], leftOut };
}

/** A row with no fee may leave its net blank. */
function withNet(wallet: Wallet, row: TableRow): TableRow {
  const [net] = wallet.at.net;
  if (net === undefined || row.cells[net] !== "") return row;
  const isFree = !looseAmount(field(wallet, row, "fee"));
  return isFree ? { ...row, cells: row.cells.with(net, field(wallet, row, "gross")) } : row;
}

function balanceLine(wallet: Wallet, row: TableRow, end: "opening" | "closing"): TableRow {
  const blanks = row.cells.map(() => "");
  return { line: row.line, cells: [...blanks, `${end} balance`, field(wallet, row, end)] };
}
