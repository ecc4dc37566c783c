import type { ReceiptMarks } from "../../contracts/books.ts";
import { findDates } from "../dates.ts";

const MAX_LINE_LENGTH = 300;
const MAX_MARKS = 8;

const NUMBER =
  /(?<![a-z])(invoice|inv|receipt|rcpt|rec|resit|bill|transaction|trans|tran|trn|txn|trx|tr|tc|check|chk|ticket|slip|order|doc|document|confirmation|ref|reference)[ .]{0,2}(?:number|num|no|id)?[ .:#]{0,6}((?:[a-z]{1,6}[-/ ]?)?\d[a-z\d/-]{0,40})(?![.,:]\d|[a-z\d/-])/gi;
const TIME = /(?<![\d:])(\d{1,2}):([0-5]\d)(?::([0-5]\d))?(?![\d:])(?: ?([ap])\.?m\b)?/gi;
const HOURS =
  /hours|daily|open(?:s|ing)? (?:from|until|every)|mon(?:day)? ?(?:-|to)|\d ?(?:[ap]m)? ?(?:-|–|to) ?\d{1,2}(?::\d\d| ?[ap]m)/i;

function numbersIn(line: string): string[] {
  return [...line.matchAll(NUMBER)].flatMap(([, , number = ""]) =>
    findDates(number).length > 0 ? [] : number.toUpperCase().replace(/[^A-Z\d]/g, ""),
  );
}

function timesIn(line: string): string[] {
  if (HOURS.test(line)) return [];
  return [...line.matchAll(TIME)].flatMap(([, hours, minutes, seconds, half]) => {
    const printed = Number(hours);
    const hour = half && printed <= 12 ? (printed % 12) + (half.toLowerCase() === "p" ? 12 : 0) : printed;
    return hour > 23 ? [] : `${`${hour}`.padStart(2, "0")}:${minutes}${seconds ? `:${seconds}` : ""}`;
  });
}

export function readMarks(text: string): ReceiptMarks {
  const lines = text.split(/[\r\n]+/).map((line) => line.slice(0, MAX_LINE_LENGTH).replace(/\s+/g, " "));
  const distinct = (marks: string[]): string[] => [...new Set(marks)].slice(0, MAX_MARKS);
  return { numbers: distinct(lines.flatMap(numbersIn)), times: distinct(lines.flatMap(timesIn)) };
}
