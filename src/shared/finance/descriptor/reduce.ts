import { oneLine } from "../../core/wording.ts";
import { squash } from "../words.ts";
import { BANK_WORDS, isTrade, PROCESSORS, STATES, TOWN_ENDS, TOWN_STARTS } from "./vocabulary.ts";

export type Descriptor = {
  /** The merchant, as the bank wrote it. */
  merchant: string;
  /** The merchant with the words that were taken for its town, which may be part of the name after all. */
  with_town: string;
  /** What follows the merchant: numbers, a seller on its platform, a web address. */
  tail: string;
  /** A short name before a star that is not a known processor, and so may be the merchant. */
  carrier: string | null;
};

/** Banks stop well short of this. */
const MAX_LENGTH = 300;
const MAX_PREFIXES = 12;

const CHECK = /^(?:paid |e-?)?(?:check|cheque|chk|ck|share draft|draft)(?: paid| no\.?| number)?[ #:]*(?:\d+\b|$)/i;
const CASH = /^(?:non-\S+ )?(?:atm\b|cash (?:withdrawal|advance|deposit)|(?:teller|counter) withdrawal)/i;
const PERSON_TO_PERSON = "(?:zelle|quickpay|venmo|cash app|popmoney|(?:interac )?e-?(?:transfer|trf|tfr)|p2p)";
/** Banks word such a payment in many ways, but all name the other party after "to" or "from". */
const OTHER_PARTY = new RegExp(`\\b${PERSON_TO_PERSON}\\b[^*]{0,80}?\\b(?:to|from)[ :]+(?=\\p{L})(.*)`, "iu");
/** What follows that party's name: a date, or a confirmation code. */
const AFTER_PARTY = / (?:on \d|for "|(?:ref|conf)(?:irmation)?\b|\S{0,20}\d).*/i;
const PREFIX = new RegExp(
  `^(?:${[
    "(?:(?:recurring|debit|dbt|visa|mastercard|mc|check|chk|pos|pin|non-pin|signature|card|crd|ach|ccd|corp|eft|dda|electronic|external|direct|pre-?authori[sz]ed|online|web|mobile|bill|business|contactless|international|pending|automatic|merchant)[ /]){0,4}" +
      "(?:purchase|purch|pur|payment|pmt|pymt|debit|deb|paymt|withdrawal|wd[lr]?|wthdrl|deposit|credit(?! (?:one|union|karma))|refund|return|reversal|transaction|card|crd|bill ?pay)(?: (?:with |w/)(?:cash ?back|cash|cb|pin)(?: \\$ ?[\\d,.]+)?)?",
    "checkcard|chkcard|ckcd|pos|ach|eft|dda|visa|pending|recurring|autopay|salary|point of sale|standing order|orig co name",
    "business to business|aut(?= \\d{4,6}\\b)|paid to",
    "authori[sz]ed on|(?:(?:outgoing |domestic |online )?wire)(?: (?:payment|transfer|out))*(?: to| from)?",
    `${PERSON_TO_PERSON}(?: (?:payment|transfer|out|debit|credit))*(?: to| from)?`,
    "aplpay|apple pay|gglpay|google pay|paypal(?: des)?[ :](?:inst xfer|echeck|purchase|payment)(?: id)?",
  ].join("|")})(?![\\p{L}'&])(?: (?:to|from|at|on)\\b)?`,
  "iu",
);
/** A date, or a card's or a terminal's number. "7-Eleven" and "76" are names. */
const LEADING_NUMBER =
  /^(?:\d{1,4}[/.-]\d\d?(?:[/.-]\d{2,4})?|\d\d:\d\d|[#x*]*\d{4,}|[a-z]{0,4}x{3,}\d+|#\d+|\$[\d,.]+)(?=,? |$)/i;
const MARKS = /^[\s:,;*/.-]+/;
const FIELD = /\s(?:des|indn|id|(?:orig|co|web|ppd|ccd|tel) id|conf#?|ref|type)\s?[:#]|[*\\(;|]|,| - |\s#|#\d/i;
const NUMBER = /\s[a-z]{0,2}-?\d{2}|\s\d(?= |$)|\sx{3}|\s\S*\d{4}|(?<=[a-z]{3})\d|\s\d-\d/i;
const DOMAIN =
  /^(?:https?:\/\/)?(?:(?:www|help|pay|shop)\.)?(.{2,}?)\.(?:com|net|org|co|io|us|tv|ai|app|gov)(?![a-z])/i;
/** A wire names the other party in a field of its own. */
const WIRE_PARTY = /^wire type:.*?\b(?:orig|bnf):(.*)/i;
const STAR = /^([a-z0-9. ]{1,12}?) ?\* ?(.*)$/i;

const isName = (text: string): boolean =>
  (text.toLowerCase().match(/\p{L}+/gu) ?? []).some((word) => !BANK_WORDS.has(word) && !/^x+$/.test(word));

function withoutPrefixes(description: string): string {
  let text = description.replace(MARKS, "");
  for (let round = 0; round < MAX_PREFIXES; round++) {
    const found = PREFIX.exec(text) ?? LEADING_NUMBER.exec(text);
    if (!found) break;
    text = text.slice(found[0].length).replace(MARKS, "");
  }
  return text;
}

/** Where the town starts in `words`, which end with a state; their length when they do not. */
function startOfTown(words: string[]): number {
  const at = (place: number): string => words[place]?.toLowerCase() ?? "";
  let end = words.length;
  while (end > 1 && words.length - end < 2 && STATES.has(at(end - 1))) end--;
  if (end === words.length || end === 1 || isTrade(at(end - 1))) return end;
  end--;
  if (end > 1 && TOWN_ENDS.has(at(end)) && !isTrade(at(end - 1))) end--;
  if (end > 1 && TOWN_STARTS.has(at(end - 1))) end--;
  return end;
}

function split(text: string, carrier: string | null): Descriptor | null {
  const field = text.slice(0, FIELD.exec(text)?.index);
  const head = field.slice(0, NUMBER.exec(field)?.index).trim();
  const tail = text.slice(head.length);
  const words = head.split(" ");
  const site = words.findIndex((word) => DOMAIN.test(word));
  if (site > 0) words.length = site;
  if (site === 0) words.splice(0, words.length, DOMAIN.exec(head)?.[1] ?? head);
  const with_town = words.join(" ");
  words.length = startOfTown(words);
  // A branch is often named after its town, which the tail then repeats.
  const last = words.at(-1) ?? "";
  if (words.length > 1 && !isTrade(last.toLowerCase()) && tail.includes(` ${last} `)) words.pop();
  const merchant = words.join(" ").replace(/[ :/-]{1,9}$/, "");
  return isName(merchant) ? { merchant, with_town, tail, carrier } : null;
}

function parse(description: string): Descriptor | null {
  const spaced = oneLine(description);
  if (CHECK.test(spaced) || CASH.test(spaced)) return null;
  const party = OTHER_PARTY.exec(spaced)?.[1]?.replace(AFTER_PARTY, "");
  // "Zelle Transfer Conf# k2x9; Okafor, Nadia" has no "to".
  const listed = /^(?:zelle|online banking) [^;]{0,60}conf[^;]{0,30}; ?(.*)/i.exec(spaced)?.[1]?.replace(",", "");
  let text = withoutPrefixes(WIRE_PARTY.exec(spaced)?.[1] ?? party ?? listed ?? spaced);
  for (let star = STAR.exec(text); star; star = STAR.exec(text)) {
    const [, before = "", after = ""] = star;
    const carrier = squash(before);
    if (!PROCESSORS.has(carrier)) {
      // Card networks give a processor three characters before the star. A name has no digit in its first word.
      const carried = carrier.length <= 3 && /^\p{L}{3}/u.test(after) ? split(after, before) : null;
      return carried ?? split(text, null);
    }
    text = after.replace(MARKS, "");
  }
  return split(text.replace(/^(?:sq|tst|sp|paypal)[ -]+(?=\p{L})(?!fee|inc)/iu, ""), null);
}

let latest: { description: string; descriptor: Descriptor | null } = { description: "", descriptor: null };

/** The latest is remembered, since each row of a statement is asked for its merchant and then for its vendor. */
export function parseDescriptor(description: string): Descriptor | null {
  const head = description.slice(0, MAX_LENGTH);
  if (head !== latest.description) latest = { description: head, descriptor: parse(head) };
  return latest.descriptor;
}

/** The merchant part of a bank's text. Null for a check, for cash, and when nothing is left. */
export function reduceDescriptor(description: string): string | null {
  return parseDescriptor(description)?.merchant ?? null;
}
