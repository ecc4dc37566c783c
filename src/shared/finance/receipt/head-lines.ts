import { findDates } from "../dates.ts";
import { findAmounts } from "../money.ts";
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
    "survey feedback chanceto comeagain returnable refundable lowprices? lowerprices savemoney",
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
  /^(?:no|lot)\b[ .:]{0,4}[a-z]?-?\d|\b(?:jalan|jln|lorong|taman|persiaran)\b|^\d{3,6} ?[a-z]{2}|^\d{1,6}[a-z. ]{3,40}(?:street|st|ave|avenue|road|rd|blvd|drive|dr)\.?$|[a-z][,. ]{0,3}\d{5}(?:-\d{4})?\.?$|^p\.? ?o\.? ?box/i;
const CITY_AND_STATE = /^[\p{L} .]{3,30}, ?(?!CO|SA|AG|PC|LP)[A-Z]{2}\.?$/u;
const PLACE =
  /^(?:at|inside|in|near|opposite|next to|located)\b.* |(?:\bmall|\bplaza|shopping ?cent(?:er|re)|\bstreet|\broad|\bavenue|\bblvd|\bave|\brd)\W{0,2}$/i;
const WEB = /www\.|https?:|\w@[\w-]+\.[a-z]{2}/i;
const GREETING =
  /^(?:wel?come ?to|(?:thank ?you|thanks|tq),? ?for ?(?:(?:shopping|dining|eating|your ?(?:order|purchase|visit)) ?(?:at|with|from|to)|visiting|choosing)|(?:your )?(?:receipt|invoice) from\b)[ :]{0,3}/i;
const NOBODY = /^(?:us|our|the(?:family|store)$|your)/;
const TITLE_BESIDE =
  /(?<=\S) {1,20}(?:[-|] )?(?:(?:tax|sales|official) )?(?:invoice|receipt)\b(?: ?(?:no\b|number|[#:]).*| \S*\d\S*)?$/i;
const NUMBERS_AFTER =
  / ?\( ?[a-z]{0,3}[\d -]{5,}[a-z]? ?\).*$| \d{5,}-[a-z]\b.*$| (?:tel|phone|ph)\b.*$| \(?\d{3}[-.) ]{1,2}\d{3}[-. ]\d{4}$/i;

/** A name without the rules, stars and quotes around it. */
export function trimName(text: string): string {
  return text
    .replace(NUMBERS_AFTER, "")
    .replace(TITLE_BESIDE, "")
    .replace(/^#\d+ /, "")
    .replace(/^[^\p{L}\p{N}(]+|[^\p{L}\p{M}\p{N}).]+$/gu, "");
}

export function kindOf(text: string): LineKind {
  const words = wordsOf(text);
  const squashed = words.join("");
  const letters = squashed.replace(/\d/g, "").length;
  if (findAmounts(text).length > 0) return "amount";
  if (CUSTOMER.test(text)) return "customer";
  if (PAYMENT.test(squashed)) return "payment";
  if (TITLE.test(squashed) || CHATTER.test(squashed) || WEB.test(text)) return "noise";
  if (FIELD.test(text) || /\d:\d\d/.test(text) || findDates(text).length > 0) return "detail";
  if (ADDRESS.test(text) && !/# ?\d+$/.test(text)) return "address";
  if (CITY_AND_STATE.test(text) || (/^\S*\d/.test(text) && STREET_WORD.test(text))) return "address";
  if (letters < 2 || /\d{6}|\d{3}[-.]\d{4}/.test(text) || words.length > MAX_NAME_WORDS) return "noise";
  return PLACE.test(text) ? "place" : "name";
}

export function readLine(line: string): HeadLine {
  const text = line.slice(0, MAX_LINE_LENGTH).replace(/\s+/g, " ").trim();
  const trimmed = trimName(text);
  const greeted = trimmed.replace(GREETING, "");
  const name = greeted !== trimmed && NOBODY.test(squash(greeted)) ? "" : greeted;
  const kind = kindOf(name);
  // What is left of "Customer: Ann Lee Tel 555" or "Invoice No. 7" must not pass for a name.
  return { text, words: wordsOf(text), name, kind: kind === "noise" && FIELD.test(text) ? "detail" : kind };
}
