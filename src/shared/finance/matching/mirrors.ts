import type { Flow } from "../contracts/statement.ts";
import * as says from "../descriptor/phrases.ts";
import { byText, isRow, type Party } from "./claims.ts";
import { MOVED, POSTED_CHECK, type Window, within } from "./windows.ts";

/** One statement may word a row more fully than another, so the more telling reading wins. */
const TELLING: Flow[] = ["transfer", "refund", "deposit", "purchase", "unsorted"];

export const wordedFlow = ({ claims }: Party): Flow =>
  TELLING.find((flow) => claims.some(({ worded_flow }) => worded_flow === flow)) ?? "purchase";

export const textOf = ({ names }: Party): string => names.map(says.wordsOf).join(" ");
export const accountOf = ({ claims }: Party): string | null => claims.find(({ account }) => account)?.account ?? null;
/** A round sum is too common for its coming twice to show anything. */
export const isRound = ({ amount_cents }: Party): boolean => amount_cents % 100 === 0;

/** A wallet's own columns said what the row is, so no other row changes that. */
export const isStated = ({ claims }: Party): boolean => claims.some(({ marks }) => marks.stated_flow);

/** A row as one end of a move between two accounts. */
type End = { row: Party; day: number; flow: Flow; text: string; wallet: string | undefined };

type Pairing = {
  from(end: End): boolean;
  to(end: End): boolean;
  /** From the day that the money left to the day that it arrived. */
  window: Window;
  /** What the two rows are, or null if they are no pair. */
  flow(from: End, to: End): Flow | null;
};

const PAID_OUT: Window = [-1, 7];
/** So many rows of one amount on one account are passed over in the search for a mirror, which keeps it linear. */
const MAX_PASSED = 50;

/** A wallet's own words for money that it drew from a bank or a card, or sent to one. */
const FUNDING = says.anyOf("pp account|funding|general (?:credit )?card deposit");
/** These never leave the wallet. */
const WITHIN_WALLET = says.anyOf("hold|release|reserve|conversion|converted");
/** "Debit card payment" says how a shop was paid, and the others that a person was. */
const TO_A_PAYEE = says.anyOf("pos|purchase|checkcard|debit card|zelle|venmo|paypal|loan|mortgage|fee");

const isTransfer = ({ flow }: End): boolean => flow === "transfer";
const isUnsorted = ({ flow, text }: End): boolean => flow === "unsorted" && !says.CASH.test(text);
const isWalletsSide = (end: End): boolean => isTransfer(end) && (isStated(end.row) || FUNDING.test(end.text));
const isBanksSide = ({ wallet, text }: End): boolean => wallet !== undefined && !says.FEE.test(text);
const inOneWallet = (a: End, b: End): Flow | null =>
  !a.wallet || !b.wallet || a.wallet === b.wallet ? "transfer" : null;
const mayPayCard = ({ row, flow, text }: End): boolean =>
  flow === "purchase" &&
  !row.vendor_key &&
  !TO_A_PAYEE.test(text) &&
  [says.PAYS, says.MOVES, says.LENDER].some((sign) => sign.test(text));
const mayBeOwnMoney = ({ flow, text }: End): boolean =>
  flow === "deposit" && ![says.GIFT, says.TO_A_PERSON, says.EARNED].some((income) => income.test(text));

/** The surest first. A row has one mirror at most, so a move whose two ends are plain explains no third row. */
const PAIRINGS: Pairing[] = [
  { from: isBanksSide, to: isWalletsSide, window: [MOVED[0], 2], flow: inOneWallet },
  { from: isWalletsSide, to: isBanksSide, window: PAID_OUT, flow: inOneWallet },
  { from: isTransfer, to: isTransfer, window: [MOVED[0], PAID_OUT[1]], flow: inOneWallet },
  { from: isUnsorted, to: (end) => isTransfer(end) || isUnsorted(end), window: MOVED, flow: () => "transfer" },
  { from: isTransfer, to: isUnsorted, window: MOVED, flow: () => "transfer" },
  {
    from: mayPayCard,
    to: (end) => isTransfer(end) && !end.wallet && !isWalletsSide(end),
    window: MOVED,
    flow: ({ row, text }) => (!isRound(row) || says.LENDER.test(text) ? "transfer" : null),
  },
  {
    from: ({ row, flow }) => row.side === "check" && flow === "purchase",
    to: (end) => isTransfer(end) && says.PAYS.test(end.text) && !end.wallet,
    window: POSTED_CHECK,
    flow: ({ row }) => (isRound(row) ? "unsorted" : "transfer"),
  },
  // Money came from an own account, and no row that is worded as a move left one that day.
  {
    from: ({ row, flow, text }) => row.side === "debit" && flow === "purchase" && !TO_A_PAYEE.test(text),
    to: (end) => isTransfer(end) && says.BETWEEN_OWN.test(end.text),
    window: [0, 0],
    flow: () => "unsorted",
  },
  {
    from: (end) => isTransfer(end) || isUnsorted(end),
    to: mayBeOwnMoney,
    window: PAID_OUT,
    flow: (from, to) =>
      (isTransfer(from) && !isRound(to.row)) || (from.day === to.day && says.namesNobody(to.text)) ? "transfer" : null,
  },
];

function toEnd(row: Party): End {
  const text = textOf(row);
  const wallet = /\bpp account\b|^(?:pp|pypl) /.test(text)
    ? "paypal"
    : says.WALLET.exec(text)?.[0].replace("transfer", "");
  return { row, day: row.day ?? 0, flow: wordedFlow(row), text, wallet };
}

/** Two files that name no account may be of two. */
const mayBeApart = (a: Party, b: Party): boolean => a.currency === b.currency && (accountOf(a) ?? "") !== accountOf(b);

/** `rows` are of one size. Each debit takes the earliest credit that fits, which pairs as many as can be. */
function pairOff(rows: Party[], isBought: (row: Party) => boolean): Map<Party, Flow> {
  const found = new Map<Party, Flow>();
  if (rows.every(({ side }) => side === "credit") || rows.every(({ side }) => side !== "credit")) return found;
  const ends = rows
    .map(toEnd)
    .filter((end) => !isStated(end.row) || (isTransfer(end) && !WITHIN_WALLET.test(end.text)))
    .sort((a, b) => a.day - b.day || byText(a.text, b.text) || byText(a.row.id, b.row.id));
  for (const { from, to, window, flow } of PAIRINGS) {
    const credits = ends.filter((end) => end.row.side === "credit" && !found.has(end.row) && to(end));
    let first = 0;
    for (const debit of credits.length > 0 ? ends : []) {
      if (debit.row.side === "credit" || found.has(debit.row) || !from(debit)) continue;
      // A wallet's own row has the receipt, so there a receipt does not show that the bank's row is the purchase.
      if (debit.flow === "purchase" && !debit.wallet && isBought(debit.row)) continue;
      const isPast = (end: End | undefined): boolean =>
        end !== undefined && (found.has(end.row) || end.day - debit.day < window[0]);
      while (isPast(credits[first])) first++;
      for (const credit of credits.slice(first, first + MAX_PASSED)) {
        const fits = !isPast(credit) && within(credit.day - debit.day, window) && mayBeApart(credit.row, debit.row);
        const both = fits ? flow(debit, credit) : null;
        if (!both) continue;
        found.set(debit.row, both).set(credit.row, isTransfer(credit) ? "transfer" : both);
        break;
      }
    }
  }
  return found;
}

/** What a row is by its mirror on another account, if it has one. `isBought` says that a debit has a receipt. */
export function mirrorFinder(parties: Party[], isBought: (row: Party) => boolean): (row: Party) => Flow | undefined {
  const bySize = Map.groupBy(
    parties.filter(({ claims }) => claims.some(isRow)),
    ({ amount_cents }) => Math.abs(amount_cents),
  );
  const paired = new Map<number, Map<Party, Flow>>();
  return (row) => {
    const size = Math.abs(row.amount_cents);
    const rows = bySize.get(size) ?? [];
    if (rows.length < 2) return undefined;
    const found = paired.get(size) ?? pairOff(rows, isBought);
    paired.set(size, found);
    return found.get(row);
  };
}
