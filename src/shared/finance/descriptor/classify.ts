import type { Flow, Statement, StatementRow } from "../contracts/statement.ts";
import { LEGAL_WORDS } from "../words.ts";
import * as says from "./phrases.ts";
import { OURS, wordsOf } from "./phrases.ts";
import { STATES } from "./vocabulary.ts";

/** An ACH entry keeps 16 characters of a name, and the last may be a space. */
const SHORTEST_CUT = 15;

let latest: { organisation: string; pattern: RegExp | null } = { organisation: "", pattern: null };

/** The word with any of its vowels and doubled letters dropped, as in "flwshp". */
const shortened = (word: string): string => word.replace(/(?<=.)[aeiou]|(?<=(\p{L}))\1/gu, "$&?");

function patternOf(organisation: string): RegExp | null {
  const name = wordsOf(organisation)
    .split(" ")
    .filter((word, at) => (at === 0 ? word !== "the" : !LEGAL_WORDS.has(word)))
    .join(" ");
  if (name === "") return null;
  const [first, ...rest] = name.split(" ");
  const spellings = [[first, ...rest.map(shortened)].join(" ")];
  for (let length = name.length - 1; length >= SHORTEST_CUT; length--) {
    const cut = name.slice(0, length);
    // Cut between two words, it may be the start of a neighbour's name: "Alder Creek Valley Plumbing".
    if (!cut.endsWith(" ")) spellings.push(name[length] === " " ? `${cut}(?! (?!des |transfer|xfer|ref )[a-z])` : cut);
  }
  return new RegExp(`(?<![^ ])(?:${spellings.join("|")})(?: inc)?(?![^ ])`, "g");
}

/** A row's words with `OURS` for the organisation's name, whole or cut short, so that none of it reads as the bank's. */
export function withOwnName(words: string, organisation = ""): string {
  if (organisation !== latest.organisation) latest = { organisation, pattern: patternOf(organisation) };
  return latest.pattern ? words.replace(latest.pattern, OURS) : words;
}

type Row = Pick<StatementRow, "description" | "amount_cents" | "type"> & Partial<Pick<StatementRow, "check_number">>;
/** `text` and `type` are as `wordsOf` spells them. */
type Wording = { text: string; type: string; row: Row };

const ROUND_MOVE = 2_500;
/** From this size, what looks like a shop's number or its state is more likely an account's or a term: "12 MO". */
const LARGE_MOVE = 100_000;
/** An ACH entry names its receiver, who is the organisation whichever way the money went. */
const RECEIVER = /\b(?:indn|ind name) ?:[^:]{0,40}?(?= co id| trn|$)/i;
/** What a card network adds to a shop's name: a star, a branch's number, a web address or a telephone. */
const SHOP_MARK = /[a-z] ?\* ?\d{0,9}(?!x)[a-z]|[a-z] #\d{2,5} +[a-z]|\.com\/|\b\d{3}-\d{3}-?\d{4}\b/i;

const isFromAShop = (wording: Wording): boolean => hasShopMark(wording) || endsInAState(wording);
const hasShopMark = ({ row }: Wording): boolean => SHOP_MARK.test(row.description.slice(0, 300));

function endsInAState({ text }: Wording): boolean {
  const words = text.replace(/(?: card)?(?: \d+){1,4}$/, "").split(" ");
  const last = words.at(-1) ?? "";
  // "CO" ends more companies' names than towns' in Colorado.
  return words.length > 2 && words.at(-2) !== "of" && last !== "co" && STATES.has(last);
}

function isBetweenOwn({ text, type }: Wording, ourselves: RegExp): boolean {
  const isSent = says.TO_A_PERSON.test(text) || says.WIRE.test(text);
  if ((isSent || says.MOVES.test(text)) && ourselves.test(text)) return true;
  if (text.includes(says.OURS) && says.MOVES.test(text) && says.namesNobody(text)) return true;
  return !isSent && (says.BETWEEN_OWN.test(text) || type === "acct xfer");
}

/** Banks word a move in too many ways to list, but it is a round sum, speaks of a move or an account, and pays no bill. */
function mayBePutAside(wording: Wording): boolean {
  const { text, row } = wording;
  const paid = [says.PAYS, says.TO_A_PERSON, says.WIRE, says.WALLET, says.TO_A_BILLER];
  if (row.amount_cents % ROUND_MOVE !== 0 || row.check_number || paid.some((way) => way.test(text))) return false;
  if (isFromAShop(wording) && -row.amount_cents < LARGE_MOVE) return false;
  return says.NAMES_AN_ACCOUNT.test(text) || says.MOVES.test(text);
}

function leavesBank(wording: Wording): Flow {
  const { text, type, row } = wording;
  if (says.FEE.test(text) && !/^interest (?:reversal|adj)/.test(text)) return "purchase";
  if (says.INCOME_TAKEN_BACK.test(text) || /^(?:reversal|deposit return)$/.test(type)) return "deposit";
  if (says.CASH.test(text) && !/\b(?:pos|atm purchase)\b/.test(text)) return "unsorted";
  if (isBetweenOwn(wording, says.TO_OURSELVES) || says.TOPS_UP.test(text)) return "transfer";
  if (mayBePutAside(wording)) return "unsorted";
  if (says.AT_A_TILL.test(text)) return "purchase";
  if (says.CAME_BACK.test(text) && !says.RETRIED.test(text)) return "unsorted";
  if (says.WALLET.exec(text)?.[0].endsWith("wise")) return "unsorted";
  if (says.TO_A_PERSON.test(text)) return "purchase";
  const isLoan = says.LOAN.test(text);
  if (says.CARD_PAYMENT.test(text) && !isLoan) return "transfer";
  if (says.namesNobody(text)) {
    if (says.BARE_CARD_PAYMENT.test(text)) return "unsorted";
    // With none of the bank's words, it is a check's number or a name such as 3M.
    if (text !== "" && !says.BANKS_WORD.test(text) && !/\bw d\b/.test(text)) return "purchase";
    const isCheck = Boolean(row.check_number) || says.CHECK.test(type);
    return isCheck || says.FEE.test(type) || says.AT_A_TILL.test(type) ? "purchase" : "unsorted";
  }
  if (says.WALLET.test(text)) return "purchase";
  // A teller's own entry has her shorthand where a payee would be.
  if (says.UNEXPLAINED.test(text.split(" ", 2).join(" ")) && row.amount_cents % 10_000 === 0) return "unsorted";
  if (says.INVESTS.test(text) || says.namesOnlyALender(text) || type === "atm") return "unsorted";
  // A wire names the payee's bank and account, so there they show nothing.
  if (says.WIRE.test(text)) return "purchase";
  if (says.MOVES.test(text) && says.MAY_BE_OWN.test(text) && !/\bmortgage\b/.test(text)) return "unsorted";
  return !isLoan && says.LENDER.test(text) && (says.PAYS.test(text) || says.MOVES.test(text)) ? "unsorted" : "purchase";
}

function reachesBank(wording: Wording): Flow {
  const { text, type } = wording;
  if (says.DEPOSITED_AGAIN.test(text)) return "deposit";
  // What a person writes beside her payment is hers, not the bank's.
  const isPersonal = says.TO_A_PERSON.test(text) && /\bfrom\b/.test(text) && !/\brefund|\brevers/.test(text);
  if (!isPersonal && (says.REFUND.test(text) || says.REFUND.test(type))) return "refund";
  if (says.EARNED.test(text) && !says.MOVES.test(text)) return "deposit";
  if (says.THANKED.test(text) || isBetweenOwn(wording, says.FROM_OURSELVES)) return "transfer";
  if (says.FROM_AN_ACCOUNT.test(text)) return "transfer";
  // With a star after it, a processor's name is that of a shop's till.
  const isShop = isFromAShop(wording) && !/\b(?:cash ?out|payout|transfer)\b/.test(text);
  if (says.PAYOUT.test(text) && !isShop && !/\bgiving fund|\bgrant/.test(text)) return "transfer";
  if (says.BORROWED.test(text)) return "unsorted";
  if (says.GIFT.test(text) && !says.AT_A_TILL.test(text)) return "deposit";
  if (says.TO_A_PERSON.test(text) || says.WIRE.test(text)) return "deposit";
  if (says.AT_A_TILL.test(text)) return "refund";
  if (says.DEPOSITED.test(text) && !says.MOVES.test(text)) return "deposit";
  if (says.namesNobody(text)) return says.UNEXPLAINED.test(text) || says.MOVES.test(text) ? "unsorted" : "deposit";
  if (says.MOVES.test(text) && (says.LENDER.test(text) || says.MAY_BE_OWN.test(text))) return "unsorted";
  if (!isShop || /\b(?:ach|ppd|ccd|des)\b/.test(text) || says.PAYS.test(text)) return "deposit";
  // A giver has a town too, and gives whole dollars.
  return hasShopMark(wording) || wording.row.amount_cents % 100 !== 0 ? "refund" : "unsorted";
}

function chargesCard({ text }: Wording): Flow {
  if (says.FEE.test(text)) return "purchase";
  // A payment that bounced puts the debt back; nothing was bought.
  if (says.PAYMENT_CAME_BACK.test(text) || says.TOPS_UP.test(text)) return "transfer";
  return says.CASH.test(text) ? "unsorted" : "purchase";
}

function creditsCard(wording: Wording): Flow {
  const { text, type } = wording;
  if (says.REFUND.test(text) || says.REFUND.test(type)) return "refund";
  if (says.THANKED.test(text) || type === "payment" || isBetweenOwn(wording, says.FROM_OURSELVES)) return "transfer";
  if (says.REWARD.test(text)) return "deposit";
  if (!says.CARD_PAID.test(text) || says.FEE.test(text)) return "refund";
  // A biller's name comes before the word, and the town of the card's issuer after it.
  return !isFromAShop(wording) || says.namesNobody(text.split(says.CARD_PAID)[0] ?? "") ? "transfer" : "refund";
}

/** What a row's own wording makes it. Its mirror on another account may say more: see `flowFinder`. */
export function classifyRow(row: Row, account_type: Statement["account_type"], organisation?: string): Flow {
  const text = withOwnName(says.wordsOf(row.description.slice(0, 300).replace(RECEIVER, " ")), organisation);
  const wording = { text, type: says.wordsOf(row.type), row };
  if (account_type === "card") return row.amount_cents <= 0 ? chargesCard(wording) : creditsCard(wording);
  if (row.amount_cents <= 0) return leavesBank(wording);
  const paysUnnamedCard =
    account_type === null && /^(?:online |mobile |automatic |internet )?(?:payment|autopay)$/.test(text);
  return paysUnnamedCard ? "transfer" : reachesBank(wording);
}
