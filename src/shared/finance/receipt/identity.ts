import { findDates } from "../../core/dates.ts";
import { oneLine } from "../../core/wording.ts";
import type { ReceiptMarks } from "../contracts/marks.ts";

const MAX_LINE_LENGTH = 300;
const MAX_MARKS = 8;

/** Two numbers tell purchases apart only when they count the same thing, so each is kept with its series. */
const SERIES = {
  invoice: "(?:tax)?invoice|(?:tax)?inv|invois",
  receipt: "(?:sales?)?receipt|rcpt|resit|bill|slip|document|doc|cb",
  transaction: "transaction|trans?(?: ?seq)?|trn|txn|trx|tr|tc|sequence|seq",
  check: "check|chk|ticket",
  order: "order|confirmation",
  reference: "(?<!(?:your|customer|account|tax|gst|vat) )(?:reference|ref)",
};
const LABELS = Object.entries(SERIES).map(([series, words]) => `(?<${series}>${words})`);
const LABEL = `(?<![a-z])(?:${LABELS.join("|")})[ ._-]{0,2}(?:number|num|nbr|no|id)?[ _.:#"º°]{0,6}`;
/** A number may be printed in groups. It is not one when it runs on into an amount or a time. */
const VALUE = String.raw`(?:[a-z]{1,6}[-/]){0,3}[a-z]{0,8}\d[a-z\d/_-]{0,40}(?:(?: - |[ ])\d{4,20}(?![\d/-]|[.,:]\d)){0,5}(?![.,:]\d|[\d/%-]| ?days)`;
const NUMBER = new RegExp(`${LABEL}(?<value>${VALUE})`, "gi");
const LABEL_ALONE = new RegExp(`${LABEL}$`, "i");
const VALUE_ALONE = new RegExp(`^(?:(?:number|no)?[ .:#]{1,4})?(${VALUE})$`, "i");
/** A number of some other purchase, or one that every purchase from this vendor repeats. */
const NOT_ITS_OWN = /\b(?:previous|prior|last|next|purchase|standing) $/i;
/** On a line with the date, a till prints its own number with no label but `#`, "No", or a letter. */
const BESIDE_DATE =
  /(?:#|\bno ?[.:]{1,2}) ?((?:[a-z]{1,4}-?)?\d[\d-]{3,24})(?![.,:/]\d|\d)|(?<= )([a-z]{1,3}\d{6,20})\b/gi;
const OTHER_THING =
  /(?:store|str|shop|till|reg|register|terminal|term|pos|table|member|card|acct|account|cashier|item|tel|phone|gst|vat|tax|id)[ .:]{0,2}$/i;

const TIME = /(?<![\d:])(\d{1,2}):([0-5]\d)(?::([0-5]\d))?(?![\d:]|\.\d\d\b)(?: ?([ap])(?:\.?m|\b))?/gi;
const NOT_THE_SALE =
  /hours|daily|\bopens\b|\bcloses\b|until|expir|valid|duration|parking ?time|check-? ?(?:in|out) (?:time|by|after)|mon(?:day)? ?(?:-|–|to|thru)|(?:\d:\d\d|\d ?[ap]m) ?(?:-|–|to) ?\d{1,2}(?::\d\d| ?[ap]m)/i;

/** A tip's own line, or the marks of table service. A product such as "felt tip pens" is neither. */
const TIP_LINE =
  /^\W{0,6}(?:(?:add|additional|suggested|optional) (?:a )?)?(?:tips?(?: amount| guide| suggestions?)?(?: ?[^a-z ]|$)|gratuit)|\d% (?:tip|gratuity)\b|\b(?:server|waiter|waitress) ?(?::|#|name\b)|^(?:your )?server(?: was)? [a-z]+(?: [a-z]\.?)?$|\b(?:table|tbl|guests?|covers|pax) ?(?:no\.?|count)?[ :#]{1,3}[a-z]?\d{1,3}(?![\d.,]|\w| ?(?:ft|in|cm|x)\b)/i;

function mark(series: string, value: string): string[] {
  // Where spaces were lost, the next label follows the digits directly.
  const number = value.replace(/(?<=\d)[a-z]{3,}$/i, "");
  const isDate = findDates(number).length > 0 && /^\d{1,4}([-/])\w{1,3}\1\d{1,4}$/.test(number);
  return isDate || /days$/i.test(value) || !/[1-9]/.test(number)
    ? []
    : [`${series}:${number.toUpperCase().replace(/[^A-Z\d]/g, "")}`];
}

function seriesOf(match: RegExpExecArray): string {
  return Object.keys(SERIES).find((series) => match.groups?.[series]) ?? "reference";
}

function numbersIn(line: string, next: string): string[] {
  if (!/\d/.test(line + next)) return [];
  const labelled = [...line.matchAll(NUMBER)].flatMap((match) => {
    const isOwn = !NOT_ITS_OWN.test(line.slice(0, match.index));
    return isOwn ? mark(seriesOf(match), match.groups?.value ?? "") : [];
  });
  if (labelled.length > 0) return labelled;
  const label = LABEL_ALONE.exec(line);
  const below = label && /[#:]|no\b|number/i.test(label[0] + next) && VALUE_ALONE.exec(next)?.[1];
  if (below) return mark(seriesOf(label), below);
  const unlabelled = [...line.matchAll(BESIDE_DATE)].filter(({ index }) => !OTHER_THING.test(line.slice(0, index)));
  if (unlabelled.length === 0 || findDates(line).length === 0) return [];
  return unlabelled.flatMap(([, signed, lettered]) => mark("till", signed ?? lettered ?? ""));
}

function timesIn(line: string): string[] {
  if (!line.includes(":")) return [];
  // In an ISO timestamp, what follows the seconds is a fraction or a zone, not a second time.
  const plain = line.replace(/(T\d\d:\d\d:\d\d)\S*/g, "$1");
  if (NOT_THE_SALE.test(plain)) return [];
  return [...plain.matchAll(TIME)].flatMap(([, hours, minutes, seconds, half]) => {
    const printed = Number(hours);
    const hour = half && printed <= 12 ? (printed % 12) + (half.toLowerCase() === "p" ? 12 : 0) : printed;
    const time = `${`${hour}`.padStart(2, "0")}:${minutes}${seconds ? `:${seconds}` : ""}`;
    // Software prints midnight for a date that has no time.
    return hour > 23 || time === "00:00:00" ? [] : time;
  });
}

/** Numbers come as `series:NUMBER`, such as `invoice:A1042`, and times on the 24-hour clock. */
export function readMarks(text: string): ReceiptMarks {
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => oneLine(line).slice(0, MAX_LINE_LENGTH))
    .filter((line) => line !== "");
  const distinct = (marks: string[]): string[] => [...new Set(marks)].slice(0, MAX_MARKS);
  return {
    numbers: distinct(lines.flatMap((line, at) => numbersIn(line, lines[at + 1] ?? ""))),
    times: distinct(lines.flatMap(timesIn)),
    ...(lines.some((line) => TIP_LINE.test(line)) && { tip_line: true }),
  };
}
