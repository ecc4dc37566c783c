import { oneLine } from "../../../core/wording.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { readLinesOfTags } from "../../tags.ts";

type Fields = Record<string, string>;
export type OfxTransaction = { line: number; fields: Fields };
export type OfxAccount = { card: boolean; fields: Fields; transactions: OfxTransaction[] };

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
