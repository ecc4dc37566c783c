import { oneLine } from "../../core/wording.ts";
import type { KnownPayment } from "../contracts/guess.ts";
import * as says from "../descriptor/phrases.ts";
import { parseDescriptor } from "../descriptor/reduce.ts";
import { BANK_WORDS, isTelling, isTrade, PROCESSORS } from "../descriptor/vocabulary.ts";
import { hidesPayee } from "../lessons/scope.ts";
import { LEGAL_WORDS, squash, wordSet } from "../words.ts";
import { brandOf } from "./brands.ts";
import { spellOut, tradeInName } from "./trade-words.ts";
import type { Trade } from "./trades.ts";

/** What a name says of its trade. One that is not `sure` yields to any other sign. */
export type NameSign = { trade: Trade; code: "brand" | "trade_word"; evidence: string; sure: boolean };
export type Payee = { payee: string | null; sign: NameSign | null };

const MAX_NAME_LENGTH = 200;
/** From this many letters, a trade word that the bank cut short is written out. */
const MIN_COMPLETED = 5;
/** Only restaurants use these tills and couriers. */
const RESTAURANT_TILL = /(?:^| )(?:(?:tst|toast|dd|olo|chownow) ?\*|tst )/i;
/** What an ACH entry says it is for, after the name. */
const ENTRY_WORDS = wordSet(
  "com sale sales debits draft drafts util utilpmt utilpymt ebpp billpymt onlinepmt webpmt webpayment",
);
/** These can end a name after its trade: Valley Electric Cooperative. */
const NAME_ENDS =
  wordSet(`cooperative coop op agency house depot works place barn hut palace pros plus authority district
  dept department commission board management office offices firm sons son brothers bros`);
/** A town, whose state the bank left out. */
const AFTER_LEGAL_FORM = /(?<= (?:inc|llc|ltd|(?:and|&) co)\.?) [a-z]+$/i;
const SMALL_WORDS = wordSet("of and the for at on in de");
const INITIALS = /^(?:[^aeiouy]{2,4}|\w&\w|cpas?|hvac|ymca|ywca|usa|iga|atm)$/;

function titled(word: string, at: number): string {
  const lower = word.toLowerCase();
  if (at > 0 && SMALL_WORDS.has(lower)) return lower;
  if (INITIALS.test(lower) && !/^(?:st|mt|dr|mr|mrs|ft)\.?$/.test(lower)) return word.toUpperCase();
  return lower.replace(/(?<![\p{L}'’])\p{L}/gu, (letter) => letter.toUpperCase());
}

const isNoise = (word: string): boolean =>
  word === "" ||
  BANK_WORDS.has(word) ||
  ENTRY_WORDS.has(word) ||
  LEGAL_WORDS.has(word) ||
  word === "of" ||
  word === "and";

/** A bank's merchant as a person would write it, and the same however the bank words the rest. */
function tidy(merchant: string): string {
  const words = merchant
    .replace(AFTER_LEGAL_FORM, "")
    .split(" ")
    .map((word) => (spellOut(squash(word)) === squash(word) ? word : spellOut(squash(word))));
  while (words.length > 1 && isNoise(squash(words.at(-1) ?? ""))) words.pop();
  const shown = tradeInName(words.join(" "), { byBank: true });
  const cut = squash(words.at(-1) ?? "");
  if (cut.length >= MIN_COMPLETED && shown?.end === words.length && shown.word.startsWith(cut))
    words.splice(-1, 1, shown.word);
  const forms = words.map(squash);
  // What follows a whole name and its trade is a town, whose state the bank left out.
  const ends = (form: string, at: number): boolean =>
    isTrade(form) ||
    NAME_ENDS.has(form) ||
    tradeInName(forms.slice(at - 1, at + 1).join(" "), { byBank: false })?.end === 2;
  const last = forms.findLastIndex((form, at) => at > 0 && form !== "and" && form !== "the" && ends(form, at));
  const isTown = shown?.sure && shown.end <= last + 1 && last === forms.length - 2 && isTelling(forms.at(-1) ?? "");
  if (isTown && forms.slice(0, last).some(isTelling)) words.pop();
  return words.map(titled).join(" ");
}

function wordSign(name: string, byBank: boolean): NameSign | null {
  const shown = tradeInName(name, { byBank });
  return shown && { trade: shown.trade, code: "trade_word", evidence: shown.word, sure: shown.sure };
}

function brandSign(name: string, sequel?: string): NameSign | null {
  const brand = brandOf(name, sequel);
  return brand && { trade: brand.trade, code: "brand", evidence: brand.name, sure: brand.sure };
}

const ifSure = (sign: NameSign | null): NameSign | null => (sign?.sure ? sign : null);

/** Parts the name from a store's number run into its trade, an ACH entry's purpose, and a bill payment's number. */
const parted = (description: string): string =>
  description
    .replace(/(?<= )([a-z]{4,20})(?=\d)/gi, (word) => (wordSign(word, false) ? `${word} ` : word))
    .replace(/ (?:orig id|desc date|(?:co )?entry descr?):/gi, " DES:")
    .replace(/(?<=payment) \d{1,12}(?= to )/i, "");

function bankPayee(description: string): Payee {
  if (hidesPayee(description)) return { payee: null, sign: null };
  const descriptor = parseDescriptor(parted(description));
  if (!descriptor) return { payee: null, sign: wordSign(description, false) };
  const { with_town, tail, carrier } = descriptor;
  // The words before a bare "fee" were taken for a way to pay, and here they are all the name that there is.
  const merchant = /^fee$/i.test(descriptor.merchant)
    ? description.replace(/(?<=\bfee)\b.*/i, "")
    : descriptor.merchant;
  const wording = says.wordsOf(description);
  // Wendy is no restaurant, and Mr Glass no glazier.
  if (says.TO_A_PERSON.test(wording) && !/^\w+ fee$/.test(wording))
    return { payee: tidy(merchant), sign: ifSure(wordSign(merchant, false)) };
  const brand = brandSign(merchant, `${with_town.slice(merchant.length)} ${tail}`);
  const known = ifSure(brand) ?? ifSure(carrier ? brandSign(carrier) : null);
  // But for its fee, what goes to a processor is passed on to somebody who is not named.
  if (known && PROCESSORS.has(squash(known.evidence)) && !says.FEE.test(wording))
    return { payee: known.evidence, sign: null };
  if (known) return { payee: known.evidence, sign: known };
  const payee = tidy(merchant);
  const sign = wordSign(merchant, true) ?? (with_town === merchant ? null : wordSign(with_town, false)) ?? brand;
  const till = sign?.sure ? undefined : RESTAURANT_TILL.exec(description)?.[0].trim();
  if (till) return { payee, sign: { trade: "restaurant", code: "trade_word", evidence: till, sure: true } };
  // Nobody pays for piped gas at a till.
  const isPump = sign?.evidence === "gas" && (says.AT_A_TILL.test(wording) || tail.includes("#"));
  return { payee, sign: isPump ? { ...sign, trade: "fuel" } : sign };
}

/** Who was paid, and what the name shows. A name that a person wrote or a vendor printed is kept as it is. */
export function readPayee({ source, name }: Pick<KnownPayment, "source" | "name">): Payee {
  const written = oneLine(name?.slice(0, MAX_NAME_LENGTH) ?? "");
  if (written === "") return { payee: null, sign: null };
  if (source === "bank") return bankPayee(written);
  return { payee: written, sign: ifSure(brandSign(written)) ?? wordSign(written, false) };
}
