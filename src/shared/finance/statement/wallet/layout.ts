// Which wallet or processor a table comes from, and what its columns hold.

import type { Flow, LeftOut } from "../../contracts/statement.ts";
import { anyOf, wordsOf } from "../../descriptor/phrases.ts";
import { looseAmount } from "../cells.ts";
import type { Columns } from "../columns.ts";
import { plain } from "../headings.ts";
import type { TableRow } from "../table.ts";
import { UNSETTLED } from "../wording.ts";

const NO_MONEY = /^(?!.*\bhold\b).*\bauthori[sz]ation\b|^order$|^(?:invoice|request) (?:sent|received)|\bitem$/;
const UNPAID = /^(?:incomplete|uncaptured|blocked|unpaid|requires[ _].*)$/i;

/** What a till took in cash or by check never reaches the processor. */
export const takenByHand = (wallet: Wallet, row: TableRow): number =>
  wallet.service === "Square"
    ? (looseAmount(field(wallet, row, "cash")) ?? 0) + (looseAmount(field(wallet, row, "other_tender")) ?? 0)
    : 0;

/** Completes "It is …" for a row that does not move the balance. */
function whyLeftOut(wallet: Wallet, row: TableRow): string | null {
  const cell = (name: Parameters<typeof field>[2]): string => field(wallet, row, name).toLowerCase();
  const [kind, status, impact] = [kindOf(wallet, row), cell("status"), cell("impact")];
  if (impact === "memo" || (impact === "" && NO_MONEY.test(kind))) {
    return /authori/.test(kind) ? "an authorisation" : "a memo";
  }
  // The balance counts a hold, and money on its way from a bank, while they are still called pending.
  if (/^(?:pending|processing)$/.test(status) && (impact !== "" || isMove(kind))) return null;
  if (UNSETTLED.test(status) || UNPAID.test(status) || (status === "refunded" && cell("direction") === "out"))
    return status;
  if (cell("captured") === "false") return "an authorisation";
  const byHand = takenByHand(wallet, row);
  return byHand !== 0 && byHand === looseAmount(cell("gross")) ? "paid in cash or by check" : null;
}

/** The table without the rows that move no money, and with a balance that has a column to itself as a labelled line. */
export function sift(wallet: Wallet, rows: TableRow[], start: number): { rows: TableRow[]; leftOut: LeftOut[] } {
  const leftOut: LeftOut[] = [];
  const body = rows.slice(start).flatMap((row): TableRow | TableRow[] => {
    const why = whyLeftOut(wallet, row);
    if (why) {
      leftOut.push({ line: row.line, why });
      return [];
    }
    if (field(wallet, row, "gross") !== "") return withNet(wallet, row);
    const ends = (["opening", "closing"] as const).filter((end) => field(wallet, row, end) !== "");
    return ends.length > 0 ? ends.map((end) => balanceLine(wallet, row, end)) : row;
  });
  return { rows: [...rows.slice(0, start), ...body], leftOut };
}

/** A row with no fee may leave its net blank. */
function withNet(wallet: Wallet, row: TableRow): TableRow {
  const [net] = wallet.at.net;
  if (net === undefined || row.cells[net] !== "") return row;
  const isFree = !looseAmount(field(wallet, row, "fee"));
  return isFree ? { ...row, cells: row.cells.with(net, field(wallet, row, "gross")) } : row;
}

function balanceLine(wallet: Wallet, row: TableRow, end: "opening" | "closing"): TableRow {
  const blanks = row.cells.map(() => "");
  return { line: row.line, cells: [...blanks, `${end} balance`, field(wallet, row, end)] };
}

// What a wallet's word for a row means.

const FEE = anyOf("fees?|charges for|network cost|^tax$");
const HOLD = anyOf("holds?|release|reserved?");
export const CONVERSION = anyOf("conversion|converted");
const DISPUTE = anyOf("chargeback|dispute|refund failure");
const REFUND = anyOf("refund(?:ed)?|reversal|return(?:ed)?|failure");
const MOVE = anyOf(
  "withdraw(?:al)?|payout|transfer|cash (?:out|in)|top ?up|topped up|add(?:ed)? (?:funds|money|cash)|funds added|funding",
  "(?<!direct )deposit|charge from|(?:buyer credit|credit card) payment",
);
const ADJUSTMENT = anyOf("adjustment|correction");
const BY_CARD = anyOf("(?:merchant|card) (?:transaction|purchase)|cash card");

/** The word for a row's kind. A monthly statement has it under "Description", and Wise at the start of that. */
export function kindOf(wallet: Wallet, row: TableRow): string {
  const described = wordsOf(field(wallet, row, "description"));
  if (wallet.service === "Wise") return described.split(" ", 3).join(" ");
  return wordsOf(field(wallet, row, "kind")) || (wallet.service === "PayPal" ? described : "");
}

/** Money that stays the organisation's: a hold, a conversion, a payout or funding. */
const isMove = (kind: string): boolean =>
  HOLD.test(kind) || CONVERSION.test(kind) || (MOVE.test(kind) && !/\bmass\b/.test(kind));

export function flowOf({ service }: Wallet, kind: string, cents: number, isNamed: boolean): Flow {
  const isOut = cents < 0;
  const onlyCollects = service === null || service === "Stripe" || service === "Square";
  if (FEE.test(kind)) return isOut ? "purchase" : "refund";
  if (/\batm\b|cash advance|cash withdrawal/.test(kind)) return "unsorted";
  // A donation platform's "bank transfer" is how the donor paid.
  if (isMove(kind) && (service !== null || isOut || HOLD.test(kind))) return "transfer";
  if (DISPUTE.test(kind)) return "deposit";
  if (REFUND.test(kind)) return isOut || onlyCollects ? "deposit" : "refund";
  if (onlyCollects) return !isOut || kind === "" || ADJUSTMENT.test(kind) ? "deposit" : "unsorted";
  if (ADJUSTMENT.test(kind) || (!isNamed && !/payment|purchase|sent|received|card/.test(kind) && isOut))
    return "unsorted";
  if (isOut) return "purchase";
  return BY_CARD.test(kind) ? "refund" : "deposit";
}

/** Each field's headings, the best first, as `plain` spells them. */
const FIELDS = {
  gross: [
    "converted amount|total collected|gross( amount)?|total gross( amount)?|amount total|source amount after fees",
    "total (amount|charged)",
    "(donation |gift |transaction |payment )?amount",
  ],
  fee: [
    "(total )?fees?( amount)?|amount fee|source fee amount",
    "(processing|processor|transaction|platform|application|stripe|paypal|service) fees?",
  ],
  fee_tax: ["taxes on fee"],
  net: ["net( amount| total| donation)?|amount net|total net( amount)?|payout amount"],
  currency: ["converted currency", "(source )?currency"],
  kind: ["reporting category|event type", "(transaction )?type"],
  status: ["(transaction |payment )?status"],
  impact: ["balance impact"],
  captured: ["captured"],
  id: ["(balance )?transaction id|(transfer)?wise id", "id"],
  parent: ["reference txn id"],
  time: ["time"],
  description: ["description"],
  note: ["notes?|item title|subject|campaign( title| name)?"],
  name: ["merchant|name|name of sender receiver|(customer|donor)( name)?"],
  payer: ["from|(source|payer) name"],
  payee: ["to|(target|payee) name"],
  funding: ["funding source"],
  destination: ["destination"],
  opening: ["beginning balance"],
  closing: ["ending balance"],
  direction: ["direction"],
  target: ["target amount after fees|exchange to amount"],
  target_fee: ["target fee amount"],
  target_currency: ["target currency|exchange to"],
  refunded: ["converted amount refunded", "amount refunded|refund(ed)? amount"],
  refunded_on: ["refund(ed)? date( utc)?"],
  cash: ["cash"],
  other_tender: ["other tender"],
};
export type Field = keyof typeof FIELDS;

const PATTERNS = Object.entries(FIELDS).map(
  ([field, ranks]) => [field as Field, ranks.map((rank) => new RegExp(`^(?:${rank})$`))] as const,
);

type Service = "PayPal" | "Venmo" | "Stripe" | "Wise" | "Square" | "Cash App";

/** No export names its service, but each has headings that no other has. They are tried joined by commas. */
const SIGNATURES: [Service, RegExp][] = [
  ["PayPal", /,(?:balance impact|reference txn id),|,time ?zone,name,type,|,time ?zone,description,currency,gross,/],
  ["Venmo", /,from,to,amount total,/],
  ["Stripe", /,(?:reporting category|balance transaction id|available on(?: utc)?|amount refunded),/],
  ["Wise", /,(?:(?:transfer)?wise id|source amount after fees),/],
  ["Square", /,total collected,.*,net total,/],
  ["Cash App", /,asset type,.*,name of sender receiver,/],
];
const OF_GIFTS = /\b(?:donor|donation|gift|campaign|fund|supporter)\b/;
/** A bank too may print a fee and a net, but beside none of these. */
const OF_CHARGES = /\b(?:gross|created|customer|payout)\b/;

export type Wallet = {
  /** Null for a processor or a donation platform that is known only by its gross and its fees. */
  service: Service | null;
  account: string | null;
  /** The columns that each field has, the best first. */
  at: Record<Field, number[]>;
};

export const field = ({ at }: Wallet, { cells }: TableRow, name: Field): string => cells[at[name][0] ?? -1] ?? "";

/** Null for a bank's table. `above` are the rows above the headings. */
export function findWallet(headings: string[], above: TableRow[]): Wallet | null {
  const names = headings.map((heading) => plain(heading.slice(0, 80)));
  const found = PATTERNS.map(([name, ranks]) => {
    const columns = ranks.map((rank) => names.flatMap((heading, column) => (rank.test(heading) ? [column] : [])));
    return [name, columns.find(({ length }) => length > 0) ?? []];
  });
  const at: Wallet["at"] = Object.fromEntries(found);
  if (at.gross.length === 0) return null;
  const joined = `,${names.join()},`;
  const service = SIGNATURES.find(([, signature]) => signature.test(joined))?.[0] ?? null;
  const charges = at.fee.length > 0 && (OF_GIFTS.test(joined) || (OF_CHARGES.test(joined) && at.net.length > 0));
  if (!service && !charges) return null;
  // One organisation may have a personal and a business profile.
  const handle = above.map(({ cells }) => /\((@[\w-]{1,40})\)/.exec(cells[0] ?? "")?.[1]).find(Boolean);
  return { service, account: service && handle ? `${service} ${handle}` : service, at };
}

/** The wallet's own reading of the columns that a bank's table has too. Its statuses are read by `sift`. */
export function walletColumns({ at }: Wallet, found: Columns): Columns {
  const balance = at.closing.includes(found.balance ?? -1) ? undefined : found.balance;
  return {
    ...found,
    amount: at.gross[0],
    net: at.net[0],
    currency: at.currency[0] ?? found.currency,
    id: at.id[0] ?? found.id,
    type: at.kind[0],
    balance,
    ...{ debit: undefined, credit: undefined, fee: undefined, status: undefined, account: undefined, check: undefined },
  };
}
