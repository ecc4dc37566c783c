import type { PaymentTerms } from "../../contracts/marks.ts";
import type { Line } from "../lines.ts";
import { sum } from "./bill.ts";
import type { Entry } from "./entries.ts";
import { MAX_TERMS } from "./sums.ts";

type Means = "bank" | "cash" | "credit" | "unnamed";
export type Tendered = Pick<PaymentTerms, "charges" | "cash_cents" | "credit_cents" | "cash_back_cents">;

const AROUND_CASH =
  "(?:paid|pay(?:ment)?|total|tend(?:er(?:ed)?)?|received|amount|amt|by|in|with|type|method|mode|of)*";
/** The whole label: a cash price, a cash card and a cash sale's total are no cash. */
const CASH = new RegExp(`^${AROUND_CASH}(?:cash|tunai|bar)${AROUND_CASH}$`);
const CREDIT = /gift|voucher|(?:store|merch\w*|shop)(?:credit|card)|appliedbal/;
const REDEEMED = /^(?!.*(?:bal|earn|sav)).*(?:(?:points|rewards?)(?:redeem|redemp|used|applied)|with(?:points|reward))/;
const BANK =
  /visa|master|amex|americanexp|discover|debit|credit|card|^eft|^ach|paypal|(?:apple|google)pay|^(?:paid(?:by|with))?(?:check|cheque|mc|ec|cb)(?:tend\w*)?$|karte|carte/;
const NOT_PAID =
  /price|limit|fee|requ|due|minimum|instal|monthly|tobe|(?:last|prev(?:ious)?|prior|next)(?:pay|amount)|after/;
const PAID_IN_CASH =
  /^\W*(?:paid(?: in full)?(?: in| by| with)?|(?:method of )?(?:payment|tender)(?: method| type| mode)?)\W+cash\W*$/i;

const CARD_DIGITS = /(?:[*•#x]{2} ?-?|\bend(?:ing|s)(?: in| with)?:? )(\d{4})(?![\d*x]|[.,/-]\d)/i;
const BRAND_DIGITS = /\b(?:visa|master ?card|amex|discover|debit)[ :#*(-]{1,4}(\d{4})(?![\d*x]|[.,/-]\d| \d{4})/i;
const OTHER_NUMBER =
  /gift|member|loyal|reward|club|points|bonus|saver|\bebt\b|phone|\btel\b|merch|term|\b[mt]id\b|customer|policy/i;
const BANK_CARD = /visa|master|amex|american express|discover|debit|credit/i;
const ANY_CARD = new RegExp(`${BANK_CARD.source}|card`, "i");
const AUTHORISED = /\b(?:auth(?:ori[sz]ation)?|approval|appr) ?(?:code|no\b|#|:)/i;
/** Cash is rounded to the nearest five cents. */
const COIN_ROUNDING = 2;

function meansOf({ role, key, line }: Entry): Means | undefined {
  if (role === "note") return REDEEMED.test(key) ? "credit" : undefined;
  if (role !== "tender" || NOT_PAID.test(key)) return undefined;
  if (CREDIT.test(key)) return "credit";
  if (CASH.test(key)) return "cash";
  return BANK.test(key) || CARD_DIGITS.test(line.text) ? "bank" : "unnamed";
}

/** The last digits of the one card that a document names. Unless something was `charged`, a mere "card" may be a shop's own. */
export function findCard(lines: Line[], charged = false): string | undefined {
  const word = charged ? ANY_CARD : BANK_CARD;
  const found = lines.flatMap(({ printed }, row) => {
    const digits = (CARD_DIGITS.exec(printed) ?? BRAND_DIGITS.exec(printed))?.[1];
    if (!digits || OTHER_NUMBER.test(printed)) return [];
    const naming = [row, row - 1, row + 1].map((at) => lines[at]?.printed ?? "").find((text) => word.test(text));
    return naming && !OTHER_NUMBER.test(naming) ? digits : [];
  });
  return new Set(found).size === 1 ? found[0] : undefined;
}

/** The payments that some lines may stand for, since a till prints one twice and an order lists the parts of one. */
function choices(amounts: number[], whole: number): number[][] {
  const runs = amounts.map((_, index) => amounts.slice(0, amounts.length - index));
  const parts = amounts.filter((cents) => cents < whole);
  const lists = [parts, ...runs, [...new Set(amounts)], ...amounts.map((cents) => [cents])];
  return [[], ...lists.filter((list) => list.length > 0)];
}

const added = (amounts: number[]): number => sum(amounts.map((cents) => ({ cents })));
const sums = (amounts: number[], whole: number): number[] => [...new Set(choices(amounts, whole).map(added))];

/**
 * How `paid` was handed over, if the payments among `entries`, less change and cash back, come to it. Where the sums
 * allow a card as well as cash or credit it is the card, since money said to be cash is never looked for at the bank.
 */
export function findTendered(lines: Line[], entries: Entry[], paid: number): Tendered | undefined {
  const priced = entries.filter(({ cents }) => cents !== 0);
  const groups = Map.groupBy(priced, meansOf);
  const by = (means: Means): number[] =>
    (groups.get(means) ?? []).slice(0, MAX_TERMS).map(({ cents }) => Math.abs(cents));
  const given = (wanted: string): number => Math.abs(priced.find(({ role }) => role === wanted)?.cents ?? 0);
  const says = (pattern: RegExp): boolean => lines.some(({ printed }) => pattern.test(printed));
  const [change, cashBack] = [given("change"), given("cashback")];

  const saysCash = by("cash").length === 0 && says(PAID_IN_CASH);
  const cash = saysCash ? [...by("unnamed"), paid + change] : by("cash");
  const mayBeCash = cash.length > 0 || (change > 0 && cashBack === 0) || says(/^\W*cash\W*$/i);
  const bank = by("bank").length > 0 || mayBeCash ? by("bank") : by("unnamed");
  const back = cashBack || (cash.length === 0 && bank.length > 0 ? change : 0);
  // A till may leave cash back out of the card's line, and print the whole charge or the change as well.
  const leftOut = cashBack > 0 && (change === cashBack || priced.some(({ cents }) => cents === paid + cashBack));
  const charged = [...choices(bank, paid + back), ...(leftOut && bank.includes(paid) ? [[paid + cashBack]] : [])];
  const showsCard = (): boolean => bank.length > 0 || says(AUTHORISED) || findCard(lines) !== undefined;

  for (const handed of sums(cash, paid)) {
    for (const credit of sums(by("credit"), paid)) {
      const rest = (charges: number[]): number => paid + back - credit - added(charges);
      const kept = handed === 0 ? 0 : handed - change;
      const slack = kept > 0 && kept % 5 === 0 ? COIN_ROUNDING : 0;
      const charges = charged.find((list) => Math.abs(rest(list) - kept) <= slack);
      if (!charges || (handed > 0 && rest(charges) <= 0)) continue;
      if (charges.length === 0 && (back > 0 || (handed > 0 ? showsCard() : bank.length > 0))) continue;
      return {
        ...(charges.length > 0 && { charges }),
        ...(handed > 0 && { cash_cents: rest(charges) }),
        ...(credit > 0 && { credit_cents: credit }),
        ...(back > 0 && { cash_back_cents: back }),
      };
    }
  }
  return undefined;
}
