import type { Case } from "../contracts/case.ts";
import { leavesOf, textOf } from "./json.ts";

const ID_DIGITS = 5;
const DISTINCTIVE = { words: 4, characters: 20 };

const TOKEN = /[\p{L}\d]+(?:(?:[-_/]|(?<=\d)[.,](?=\d))[\p{L}\d]+){0,12}/gu;
/** A wrapper shows a format with a date, and many cases share each one. */
const DATE = /^(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?(?:T\d\d)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d{4})$/;
const NUMBER = /^[\d.,]+$/;
const AMOUNT = /\d\d[.,]\d\d$/;

function isOwn(token: string): boolean {
  const digits = token.replace(/\D/g, "");
  if (DATE.test(token)) return false;
  if (!NUMBER.test(token)) return digits.length >= ID_DIGITS || (token.match(/\d\p{L}/gu) ?? []).length >= 3;
  // A round number is a threshold, which a rule may well name.
  const round = /^\d{1,2}0{3,}$/.test(digits) || /^\d\d[.,]00$/.test(token);
  return !round && (digits.length >= ID_DIGITS || AMOUNT.test(token));
}

const isDistinctive = (text: string): boolean =>
  text.length >= DISTINCTIVE.characters && text.split(/\s+/, DISTINCTIVE.words).length >= DISTINCTIVE.words;

/** "c17" or "question 17" is short, yet names one case. "Q1" could mean anything, and a bare word or number too. */
const isNumbered = (text: unknown): text is string =>
  typeof text === "string" && text.length > 2 && /\d/.test(text) && /\p{L}/u.test(text);

/** What only memorising this case would put in a wrapper. Its label is left out: many cases share a class's name. */
export function privateFacts({ id, input, expected }: Case): string[] {
  const texts = leavesOf(input).map((leaf) => textOf(leaf.value).normalize("NFKC").trim());
  const longest = texts.reduce((best, text) => (text.length > best.length ? text : best), "");
  const whole = isDistinctive(longest) && longest !== textOf(expected).trim() ? [longest] : [];
  const tokens = [id, ...texts].flatMap((text) => text.match(TOKEN) ?? []);
  const names = [id, input].filter(isNumbered).filter((name) => name !== expected);
  return [...new Set([...whole, ...names, ...tokens.filter(isOwn)])];
}
