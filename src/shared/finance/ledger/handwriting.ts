// Rewrites the lines that OCR gives for a handwritten page as they would have been typed.
import { formatCents } from "../../core/money.ts";
import type { TextLine } from "../contracts/text.ts";
import { findDays } from "../statement/printed/days.ts";
import { roleOf } from "./lines.ts";

const LOOKALIKES: Record<string, string> = { O: "0", o: "0", C: "0", c: "0", I: "1", l: "1", S: "5" };

/** Puts back the digits that OCR took for letters, in a word that is otherwise a figure or a date. */
export function mendDigits(word: string): string {
  if (!/\d/.test(word) || !/^[#$]?[\dOoCcIlS.,/-]+$/.test(word) || /^Oc/.test(word)) return word;
  return word.replace(/^S(?=\d)/, "$").replace(/[OoCcIlS]/g, (letter) => LOOKALIKES[letter] ?? letter);
}

/** The cents that a handwritten figure may stand for. One with no point may be whole, or have lost it. */
export function handwrittenAmounts(figure: string): number[] {
  const [, units = "", cents] =
    /^(\d{1,3}(?:[., ]\d{3}){1,2}|\d{1,8})(?:[., -]{1,2}(\d\d))?[.-]{0,2}$/.exec(figure) ?? [];
  const whole = Number(units.replace(/\D/g, ""));
  const readings = cents
    ? [whole * 100 + Number(cents)]
    : /^\d{3,}$/.test(units)
      ? [whole * 100, whole]
      : [whole * 100];
  return readings.filter((amount) => amount > 0);
}

/** `at` is its middle, as a fraction of the page's width. `opens` marks the first word of a cell. */
type Word = { text: string; at: number | null; opens: boolean };
type Column = { role: "amount" | "credit" | "balance" | "number"; at: number };

/** `amounts` are the readings of the amount paid, where the line ends in one. */
export type MendedLine = { text: string; amounts: number[] };

const FIGURE = /^\$?\d[\d,.]*-?$/;
const LONGEST_LINE = 300;

function wordsOf({ text, cells }: TextLine): Word[] {
  const parts = cells ?? text.split(/ {2,}/).map((part) => ({ text: part, left: null, right: 0 }));
  return parts.flatMap(({ text, left, right }) =>
    [
      ...text
        .slice(0, LONGEST_LINE)
        .replace(/(?<=\d )[OoCc]{2}(?= \d|$)/g, "00")
        .matchAll(/(?:\$ )?[^\s|]+/g),
    ].map(({ 0: word, index }) => ({
      text: /^v[o0][i1l][d0o]$/i.test(word) ? "VOID" : mendDigits(word.replace(" ", "")),
      at: left === null ? null : left + ((right - left) * (index + word.length / 2)) / text.length,
      opens: index === 0,
    })),
  );
}

const join = (words: Word[]): string =>
  words
    .map(({ text, opens }) => `${opens ? "  " : " "}${text}`)
    .join("")
    .trim();

/** Where a register's printed headings put its figures; null for any other line. */
function columnsOf(words: Word[]): Column[] | null {
  if (words.some(({ text }) => /\d/.test(text))) return null;
  const columns = words.flatMap(({ text, at }): Column[] => {
    const role = text === "$" ? undefined : roleOf(text);
    return at !== null && (role === "amount" || role === "credit" || role === "balance" || role === "number")
      ? [{ role, at }]
      : [];
  });
  const has = (role: Column["role"]): boolean => columns.some((column) => column.role === role);
  return has("amount") && (has("credit") || has("balance")) ? columns : null;
}

/** The figures that end a line. Cents in a ruled column of their own are joined to their dollars. */
function takeFigures(words: Word[]): { lead: Word[]; figures: Word[] } {
  const last = words.findLastIndex(({ text }) => !FIGURE.test(text) && /[\p{L}\d]{2}|\d/u.test(text));
  const figures: Word[] = [];
  for (const word of words.slice(last + 1).filter(({ text }) => FIGURE.test(text))) {
    const before = figures.at(-1);
    const isNear = !word.opens || (word.at ?? 1) - (before?.at ?? 0) < 0.1;
    if (before && isNear && /^\d\d$/.test(word.text) && /^\$?[\d,]+\.?$/.test(before.text)) {
      before.text = `${before.text.replace(".", "")}.${word.text}`;
    } else figures.push({ ...word });
  }
  return last < 0 ? { lead: words, figures: [] } : { lead: words.slice(0, last + 1), figures };
}

const isDate = (word: Pick<Word, "text"> | undefined): boolean => findDays(word?.text ?? "").length > 0;
const isNumber = (word: Word | undefined): boolean => /^#?\d{2,8}$/.test(word?.text ?? "");

export function mendLines(lines: TextLine[]): MendedLine[] {
  const rows = lines.map(wordsOf);
  const lead = (at: number): number => rows.filter((words) => isDate(words[at])).length;
  const datePlace = lead(0) > lead(1) ? 0 : 1;
  let columns: Column[] = [];
  const roleAt = ({ at }: Word): Column["role"] | undefined =>
    at === null ? undefined : columns.toSorted((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at))[0]?.role;

  return rows.map((all): MendedLine => {
    columns = columnsOf(all) ?? columns;
    // A date whose stroke was read as a 1, or not at all, must not pass for the check's number.
    const words = isNumber(all[0]) && isNumber(all[1]) ? all.toSpliced(datePlace, 1) : all;
    const { lead, figures } = takeFigures(words);
    const [first, second] = figures;
    const hasNumber = lead.slice(0, 4).some((word) => isNumber(word) && word.text.length > 2);
    // A bare number that ends a heading is its year.
    const isHeading = !hasNumber && !second && /^\d{4}$/.test(first?.text ?? "") && !isDate({ text: join(lead) });
    if (isHeading && columns.length === 0) return { text: join(words), amounts: [] };
    // The number may stand after the payee.
    const late =
      first && second && !hasNumber && /^\d{3,6}$/.test(first.text) && (roleAt(first) ?? "number") === "number";
    const [number, money] = late ? [`#${first.text}`, figures.slice(1)] : ["", figures];
    const paid = money.find((figure) => (roleAt(figure) ?? "amount") === "amount");
    if (!paid && money.some((figure) => roleAt(figure) === "credit")) return { text: "Deposit", amounts: [] };
    const amounts = handwrittenAmounts(paid?.text.replace("$", "") ?? "");
    const rest = paid && amounts[0] ? formatCents(amounts[0]) : columns.length > 0 ? "" : join(money);
    return { text: [join(lead), number, rest].filter(Boolean).join("  "), amounts };
  });
}
