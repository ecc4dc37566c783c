import { oneLine } from "../../../core/wording.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { readLinesOfTags } from "../../tags.ts";

/** The texts inside an element by their paths from it, such as `BookgDt/Dt` and `Amt/@Ccy`. */
export type Fields = Record<string, string | undefined>;
export type CamtRecord = { line: number; fields: Fields };
/** `details` are the payments that the entry books together. */
export type CamtEntry = CamtRecord & { details: CamtRecord[] };

export interface CamtListener {
  balance(balance: CamtRecord): void;
  entry(entry: CamtEntry): void;
  /** Told after its balances and entries. */
  statement(statement: CamtRecord): void;
}

/** Each element that is a record, and the record that it lies in. */
const PARENTS = new Map([
  ["Stmt", ""],
  ["Rpt", ""],
  ["Ntfctn", ""],
  ["Bal", "statement"],
  ["Ntry", "statement"],
  ["TxDtls", "Ntry"],
]);
const MAX_DEPTH = 30;
const MAX_TEXT = 1_000;

/** Tells of each record as it ends, so that a long file is never in memory as a tree. False when it is cut off. */
export function camtRecords(text: DocumentText, listener: CamtListener): boolean {
  const path: string[] = [];
  const records: (CamtEntry & { kind: string; depth: number })[] = [];
  let value = "";
  let complete = false;
  const local = (name: string): string => name.slice(name.indexOf(":") + 1, 60);
  const store = (names: string[], content: string): void => {
    const record = records.at(-1);
    if (!record || content === "") return;
    const key = names.slice(record.depth).join("/");
    const before = record.fields[key];
    // A payment's purpose comes in pieces of 140 characters.
    record.fields[key] =
      before && key.endsWith("Ustrd") ? `${before} ${content}`.slice(0, MAX_TEXT) : (before ?? content);
  };
  const end = (): void => {
    const record = records.pop();
    if (record?.kind === "TxDtls") records.at(-1)?.details.push(record);
    else if (record?.kind === "Ntry") listener.entry(record);
    else if (record) listener[record.kind === "Bal" ? "balance" : "statement"](record);
  };
  let [intact, tooDeep] = [true, 0];
  readLinesOfTags(text, (line) => ({
    open(written): void {
      const name = local(written);
      value = "";
      if (path.length >= MAX_DEPTH) tooDeep++;
      else path.push(name);
      if (tooDeep > 0 || PARENTS.get(name) !== (records.at(-1)?.kind ?? "")) return;
      const kind = records.length === 0 ? "statement" : name;
      records.push({ kind, depth: path.length, line: line(), fields: Object.create(null), details: [] });
    },
    attribute: (name, content) => name === "Ccy" && store([...path, "@Ccy"], content),
    text(content): void {
      if (value.length < MAX_TEXT) value += content;
    },
    close(written): void {
      if (tooDeep > 0) tooDeep--;
      else if (path.at(-1) !== local(written)) intact = false;
      else {
        if (records.at(-1)?.depth === path.length) end();
        else store(path, oneLine(value));
        complete = Boolean(path.pop()?.startsWith("BkToCstmr")) || (complete && records.length === 0);
      }
      value = "";
    },
  }));
  while (records.length > 0) end();
  return complete && intact;
}
