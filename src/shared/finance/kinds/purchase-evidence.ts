import { readParties } from "../receipt/vendor/parties.ts";
import { hasLegalForm, TRADE_WORDS } from "../vendor-words.ts";
import { CARD, type Clues, phrase } from "./no-spending-papers.ts";

/** A name, a date and a total alone are how a purchase is jotted down. A sum of several figures may be of anything. */
const MIN_AMOUNTS = 3;

const BUYING =
  phrase(`invoice|receipt|bill(?:ed|ing)?|order|purchased?|paid|pay(?:ment|able)?|charge[ds]?|due|sub total|tax|fare|fees?|
  refund(?:ed)?|reimburs\\w+|expenses?|service (?:report|call|ticket)|registration|subscription`);
const TRADING = phrase("thanks?|qty|price|discount|shipping|delivery|labou?r|cashier|tip|tel|phone|www|com");
/** Single words would catch many a receipt, so they count only on a paper that has no word of buying. */
const OTHER_TITLE =
  phrase(`report|summary|timesheet|worksheet|tally|inventory|appraisal|valuation|schedule|forecast|request|application|options|
  advice|notice|notification|confirmation|results|incoming|^deposits?$|income|revenue|collected|received|offerings?|donations|fundraiser|raffle|
  (?:bake|rummage|yard|plant|book) sale`);
const OTHER_TOTAL =
  phrase(`(?:total|amount) (?:\\w+ )?(?:value|hours|miles|income|raised|collected|credited|requested|awarded)|
  (?:estimated|projected|proposed|expected) (?:total|cost)|total (?:estimated|projected)|(?:gross|net|ticket) (?:sales|proceeds)|you sold`);

const PHONE_OR_MAIL = /\b\d{3}[-.) ]{1,2}\d{3}[-.]\d{4}\b|\w@\w/;

/** Whether the paper has an address, a telephone, a label for its seller or buyer, or a name such as a business has. */
function namesBusiness(text: string): boolean {
  const { lines, parties } = readParties(text);
  const isFirm = lines.some(
    ({ kind, name, words }) =>
      kind === "address" || (kind === "name" && (hasLegalForm(name) || words.some((word) => TRADE_WORDS.has(word)))),
  );
  return isFirm || parties.length > 0 || PHONE_OR_MAIL.test(text);
}

/**
 * Whether nothing shows that a paper records a purchase. No list can name every other paper that has a date and a
 * total, so a purchase has to show itself: by a word of buying, or else by a business that could have sold something.
 */
export function lacksPurchase(text: string, clues: Clues, titles: string[], amounts: number): boolean {
  const { invoice, receipt, paid, taxed, owed, says } = clues;
  if (amounts === 0 || invoice || receipt || paid || taxed || owed || says(BUYING) || says(CARD)) return false;
  if (titles.some((title) => OTHER_TITLE.test(title)) || says(OTHER_TOTAL)) return true;
  return amounts >= MIN_AMOUNTS && says(/^total$/) && !says(TRADING) && !namesBusiness(text);
}
