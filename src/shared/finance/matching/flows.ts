import type { Flow, StatementRow } from "../contracts/statement.ts";
import { classifyRow } from "../descriptor/classify.ts";
import * as says from "../descriptor/phrases.ts";
import { likeVendor } from "../vendors.ts";
import { squash } from "../words.ts";
import { byDay, byText, type Claim, dayOf, isPurchase, isRow, type Party } from "./claims.ts";
import { type ComparePayees, type Lookup, lookup, lookupByPayee } from "./payees.ts";
import { before, CARD, LATE, MOVED, POSTED_CHECK, RETURNED, type Window, within } from "./windows.ts";

/** One statement may word a row more fully than another, so the more telling reading wins. */
const TELLING: Flow[] = ["transfer", "refund", "deposit", "purchase", "unsorted"];

const wordedFlow = ({ claims }: Party): Flow =>
  TELLING.find((flow) => claims.some(({ worded_flow }) => worded_flow === flow)) ?? "purchase";

export const textOf = ({ names }: Party): string => names.map(says.wordsOf).join(" ");
const accountOf = ({ claims }: Party): string | null => claims.find(({ account }) => account)?.account ?? null;
/** A round sum is too common for its coming twice to show anything. */
const isRound = ({ amount_cents }: Party): boolean => amount_cents % 100 === 0;

/** A wallet's own columns said what the row is, so no other row changes that. */
const isStated = ({ claims }: Party): boolean => claims.some(({ marks }) => marks.stated_flow);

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
function mirrorFinder(parties: Party[], isBought: (row: Party) => boolean): (row: Party) => Flow | undefined {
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

/** Money goes both ways under these words without being a return. */
const MOVES_MONEY =
  /\b(?:dep|deposit|ach|eft|wire|transfer|xfer|zelle|venmo|cash|atm|check|cheque|interest|dividend|donation|gift|grant|payment|payout|payroll|adjustment|misc|miscellaneous|memo|tithe|offering)\b|^\W*(?:paypal|stripe|square)\W*$/i;

/** A credit whose words do not say where the money came from. An earlier purchase from its payer makes it a return. */
export const mayBeReturn = ({ worded_flow, vendor_key, vendor, description }: Claim): boolean =>
  (worded_flow === "deposit" || worded_flow === "unsorted") &&
  vendor !== null &&
  vendor_key === null &&
  !MOVES_MONEY.test(description ?? "");

/** The credits that bear the very text of a larger purchase before them on this statement: part of it was returned. */
export function partReturns(rows: StatementRow[]): Set<StatementRow> {
  const credits = rows.filter(({ amount_cents, description }) => amount_cents > 0 && !MOVES_MONEY.test(description));
  const returns = new Set<StatementRow>();
  if (credits.length === 0) return returns;
  const texts = new Set(credits.map(({ description }) => squash(description)));
  const largest = new Map<string, Map<number, number>>();
  for (const row of rows) {
    const { amount_cents, description, date } = row;
    const text = squash(description);
    if (amount_cents >= 0 || text === "" || !texts.has(text)) continue;
    // A gift that was reversed has its giver's name too.
    if ((row.flow ?? classifyRow(row, "bank")) !== "purchase") continue;
    const byDay = largest.get(text) ?? new Map<number, number>();
    largest.set(text, byDay.set(dayOf(date), Math.max(byDay.get(dayOf(date)) ?? 0, -amount_cents)));
  }
  for (const credit of credits) {
    const [byDay, day] = [largest.get(squash(credit.description)), dayOf(credit.date)];
    for (let ago = RETURNED[0]; byDay && within(ago, RETURNED); ago++) {
      if ((byDay.get(day - ago) ?? 0) >= credit.amount_cents) returns.add(credit);
    }
  }
  return returns;
}

/** From a debit to the day that the bank sends it back unpaid. */
const BOUNCED: Window = [0, 5];

/** The debits and checks of its amount that a credit may have sent back. */
const sentBefore = (credit: Party, near: Lookup<number>): Party[] =>
  near(-credit.amount_cents, credit.day, before(BOUNCED))
    .filter(({ side }) => side === "debit" || side === "check")
    .filter((other) => accountOf(other) === accountOf(credit) && other.currency === credit.currency);

/** Those of the spending rows that came back unpaid. Of two that fit, it is the one whose words the credit repeats. */
export function bouncedAmong(rows: Party[]): Set<Party> {
  const bounced = new Set<Party>();
  const credits = rows.filter(
    (row) => row.side === "credit" && says.CAME_BACK.test(textOf(row)) && !says.TAKEN_BACK_BY_SELLER.test(textOf(row)),
  );
  const near = lookup(credits.length > 0 ? rows : []);
  for (const credit of credits.sort(byDay)) {
    const text = textOf(credit);
    const isRefused = says.REFUSED.test(text) || says.isByBank(text);
    const words = new Set(text.split(" "));
    const shared = (row: Party): number => words.intersection(new Set(textOf(row).split(" "))).size;
    const [sent] = sentBefore(credit, near)
      .filter((row) => !bounced.has(row) && !(isRefused && says.AT_A_TILL.test(textOf(row))))
      .sort((a, b) => shared(b) - shared(a) || byDay(a, b));
    if (sent && (isRefused || sent.side === "check" || says.isByBank(textOf(sent)))) bounced.add(sent);
  }
  return bounced;
}

/** Gives each row's flow: a person's word, else a lesson, else its mirror on another account, else its wording and its payee's rows. */
export function flowFinder(parties: Party[], compare: ComparePayees): (row: Party) => Flow {
  const [near, ofPayee] = [lookup(parties), lookupByPayee(parties)];
  const isBillOf = (bill: Party, row: Party): boolean =>
    bill.currency === row.currency && bill.claims.some(isPurchase) && compare(bill, row) === "yes";
  const isBought = (row: Party): boolean => near(row.amount_cents, row.day, CARD).some((other) => isBillOf(other, row));
  const byMirror = mirrorFinder(parties, isBought);

  function samePayee(other: Party, credit: Party): boolean {
    if (other.claims.some(isPurchase)) return isBillOf(other, credit);
    if (other.currency !== credit.currency || other.side !== "debit" || wordedFlow(other) !== "purchase") return false;
    if (other.vendor_key && credit.vendor_key) return other.vendor_key === credit.vendor_key;
    return other.claims.some(
      ({ vendor }) => vendor && credit.claims.some((row) => likeVendor(vendor, row.vendor ?? "")),
    );
  }

  /** A credit that is not worded as a refund is one if a credit note or an equal purchase from its payer shows so. */
  function incomeOrRefund(credit: Party, worded: Flow): Flow {
    if (near(credit.amount_cents, credit.day, before(LATE)).some((other) => isBillOf(other, credit))) return "refund";
    const text = textOf(credit);
    // People who are paid also give, and in the same round sums.
    if (says.GIFT.test(text) || says.TO_A_PERSON.test(text)) return worded;
    if (near(-credit.amount_cents, credit.day, before(RETURNED)).some((other) => samePayee(other, credit))) {
      return "refund";
    }
    if (says.EARNED.test(text) || says.DEPOSITED.test(text) || says.REWARD.test(text)) return worded;
    const wasPaid = (): boolean =>
      credit.claims.some(mayBeReturn) &&
      ofPayee(credit, before(RETURNED)).some(
        (other) => other.side === "debit" && other.amount_cents > -credit.amount_cents && samePayee(other, credit),
      );
    if (!credit.vendor_key && !wasPaid()) return worded;
    return isRound(credit) ? "unsorted" : "refund";
  }

  /** A payment that came back undoes what it was, so a bounced card payment reduces no expense. */
  function undone(credit: Party): Flow {
    if (!says.CAME_BACK.test(textOf(credit))) return "refund";
    const sent = sentBefore(credit, near).map((other) => byMirror(other) ?? wordedFlow(other));
    if (sent.includes("purchase")) return "refund";
    return (["transfer", "unsorted", "deposit"] as const).find((flow) => sent.includes(flow)) ?? "refund";
  }

  /** A row that has a receipt is spending, whatever others of its wording are. */
  function byLesson(row: Party): Flow | undefined {
    const flow = row.claims.find(({ marks }) => marks.taught)?.marks.taught?.flow;
    return flow && row.side === "debit" && isBought(row) ? "purchase" : flow;
  }

  return (row) => {
    const flow = row.claims.find(({ decided }) => decided.flow)?.decided.flow ?? byLesson(row) ?? byMirror(row);
    if (flow) return flow;
    const worded = wordedFlow(row);
    if (isStated(row)) return worded;
    if (row.claims.every(({ marks }) => marks.ruled_transfer) && !isBought(row)) return "transfer";
    if (row.side !== "credit") return worded === "unsorted" && isBought(row) ? "purchase" : worded;
    if (worded === "deposit" || worded === "unsorted") return incomeOrRefund(row, worded);
    return worded === "refund" ? undone(row) : worded;
  };
}
