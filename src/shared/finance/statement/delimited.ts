import { findDates } from "../../core/dates.ts";
import type { DateOrder } from "../../core/time.ts";
import {
  MAX_STATEMENT_ROWS,
  type Statement,
  type StatementOptions,
  type StatementReading,
  type StatementRow,
} from "../contracts/statement.ts";
import type { DocumentText } from "../contracts/text.ts";
import { bestChain, checkBalances } from "./arithmetic/balances.ts";
import { settlePairedSigns, settleSigns } from "./arithmetic/signs.ts";
import { dateReader, readAmount, settleYearFirst } from "./cells.ts";
import { findColumns, findHead } from "./columns.ts";
import { layoutOf, settleDates, settleDecimal } from "./conventions.ts";
import { foreignReader, ownIban, settleCurrency } from "./currency.ts";
import { cellAt, type Dialect, type Entry, sortRows, spent } from "./entries.ts";
import { bankSigns, checkNumber, type Doubt, firstDoubt, lastFour, shared, TOO_MANY_ROWS } from "./outcome.ts";
import type { TableRow } from "./table.ts";
import { findWallet, sift, walletColumns } from "./wallet/layout.ts";
import { settleAmounts, walletRows } from "./wallet/rows.ts";
import { hasBankHeadings, hasCardHeadings, isCardCredit, isCardPayment, isSavings } from "./wording.ts";

const ACCOUNT = /\b(?:account|acct|card|konto(?:nummer)?|iban|compte)\b[^\d]{0,30}(\d[\d *xX-]{2,40})(?![\d/.,])/i;
const CHECK = /^(?:check|cheque|chk|chq)(?: paid| no\.?| number)? ?#? ?(\d{1,8})\b/i;

const NO_ROWS: StatementReading = {
  outcome: "unreadable",
  reason: "The file has headings but no transactions. Check the period that was downloaded.",
};

/** Some files have taken the fee out of the amount already, and only the balance tells. */
function applyFees(entries: Entry[], { columns, decimal }: Dialect, newestFirst: boolean | null): Doubt | null {
  if (columns.fee === undefined || columns.net !== undefined) return null;
  const fees = entries.map(({ cells }) => Math.abs(readAmount(cellAt(cells, columns.fee), decimal)?.cents ?? 0));
  const charged = entries.find((_, index) => fees[index]);
  if (!charged) return null;
  const net = entries.map((entry, index) => ({ ...entry, cents: entry.cents - (fees[index] ?? 0) }));
  const lead = bestChain(net, newestFirst).held - bestChain(entries, newestFirst).held;
  if (lead > 0) for (const [index, entry] of entries.entries()) entry.cents -= fees[index] ?? 0;
  if (lead !== 0) return null;
  const reason = `Line ${charged.line + 1} has a fee that may or may not be part of its amount. Name the amount's column to post the amounts as they stand. A program answers columns.`;
  return { question: "columns", reason };
}

function printedPeriod(notes: string[], order: DateOrder, days: string[]): Statement["period"] {
  const datesIn = (lines: string[]): string[] =>
    lines
      .flatMap(findDates)
      .filter((date) => date.form !== "compact")
      .map((date) => date.readings[order])
      .sort();
  const ends = notes.filter((note) => /^(?:beginning|opening|ending|closing|from|to|start|end|von|bis)\b/i.test(note));
  for (const [from, to, more] of [...notes.map((note) => datesIn([note])), datesIn(ends)]) {
    if (from && to && !more && days.every((day) => day >= from && day <= to)) return { from, to };
  }
  return null;
}

/** Null when the table has neither a statement's headings nor its rows. Otherwise the table is used up. */
export function readDelimited(
  table: TableRow[],
  options: StatementOptions,
  text: DocumentText,
): StatementReading | null {
  const readAnyDate = dateReader();
  const skipped = new Set(options.answer.skip_lines);
  const kept = table.filter(({ line }) => !skipped.has(line + 1));
  const head = findHead(kept, readAnyDate);
  if (!head) return null;
  const layout = layoutOf(kept, head, readAnyDate);
  const remembered = options.layouts[layout] ?? {};
  const answer = { ...remembered, ...options.answer };
  const above = kept.slice(0, Math.max(0, head.start - 1));
  // A person who chose the amount's column has said how the file is to be read.
  const isChosen = (answer.columns?.amount ?? answer.columns?.debit ?? answer.columns?.credit) !== undefined;
  const wallet = isChosen ? null : findWallet(head.headings, above);
  const chosen = wallet ? { ...answer.columns, amount: (wallet.at.gross[0] ?? 0) + 1 } : answer.columns;
  const found = findColumns(kept, head, chosen, readAnyDate);
  if ("question" in found) return { outcome: "held", layout, statement: null, ...found };
  const columns = wallet ? walletColumns(wallet, found) : found;

  const dateCells = kept.slice(head.start).map(({ cells }) => cellAt(cells, columns.date));
  const { readDate, doubt: yearDoubt } = settleYearFirst(dateCells, readAnyDate, options.today);
  const figured = [columns.amount, columns.debit, columns.credit, columns.balance].filter((at) => at !== undefined);
  const { decimal, doubt: decimalDoubt } = settleDecimal(kept.slice(head.start), figured, answer.decimal);
  const dialect = { head, columns, decimal, readDate };
  const sifted = wallet ? sift(wallet, kept, head.start) : { rows: kept, leftOut: [] };
  const sorted = sortRows(sifted.rows, dialect, text.lines.length - 1, answer.accept === true);
  sorted.leftOut = sorted.leftOut.concat(sifted.leftOut);
  const { entries, figures } = sorted;
  if (entries.length > MAX_STATEMENT_ROWS) return TOO_MANY_ROWS;
  const balanced = figures.opening.length + figures.closing.length > 0;
  if (entries.length === 0 && sorted.leftOut.length === 0 && !sorted.doubt && !balanced) return NO_ROWS;
  // Below the table only such a line speaks for all of it: another may go on with its last row.
  const footers = sorted.notes
    .slice(head.start)
    .filter(({ cells }) => /^(?:all )?amounts|^currency\b/i.test(cells[0] ?? ""));
  const titles = [...above, ...footers.slice(-1)].flatMap(({ cells }) => cells.slice(0, 20));
  if (text.currency) titles.push(`Currency: ${text.currency}`);
  const iban = ownIban(entries, titles, dialect);
  const { days, order, dating, doubt: dateDoubt } = settleDates(sorted, dialect, answer, options, iban);
  const [firstDay = "", lastDay = ""] = [days[0], days.at(-1)];
  const newestFirst = firstDay === lastDay ? null : firstDay > lastDay;

  const credits = new Set(entries.filter(({ cells }) => isCardCredit(cellAt(cells, columns.category))));
  const cardHeadings = !wallet && (hasCardHeadings(head.headings) || credits.size > 0) && columns.balance === undefined;
  const clues = {
    answer: options.answer.money_out,
    remembered: remembered.money_out,
    cardHeadings,
    credits,
    banked:
      iban !== null || (head.headings.length > 0 && columns.check !== undefined) || hasBankHeadings(head.headings),
    wallet: columns.net !== undefined || entries.some(({ cells }) => cellAt(cells, columns.amount).startsWith("+")),
    newestFirst,
    opening: figures.opening[0] ?? null,
  };
  const pairedDoubt = columns.amount === undefined ? settlePairedSigns(entries, dialect, newestFirst, clues) : null;
  const signs = !wallet && (columns.amount !== undefined || columns.unlabelled) ? settleSigns(entries, clues) : null;
  for (const [index, entry] of entries.entries()) entry.cents = entry.cents * (signs?.factors[index] ?? 1) + 0;
  const feeDoubt = applyFees(entries, dialect, newestFirst);
  const amounts = wallet ? settleAmounts(wallet, sorted, dialect, newestFirst) : [];

  const notes = above.map(({ cells }) => cells.join("  ").trim().slice(0, 500));
  const { of: currencyOf, doubt: currencyDoubt } = settleCurrency(
    entries,
    titles,
    dialect,
    options,
    remembered.currency,
  );
  const accountOf = ({ cells }: Entry): string | null => lastFour(cellAt(cells, columns.account));
  // One card account lists a number for each holder's card.
  const several = !cardHeadings && new Set(entries.map(accountOf).filter(Boolean)).size > 1;
  const groups = Map.groupBy(entries, (entry) => `${several ? accountOf(entry) : ""} ${currencyOf(entry)}`);
  const card =
    cardHeadings ||
    entries.some(
      ({ cents, description }) => cents > 0 && /thank|autopay/i.test(description) && isCardPayment(description),
    );
  const balances = checkBalances(sorted, [...groups.values()], newestFirst, card);
  const named = notes
    .filter((note) => !/bal|saldo|limit/i.test(note))
    .map((note) => ACCOUNT.exec(note)?.[1])
    .find(Boolean);

  const isBank = (columns.balance ?? columns.check) !== undefined;
  const home = options.currency ?? "USD";
  const foreignOf = foreignReader(head.headings);
  const rowOf = (entry: Entry, index: number): StatementRow => ({
    date: days[index] ?? "",
    posted_date: entry.date.yearless
      ? null
      : (readDate(cellAt(entry.cells, columns.posted), true)?.readings[order] ?? null),
    amount_cents: entry.cents,
    description: entry.description,
    currency: currencyOf(entry),
    bank_id: cellAt(entry.cells, columns.id) || null,
    check_number:
      entry.cents < 0
        ? (checkNumber(cellAt(entry.cells, columns.check)) ?? checkNumber(CHECK.exec(entry.description)?.[1] ?? ""))
        : null,
    type: entry.type || null,
    account: several ? accountOf(entry) : null,
    line: entry.line,
    ...bankSigns(cellAt(entry.cells, columns.category), cellAt(entry.cells, columns.code)),
    ...foreignOf(entry.cells, currencyOf(entry) ?? home),
  });

  const statement: Statement = {
    account: shared(entries.map(accountOf).filter(Boolean)) ?? (several ? null : lastFour(named ?? "")),
    account_type: card ? "card" : isBank ? "bank" : null,
    currency: shared(entries.map(currencyOf)),
    period: printedPeriod(notes, order, days),
    opening_cents: balances.opening,
    closing_cents: balances.closing,
    rows: wallet
      ? walletRows({ wallet, dialect, order, home }, rowOf, entries, amounts)
      : entries.map((entry, index) => spent(entry, rowOf(entry, index))),
    left_out: sorted.leftOut,
    ...(balances.gap && !answer.accept && { balance_gap: balances.gap }),
  };
  if (!card && isSavings(notes, statement.rows)) statement.account_type = "savings";
  if (wallet) {
    const currency = shared(statement.rows.map((row) => row.currency));
    Object.assign(statement, { account: wallet.account ?? statement.account, account_type: "wallet", currency });
  }
  const doubts = [
    decimalDoubt,
    sorted.doubt,
    yearDoubt,
    dateDoubt,
    pairedDoubt,
    signs?.doubt,
    feeDoubt,
    currencyDoubt,
    balances.doubt,
  ];
  const doubt = firstDoubt(doubts, answer);
  if (!doubt) return { outcome: "read", layout, statement, dating };
  return { outcome: "held", layout, statement: doubt.question === "year" ? null : statement, dating, ...doubt };
}
