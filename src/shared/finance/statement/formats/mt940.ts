import { calendarDate, daysBetween, fullYear } from "../../../core/dates.ts";
import { oneLine } from "../../../core/wording.ts";
import type { StatementOptions, StatementReading, StatementRow } from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { fixedAmount } from "../cells.ts";
import { acceptDoubt, checkNumber, lineDoubt, quoted } from "../outcome.ts";
import { describePayment, joinSections, newRow, newSection, type Section } from "../sections.ts";

// SWIFT leaves field 86 as free text, and banks fill it with subfields in one of two ways.

/** A line of this length was cut wherever it had got to, often inside a word. */
const FULL_LINE = 65;
const MAX_LINES = 30;
/** Its account's number, or a till's number and the time of a card payment. */
const BEFORE_PARTY = /^(?:[A-Z]{2}\d\d[A-Z\d]{11,30}|[\d.]{7,14}|.{0,30}\d\d\.\d\d\/\d\d[.:]\d\d) (?=\p{L})/u;

/** As German and Polish banks write it: `?00` is the kind of payment, `?20` on its purpose, `?32` the other party. */
function numbered(text: string, mark: string): string {
  const parts = text.split(mark).slice(1);
  const of = (codes: RegExp): string => parts.flatMap((part) => (codes.test(part) ? part.slice(2) : [])).join("");
  // SEPA's references stand before the payer's own words.
  const purpose = oneLine(of(/^(?:2\d|6[0-3])/).replace(/^.*SVWZ\+/, ""));
  return describePayment(oneLine(of(/^3[23]/)), purpose || oneLine(of(/^00/)));
}

/** As Dutch banks write it: `/NAME/…/REMI/…`, or the name third in `/CNTP/account/bank/name/`. */
function slashed(text: string): string {
  const party = /\/(?:NAME|CNTP\/[^/]*\/[^/]*)\/([^/]*)/.exec(text)?.[1] ?? "";
  const purpose = /\/REMI\/(?:USTD\/\/|STRD\/\w*\/)?([^/]*)/.exec(text)?.[1] ?? "";
  return describePayment(oneLine(party), oneLine(purpose));
}

function describeNarrative(all: string[]): string {
  const lines = all.slice(0, MAX_LINES).map((line) => line.slice(0, 1_000));
  const unbroken = lines.join("");
  const mark = /^\w{0,4}\s*([?<>^~])\d\d/.exec(unbroken)?.[1];
  const structured = mark ? numbered(unbroken, mark) : slashed(unbroken);
  const text = oneLine(lines.map((line) => (line.length === FULL_LINE ? line : `${line} `)).join(""));
  return structured || text.replace(BEFORE_PARTY, "");
}

type Field = { tag: string; line: number; lines: string[] };

/** After a narrative's line break ":20:15" is the rest of a time of day. */
const TAG = /^(?:.{0,200}\{4:|[\s\p{Cc}]*):(2[01]|25P?|28C?|13D?|34F|6[02][FM]|6[145]|86|90[CD]|NS):(?!\d\d(?: |$))/u;
const END_OF_MESSAGE = /^(?:-\}|-(?:XXX)?\p{Cc}*$|\{1:)/u;
const AMOUNT = "(\\d{1,18}(?:[,.]\\d{0,5})?)";
const BALANCE = new RegExp(`^([CD])(\\d{6})([A-Z]{3})? ?${AMOUNT}$`);
const TOTAL = new RegExp(`^\\d+[A-Z]{3}${AMOUNT}$`);
/** Value date, entry date, mark, the currency's third letter, amount, kind, and references. */
const ENTRY = new RegExp(`^(\\d{6})(\\d{4})? {0,4}([RE]?[CD])[A-Z]? ?${AMOUNT}(?:([NFSM].{0,3})(.*))?$`);

function* fieldsOf({ lines }: DocumentText): Generator<Field> {
  let field: Field | null = null;
  for (const [line, { text }] of lines.entries()) {
    const tag = TAG.exec(text);
    if (tag || END_OF_MESSAGE.test(text.trim())) {
      if (field) yield field;
      field = tag && { tag: tag[1] ?? "", line, lines: [text.slice(tag[0].length)] };
    } else field?.lines.push(text);
  }
  if (field) yield field;
}

/** Banks that count every month as 30 days give interest a value date of 30 February. */
function swiftDate(digits: string): string | null {
  const [year = 0, month = 0, day = 0] = [0, 2, 4].map((at) => Number(digits.slice(at, at + 2)));
  const on = (dayOfMonth: number): string | null => calendarDate(fullYear(year), month, dayOfMonth);
  return on(day) ?? (month === 2 && day <= 30 ? (on(29) ?? on(28)) : null);
}

/** The entry date has no year, and may lie on the other side of New Year from the value date. */
function entryDate(monthAndDay: string, value: string): string | null {
  const year = Number(value.slice(0, 4));
  const days = [year - 1, year, year + 1].map((each) => swiftDate(`${String(each).slice(2)}${monthAndDay}`));
  return days.find((day) => day && Math.abs(daysBetween(value, day)) <= 183) ?? null;
}

function readEntry({ line, lines: [first = "", ...details] }: Field): StatementRow | "expected" | null {
  const [, value = "", booked, mark = "", amount, kind = "", references = ""] = ENTRY.exec(first.trim()) ?? [];
  const [date, cents] = [swiftDate(value), fixedAmount(amount)];
  if (date === null || cents === null) return null;
  if (mark.startsWith("E")) return "expected";
  const [own = "", banks = ""] = references.split("//").map((part) => part.trim().replace(/^NONREF$/, ""));
  // A reversed credit takes money out, and a reversed debit brings it back.
  const out = mark === "D" || mark === "RC";
  return newRow({
    date,
    posted_date: booked ? entryDate(booked, date) : null,
    amount_cents: out ? 0 - cents : cents,
    description: describeNarrative(details) || own || kind,
    bank_id: banks || null,
    check_number: out && kind.endsWith("CHK") ? checkNumber(own) : null,
    type: mark.startsWith("R") ? "Reversal" : kind.trim() || null,
    line,
  });
}

/** False when the field cannot be read. */
function takeBalance(section: Section, { tag, lines: [first = ""] }: Field): boolean {
  const [, mark, digits = "", currency, amount] = BALANCE.exec(first.trim()) ?? [];
  const [cents, day] = [fixedAmount(amount), swiftDate(digits)];
  if (cents === null) return false;
  section[tag.startsWith("60") ? "opening" : "closing"] = mark === "D" ? 0 - cents : cents;
  section.currency ??= currency ?? null;
  if (day) section.period = { from: section.period?.from ?? day, to: day };
  return true;
}

/** SWIFT's customer statement, MT940, and its interim report, MT942. */
export function readMt940(text: DocumentText, { answer }: StatementOptions): StatementReading {
  const skipped = new Set(answer.skip_lines);
  const sections: Section[] = [];
  let narrative: { row: StatementRow; lines: string[] } | null = null;
  for (const field of fieldsOf(text)) {
    const { tag, line, lines } = field;
    const first = lines[0]?.trim() ?? "";
    let section = sections.at(-1);
    if (!section || tag === "20" || (section.closing !== null && /^(?:25|60)/.test(tag))) {
      section = { ...newSection(line), account: section?.account ?? null };
      sections.push(section);
    }
    if (tag === "86" && narrative) {
      // Some banks repeat the tag on each line of one narrative.
      narrative.lines = [...narrative.lines.slice(0, 20), ...lines];
      narrative.row.description = describeNarrative(narrative.lines) || narrative.row.description;
    } else if (tag !== "NS") narrative = null;

    let isRead = true;
    if (tag.startsWith("25")) section.account = first;
    if (tag === "34F") section.currency ??= /^[A-Z]{3}/.exec(first)?.[0] ?? null;
    if (/^6[02]/.test(tag)) isRead = takeBalance(section, field);
    const total = tag.startsWith("90") ? fixedAmount(TOTAL.exec(first)?.[1]) : null;
    if (total !== null) section.totals[tag === "90D" ? "out" : "in"].push(total);
    if (tag === "61") {
      const row = readEntry(field);
      if (row === "expected") section.leftOut.push({ line, why: "pending" });
      else if (row) {
        section.rows.push(row);
        narrative = { row, lines: [] };
      } else isRead = false;
    }
    if (!isRead && !skipped.has(line + 1)) {
      section.doubt ??= lineDoubt(
        line,
        `has ${quoted(first)} where ${tag === "61" ? "an entry" : "a balance"} belongs`,
      );
    }
  }
  const open = sections.find(({ opening, closing }) => opening !== null && closing === null);
  const fault = open && acceptDoubt(`The statement on line ${open.line + 1} is cut off before its closing balance`);
  return joinSections(sections, answer, { fault });
}
