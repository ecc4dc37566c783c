// Which payments a lesson holds for.
import type { Lesson } from "../contracts/lessons.ts";
import { parseDescriptor } from "../descriptor/reduce.ts";
import { STATES, spelledOut } from "../descriptor/vocabulary.ts";
import { LEGAL_WORDS, OUTLET_WORDS, wordSet, wordsOf } from "../words.ts";

const MAX_LENGTH = 300;

/** They change from one row to the next. */
const CALENDAR = wordSet(`jan january feb february mar march apr april may jun june jul july aug august sep sept
  september oct october nov november dec december pending ref conf confirmation trace id on`);

/** They say how money moved, and nothing of where it went or why. */
const CHANNEL = wordSet(`pos ach eft debit dbt crd credit card checkcard chkcard purchase pur payment payments pymt pmt
  pay bill billpay autopay recurring online web ppd ccd withdrawal deposit electronic preauthorized authorized mobile
  remote branch teller counter external direct misc miscellaneous check cheque chk ck draft paid no number inst instant
  visa mastercard to from in out outgoing incoming domestic sent received money des co indn www`);

/** A bank names the clearing house in any of these ways, before the name or after it. */
const BY_ACH = wordSet("ach eft ppd ccd des electronic preauthorized");
const WITH_ACH = wordSet("debit dbt withdrawal web co external direct recurring");

/** They name a charge that a payee makes beside its usual ones. */
const FEES = wordSet("fee fees interest penalty membership");
const SIDE_CHARGES = wordSet("tax taxes gas fuel eats pharmacy");

const SERVICE = /\b(?:zelle|quickpay|venmo|cash ?app|popmoney|interac|paypal|wire)\b/i;
const OF_A_SERVICE = wordSet(
  "zelle quickpay venmo cash app cashapp popmoney interac paypal wire transfer xfer echeck e",
);
const FROM_A_WALLET = /\b(?:venmo|cash ?app|paypal)\b.*\b(?:transfer|cash ?out)\b/i;

/** The account's own holder, whom a bank names after a wallet's bare payment. */
const HOLDER = /\bindn:.*|(?<=\b(?:venmo|cash ?app) (?:des:)?payment) (?:id:)?\d(?!.*\bto\b).*/i;

/** An account's last digits do not vary, and tell the savings from somebody else's account. */
const ACCOUNT =
  /(?:[x*]{2,}|\.{3}|\b(?:acct|account|chk|ck|checking|sav|savings|mma|share|loan|ending(?: in)?|to|from)[ #:.]{1,3})(\d{2,4})(?![\w/-])|[x*]{2,}\d*(\d{4})\b/gi;

const steadyWords = (text: string): string[] =>
  wordsOf(text.replace(/[^\s*#:;,]*\d[^\s*#:;,]*/g, " ")).filter((word) => !CALENDAR.has(word));

export const withoutHolder = (description: string): string => description.slice(0, MAX_LENGTH).replace(HOLDER, " ");

/** That it came by ACH stays, since it tells the payment of a shop's own card from a purchase there. */
const withOneRail = (words: string[]): string[] =>
  words.some((word) => BY_ACH.has(word))
    ? [...words.filter((word) => !BY_ACH.has(word) && !WITH_ACH.has(word)), "ach"]
    : words;

/**
 * The bank's text without what varies, for a lesson on what a row is. Null where it is too bare to tell one row from
 * another, as for a check, or for a payment through Venmo that names nobody.
 */
export function flowWording(description: string, direction: "in" | "out"): string | null {
  const text = withoutHolder(description);
  const service = SERVICE.exec(text)?.[0];
  // After the other party's name come a code and a note, which are new each time.
  const party = service && /\b(?:to|from)\b|;/i.test(text) ? parseDescriptor(text)?.with_town : null;
  const words = steadyWords(party ? `${service} ${party}` : text).filter((word) => !/^x+$/.test(word));
  const accounts = Array.from(text.matchAll(ACCOUNT), ([, digits, last]) => `#${digits ?? last}`);
  const isCashOut = direction === "in" && FROM_A_WALLET.test(text);
  const tells = words.some((word) => !CHANNEL.has(word) && (isCashOut || !service || !OF_A_SERVICE.has(word)));
  return tells ? [...withOneRail(words), ...(service ? [] : accounts)].join(" ") : null;
}

/** It went through Venmo or the like, and the bank does not say to whom. */
export const hidesPayee = (description: string): boolean =>
  SERVICE.test(description) && flowWording(description, "out") === null;

/** The words by which the bank tells a payee's kinds of charge apart. A branch, a town or a way to pay is not one. */
export function chargeWording(description: string): string {
  const text = withoutHolder(description);
  const parsed = parseDescriptor(text);
  const isAtATill =
    parsed &&
    wordsOf(text)
      .slice(-3)
      .some((word) => word !== "co" && word !== "id" && STATES.has(word));
  const said = isAtATill ? `${parsed.merchant} ${/^ ?\* ?(\S*)/.exec(parsed.tail)?.[1] ?? ""}` : text;
  const telling = spelledOut(steadyWords(said)).filter(
    (word) => word.length > 1 && ![CHANNEL, LEGAL_WORDS, OUTLET_WORDS].some((idle) => idle.has(word)),
  );
  return [...new Set(telling)].join(" ");
}

/** What a `chargeWording` shows the charge to be, or "" for the payee's usual kind. */
export function kindOfCharge(wording: string): string {
  const words = wording.split(" ");
  return words.some((word) => FEES.has(word)) ? "fee" : (words.find((word) => SIDE_CHARGES.has(word)) ?? "");
}

export interface Charge {
  /** Asked for only where a lesson needs it. Null for what is not a bank's row. */
  wording(): string | null;
  amount_cents: number;
}

/** Greater for a lesson that says more exactly which payments it means. */
export const narrowness = ({ wording, amount_cents }: Lesson<"category">): number =>
  1 + Number(wording !== undefined) + 2 * Number(amount_cents !== undefined);

/** Of one payee's lessons, the narrowest that holds for a payment. */
export function lessonFor(lessons: readonly Lesson<"category">[], charge: Charge): Lesson<"category"> | null {
  const holding = lessons.filter(
    ({ wording, amount_cents }) =>
      (amount_cents === undefined || amount_cents === Math.abs(charge.amount_cents)) &&
      (wording === undefined || wording === charge.wording()),
  );
  return holding.sort((a, b) => narrowness(b) - narrowness(a))[0] ?? null;
}
