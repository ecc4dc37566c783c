import { daysBetween, isoDate } from "../../../core/dates.ts";
import { oneLine } from "../../../core/wording.ts";
import {
  MAX_STATEMENT_ROWS,
  type Statement,
  type StatementOptions,
  type StatementReading,
  type StatementRow,
} from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { readLinesOfTags } from "../../tags.ts";
import { currencyCode, fixedAmount } from "../cells.ts";
import {
  acceptDoubt,
  accountKey,
  bankSigns,
  checkNumber,
  conclude,
  type Doubt,
  lineDoubt,
  ONLY_INVESTMENTS,
  quoted,
  shared,
  TOO_MANY_ROWS,
} from "../outcome.ts";
import { describedBy } from "../wording.ts";

type Fields = Record<string, string>;
type OfxTransaction = { line: number; fields: Fields };
type OfxAccount = { card: boolean; fields: Fields; transactions: OfxTransaction[] };

const STATEMENTS = new Set(["STMTRS", "CCSTMTRS", "INVSTMTRS"]);
/** A tag inside one of these is stored as PARENT.TAG, or it would pass for the statement's or the row's own. */
const SCOPES: Record<string, string[]> = {
  LEDGERBAL: ["BALAMT", "DTASOF"],
  ORIGCURRENCY: ["CURRATE", "CURSYM"],
  BANKACCTTO: ["BANKID", "BRANCHID", "ACCTID", "ACCTTYPE"],
  CCACCTTO: ["ACCTID"],
};

/**
 * Each account's transactions, from the order of the tags alone. Banks leave closing tags out, or write them late,
 * so a tree built from them loses rows. `trades` are the lines of investment transactions.
 * `complete` is false when the file stops short of its end.
 */
export function ofxRecords(text: DocumentText): { accounts: OfxAccount[]; trades: number[]; complete: boolean } {
  const accounts: OfxAccount[] = [];
  const trades: number[] = [];
  let transaction: OfxTransaction | null = null;
  let wrapped = false;
  let scope = "";
  let tag = "";
  let value = "";
  const open = (card: boolean): OfxAccount => {
    const account = { card, fields: {}, transactions: [] };
    accounts.push(account);
    return account;
  };
  const flush = (): void => {
    const fields = transaction?.fields ?? accounts.at(-1)?.fields;
    const text = oneLine(value);
    if (fields && tag && text) {
      const name = SCOPES[scope]?.includes(tag) ? `${scope}.${tag}` : tag;
      // A date or a type that repeats the last transaction's shares its string, so that a long file fits in memory.
      const last = accounts.at(-1)?.transactions.at(-2)?.fields[name];
      fields[name] ??= text === last ? last : text;
    }
    tag = "";
    value = "";
  };
  readLinesOfTags(text, (line) => ({
    open: (name) => {
      flush();
      tag = name.toUpperCase();
      wrapped ||= tag === "OFX" || STATEMENTS.has(tag);
      if (!SCOPES[scope]?.includes(tag)) scope = tag;
      if (STATEMENTS.has(tag)) open(tag === "CCSTMTRS");
      if (STATEMENTS.has(tag) || /^(?:LEDGERBAL|AVAILBAL|STMTTRNP|INVPOSLIST|INVTRAN)$/.test(tag)) transaction = null;
      if (tag === "INVTRAN") trades.push(line());
      if (tag !== "STMTTRN") return;
      transaction = { line: line(), fields: {} };
      (accounts.at(-1) ?? open(false)).transactions.push(transaction);
    },
    text: (data) => {
      value += data;
    },
    close: (name) => {
      flush();
      if (/^(?:STMTTRN|BANKTRANLIST|INVBANKTRAN)$/i.test(name)) transaction = null;
    },
  }));
  const tail = text.lines.filter((entry) => entry.text.trim() !== "").slice(-5);
  // Some programs write the list of transactions with nothing around it.
  const end = wrapped ? /<\/(?:OFX|\w+MSGSRSV1)>/i : /<\/(?:BANKTRANLIST|OFX)>/i;
  return { accounts, trades, complete: tail.some((entry) => end.test(entry.text.slice(-200))) };
}

const MONEY_OUT = /^(?:DEBIT|CHECK|FEE|SRVCHG|POS|DIRECTDEBIT)$/i;
const MONEY_IN = /^(?:CREDIT|DEP|DIRECTDEP|DIV)$/i;

/** A purchase posts within weeks. Some banks fill its date with a placeholder, or with the day of the download. */
const MAX_DAYS_TO_POST = 90;

const accountOf = ({ fields }: OfxAccount): string | null => accountKey(fields.ACCTID ?? "");

function typeOf({ card, fields }: OfxAccount): Statement["account_type"] {
  if (card) return "card";
  return /^(?:SAVINGS|MONEYMRKT|CD)$/i.test(fields.ACCTTYPE ?? "") ? "savings" : "bank";
}

/** The amount is converted already, and the rate is the price of one unit of the original currency. */
function foreignOf(fields: OfxTransaction["fields"], cents: number): Pick<StatementRow, "foreign"> {
  const currency = currencyCode(fields["ORIGCURRENCY.CURSYM"]?.toUpperCase() ?? "");
  const rate = Number(fields["ORIGCURRENCY.CURRATE"]?.replace(",", "."));
  const amount_cents = Math.round(Math.abs(cents) / rate);
  const isConverted = currency && rate !== 1 && amount_cents > 0 && Number.isSafeInteger(amount_cents);
  return isConverted ? { foreign: { amount_cents, currency } } : {};
}

function readRow({ line, fields }: OfxTransaction, account: OfxAccount, several: boolean): StatementRow | Doubt {
  const date = isoDate(fields.DTPOSTED ?? fields.DTUSER);
  const amount_cents = fixedAmount(fields.TRNAMT);
  if (date === null) return lineDoubt(line, `starts a transaction whose date is ${quoted(fields.DTPOSTED ?? "")}`);
  if (amount_cents === null)
    return lineDoubt(line, `starts a transaction whose amount is ${quoted(fields.TRNAMT ?? "")}`);
  const made = isoDate(fields.DTUSER) ?? date;
  const isEarlier = made < date && daysBetween(made, date) <= MAX_DAYS_TO_POST;
  return {
    date: isEarlier ? made : date,
    posted_date: isEarlier ? date : null,
    amount_cents,
    description: describedBy(fields.NAME, fields.MEMO) ?? fields.TRNTYPE ?? "",
    currency: (fields.CURSYM ?? account.fields.CURDEF)?.toUpperCase() ?? null,
    bank_id: fields.FITID ?? null,
    check_number: checkNumber(fields.CHECKNUM ?? ""),
    type: fields.TRNTYPE ?? null,
    account: several ? accountOf(account) : null,
    line,
    ...bankSigns("", fields.SIC),
    ...foreignOf(fields, amount_cents),
    ...(fields.CORRECTFITID && {
      corrects: { bank_id: fields.CORRECTFITID, replaces: fields.CORRECTACTION?.toUpperCase() !== "DELETE" },
    }),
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
    reason:
      "The file's debits are positive, which OFX uses for money in. Say whether money spent is positive or negative in this file. A program answers money_out.",
  };
}

function summarise(accounts: OfxAccount[], rows: StatementRow[]): Statement {
  const [only] = accounts.length === 1 ? accounts : [];
  const starts = accounts.flatMap(({ fields }) => isoDate(fields.DTSTART) ?? []).sort();
  const ends = accounts.flatMap(({ fields }) => isoDate(fields.DTEND) ?? []).sort();
  const [from, to] = [starts[0], ends.at(-1)];
  // The balance is often that of the day of the download, after rows that the file does not have.
  const asOf = isoDate(only?.fields["LEDGERBAL.DTASOF"]);
  const current =
    asOf !== null && to !== undefined && asOf <= to && rows.every((row) => (row.posted_date ?? row.date) <= asOf);
  const closing_cents = current ? fixedAmount(only?.fields["LEDGERBAL.BALAMT"]) : null;
  return {
    account: shared(accounts.map(accountOf)),
    account_type: shared(accounts.map(typeOf)) ?? (accounts.some(({ card }) => card) ? null : "bank"),
    currency: shared(accounts.map(({ fields }) => fields.CURDEF ?? null)) ?? shared(rows.map((row) => row.currency)),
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
  const { accounts, trades, complete } = ofxRecords(text);
  const [first] = accounts;
  if (!first) return { outcome: "unreadable", reason: "The OFX file holds no statement. Download it again." };
  const count = accounts.reduce((sum, { transactions }) => sum + transactions.length, 0);
  if (count > MAX_STATEMENT_ROWS) return TOO_MANY_ROWS;
  if (count === 0 && trades.length > 0) return ONLY_INVESTMENTS;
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
  const statement = { ...summarise(accounts, rows), left_out: trades.map((line) => ({ line, why: "an investment" })) };
  return conclude({ layout, statement }, doubt);
}
