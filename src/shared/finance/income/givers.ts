// Who gave, and what for, as far as a bank's or a wallet's row shows it.

import { oneLine } from "../../core/wording.ts";
import * as says from "../descriptor/phrases.ts";
import { parseDescriptor } from "../descriptor/reduce.ts";
import { BANK_WORDS } from "../descriptor/vocabulary.ts";
import { LEGAL_WORDS, wordSet, wordsOf } from "../words.ts";
import { categoryInWords, DONATIONS } from "./categories.ts";

const MAX_NAME = 200;
const MAX_NAME_WORDS = 8;
const TITLES = wordSet("mr mrs ms miss dr rev the");

/** They tell how money came or what it was, so a text with no other word names nobody. */
const NOBODY =
  wordSet(`anonymous anon unknown none n a na loose plate cash coin coins currency bills check checks cheque
  cheques envelope envelopes misc other total offering offerings tithe tithes donation donations gift gifts online general sunday weekly
  deposit deposited mobile remote branch teller counter night atm edeposit return returned item chargeback reversal dispute
  interest dividend earned paid payment credit reward rewards back charge sale sales subscription recurring monthly update
  creation invoice adjustment received website express checkout paypal venmo stripe square wise app zelle and of for from`);

const isNameWord = (word: string): boolean => /^\p{L}{2}/u.test(word) && !NOBODY.has(word) && !BANK_WORDS.has(word);

/** The name as a person would write it; null if the text names nobody. */
export function giverName(text: string | null | undefined): string | null {
  const name = oneLine(text?.slice(0, MAX_NAME) ?? "").replace(/^[\s,;:#-]+|[\s,;:#-]+$/g, "");
  const words = wordsOf(name);
  if (words.length > MAX_NAME_WORDS || !words.some(isNameWord) || /^anonymous\b/i.test(name)) return null;
  if (name !== name.toUpperCase() && name !== name.toLowerCase()) return name;
  return name.toLowerCase().replace(/(?<![\p{L}'’])\p{L}/gu, (letter) => letter.toUpperCase());
}

/** The same for "SMITH, JOHN" and "Mr. John Smith". An initial stays, since it may tell two people apart. */
export function giverKey(name: string): string {
  const words = wordsOf(name);
  const telling = words.filter((word) => !TITLES.has(word) && !LEGAL_WORDS.has(word));
  return (telling.length > 0 ? telling : words).sort().join("_") || name;
}

/** Whether two names may be one giver's, as when a bank cuts one short or adds an initial. */
export function isSameGiver(one: string, other: string): boolean {
  const [few = [], many = []] = [one, other]
    .map((name) => giverKey(name).split("_"))
    .map((words) => words.filter((word) => word.length > 1))
    .sort((a, b) => a.length - b.length);
  const isIn = (word: string): boolean => many.some((each) => each.startsWith(word) || word.startsWith(each));
  return few.length > 0 && few.every(isIn);
}

export interface IncomeRow {
  description: string;
  /** The bank's or the wallet's word for the row. */
  type?: string | undefined;
  /** It is from a wallet's or a processor's own export, whose text is the other party if it names one. */
  inWallet: boolean;
}

const AT_THE_BANK = /^(?:\w+ ){0,3}(?:deposit|deposited|edeposit|interest|dividend|rewards?)\b/;
const ELECTRONIC = /\b(?:ach|ppd|ccd|des|eft|direct|electronic|external|orig|from)\b/;
/** What an entry says it is for, after its sender's name. */
const PURPOSE =
  / (?:grants?|donations?|gifts?|giving$|tithes?|contributions?|dues|rent|pledge|payments?|pmt|pymt|payables?|disb\w*|bill ?pay\w*|ach|ppd|ccd|eft|dir dep|direct dep\w*)\b.*/i;

function walletGiver(description: string): string | null {
  const text = description.replace(/^refund: /i, "").replace(/^refund[\w ]*\((.*)\)$/i, "$1");
  const from = /\b(?:from|by) (.+?)(?: with reference\b.*| for .*| - .*)?$/i.exec(text)?.[1];
  if (from) return giverName(from);
  // A processor that knows no name gives what was paid for.
  const isThing = /\d|\b(?:fund|donations?|gifts?|appeal|campaign|tickets?|dues|payment|charge|subscription)\b/i;
  return isThing.test(text) && !/\b(?:foundation|charitable|giving|family)\b/i.test(text) ? null : giverName(text);
}

function bankGiver(description: string, wording: string): string | null {
  if (AT_THE_BANK.test(wording) && !ELECTRONIC.test(wording)) return null;
  const parsed = parseDescriptor(description.replace(/ (?:orig id|desc date|(?:co )?entry descr?):/gi, " DES:"));
  const name = says.TO_A_PERSON.test(wording) ? parsed?.with_town.replace(/ for .*/i, "") : parsed?.merchant;
  return giverName(name?.replace(says.TO_A_PERSON.test(wording) ? "" : PURPOSE, ""));
}

/** The category is a first guess, and one of those that new books have. */
export function readIncome({ description, type = "", inWallet }: IncomeRow): {
  giver: string | null;
  category: string | null;
} {
  const text = description.slice(0, 300).replace(/\b(?:indn|ind name) ?:[^:]{0,40}?(?= co id| trn|$)/i, " ");
  const wording = says.wordsOf(text);
  const giver = inWallet ? walletGiver(text) : bankGiver(text, wording);
  const isPersonal = inWallet || says.TO_A_PERSON.test(wording);
  const isPerson = isPersonal && giver !== null && !/\b(?:foundation|fdn|united way)\b/i.test(giver);
  const beside = isPerson ? text.toLowerCase().replace(giver.toLowerCase(), " ") : text;
  const shown = categoryInWords(`${beside} ${type}`);
  if (shown === "interest_income" || shown === "other_income") return { giver: null, category: shown };
  const usual = inWallet && /^square\b/.test(wording) ? "sales" : DONATIONS;
  return { giver, category: shown ?? (isPersonal ? usual : null) };
}
