import { addUp } from "../../core/money.ts";
import type { PaymentTerms } from "../contracts/marks.ts";
import type { ReceiptInput } from "../contracts/receipt.ts";
import type { Line } from "./lines.ts";
import { isBrought, OWED } from "./total/account.ts";
import { MAX_TERMS } from "./total/bill.ts";
import type { Entry } from "./total/entries.ts";
import { fixedReading } from "./total/fixed-reading.ts";
import type { TotalFinding } from "./total/total.ts";

type Means = "bank" | "cash" | "credit" | "unnamed";
type Tendered = Pick<PaymentTerms, "charges" | "cash_cents" | "credit_cents" | "cash_back_cents">;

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
function findCard(lines: Line[], charged = false): string | undefined {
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

const sums = (amounts: number[], whole: number): number[] => [...new Set(choices(amounts, whole).map(addUp))];

/**
 * How `paid` was handed over, if the payments among `entries`, less change and cash back, come to it. Where the sums
 * allow a card as well as cash or credit it is the card, since money said to be cash is never looked for at the bank.
 */
function findTendered(lines: Line[], entries: Entry[], paid: number): Tendered | undefined {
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
      const rest = (charges: number[]): number => paid + back - credit - addUp(charges);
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

const INSTALMENT =
  /^(?!.*(?:fee|charge|order|purchase|remaining|paid)).*(?:min(?:imum)?(?:amount|amt|payment)?due|minimum(?:pay|amount)|install?ment|paymentplan|paymentsof|(?:monthly|quarterly)(?:pay|amount|premium)|deposit(?:due|required))/;
const LATE =
  /after(?!disc|tax|round|adj|cred|dep|coup|sav|gift|ins|payment)|paidlate|(?:with|including)(?:late|penalt)/;
/** A late fee is a share of the bill, or a flat sum on a small one. */
const MAX_LATE_SHARE = 0.25;
const MAX_FLAT_LATE_FEE = 5_000;

const isOwed = ({ role, key }: Entry): boolean => role === "total" && OWED.test(key) && !INSTALMENT.test(key);

/** The amount due on a bill that carries an earlier balance. Its payments were for the earlier bill. */
function dueOnAccount({ reckoned, cents }: TotalFinding, entries: Entry[], total: number): number | undefined {
  // The proof of an account ends with its closing balance.
  if (reckoned) return cents === total ? reckoned.entries.at(-1)?.cents : undefined;
  const brought = entries.find(isBrought)?.cents ?? 0;
  const paid = entries.reduce((all, entry) => all + (entry.role === "tender" ? Math.abs(entry.cents) : 0), 0);
  return entries.find((entry) => isOwed(entry) && entry.cents === total + brought - paid)?.cents;
}

/** The lines that may tell how the total was paid. */
function paymentLines({ bill, entry, reckoned }: TotalFinding, entries: Entry[], total: number): Entry[] {
  if (reckoned) return entries;
  // While the whole is still asked for, a payment above that line, or a bare "payment received", was for something else.
  const asked = bill.foot.findLast((line) => isOwed(line) && line.cents === total)?.row ?? -1;
  const cleared = bill.foot.some((line) => isOwed(line) && line.cents < total);
  return bill.foot.filter(({ row, key, negative }) => {
    if (negative && row < entry.row) return false;
    return cleared || asked < 0 || (row >= asked && !/^payments?(?:received|thank|and|$)/.test(key));
  });
}

/** The payments that make up the total, or those that leave a balance which the document states. */
function settlement(lines: Line[], payments: Entry[], total: number): PaymentTerms {
  const whole = findTendered(lines, payments, total);
  if (whole) return whole;
  const balances = payments.filter((entry) => isOwed(entry) && entry.cents > 0 && entry.cents < total);
  for (const { cents } of balances.slice(-MAX_TERMS).reverse()) {
    const part = findTendered(lines, payments, total - cents);
    if (part) return { ...part, due_cents: cents };
  }
  return {};
}

/** The other amounts that a bill would accept for the `due` that it asks. */
function alternatives({ bill }: TotalFinding, due: number): PaymentTerms {
  // An item may be called an instalment too.
  const terms = [...bill.items.filter(({ role }) => role !== "other"), ...bill.foot];
  const instalment = terms.find(({ key, cents }) => cents > 0 && cents < due && INSTALMENT.test(key));
  const most = due + Math.max(due * MAX_LATE_SHARE, MAX_FLAT_LATE_FEE);
  const late = terms.find(({ key, cents }) => cents > due && cents <= most && LATE.test(key));
  return { ...(instalment && { instalment_cents: instalment.cents }), ...(late && { late_cents: late.cents }) };
}

/** What a document says of its payment, as far as that agrees with its own sums and with the total that is posted. */
export function readPayment(input: ReceiptInput, total_cents: number): PaymentTerms | undefined {
  const { lines, total: finding } = fixedReading(input);
  if (!finding || total_cents === 0) return undefined;
  const total = Math.abs(total_cents);
  const entries = [...finding.bill.items, ...finding.bill.foot];
  const [opening] = finding.reckoned?.entries ?? [];
  const onAccount =
    entries.some((entry) => isBrought(entry) && (entry.cents !== 0 || finding.reckoned)) ||
    (opening !== undefined && /bal|outstanding|unpaid|overdue|forward/.test(opening.key));

  const terms = onAccount ? {} : settlement(lines, paymentLines(finding, entries, total), total);
  const isPaid = Object.keys(terms).length > 0 && terms.due_cents === undefined;
  const due = (onAccount ? dueOnAccount(finding, entries, total) : terms.due_cents) ?? total;
  const card = isPaid && !terms.charges ? undefined : findCard(lines, terms.charges !== undefined);
  const payment = {
    ...terms,
    ...(card && { card }),
    ...(due > 0 && due !== total && { due_cents: due }),
    ...(!isPaid && total_cents > 0 && alternatives(finding, due)),
  };
  return Object.keys(payment).length > 0 ? payment : undefined;
}

const TOWARDS = /deposit|install?ment|payment|paid|received|balance|onaccount|retainer/;

const SAYS_TOWARDS =
  /\b(?:deposit|install?ment|retainer|on account|towards?|partial|balance|received|(?:part|down|progress) payment|payment (?:receipt|\d+ of))\b/i;

/**
 * Whether a document shows only that money was paid, and nothing that it bought. A card slip or a pump's receipt lists no
 * goods either, so it must also say so, or be for a round sum and nothing else.
 */
export function isOnAccount(input: ReceiptInput): boolean {
  const { total } = fixedReading(input);
  if (!total) return false;
  const entries = [...total.bill.items, ...total.bill.foot].filter(({ cents }) => cents !== 0);
  const hasGoods = entries.some(({ role, key }) =>
    role === "other" ? !TOWARDS.test(key) : role === "tax" || role === "tip",
  );
  const isBareSum = total.cents % 100 === 0 && entries.every(({ role }) => role !== "charge");
  return !hasGoods && (isBareSum || SAYS_TOWARDS.test(input.text));
}
