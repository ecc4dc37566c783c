import { oneLine } from "../../contracts/wording.ts";
import { findDates } from "../dates.ts";
import { findAmounts } from "../money.ts";
import { TRADE_WORDS } from "../vendor-words.ts";
import { squash, wordsOf } from "../words.ts";

/** What a line near the top of a receipt is. Only a `name` can be the vendor. */
export type LineKind = "name" | "noise" | "address" | "detail" | "amount" | "customer" | "payment" | "place";

export type HeadLine = {
  text: string;
  words: string[];
  kind: LineKind;
  /** The line less a greeting before the name and the numbers after it. */
  name: string;
};

const MAX_LINE_LENGTH = 200;
const MAX_NAME_WORDS = 10;
/** Of a longer document, only this many lines at each end are read. */
const END_LINES = 60;

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

// These are tried on the squashed line, since a scan may have lost its spaces.
const TITLE = new RegExp(
  `^${anyOf(`tax simplified official sales? cash customers? merchant store duplicate original reprint(?:ed)? copy your
    guest payment credit debit note gift return refund proforma invoice receipt bill check statement order confirmation
    summary details quote estimate paid void gst vat invois cukai resit rechnung quittung facture factura recibo dinein
    takeout takeaway togo carryout drivethru delivery pickup welcome hello to the of for page\\d+ scanned`)}{1,6}\\d{0,9}$`,
);
const CHATTER = new RegExp(
  `^${anyOf(`thank tq please welcome wecome tellus goto visit(?:us|www) saveup haveanice haveagreat seeback keepthis
    keepyour retain goodssold buyone giveus howwas wevalue weappreciate followus joinus signup entertowin takeour
    opendaily open24 storehours openinghours businesshours sentfrom scannedwith scannedby forwardedmessage`)}|${anyOf(
    "survey tellusabout feedback chanceto comeagain returnable refundable lowprices? lowerprices savemoney",
  )}`,
);
const PAYMENT =
  /^(?:paid(?:by|with|via|using)|pay(?:by|with|ment(?:method|type|by|via))|poweredby|processedby|tender|weaccept)|^(?:visa|mastercard|amex|americanexpress|(?:apple|google|samsung)pay)(?:credit|debit|card|x*\d*)$/;
const CUSTOMER =
  /^(?:bill(?:ed)? ?to|ship(?:ped)? ?to|sold ?to|deliver(?:ed)? ?to|invoiced? ?to|issued ?to|prepared ?for|received ?from|attn|attention|dear)\b|^(?:to|customer|client|buyer|recipient|member|guest)(?: name)? ?(?::|$)/i;
const FIELD = new RegExp(
  `^\\W{0,3}${anyOf(`tel telephone phone ph fax mobile email e-mail web website date time cashier server host operator clerk
    manager table check chk order ticket invoice inv receipt trans transaction ref reference store reg register terminal
    lane account acct gst vat sst abn ein tax roc br co company subject sent due terms total subtotal qty description
    currency category`)}(?:[ .]{0,2}(?:reg|registration|no|id|number|date|name)){0,3}[ .]{0,3}(?:[:#]|\\d|$)|^served ?by|^your (?:cashier|server)`,
  "i",
);
const STREET_WORD =
  /\b(?:st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|way|hwy|highway|pkwy|parkway|ct|court|pl|place|suite|ste|floor|flr|level|unit|lot|block|box)\b/i;
const ADDRESS =
  /^(?:no|lot)\b[ .:]{0,4}[a-z]?-?\d|\b(?:jalan|jln|lorong|taman|persiaran)\b|^\d{3,6} ?[a-z][a-z.]|^\d{1,6}[a-z. ]{3,40}(?:street|st|ave|avenue|road|rd|blvd|drive|dr)\.?$|[a-z][,. ]{0,3}\d{5}(?:-\d{4})?\.?$|^p\.? ?o\.? ?box/i;
const CITY_AND_STATE = /^[\p{L} .]{3,30}, ?(?!CO|SA|AG|PC|LP)[A-Z]{2}\.?$/u;
const PLACE =
  /^(?:at|inside|in|near|opposite|next to|located)\b.* |(?:\bmall|\bplaza|shopping ?cent(?:er|re)|\bstreet|\broad|\bavenue|\bblvd|\bave|\brd)\W{0,2}$/i;
const WEB = /www\.|https?:|\w@[\w-]+\.[a-z]{2}/i;
const GREETING =
  /^(?:wel?come ?to|(?:thank ?you|thanks|tq),? ?for ?(?:(?:shopping|dining|eating|your ?(?:order|purchase|visit)) ?(?:at|with|from|to)|visiting|choosing)|(?:your )?(?:receipt|invoice) from\b)[ :]{0,3}/i;
const OWNER = /^(?:own(?:ed)?|operated|managed) by\b[ :]{0,3}/i;
const FIELD_BESIDE = /(?<=\S) (?:(?:invoice|order|receipt|due) )?(?:date ?:|(?:bill|ship) to\b).*/i;
/** Any other "Label: value", which a name is not. */
const LABELLED = /^[\p{L} ]{2,20}(?:: |:\d|:$)/u;
const CUSTOMER_HEADING = /^(?:\w{0,9}to|preparedfor|receivedfrom|customer|client|buyer|recipient)$/;
const NOBODY = /^(?:us(?:today|again)?$|our|the(?:family|store)$|your)/;
const TITLE_BESIDE =
  /(?<=\S) {1,20}(?:[-|] )?(?:(?:tax|sales|official) )?(?:invoice|receipt)\b(?: ?(?:no\b|number|[#:]).*| \S*\d\S*)?$/i;
const NUMBERS_AFTER =
  / ?\( ?[a-z]{0,3}[\d -]{5,}[a-z]? ?\).*$| \d{5,}-[a-z]\b.*$| (?:tel|phone|ph)\b.*$| \(?\d{3}[-.) ]{1,2}\d{3}[-. ]\d{4}$/i;

/** A name without the rules, stars and quotes around it. */
export function trimName(text: string): string {
  return text
    .replace(FIELD_BESIDE, "")
    .replace(NUMBERS_AFTER, "")
    .replace(TITLE_BESIDE, "")
    .replace(/^#\d+ /, "")
    .replace(/^[^\p{L}\p{N}(]+|[^\p{L}\p{M}\p{N}).]+$/gu, "");
}

function kindOf(text: string): LineKind {
  const words = wordsOf(text);
  const squashed = words.join("");
  const letters = squashed.replace(/\d/g, "").length;
  if (findAmounts(text).length > 0) return "amount";
  if (CUSTOMER.test(text)) return "customer";
  if (PAYMENT.test(squashed)) return "payment";
  if (TITLE.test(squashed) || CHATTER.test(squashed) || WEB.test(text)) return "noise";
  if (FIELD.test(text) || /\d:\d\d/.test(text) || findDates(text).length > 0) return "detail";
  if (LABELLED.test(text)) return "detail";
  // "5th Street Deli" and "Shop #10442" have the look of an address.
  if (TRADE_WORDS.has(words.at(-1) ?? "") && /^\d[^,]*$/.test(text)) return "name";
  if (ADDRESS.test(text) && !/^\D*# ?\d+$/.test(text)) return "address";
  if (CITY_AND_STATE.test(text) || (/^\S*\d/.test(text) && STREET_WORD.test(text))) return "address";
  if (letters < 2 || /\d{6}|\d{3}[-.]\d{4}/.test(text) || words.length > MAX_NAME_WORDS) return "noise";
  return PLACE.test(text) ? "place" : "name";
}

/** Whether the text could be a business's name. */
export function isName(text: string): boolean {
  return ["name", "place"].includes(kindOf(text));
}

export function readLine(line: string): HeadLine {
  const text = oneLine(line).slice(0, MAX_LINE_LENGTH);
  const trimmed = trimName(text);
  const greeted = trimmed.replace(GREETING, "").replace(OWNER, "");
  const name = greeted !== trimmed && NOBODY.test(squash(greeted)) ? "" : greeted;
  // Trimming takes the colon from a heading and the number from a field, which are what give them away.
  const kind = name !== "" && text.endsWith(":") ? kindOf(`${name}:`) : kindOf(name);
  return { text, words: wordsOf(text), name, kind: kind === "noise" && FIELD.test(text) ? "detail" : kind };
}

/** How many lines under a heading such as "Bill to" are the customer's: down to the address, or else one. */
function customerLines(below: HeadLine[]): number {
  const address = below.findIndex(({ kind }) => kind !== "name");
  const hasAddress = below[address]?.kind === "address";
  return hasAddress && address <= 2 ? address : Math.min(below.length, 1);
}

export function linesOf(text: string): HeadLine[] {
  const all = text.split(/[\r\n]+/).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const lines = (all.length > 2 * END_LINES ? [...all.slice(0, END_LINES), ...all.slice(-END_LINES)] : all).map(
    readLine,
  );
  for (const [at, { kind, words }] of lines.entries()) {
    if (kind !== "customer" || !CUSTOMER_HEADING.test(words.join(""))) continue;
    const below = lines.slice(at + 1, at + 4);
    for (const line of below.slice(0, customerLines(below))) if (line.kind === "name") line.kind = "customer";
  }
  return lines;
}
