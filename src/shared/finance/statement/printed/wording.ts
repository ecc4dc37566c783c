import { findDays } from "./days.ts";
import { type Figure, findFigures } from "./lines.ts";

export type Label = {
  kind: "opening" | "closing" | "forward" | "standing" | "total" | "subject" | "aside";
  words: string;
  figure: Figure;
};

const NO_ROW =
  /^(?:average|minimum|available|credit (?:limit|line)|annual percentage|amount (?:due|enclosed)|past due)|^total (?:credit li|available|minimum|assets)/;
const STANDING = /^(?:(?:current|outstanding|total) balance|total amount due|balance due)$/;

/** "New Balance Athletics" and "Total Wine" are shops: a label has nothing after it but a date. */
function endsWith(pattern: RegExp, text: string): boolean {
  const match = pattern.exec(text);
  if (!match) return false;
  const after = findDays(text).reduce(
    (rest, day) => rest.replace(day.text, ""),
    text.slice(match.index + match[0].length),
  );
  return /^(?:(?:on|as|of|at|total|the|this|statement|period|from|to|previous|next|page|was|is|usd) ?)*$/.test(
    wordsOf(after),
  );
}

function kindOf(text: string, words: string, card: boolean): Label["kind"] | null {
  if (STANDING.test(words)) return "standing";
  if (YEAR_TO_DATE.test(text) || NO_ROW.test(words)) return "aside";
  if (endsWith(OPENING, text)) return "opening";
  if (endsWith(CLOSING, text)) return "closing";
  if (endsWith(FORWARD, text)) return "forward";
  if (
    /^(?:sub ?|page |grand )?totals?\b|\b(?:sub)?totals?(?: activity)?$|\btotall?ing$|\btotal (?:transactions|for)\b/.test(
      words,
    )
  )
    return "total";
  return isBankTalk(words) && directionOf(words, card) !== null ? "subject" : null;
}

/** The balances and totals on a line. Summaries stand side by side, so one line may have several. */
export function readLabels(line: string, card: boolean): Label[] {
  let from = 0;
  return findFigures(line).flatMap((figure) => {
    const before = line.slice(from, figure.start).trim();
    from = figure.end;
    // The label is the last cell that has words; what is further left belongs to a neighbouring box.
    const cell = before.split(/ {2,}/).findLast((each) => /[a-z]{3}/i.test(each)) ?? "";
    for (const text of [before, cell]) {
      const words = wordsOf(text);
      const kind = kindOf(text, words, card);
      if (kind) return [{ kind, words, figure }];
    }
    return [];
  });
}

/** A summary that runs across the page, with its labels on the two lines above its figures. */
export function readAcross(above: string, line: string): Label[] {
  const figures = findFigures(line);
  if (figures.length < 2) return [];
  const [upper = "", lower = ""] = above.split("\n");
  const heads = `${findFigures(upper).length > 0 ? "" : upper} ${lower}`;
  const named = [/\b(?:beginning|opening|previous|starting)\b/i, /\b(?:ending|closing|new)\b/i, /\bbalance\b/i];
  if (
    !named.every((word) => word.test(heads)) ||
    findFigures(lower).length > 0 ||
    /[a-z]{4}/i.test(line) ||
    findDays(line).length > 0
  )
    return [];
  const [first, last] = [figures[0], figures.at(-1)];
  if (!first || !last || first === last) return [];
  return [
    { kind: "opening", words: "", figure: first },
    { kind: "closing", words: "", figure: last },
  ];
}

/** Money in is 1 and money out is -1. */
export type Direction = 1 | -1;
export type Heading = {
  name: string;
  direction: Direction | null;
  kind: "rows" | "checks" | "balances" | "aside";
  /** A later line that may have begun another section, or may only continue a description. */
  rival?: { text: string; direction: Direction | null };
};

export const OPENING =
  /\b(?:(?:beginning|opening|previous|starting|prior|start|last)(?: statement| ledger| account| cash| month['’]?s)? balance|balance (?:last|previous|from (?:last|previous)) statement|balance at (?:the )?(?:start|beginning))\b/i;
export const CLOSING =
  /\b(?:(?:ending|closing|new|final|end)(?: statement| ledger| account| cash)? balance|(?<!(?:previous|last|prior|beginning|opening) )statement balance|balance this statement|balance at (?:the )?(?:end|close))\b/i;
const FORWARD =
  /\b(?:(?:brought|carried|balance) (?:forward|fwd|over)|balance [bc]\/?f(?:wd)?\b)|^balance(?: (?:on|as of|at) .{4,20})?:?$/i;
export const PAGE_FURNITURE =
  /\bpage:? \d|^\(?continued|continued (?:on|from)|member fdic|equal housing|^[^a-z\d]*$|\b(?:statement|closing) (?:period|date)|^account (?:number|no|#|ending)|^(?:thank you for|questions|please|end of)/i;
/** A heading that goes on to say "3 items totaling $176.72". */
export const SECTION_SUM = /\btotall?ing\b|\bthere (?:was|were) \d/i;
const YEAR_TO_DATE = /year.to.date|\bytd\b|\b(?:in|for) 20\d\d\b|this year|last year/i;
export const CARD_PAYMENT = /\b(?:payment|pymt|pmt|autopay)\b.{0,24}thank|^payment received/i;

const FILLER =
  "and|or|other|all|your|the|new|total|for|this|period|of|to|from|in|account|continued|cont|d|detail|details|summary|" +
  "electronic|atm|card|ach|pos|online|banking|bank|misc|miscellaneous|standard|service|monthly|adjustments?|transfers?|" +
  "activity|transactions?|history|posted|charged|made|number|order|numerical|cleared|paid|cash|amount|items?|s|" +
  "customer|substitute|presented|written|conventional(?:ly)?|electronically|sequenced?|serial|wires?|on|automatic";
const OUT =
  "withdrawals?|debits?|purchases?|fees?|charges?|checks?|cheques?|subtractions?|advances?|out|expenses|disbursements|deductions?|drafts|outgoing";
const IN = "deposits?|credits?|additions?|refunds?|returns?|received|earned|dividends?|incoming";
const VOCABULARY = new RegExp(`^(?:${FILLER}|${OUT}|${IN}|payments?|interest|money|funds)$`);
const SAYS_OUT = new RegExp(`\\b(?:${OUT}|interest charged)\\b`);
const SAYS_IN = new RegExp(`\\b(?:${IN}|(?:money|paid|funds|payments|transfers?) in|interest paid)\\b`);
/** "Deposits returned" went out and "Fees refunded" came in, and "Checks returned" may have done either. */
const UNDONE =
  /\b(?:returned(?! (?:\w+ )?fees?\b)|reversed|reversals?|refunded|rebated|rejected|waived|charged back)\b/;
const SIDE_TITLE =
  /^(?:\w+ ){0,4}(?:deposits|withdrawals|debits|credits|purchases|deductions|additions|subtractions)(?: \w+){0,5}$/;
const BALANCES =
  /^(?:daily (?:ending |ledger |account |closing )?balances?|balances? (?:by|each|per) da(?:te|y)|balance (?:activity|summary)|interest charge calculation|(?:totals? )?year to date|rewards? summary)\b/;
const ASIDE =
  /^(?:(?:pending|scheduled|upcoming) (?:\w+ )?(?:\w+s|activity)|outstanding checks|checks outstanding|check images|images? of|(?:\w+ ){0,2}returned unpaid|how to balance|balancing your)\b/;

export const wordsOf = (text: string): string => (text.toLowerCase().match(/[a-z]+/g) ?? []).join(" ");

/** Whether `words` are a bank's own for a kind of row, with no payee among them. */
export const isBankTalk = (words: string): boolean => words.split(" ").every((word) => VOCABULARY.test(word));

/** The way that a heading or a total says its money went. A payment is money in on a card, and out of a bank account. */
export function directionOf(words: string, card: boolean): Direction | null {
  if (UNDONE.test(words) && !/\b(?:and|or)\b/.test(words)) return null;
  const plain = words.replace(/credit card/g, "card");
  const [out, into] = [SAYS_OUT.test(plain), SAYS_IN.test(plain)];
  const payments = /\bpayments?\b/.test(plain);
  if (out && (into || (payments && card))) return null;
  if (out || into) return out ? -1 : 1;
  if (plain === "interest") return card ? -1 : 1;
  return payments ? (card ? 1 : -1) : null;
}

/** A heading may be followed by a count, a footnote or a box beside the table, and may follow a cardholder's name. */
export function readHeading(line: string, card: boolean): Heading | null {
  const text = line.replace(/ ?\([-+]\)| account ?[:#][-\dx* ]{4,30}$/gi, "").trim();
  const start = text.split(/(?<=[a-z]{3})(?: {2}| \*| \d{1,4} (?:item|check)| there w| no\. checks)/i, 1)[0] ?? "";
  const held = /^[^:]{1,40}\d{4}: (.+)/.exec(text)?.[1];
  const titles = [SECTION_SUM.test(text) ? undefined : text, held, /[a-z]s\b/i.test(start) ? start : undefined];
  const known = titles.map((title) => title && titleOf(title, card)).find(Boolean);
  if (known) return known;
  const name = wordsOf(start);
  return /^ +\d+ items? totall?ing/i.test(text.slice(start.length))
    ? { name, direction: directionOf(name, card), kind: "rows" }
    : null;
}

function titleOf(text: string, card: boolean): Heading | null {
  const title = text.replace(/(?<=[a-z]{3}) *(?:\([^)]*\):?$|(?: - |: )[a-z ,]*$)/i, "");
  const name = wordsOf(title).replace(/ (?:continued|cont d|cont)$/, "");
  if (name.length > 70) return null;
  if (BALANCES.test(name)) return { name, direction: null, kind: "balances" };
  if (ASIDE.test(name) && name.includes(" ")) return { name, direction: null, kind: "aside" };
  if (/\d{3}/.test(title) || !(isBankTalk(name) || SIDE_TITLE.test(name))) return null;
  const direction = directionOf(name, card);
  if (direction === null && !/transactions|activity|detail|history|credits|deposits/.test(name)) return null;
  const checks =
    direction === -1 && /\b(?:checks|cheques|drafts)\b/.test(name) && !/other|debits|withdrawals/.test(name);
  return { name, direction, kind: checks ? "checks" : "rows" };
}

const ROW_IN =
  /\b(?:deposit|dep|donation|offering|gift(?! (?:shop|card))|refund|reversal|interest (?:paid|earned|payment|credit)|dividend|(?:transfer|xfer|zelle|payment) from|credit(?! (?:card|crd|union)))\b/i;
const ROW_OUT =
  /\b(?:check|cheque|chk|purchase|pos|debit|withdrawal|fee|charge|checkcard|bill ?pay|(?:transfer|xfer|zelle|payment) to)\b/i;

/** What a row's own words suggest. A payee can be called anything, so this alone is weak. */
export function suggestedDirection(description: string, card: boolean): Direction | null {
  if (card) return CARD_PAYMENT.test(description) || /\b(?:refund|return|credit)\b/i.test(description) ? 1 : null;
  const [into, out] = [ROW_IN.test(description), ROW_OUT.test(description)];
  return into === out ? null : into ? 1 : -1;
}

export function checkNumberIn(description: string): string | null {
  return (
    /\b(?:check|cheque|chk|chq|ck|draft)(?: paid)?\.? ?(?:#|no\.?|number)? ?0*(\d{2,8})\b(?![/.]\d)/i.exec(
      description,
    )?.[1] ??
    /^0*(\d{3,8}) (?:check|cheque)$/i.exec(description)?.[1] ??
    null
  );
}
