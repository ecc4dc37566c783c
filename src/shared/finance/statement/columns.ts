import type { StatementAnswer } from "../contracts/statement.ts";
import { bestChain, isRunning } from "./arithmetic/balances.ts";
import type { DateReader } from "./cells.ts";
import { currencyCode, looseAmount } from "./cells.ts";
import { plain, type Role, rolesOf } from "./headings.ts";
import { type Doubt, quoted } from "./outcome.ts";
import type { TableRow } from "./table.ts";
import { directionOf, isKind } from "./wording.ts";

/** `start` is the index of the first row below the headings. */
export type Head = { headings: string[]; start: number };

export type Columns = Partial<Record<Exclude<Role, "description" | "other"> | "direction", number>> & {
  date: number;
  /** The first of these that is filled describes a row. */
  descriptions: number[];
  /** Debit and credit were told by their values alone, so they may be the other way round. */
  unlabelled: boolean;
};

const HEAD_ROWS = 100;
const SAMPLE_ROWS = 200;
const MAX_COLUMNS = 200;

export function isHeading(cells: string[], readDate: DateReader): boolean {
  if (cells.some((cell) => readDate(cell) || looseAmount(cell) !== null)) return false;
  const roles = rolesOf(cells);
  return [...roles.date, ...roles.posted].length > 0 && [...roles.amount, ...roles.debit, ...roles.credit].length > 0;
}

/** Null when no row looks like headings or like a transaction. */
export function findHead(rows: TableRow[], readDate: DateReader): Head | null {
  const top = rows.slice(0, HEAD_ROWS).map(({ cells }) => cells.slice(0, MAX_COLUMNS));
  const headed = top.findIndex((cells) => isHeading(cells, readDate));
  if (headed >= 0) return { headings: top[headed] ?? [], start: headed + 1 };
  const isRow = (cells: string[]): boolean => {
    const date = cells.findIndex((cell) => readDate(cell, true));
    return date >= 0 && cells.some((cell, column) => column !== date && looseAmount(cell) !== null);
  };
  const first = top.findIndex(isRow);
  if (first < 0) return null;
  const above = top[first - 1] ?? [];
  const named = above.filter(Boolean).length >= 3 && above.every((cell) => !/\d\d/.test(cell));
  return named ? { headings: above, start: first } : { headings: [], start: 0 };
}

type Money = Pick<Columns, "amount" | "debit" | "credit" | "balance">;

const takeTurns = (left: (number | null)[], right: (number | null)[]): boolean =>
  left.every((cents, row) => !cents || !right[row]);

/** Tells amount, debit, credit and balance apart by their values. */
function inferMoney(sample: string[][], candidates: number[]): Money | null {
  const values = (column: number): (number | null)[] => sample.map((cells) => looseAmount(cells[column] ?? ""));
  const [first, second, third] = candidates;
  if (first === undefined || candidates.length > 3) return null;
  if (second === undefined) return { amount: first };
  const [left, right] = [values(first), values(second)];
  for (const debit of candidates) {
    const credit = candidates.find((column) => column > debit && takeTurns(values(debit), values(column)));
    if (credit !== undefined)
      return { debit, credit, balance: candidates.find((column) => column !== debit && column !== credit) };
  }
  for (const amount of candidates) {
    for (const balance of candidates.filter((column) => column !== amount)) {
      const balances = values(balance);
      const steps = values(amount).map((cents, line) => ({ cents: cents ?? 0, balance: balances[line] ?? null, line }));
      if (isRunning(bestChain(steps, null))) return { amount, balance };
    }
  }
  const [leftSigned, rightSigned] = [left, right].map((column) => column.some((cents) => (cents ?? 0) < 0));
  if (third !== undefined || leftSigned === rightSigned) return null;
  if (leftSigned) return { amount: first, balance: second };
  // An overdrawn balance is negative too, so against the usual order the balance must also be the larger by far.
  const size = (column: (number | null)[]): number =>
    column.reduce((sum: number, cents) => sum + Math.abs(cents ?? 0), 0);
  return size(left) > size(right) * 2 ? { amount: second, balance: first } : null;
}

function answered(
  answer: StatementAnswer["columns"],
  headings: string[],
  width: number,
): (Money & { date?: number; description?: number }) | Doubt {
  const chosen: Record<string, number> = {};
  for (const [role, name] of Object.entries(answer ?? {})) {
    const headed = headings.findIndex((heading) => plain(heading) === plain(String(name)));
    const column = typeof name === "string" && headed >= 0 ? headed : Number(name) - 1;
    if (!(column >= 0 && column < width)) {
      const reason = `The file has no column ${quoted(String(name))}. Give a heading, or a position from 1 to ${width}. A program answers columns.`;
      return { question: "columns", reason };
    }
    chosen[role] = column;
  }
  return chosen;
}

/** What each column holds: by the answer, else by its heading, else by its values. */
export function findColumns(
  rows: TableRow[],
  head: Head,
  answer: StatementAnswer["columns"],
  readDate: DateReader,
): Columns | Doubt {
  const body = rows.slice(head.start).map(({ cells }) => cells);
  const spread = body.filter((_, index) => index % Math.ceil(body.length / SAMPLE_ROWS) === 0 || index < 20);
  const dated = (body.length > SAMPLE_ROWS * 2 ? spread : body).filter((cells) =>
    cells.some((cell) => readDate(cell, true)),
  );
  const sample = dated.length > 0 ? dated : spread;
  const width = Math.min(MAX_COLUMNS, Math.max(head.headings.length, ...sample.map((cells) => cells.length)));
  const chosen = answered(answer, head.headings, width);
  if ("question" in chosen) return chosen;

  const all = Array.from({ length: width }, (_, column) => column);
  const filled = (column: number): string[] => sample.map((cells) => cells[column] ?? "").filter(Boolean);
  const mostly = (column: number, test: (cell: string) => unknown): boolean =>
    filled(column).filter(test).length * 2 > filled(column).length;
  const used = (column: number): boolean => body.some((cells) => cells[column]);
  const roles = rolesOf(head.headings);
  const named = new Set(Object.values(roles).flat());
  const isDates = (column: number): boolean => mostly(column, (cell) => readDate(cell, true));
  const spelt = all.filter((column) => mostly(column, (cell) => readDate(cell)));
  // Of two dates with no headings, the purchase's comes before the posting's.
  const notAfter = (column: number, other: number): boolean =>
    filled(column).length >= filled(other).length &&
    sample.every((cells) => {
      const [own, its] = [column, other].map((at) => readDate(cells[at] ?? "")?.readings);
      return !own || !its || own.MDY <= its.MDY || own.DMY <= its.DMY;
    });
  const headedDates = [...roles.date, ...roles.posted].filter(isDates);
  const date =
    chosen.date ??
    headedDates.find((column) => filled(column).length * 2 > sample.length) ??
    headedDates[0] ??
    spelt.find((column) => spelt.every((other) => notAfter(column, other))) ??
    spelt[0] ??
    roles.date[0] ??
    roles.posted[0] ??
    all.find(isDates);

  const isMoney = (column: number): boolean => mostly(column, (cell) => looseAmount(cell) !== null);
  const debit = roles.debit.find((column) => isMoney(column) || !used(column));
  const credit = roles.credit.find((column) => column !== debit && (isMoney(column) || !used(column)));
  // Beside a bare "Amount", "Amount in EUR" is the one that the account was charged.
  const amounts = roles.amount.filter(isMoney);
  const isConverted = (column: number): boolean =>
    plain(head.headings[column] ?? "").replace(/ (?:in |en )?[a-z]{3}$/, "|") ===
    `${plain(head.headings[amounts[0] ?? -1] ?? "")}|`;
  const amount = amounts.find((column) => isConverted(column) && filled(column).length === sample.length) ?? amounts[0];
  const paired = debit !== undefined && credit !== undefined && (used(debit) || used(credit));
  let money: Money | null = paired ? { debit, credit } : amount !== undefined ? { amount } : null;
  let unlabelled = false;
  const told = (chosen.amount ?? chosen.debit ?? chosen.credit) !== undefined;
  if (told) {
    money =
      chosen.amount === undefined
        ? { debit: chosen.debit ?? debit, credit: chosen.credit ?? credit }
        : { amount: chosen.amount };
  } else if (!money && (debit ?? credit) !== undefined) money = { debit, credit };
  else if (!money && (roles.amount[0] ?? roles.net[0]) !== undefined)
    money = { amount: roles.amount[0] ?? roles.net[0] };
  else if (!money) {
    const numeric = all.filter(
      (column) => !named.has(column) && column !== date && column !== chosen.balance && isMoney(column),
    );
    const unlikeIds = numeric.filter((column) => filled(column).some((cell) => /\D/.test(cell) && !readDate(cell)));
    // A spreadsheet drops ".00", which leaves a column of round deposits looking like ids. It fills the other's gaps.
    const fillsGaps = (column: number): boolean =>
      unlikeIds.some((other) => sample.every((cells) => !cells[other] !== !cells[column]));
    const likely = unlikeIds.some(fillsGaps)
      ? unlikeIds
      : numeric.filter((column) => unlikeIds.includes(column) || fillsGaps(column));
    money = inferMoney(sample, likely.length > 0 ? likely : numeric);
    unlabelled = money?.debit !== undefined;
  }
  if (date === undefined || !money) {
    const missing = date === undefined ? "date" : "amount";
    const reason = `The file does not show which column holds the ${missing}. Give its heading, or its position from 1. A program answers columns.`;
    return { question: "columns", reason };
  }

  // Alone, a letter such as K or S is as likely the bank's code for a kind of row.
  const isCode = (column: number): boolean =>
    filled(column).every((cell) => /^[KS+]$/i.test(cell)) &&
    !/^\W*\p{L}\W\p{L}\W*$|soll|sign/iu.test(head.headings[column] ?? "");
  const direction = all.find(
    (column) => filled(column).length > 0 && filled(column).every((cell) => directionOf(cell) !== 0) && !isCode(column),
  );
  // A column of kinds can have longer words than the payees beside it, and they name no vendor.
  const letters = (column: number): number =>
    [...new Set(filled(column))].reduce(
      (sum, cell) => sum + cell.replace(/(?<!\S)\S*\d\S*|\P{L}/gu, "").length / (isKind(cell) ? 10 : 1),
      0,
    );
  const wordy = all
    .filter(
      (column) =>
        column !== date && column !== direction && !isMoney(column) && !isDates(column) && letters(column) > 0,
    )
    .filter((column) => !named.has(column) || roles.type.includes(column))
    .sort((left, right) => letters(right) - letters(left));
  // Some banks repeat the account's own name under "Description" or "Name".
  const namesAccount = (column: number): boolean =>
    sample.length > 2 &&
    sample.every((cells) => cells[column] === sample[0]?.[column]) &&
    roles.description.some((other) => new Set(filled(other)).size > 2) &&
    roles.description.filter((other) =>
      plain(head.headings[other] ?? "").startsWith(plain(head.headings[column] ?? "")),
    ).length > 1;
  const descriptions = [
    chosen.description ?? [],
    roles.description.filter((column) => column !== direction && !namesAccount(column)),
    wordy,
    roles.description,
  ].flat();
  const whole = (column: number): boolean =>
    filled(column).length < sample.length && mostly(column, (cell) => /^\d{3,6}$/.test(cell));
  // An account has one currency. A column of several belongs to the amount only if it stands beside it.
  const away = (column: number): number => Math.abs(column - (money.amount ?? money.debit ?? 0));
  const codeOf = (cell: string): string | null =>
    /^[€£]$/.test(cell) ? cell : currencyCode(plain(cell.slice(0, 10)).toUpperCase());
  const coded = all
    .filter((column) => !named.has(column) && filled(column).length === sample.length && mostly(column, codeOf))
    .sort((left, right) => away(left) - away(right) || right - left);
  const unheadedCurrency =
    coded.find((column) => new Set(filled(column).flatMap((cell) => codeOf(cell) ?? [])).size === 1) ??
    coded.find((column) => away(column) === 1);
  const taken = [date, ...Object.values(money)];
  return {
    ...money,
    date,
    direction,
    descriptions,
    unlabelled,
    posted: roles.date.includes(date) ? roles.posted.find((column) => column !== date && isDates(column)) : undefined,
    balance: chosen.balance ?? roles.balance.find(isMoney) ?? money.balance,
    net: told ? undefined : roles.net.find(isMoney),
    fee: told ? undefined : roles.fee.find(isMoney),
    type: roles.type.find((column) => column !== descriptions[0]) ?? direction,
    status: roles.status[0],
    category: roles.category[0],
    code: roles.code[0],
    currency: roles.currency.find((column) => mostly(column, (cell) => /^\D{1,4}$/.test(cell))) ?? unheadedCurrency,
    // The other party's account is blank for a card payment or a fee, and has its bank's code beside it.
    account: roles.account.find(
      (column) => filled(column).length === sample.length && !/^(?:blz|bic)$/i.test(head.headings[column + 1] ?? ""),
    ),
    check: head.headings.length > 0 ? roles.check[0] : all.find((column) => !taken.includes(column) && whole(column)),
    id: roles.id[0],
  };
}
