import type { DecimalMark } from "../../../core/money.ts";
import type { DateOrder } from "../../../core/time.ts";
import {
  MAX_STATEMENT_ROWS,
  type StatementOptions,
  type StatementReading,
  type StatementRow,
} from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { countryOrder, isDotted } from "../../country.ts";
import { settleOrder } from "../../date-order.ts";
import { labelOf } from "../arithmetic/totals.ts";
import { type CellDate, dateReader, readAmount, settleYearFirst, sortedOrder } from "../cells.ts";
import { mixedOrders, settleDecimal } from "../conventions.ts";
import {
  acceptDoubt,
  bankSigns,
  checkNumber,
  type Doubt,
  describeDifference,
  firstDoubt,
  lineDoubt,
  ONLY_INVESTMENTS,
  quoted,
  TOO_MANY_ROWS,
} from "../outcome.ts";
import { joinSections, newRow, newSection, type Section } from "../sections.ts";
import { describedBy, isThanks } from "../wording.ts";

/** By their letters: date, amount, amount again, payee, memo, number and category. */
const FIELDS = ["D", "T", "U", "P", "M", "N", "L"] as const;

/** `splits` are the amounts of a split payment's parts. */
type QifRecord = Partial<Record<(typeof FIELDS)[number], string>> & {
  line: number;
  splits?: string[];
  ended: boolean;
};
/** `type` is what follows `!Type:`, in lower case. */
type QifList = { line: number; type: string; account: string | null; records: QifRecord[] };

/** The lists of a file, each with the account that was last named before it. */
function qifLists({ lines }: DocumentText): QifList[] {
  const lists: QifList[] = [];
  let account: string | null = null;
  let record: QifRecord | null = null;
  const open = (line: number, type: string): QifList => {
    const list = { line, type, account, records: [] };
    lists.push(list);
    return list;
  };
  for (const [line, written] of lines.entries()) {
    const text = written.text.trim();
    if (text === "" || text.startsWith("#") || /^!(?:option|clear)/i.test(text)) continue;
    const [letter, value] = [text.charAt(0).toUpperCase(), text.slice(1).trim()];
    if (letter === "!") open(line, value.toLowerCase().replace(/^type[: ] */, ""));
    if (letter === "!" || letter === "^") {
      if (record) record.ended = true;
      record = null;
      continue;
    }
    const list = lists.at(-1) ?? open(line, "bank");
    // Without its caret a payment would run on into the next, and one of the two be lost.
    if (!record || (letter === "T" && record.T !== undefined)) {
      record = { line, ended: false };
      list.records.push(record);
    }
    const field = FIELDS.find((each) => each === letter);
    if (field && value !== "") record[field] ??= value;
    if (letter === "$") {
      record.splits ??= [];
      record.splits.push(value);
    }
    if (list.type === "account" && letter === "N") account = value;
  }
  return lists;
}

/** The lists that are not of an account's payments, by how their type starts. Any other is read as one. */
const NO_PAYMENTS = /^(?:account|cat|class|tag|memorized|security|prices|budget|template|invitem|payee)/;
const INVESTMENTS = /^(?:invst|port|401|mutual)/;

/** Quicken pads a date with spaces, and puts an apostrophe before a year from 2000 on: `1/ 2' 5`. */
const spelt = (date: string): string =>
  date
    .slice(0, 60)
    .replace(/(?<=[-/.']) +/g, "")
    .replace(/^(\d\d?([-/.])\d\d?)'(\d{1,4})$/, (_, day, mark, year) => `${day}${mark}${year.padStart(4, "2000")}`);

const amountOf = ({ T, U }: QifRecord): string => T ?? U ?? "";

function readPayment(
  payment: QifRecord,
  date: CellDate | null,
  order: DateOrder,
  decimal: DecimalMark,
): StatementRow | Doubt {
  const { line, D: written = "" } = payment;
  const cents = readAmount(amountOf(payment), decimal)?.cents;
  if (!date || date.yearless) return lineDoubt(line, `starts a transaction whose date is ${quoted(written)}`);
  if (cents === undefined) return lineDoubt(line, `starts a transaction whose amount is ${quoted(amountOf(payment))}`);
  const check_number = cents < 0 ? checkNumber(payment.N ?? "") : null;
  return newRow({
    date: date.readings[order],
    amount_cents: cents,
    description: describedBy(payment.P, payment.M) ?? payment.L ?? payment.N ?? "",
    check_number,
    // A category in brackets is another of the holder's accounts.
    type: payment.L?.startsWith("[") ? "ACCT_XFER" : check_number ? null : (payment.N ?? null),
    line,
    ...bankSigns(payment.L?.startsWith("[") ? "" : payment.L),
  });
}

function missedSplits({ splits = [], line }: QifRecord, cents: number, decimal: DecimalMark): Doubt | null {
  const sum = splits.reduce((total, part) => total + (readAmount(part, decimal)?.cents ?? 0), 0);
  if (splits.length === 0 || sum === cents) return null;
  return acceptDoubt(
    `The parts of the transaction on line ${line + 1} miss its amount by ${describeDifference(sum - cents)}`,
  );
}

/** The format makes money out negative, on a card too. A few issuers write their purchases as positive all the same. */
function settleSigns({ rows, account_type }: Section, answer: "negative" | "positive" | undefined): Doubt | null {
  const thanked = rows.some((row) => row.amount_cents < 0 && isThanks(row.description));
  const card = account_type === "card";
  if (answer === "positive" || (!answer && card && thanked))
    for (const row of rows) row.amount_cents = 0 - row.amount_cents;
  const unsigned = rows.every((row) => row.amount_cents >= 0) && rows.some((row) => !isThanks(row.description));
  if (answer || !card || thanked || !unsigned) return null;
  return {
    question: "money_out",
    reason:
      "Every amount on this card is positive, which QIF uses for money in. Say whether money spent is positive or negative in this file. A program answers money_out.",
  };
}

const NO_TRANSACTIONS: StatementReading = {
  outcome: "unreadable",
  reason: "The QIF file holds no transactions. Export it again with the account's transactions included.",
};

/** Quicken's interchange format. It fixes neither the order of a date nor the decimal mark, and names no currency. */
export function readQif(text: DocumentText, options: StatementOptions): StatementReading {
  const skipped = new Set(options.answer.skip_lines);
  const all = qifLists(text).filter(({ type }) => !NO_PAYMENTS.test(type));
  const { trades = [], accounts = [] } = Object.groupBy(all, ({ type }) =>
    INVESTMENTS.test(type) ? "trades" : "accounts",
  );
  const lists = accounts.map((list) => ({
    ...list,
    payments: list.records.filter(({ line }) => !skipped.has(line + 1)),
  }));
  const payments = lists.flatMap((list) => list.payments);
  const [first] = lists.filter((list) => list.payments.length > 0);
  if (!first) return trades.length > 0 ? ONLY_INVESTMENTS : NO_TRANSACTIONS;

  if (payments.length > MAX_STATEMENT_ROWS) return TOO_MANY_ROWS;

  const spelling = (payments[0]?.D ?? "").replace(/[\p{L}\d ]+/gu, "n").slice(0, 10);
  const layout = `qif:${first.type}:${first.account ?? ""}:${spelling}`.slice(0, 1_000);
  const answer = { ...options.layouts[layout], ...options.answer };
  const { decimal, doubt: decimalDoubt } = settleDecimal(
    payments.map((payment) => ({ line: payment.line, cells: [amountOf(payment)] })),
    [0],
    answer.decimal,
  );
  const written = [...new Set(payments.map(({ D = "" }) => D))].map(spelt);
  const { readDate, doubt: yearDoubt } = settleYearFirst(written, dateReader(), options.today);
  // A long file has few distinct days.
  const days = new Map<string, CellDate & { text: string; line: number }>();
  for (const { D: text = "", line } of payments) {
    const date = days.has(text) ? null : readDate(spelt(text));
    if (date) days.set(text, { ...date, text, line });
  }
  const dates = [...days.values()];
  const [monthFirst, dayFirst] = (["MDY", "DMY"] as const).map((order) => dates.find((date) => date.proves === order));
  const mixed = monthFirst && dayFirst && !answer.date_order ? mixedOrders(monthFirst, dayFirst) : null;
  const settled = settleOrder({
    dates,
    proven: monthFirst && dayFirst ? (answer.date_order ?? "MDY") : (monthFirst ?? dayFirst)?.proves,
    answered: options.answer.date_order,
    shown: sortedOrder(dates) ?? countryOrder("", isDotted(dates[0]?.text ?? "")),
    outside: answer.date_order ?? options.date_order,
    today: options.today,
  });

  const sections = lists.map(({ line, type, account, payments: own }) => {
    const section = newSection(line);
    section.account = account;
    section.account_type = type === "ccard" ? "card" : "bank";
    for (const payment of own) {
      const row = readPayment(payment, days.get(payment.D ?? "") ?? null, settled.order, decimal);
      if ("question" in row) section.doubt ??= row;
      else if (row.amount_cents !== 0 && labelOf(row.description) === "opening") {
        if (payment === own[0]) section.opening = row.amount_cents;
        section.leftOut.push({ line: payment.line, why: "a balance" });
      } else {
        section.rows.push(row);
        if (!answer.accept) section.doubt ??= missedSplits(payment, row.amount_cents, decimal);
      }
    }
    const unsure = settleSigns(section, answer.money_out);
    section.doubt ??= unsure;
    return section;
  });
  for (const { line } of trades.flatMap(({ records }) => records))
    sections.at(-1)?.leftOut.push({ line, why: "an investment" });
  const unended = payments.find(({ ended }) => !ended);
  const cutOff = unended && acceptDoubt(`The transaction on line ${unended.line + 1} is cut off before its end`);
  const fault = firstDoubt([decimalDoubt, yearDoubt, mixed, settled.doubt, cutOff], answer);
  const reading = joinSections(sections, answer, { layout, fault });
  return reading.outcome === "unreadable" ? reading : { ...reading, dating: settled.finding };
}
