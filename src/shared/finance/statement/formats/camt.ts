import { isoDate } from "../../../core/dates.ts";
import { oneLine } from "../../../core/wording.ts";
import type { StatementOptions, StatementReading, StatementRow } from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { readLinesOfTags } from "../../tags.ts";
import { fixedAmount } from "../cells.ts";
import { acceptDoubt, checkNumber, lineDoubt, quoted } from "../outcome.ts";
import { describePayment, joinSections, newRow, newSection, type Section } from "../sections.ts";

/** The texts inside an element by their paths from it, such as `BookgDt/Dt` and `Amt/@Ccy`. */
type Fields = Record<string, string | undefined>;
type CamtRecord = { line: number; fields: Fields };
/** `details` are the payments that the entry books together. */
type CamtEntry = CamtRecord & { details: CamtRecord[] };

interface CamtListener {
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
function camtRecords(text: DocumentText, listener: CamtListener): boolean {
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

const UNBOOKED = new Map([
  ["PDNG", "pending"],
  ["FUTR", "scheduled"],
  ["INFO", "for information"],
]);

const dayAt = (fields: Fields, path: string): string | null => isoDate(fields[`${path}/Dt`] ?? fields[`${path}/DtTm`]);

/** The indicator is the way that the money went, on a reversal too. */
function signed(amount: string | undefined, indicator: string | undefined): number | null {
  const cents = fixedAmount(amount);
  if (cents === null || (indicator !== "DBIT" && indicator !== "CRDT")) return null;
  return indicator === "DBIT" ? 0 - Math.abs(cents) : Math.abs(cents);
}

function describe(entry: Fields, detail: Fields, cents: number): string {
  const name = (role: string): string | undefined =>
    detail[`RltdPties/${role}/Nm`] ?? detail[`RltdPties/${role}/Pty/Nm`];
  // A payment that comes back keeps the creditor and the debtor that it set out with.
  const isReturn = isReversal(entry) || Object.keys(detail).some((path) => path.startsWith("RtrInf/"));
  const role = cents < 0 !== isReturn ? "Cdtr" : "Dbtr";
  const purpose =
    detail["RmtInf/Ustrd"] ?? detail["RmtInf/Strd/AddtlRmtInf"] ?? detail.AddtlTxInf ?? entry.AddtlNtryInf;
  return describePayment(name(`Ultmt${role}`) ?? name(role) ?? "", purpose ?? "");
}

const isReversal = ({ RvslInd }: Fields): boolean => RvslInd === "true" || RvslInd === "1";

/** A batch is a row for each of its payments where they add up to it, since each has a payee of its own. */
function partsOf({ fields, details, line }: CamtEntry, cents: number): (CamtRecord & { cents: number })[] {
  const parts = details.flatMap((detail) => {
    const path = ["Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt"].find(
      (each) => detail.fields[`${each}/@Ccy`] === fields["Amt/@Ccy"],
    );
    const own = signed(detail.fields[path ?? ""], detail.fields.CdtDbtInd ?? fields.CdtDbtInd);
    return own === null ? [] : { ...detail, cents: own };
  });
  if (parts.length > 1 && parts.reduce((sum, part) => sum + part.cents, 0) === cents) return parts;
  return [{ line, cents, fields: (details.length === 1 && details[0]?.fields) || {} }];
}

/** Its rows, or what is wrong with it. */
function readEntry(entry: CamtEntry): StatementRow[] | string {
  const { fields } = entry;
  const booked = dayAt(fields, "BookgDt") ?? dayAt(fields, "ValDt");
  const total = signed(fields.Amt, fields.CdtDbtInd);
  if (fixedAmount(fields.Amt) === null) return `whose amount is ${quoted(fields.Amt ?? "")}`;
  if (total === null) return "that is marked neither debit nor credit";
  if (booked === null) return "that has no date";
  return partsOf(entry, total).map(({ line, cents, fields: detail }) => {
    const made = isoDate(detail["RltdDts/TxDtTm"]);
    const isEarlier = made !== null && made < booked;
    const kind = fields["BkTxCd/Domn/Fmly/SubFmlyCd"] ?? fields["BkTxCd/Prtry/Cd"] ?? null;
    return newRow({
      date: isEarlier ? made : booked,
      posted_date: isEarlier ? booked : null,
      amount_cents: cents,
      description: describe(fields, detail, cents) || (kind ?? ""),
      currency: fields["Amt/@Ccy"] ?? null,
      bank_id: detail["Refs/AcctSvcrRef"] ?? fields.AcctSvcrRef ?? null,
      check_number: cents < 0 ? checkNumber(detail["Refs/ChqNb"] ?? "") : null,
      type: isReversal(fields) ? "Reversal" : kind,
      line,
    });
  });
}

/** Only booked balances: an available one counts pending payments and credit lines too. */
function takeBalance(section: Section, { fields }: CamtRecord): void {
  const code = fields["Tp/CdOrPrtry/Cd"] ?? fields["Tp/Cd"];
  const cents = signed(fields.Amt, fields.CdtDbtInd);
  if (code === "OPBD" || code === "PRCD") section.opening ??= cents;
  if (code === "CLBD") section.closing = cents;
  section.currency ??= fields["Amt/@Ccy"] ?? null;
}

function finish(section: Section, { line, fields }: CamtRecord): Section {
  const [from, to] = [isoDate(fields["FrToDt/FrDtTm"]), isoDate(fields["FrToDt/ToDtTm"])];
  // The summary counts pending entries too, and balances are the better check where there are any.
  const summed = section.leftOut.length === 0 && (section.opening === null || section.closing === null);
  const total = (side: string): number[] =>
    summed ? [fixedAmount(fields[`TxsSummry/Ttl${side}Ntries/Sum`])].filter((cents) => cents !== null) : [];
  return {
    ...section,
    line,
    account: fields["Acct/Id/IBAN"] ?? fields["Acct/Id/Othr/Id"] ?? null,
    currency: fields["Acct/Ccy"] ?? section.currency,
    period: from && to ? { from, to } : null,
    totals: { out: total("Dbt"), in: total("Cdt") },
  };
}

/** ISO 20022's statement, CAMT.053, and its report and its notification, CAMT.052 and CAMT.054, in any version. */
export function readCamt(text: DocumentText, { answer }: StatementOptions): StatementReading {
  const skipped = new Set(answer.skip_lines);
  const sections: Section[] = [];
  let section = newSection(0);
  const complete = camtRecords(text, {
    balance: (balance) => takeBalance(section, balance),
    entry(entry): void {
      const { line, fields } = entry;
      const why = UNBOOKED.get(fields.Sts ?? fields["Sts/Cd"] ?? "");
      const rows = why ? [] : readEntry(entry);
      if (why) section.leftOut.push({ line, why });
      if (typeof rows !== "string") for (const row of rows) section.rows.push(row);
      else if (!skipped.has(line + 1)) section.doubt ??= lineDoubt(line, `starts an entry ${rows}`);
    },
    statement(statement): void {
      sections.push(finish(section, statement));
      section = newSection(0);
    },
  });
  if (sections.length === 0) {
    return { outcome: "unreadable", reason: "The CAMT file holds no statement. Download it again." };
  }
  const fault = complete ? null : acceptDoubt("The CAMT file is damaged, or cut off before its end");
  return joinSections(sections, answer, { fault });
}
