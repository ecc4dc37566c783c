import type { StatementAnswer } from "../../contracts/statement.ts";
import { reduceDescriptor } from "../../descriptor/reduce.ts";
import { cellAt, type Dialect, type Entry } from "../entries.ts";
import { plain } from "../headings.ts";
import { acceptDoubt, type Doubt } from "../outcome.ts";
import { describedDirection, INCOME, isCardPayment, isReversal, isThanks, typeDirection } from "../wording.ts";
import { bestChain, isRunning, movements } from "./balances.ts";

// Which sign is spending in a column that has both. Banks write it negative, and many cards positive.

type SignClues = {
  answer: StatementAnswer["money_out"];
  remembered: StatementAnswer["money_out"];
  cardHeadings: boolean;
  /** The file has what only a bank account has, such as an IBAN or check numbers. No bank writes spending as positive. */
  banked: boolean;
  /** The entries that the file's own categories call a card's credits. */
  credits: Set<Entry>;
  /** A payment service's export, with a net column or plus signs. There a "charge" is money in and a "refund" money out. */
  wallet: boolean;
  newestFirst: boolean | null;
  opening: number | null;
};

const SAMPLE_ROWS = 2_000;
/** Nothing is bought on a card in these ways. */
const NO_PURCHASE = /(?<!balance )\btransfer\b|\b(?:ach|eft|wire|zelle|giro|bacs|sepa)\b/i;
const PURCHASE = /^(?:pos|purchase|checkcard|withdrawal)\b|\binterest charge/i;
const MAY_BE_CREDIT = /pay\b|payment|py?mt|credit|cash ?back|reward|rebate|adjust/i;

const factorOf = (sign: StatementAnswer["money_out"]): number => (sign === "positive" ? -1 : sign ? 1 : 0);

/** Tells whether a row may take back one of `originals`: it has the same payee, and no greater amount. */
function takesBack(originals: Entry[]): (entry: Entry) => boolean {
  const payee = ({ description }: Entry): string => plain(reduceDescriptor(description) ?? description);
  const largest = new Map<string, number>();
  for (const entry of originals) {
    const name = payee(entry);
    largest.set(name, Math.max(largest.get(name) ?? 0, Math.abs(entry.cents)));
  }
  return (entry) => (largest.get(payee(entry)) ?? 0) >= Math.abs(entry.cents);
}

/** How many rows of this sign cannot be a card's credits: they are no payment, and no refund of a row of the other sign. */
function strangers(sample: Entry[], sign: number): number {
  const isRefund = takesBack(sample.filter(({ cents }) => cents * sign < 0));
  return sample.filter((entry) => entry.cents * sign > 0 && !MAY_BE_CREDIT.test(entry.description) && !isRefund(entry))
    .length;
}

const hasBothSigns = (entries: Entry[]): boolean =>
  entries.some(({ cents }) => cents > 0) && entries.some(({ cents }) => cents < 0);

/** 1 where money out is negative already, -1 where it is positive, and 0 where the file does not show. */
function signedFactor(entries: Entry[], clues: SignClues): number {
  const sample = entries.slice(0, SAMPLE_ROWS);
  const thanked = entries.some((entry) => entry.cents < 0 && isThanks(entry.description));
  if (clues.wallet && !thanked) return 1;
  const labelled = (entry: Entry): number =>
    entry.direction || typeDirection(entry.type) || Number(clues.credits.has(entry));
  // A payroll service or a gift can be charged to a card.
  const isIncome = ({ cents, description }: Entry): boolean =>
    cents > 0 && !thanked && !clues.cardHeadings && INCOME.test(description);
  const { 1: agreeing = [], "-1": contrary = [] } = Object.groupBy(sample, (entry) =>
    Math.sign(entry.cents * (labelled(entry) || describedDirection(entry.description) || Number(isIncome(entry)))),
  );
  const weight = (said: Entry[]): number => said.reduce((sum, { direction }) => sum + (direction ? 10 : 1), 0);
  const [asWritten, inverted] = [weight(agreeing), weight(contrary)];
  const remembered = factorOf(clues.remembered);
  if (entries.every(({ cents }) => cents <= 0)) return inverted * 2 > entries.length && remembered ? remembered : 1;
  if (asWritten > inverted * 2) return 1;

  const [out, back] = [strangers(sample, -1), strangers(sample, 1)];
  // Only a card writes spending as positive, and then its negative rows would be payments and refunds.
  const onlyAsWritten = out > 0 && back === 0;
  const unlikeCard = onlyAsWritten || out > Math.max(1, back);
  const mayBeCard = !unlikeCard && !clues.banked;
  if (inverted > asWritten * 2) {
    const labels = contrary.filter(labelled);
    if (hasBothSigns(labels) || labels.some((entry) => entry.direction || clues.credits.has(entry))) return -1;
    // A charity takes in fees and pays out refunds, so such words alone must not turn its bank's statement round.
    const bought = contrary.some(({ cents, description }) => cents > 0 && PURCHASE.test(description));
    if (mayBeCard && (thanked || bought || labels.length > 0 || clues.cardHeadings)) return -1;
  }
  const chain = bestChain(entries, clues.newestFirst);
  // A card's balance is a debt, which rises with spending where a bank's falls.
  if (isRunning(chain) && chain.polarity === -1) return onlyAsWritten ? 1 : unlikeCard ? remembered : -1;
  if (isRunning(chain)) {
    return mayBeCard && contrary.some(({ description }) => isCardPayment(description)) ? remembered : 1;
  }
  if (remembered) return remembered === -1 && unlikeCard ? 0 : remembered;
  if (clues.cardHeadings) return out > 0 === back > 0 ? 0 : out > 0 ? 1 : -1;
  if (clues.banked) return 1;
  if (inverted > 0) return 0;
  if (entries.some(({ cents, description }) => cents > 0 && NO_PURCHASE.test(description))) return 1;
  if (entries.some((entry) => entry.balance !== null)) return 1;
  // As a card's, the file would have no payment, and twice as many refunds from nowhere as purchases.
  return onlyAsWritten || (unlikeCard && out >= back * 2) ? 1 : 0;
}

// Banks write a column of debits, or of credits, with either sign. An amount of the other sign in it is a reversal.

const isWorded = ({ description, type }: Entry): boolean => isReversal(`${type} ${description}`);
const turn = (entry: Entry): Entry => ({ ...entry, cents: 0 - entry.cents });

/** Whether the negative amounts of a column are its ordinary ones; null where the file does not show. */
function isWrittenNegative(
  all: Entry[],
  positive: Entry[],
  negative: Entry[],
  newestFirst: boolean | null,
): boolean | null {
  if (positive.length === 0 || negative.length === 0) return negative.length > 0;
  const column = new Set([...positive, ...negative]);
  const turned = all.map((entry) => (column.has(entry) ? turn(entry) : entry));
  const [asIs, asTurned] = [all, turned].map((steps) => bestChain(steps, newestFirst));
  const lead = (asTurned?.held ?? 0) - (asIs?.held ?? 0);
  if (lead !== 0) return lead > 0;
  const [plus, minus] = [positive, negative].map((entries) => entries.every(isWorded));
  if (plus !== minus) return plus === true;
  const isReversalOf = (originals: Entry[]): ((entry: Entry) => boolean) => {
    const isRefund = takesBack(originals);
    return (entry) => isWorded(entry) || isRefund(entry);
  };
  const [plusUndoes, minusUndoes] = [positive.every(isReversalOf(negative)), negative.every(isReversalOf(positive))];
  // Where each could undo the other, the heading means what it says.
  return minusUndoes ? false : plusUndoes || null;
}

/** Turns the entries of a column that is written negative. They come signed as if neither were. */
export function settlePairedSigns(
  entries: Entry[],
  { columns }: Dialect,
  newestFirst: boolean | null,
  { answer, remembered }: Record<"answer" | "remembered", StatementAnswer["money_out"]>,
): Doubt | null {
  const sides = Map.groupBy(entries, ({ cells }) => (/[1-9]/.test(cellAt(cells, columns.debit)) ? -1 : 1));
  let doubt: Doubt | null = null;
  for (const [way, own] of sides) {
    const [positive = [], negative = []] = [1, -1].map((sign) => own.filter(({ cents }) => cents * way * sign > 0));
    const shown = isWrittenNegative(entries, positive, negative, newestFirst);
    const given = way === -1 && !columns.unlabelled ? (answer ?? remembered) : undefined;
    const isMixed = positive.length > 0 && negative.length > 0;
    if (given && isMixed && (answer || shown === null) ? given === "negative" : shown) {
      for (const entry of own) entry.cents = 0 - entry.cents;
    }
    if (shown !== null || given) continue;
    const fault = `The column of ${way === -1 ? "debits" : "credits"} has amounts of both signs, and nothing shows which are the reversals`;
    doubt ??= way === -1 && !columns.unlabelled ? askSign(fault) : acceptDoubt(fault);
  }
  return doubt;
}

/** What to multiply each entry by so that money out is negative. With a doubt, it is a guess to show. */
type Signs = { factors: number[]; doubt: Doubt | null };

const askSign = (why: string): Doubt => ({
  question: "money_out",
  reason: `${why}. Say whether money spent is positive or negative in this file. A program answers money_out.`,
});

/** No amount is negative, so each row needs its own evidence. */
function unsigned(entries: Entry[], clues: SignClues): Signs {
  const types = new Map([...new Set(entries.map((entry) => entry.type))].map((type) => [type, typeDirection(type)]));
  const paid = entries
    .slice(0, SAMPLE_ROWS)
    .some((entry) => /thank/i.test(entry.description) && isCardPayment(entry.description));
  const card = clues.cardHeadings || paid;
  const moved = movements(entries, clues.newestFirst, clues.opening);
  const typed = entries.map(
    (entry) =>
      entry.direction || entry.section || types.get(entry.type) || (card && /^payment$/i.test(entry.type) ? 1 : 0),
  );
  // A card's balance is a debt, which rises with spending.
  const agreement = moved.reduce((sum, sign, index) => sum + sign * (typed[index] ?? 0), 0);
  const polarity = Math.sign(agreement) || (paid ? -1 : 1);
  const given = factorOf(clues.answer ?? clues.remembered);
  const oneWay = !(moved.includes(1) && moved.includes(-1));
  const onlyMarked = new Set(entries.map((entry) => entry.direction));
  const known = entries.map((entry, index) => {
    // Where only the credits are marked CR, the rest are debits.
    const unmarked = onlyMarked.size === 2 && onlyMarked.has(0) ? (onlyMarked.has(1) ? -1 : 1) : 0;
    const byBalance = oneWay && clues.answer ? 0 : (moved[index] ?? 0) * polarity;
    return entry.direction || unmarked || byBalance || (typed[index] ?? 0);
  });
  const open = known.filter((sign, index) => sign === 0 && entries[index]?.cents !== 0).length;
  // The earliest row has no balance before it. Where every later one is spending, so is it, unless it says otherwise.
  const falling = open === 1 && moved.some(Boolean) && !known.includes(1);
  let doubt: Doubt | null = null;
  const factors = entries.map((entry, index) => {
    if (known[index] || entry.cents === 0) return known[index] || 1;
    const described = describedDirection(entry.description);
    if (open === 1 && moved.some(Boolean) && !clues.answer && (described || falling)) return described || -1;
    if (given) return card && described === 1 ? 1 : given;
    if (clues.cardHeadings && described !== 1) return -1;
    const why =
      open === entries.length ? "Every amount is positive" : `The amount on line ${entry.line + 1} has no sign`;
    doubt ??= askSign(`${why}, and nothing in the file tells money out from money in`);
    return described || -1;
  });
  return { factors, doubt };
}

/** For a file whose amounts are in one column, or in two that have no headings. */
export function settleSigns(entries: Entry[], clues: SignClues): Signs {
  if (entries.every((entry) => entry.cents >= 0)) {
    return unsigned(clues.wallet ? entries.map((entry) => ({ ...entry, type: "" })) : entries, clues);
  }
  const factor = factorOf(clues.answer) || signedFactor(entries, clues);
  const doubt = factor
    ? null
    : askSign("The amounts have both signs, and nothing in the file shows which is money out");
  return { factors: entries.map(() => factor || 1), doubt };
}
