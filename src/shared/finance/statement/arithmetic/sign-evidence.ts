// Which sign is spending in a column that has both. Banks write it negative, and many cards positive.
import type { StatementAnswer } from "../../contracts/statement.ts";
import { reduceDescriptor } from "../../descriptor/reduce.ts";
import type { Entry } from "../entries.ts";
import { plain } from "../headings.ts";
import { describedDirection, INCOME, isCardPayment, isThanks, typeDirection } from "../wording.ts";
import { bestChain, isRunning } from "./running-balance.ts";

export type SignClues = {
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

export const SAMPLE_ROWS = 2_000;
/** Nothing is bought on a card in these ways. */
const NO_PURCHASE = /(?<!balance )\btransfer\b|\b(?:ach|eft|wire|zelle|giro|bacs|sepa)\b/i;
const PURCHASE = /^(?:pos|purchase|checkcard|withdrawal)\b|\binterest charge/i;
const MAY_BE_CREDIT = /pay\b|payment|py?mt|credit|cash ?back|reward|rebate|adjust/i;

export const factorOf = (sign: StatementAnswer["money_out"]): number => (sign === "positive" ? -1 : sign ? 1 : 0);

/** Tells whether a row may take back one of `originals`: it has the same payee, and no greater amount. */
export function takesBack(originals: Entry[]): (entry: Entry) => boolean {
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
export function signedFactor(entries: Entry[], clues: SignClues): number {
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
