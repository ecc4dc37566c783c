import { daysBetween } from "../../core/dates.ts";
import type { Check } from "../../core/verdict.ts";
import { RANK, type RankedDate } from "./purchase-date.ts";

/** An older date is likelier a misread year than a receipt that still needs booking. */
const MAX_AGE_YEARS = 20;
/** The shop's clock may be a day ahead of ours. */
const DAYS_AHEAD = 1;

/** A bill that was opened in the evening and closed in the small hours. */
const LATE = /(?<![\d:])(?:(?:19|2[0-3]):\d\d|(?:[7-9]|1[01]):[\d:]{2,5} ?pm)/i;
const EARLY = /(?<![\d:])(?:0[0-4]:[\d:]{2,5}(?![\d:]| ?pm)|(?:12|[1-4]):[\d:]{2,5} ?am)/i;

function check(result: Check["result"], detail: string, dates: RankedDate[]): Check {
  return { name: "date", result, detail, evidence: [...new Set(dates.map(({ line }) => line.printed))] };
}

const misread = (detail: string, dates: RankedDate[]): Check => ({ ...check("fail", detail, dates), code: "misread" });

function competes(best: RankedDate, other: RankedDate, ocr: boolean): boolean {
  if (other.date === best.date || other.rank < RANK.bare) return false;
  if (other.rank === best.rank) return true;
  const isPastMidnight =
    daysBetween(best.date, other.date) === 1 && LATE.test(best.line.text) && EARLY.test(other.line.text);
  if (isPastMidnight) return false;
  if (ocr) {
    // Either may be a misreading of the other, unless they are far apart and their words or a time tell them apart.
    const unlike = [...best.date].filter((digit, index) => digit !== other.date[index]).length;
    if (unlike > 2 && other.rank === RANK.bare) return false;
    return unlike === 1 || best.rank < RANK.specific || !/\p{L}{3}/u.test(other.label);
  }
  // A bill opened before midnight may be closed after it; a copy is printed and an invoice paid later.
  if (/paid|payment|print|post|service/i.test(other.label)) return false;
  const stamped = other.rank === RANK.timed && best.rank === RANK.labelled;
  return stamped && Math.abs(daysBetween(best.date, other.date)) > 1;
}

export function checkDate(dates: RankedDate[], claimed: string | null, today: string, ocr: boolean): Check {
  const [best] = dates;
  if (!best) {
    return claimed === null
      ? check("doubt", "No purchase date was found on the document.", [])
      : misread(`The date was read as ${claimed}, but the document shows no purchase date.`, []);
  }
  const rival = dates.find((other) => competes(best, other, ocr));
  if (claimed !== best.date && claimed !== rival?.date) {
    const read = claimed === null ? "No date was read" : `The date was read as ${claimed}`;
    return misread(`${read}, but the document is dated ${best.date}.`, [best]);
  }
  if (rival) {
    return check("doubt", `The document shows two dates, ${best.date} and ${rival.date}.`, [best, rival]);
  }
  const age = daysBetween(best.date, today);
  if (age < -DAYS_AHEAD) return check("fail", `The date ${best.date} is after today, ${today}.`, [best]);
  if (age > MAX_AGE_YEARS * 365.25) {
    return check("doubt", `The date ${best.date} is over ${MAX_AGE_YEARS} years ago; its year may be misread.`, [best]);
  }
  if (best.rank < RANK.bare && dates.some(({ date }) => date !== best.date)) {
    return check("doubt", `The document shows a period from ${best.date}, but no date of purchase.`, [best]);
  }
  return check("pass", `The document is dated ${best.date}.`, [best]);
}
