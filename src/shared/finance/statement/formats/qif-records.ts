import type { DocumentText } from "../../contracts/text.ts";

/** By their letters: date, amount, amount again, payee, memo, number and category. */
const FIELDS = ["D", "T", "U", "P", "M", "N", "L"] as const;

/** `splits` are the amounts of a split payment's parts. */
export type QifRecord = Partial<Record<(typeof FIELDS)[number], string>> & {
  line: number;
  splits?: string[];
  ended: boolean;
};
/** `type` is what follows `!Type:`, in lower case. */
export type QifList = { line: number; type: string; account: string | null; records: QifRecord[] };

/** The lists of a file, each with the account that was last named before it. */
export function qifLists({ lines }: DocumentText): QifList[] {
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
