import {
  MAX_STATEMENT_ROWS,
  type Statement,
  type StatementOptions,
  type StatementReading,
  type StatementRow,
} from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { calendarDate } from "../dates.ts";
import { provenDecimal, readAmount } from "./cell-amount.ts";
import { type OfxAccount, type OfxTransaction, ofxRecords } from "./ofx-records.ts";
import { acceptDoubt, checkNumber, type Doubt, lastFour, lineDoubt, quoted, TOO_MANY_ROWS } from "./outcome.ts";

const MONEY_OUT = /^(?:DEBIT|CHECK|FEE|SRVCHG|POS|DIRECTDEBIT)$/i;
const MONEY_IN = /^(?:CREDIT|DEP|DIRECTDEP|DIV)$/i;

export function isOfx(text: DocumentText): boolean {
  return text.lines.slice(0, 40).some((line) => /^\s*OFXHEADER\s*:|<\??OFX[\s>]/i.test(line.text.slice(0, 2_000)));
}

/** The day as written: applying the time zone could move a row to another month. */
function ofxDate(field = ""): string | null {
  const parts = /^((?:19|20)\d\d)-?(\d\d)-?(\d\d)/.exec(field);
  return parts && calendarDate(Number(parts[1]), Number(parts[2]), Number(parts[3]));
}

/** OFX has no thousands separator, so a lone mark is the decimal one. */
function ofxAmount(field = ""): number | null {
  return readAmount(field, provenDecimal(field) ?? (field.includes(",") ? "," : "."))?.cents ?? null;
}

const accountOf = ({ fields }: OfxAccount): string | null => lastFour(fields.ACCTID ?? "") ?? fields.ACCTID ?? null;

function readRow({ line, fields }: OfxTransaction, account: OfxAccount, several: boolean): StatementRow | Doubt {
  const date = ofxDate(fields.DTPOSTED ?? fields.DTUSER);
  const amount_cents = ofxAmount(fields.TRNAMT);
  if (date === null) return lineDoubt(line, `starts a transaction whose date is ${quoted(fields.DTPOSTED ?? "")}`);
  if (amount_cents === null)
    return lineDoubt(line, `starts a transaction whose amount is ${quoted(fields.TRNAMT ?? "")}`);
  return {
    date,
    posted_date: null,
    amount_cents,
    description: fields.NAME ?? fields.MEMO ?? fields.TRNTYPE ?? "",
    currency: (fields.CURSYM ?? account.fields.CURDEF)?.toUpperCase() ?? null,
    bank_id: fields.FITID ?? null,
    check_number: checkNumber(fields.CHECKNUM ?? ""),
    type: fields.TRNTYPE ?? null,
    account: several ? accountOf(account) : null,
    line,
  };
}

/** The format makes money out negative. Some banks break that rule, and their rows' types give them away. */
function settleSigns(rows: StatementRow[], answer: "negative" | "positive" | undefined): Doubt | null {
  const spent = rows.filter((row) => MONEY_OUT.test(row.type ?? "") && row.amount_cents !== 0);
  const unsigned = rows.every((row) => row.amount_cents >= 0);
  const received = (row: StatementRow): boolean => MONEY_IN.test(row.type ?? "");
  const inverted = spent.length > 0 && spent.every((row) => row.amount_cents > 0);
  if (answer === "negative" || (!answer && !inverted)) return null;
  for (const row of rows) if (!unsigned || !received(row)) row.amount_cents = 0 - row.amount_cents;
  const typed = rows.every((row) =>
    received(row) ? row.amount_cents >= 0 : !unsigned || MONEY_OUT.test(row.type ?? ""),
  );
  if (answer || typed) return null;
  return {
    question: "money_out",
    reason: "The file's debits are positive, which OFX uses for money in. Answer money_out with positive or negative.",
  };
}

function summarise(accounts: OfxAccount[], rows: StatementRow[]): Statement {
  const [only] = accounts.length === 1 ? accounts : [];
  const starts = accounts.flatMap(({ fields }) => ofxDate(fields.DTSTART) ?? []).sort();
  const ends = accounts.flatMap(({ fields }) => ofxDate(fields.DTEND) ?? []).sort();
  const [from, to] = [starts[0], ends.at(-1)];
  // The balance is often that of the day of the download, after rows that the file does not have.
  const asOf = ofxDate(only?.fields["LEDGERBAL.DTASOF"]);
  const current = asOf !== null && to !== undefined && asOf <= to && rows.every((row) => row.date <= asOf);
  const closing_cents = current ? ofxAmount(only?.fields["LEDGERBAL.BALAMT"]) : null;
  const one = <Value>(values: Value[]): Value | null => (new Set(values).size === 1 ? (values[0] ?? null) : null);
  return {
    account: one(accounts.map(accountOf)),
    account_type: one(accounts.map(({ card }) => (card ? "card" : "bank"))),
    currency: one(accounts.map(({ fields }) => fields.CURDEF ?? null)) ?? one(rows.map((row) => row.currency)),
    period:
      from && to && from <= to && (rows.length === 0 || rows.some(({ date }) => date >= from && date <= to))
        ? { from, to }
        : null,
    opening_cents: closing_cents === null ? null : rows.reduce((left, row) => left - row.amount_cents, closing_cents),
    closing_cents,
    rows,
  };
}

/** OFX 1 and 2, and QFX. */
export function readOfx(text: DocumentText, options: StatementOptions): StatementReading {
  const { accounts, complete } = ofxRecords(text);
  const [first] = accounts;
  if (!first) return { outcome: "unreadable", reason: "The OFX file holds no statement. Download it again." };
  if (accounts.reduce((count, { transactions }) => count + transactions.length, 0) > MAX_STATEMENT_ROWS) {
    return TOO_MANY_ROWS;
  }
  const layout = accountOf(first) && `ofx:${first.fields.BANKID ?? ""}:${accountOf(first)}`;
  const answer = { ...options.layouts[layout ?? ""], ...options.answer };
  const skipped = new Set(answer.skip_lines);
  const several = new Set(accounts.map(accountOf)).size > 1;
  let doubt: Doubt | null = complete || answer.accept ? null : acceptDoubt("The OFX file is cut off before its end");
  const rows = accounts.flatMap((account) => {
    const read: StatementRow[] = [];
    for (const transaction of account.transactions) {
      const row = readRow(transaction, account, several);
      // Many transactions can share a line, so a skipped line gives up only those that cannot be read.
      if (!("question" in row)) read.push(row);
      else if (!skipped.has(transaction.line + 1)) doubt ??= row;
    }
    const unsure = settleSigns(read, answer.money_out);
    doubt ??= unsure;
    return read;
  });
  const statement = summarise(accounts, rows);
  return doubt ? { outcome: "held", layout, statement, ...doubt } : { outcome: "read", layout, statement };
}
