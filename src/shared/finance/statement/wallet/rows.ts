import type { DateOrder } from "../../../core/time.ts";
import { oneLine } from "../../../core/wording.ts";
import type { StatementRow } from "../../contracts/statement.ts";
import { bestChain } from "../arithmetic/balances.ts";
import { currencyCode, readAmount } from "../cells.ts";
import { foreignIn } from "../currency.ts";
import { type Dialect, type Entry, type Sorted, spent } from "../entries.ts";
import { CONVERSION, type Field, field, flowOf, kindOf, takenByHand, type Wallet } from "./layout.ts";

// What each of a wallet's rows did to its balance, and what the wallet kept of it.

type Amounts = { net: number; fee: number };

const centsIn = (wallet: Wallet, entry: Entry, name: Field, { decimal }: Dialect): number =>
  wallet.at[name].reduce((sum, column) => sum + (readAmount(entry.cells[column] ?? "", decimal)?.cents ?? 0), 0);

/** The bank account or the card that paid, where the wallet's balance did not. */
function fundedBy(wallet: Wallet, entry: Entry, { net }: Amounts): string | null {
  const source = field(wallet, entry, "funding");
  return net < 0 && source !== "" && !/balance/i.test(source) ? source : null;
}

const moved = (wallet: Wallet, entry: Entry, amounts: Amounts): number =>
  fundedBy(wallet, entry, amounts) ? 0 : amounts.net;

/** In a history of transfers every amount is unsigned and after its fees. */
function ofTransfer(wallet: Wallet, entry: Entry, dialect: Dialect): Amounts {
  const size = (name: Field): number => Math.abs(centsIn(wallet, entry, name, dialect));
  if (!/^in$/i.test(field(wallet, entry, "direction"))) return { net: -size("gross") - size("fee"), fee: size("fee") };
  const isConverted = field(wallet, entry, "currency") !== field(wallet, entry, "target_currency");
  return { net: size("target") || size("gross"), fee: size("target_fee") + (isConverted ? 0 : size("fee")) };
}

/** With no net column, a fee may or may not be in the amount already. The balances tell, or else the service's habit. */
function withoutNet(
  wallet: Wallet,
  { entries, figures }: Sorted,
  dialect: Dialect,
  newestFirst: boolean | null,
): Amounts[] {
  // Wise may give a fee a row of its own, and then it is no part of the payment's.
  const charged = new Set(
    entries
      .filter((entry) => /charges for/.test(kindOf(wallet, entry)))
      .map((entry) => /for:? (\S+)/.exec(entry.description)?.[1]),
  );
  const within = entries.map((entry) => {
    const fee = Math.abs(centsIn(wallet, entry, "fee", dialect) + centsIn(wallet, entry, "fee_tax", dialect));
    return { net: entry.cents, fee: charged.has(field(wallet, entry, "id")) ? 0 : fee };
  });
  const beside = within.map(({ net, fee }) => ({ net: net - fee, fee }));
  const offIncome = within.map(({ net, fee }) => ({ net: net > 0 ? net - fee : net, fee }));
  const fit = (reading: Amounts[]): number => {
    const steps = entries.map((entry, at) => ({ ...entry, cents: moved(wallet, entry, reading[at] as Amounts) }));
    const end = steps.reduce((sum, { cents }) => sum + cents, figures.opening[0] ?? Number.NaN);
    return bestChain(steps, newestFirst).held + Number(end === figures.closing.at(-1));
  };
  const isWithin = wallet.service === "Venmo" || wallet.service === "Wise";
  const readings = isWithin ? [within, offIncome, beside] : [beside, within];
  return readings.reduce((best, reading) => (fit(reading) > fit(best) ? reading : best));
}

function readAmounts(wallet: Wallet, sorted: Sorted, dialect: Dialect, newestFirst: boolean | null): Amounts[] {
  const { entries } = sorted;
  if (wallet.service === "Wise" && wallet.at.direction.length > 0) {
    return entries.map((entry) => ofTransfer(wallet, entry, dialect));
  }
  if (wallet.at.net.length === 0) return withoutNet(wallet, sorted, dialect, newestFirst);
  return entries.map((entry) => {
    const gross = readAmount(field(wallet, entry, "gross"), dialect.decimal)?.cents ?? entry.cents;
    const fee = Math.abs(centsIn(wallet, entry, "fee", dialect));
    // Services differ on a fee's sign, but the net is above the gross only where a fee was given back.
    const isGivenBack = gross < 0 && entry.cents === gross + fee && wallet.service !== "Venmo";
    return { net: entry.cents - takenByHand(wallet, entry), fee: isGivenBack ? -fee : fee };
  });
}

/** Sets each entry's cents to what it did to the balance, and gives the amounts of each. */
export function settleAmounts(
  wallet: Wallet,
  sorted: Sorted,
  dialect: Dialect,
  newestFirst: boolean | null,
): Amounts[] {
  const amounts = readAmounts(wallet, sorted, dialect, newestFirst);
  for (const [at, entry] of sorted.entries.entries()) entry.cents = moved(wallet, entry, amounts[at] as Amounts);
  return amounts;
}

/** A row, with what ties it to the others of one payment. */
type Tied = { row: StatementRow; isConversion: boolean; parent: string; moment: string };

/**
 * A payment in another currency is three rows: the payment, and a conversion's two legs. The leg in the books' own
 * currency takes the payment's place, so that it counts at what it cost, and each currency's rows still add up.
 */
function countAtHome(tied: Tied[], home: string): void {
  const conversions = Map.groupBy(
    tied.filter(({ isConversion }) => isConversion),
    ({ parent, moment }) => parent || moment,
  );
  for (const { row, parent, moment } of conversions.size > 0 ? tied : []) {
    if (row.flow === "transfer" || !row.currency || row.currency === home) continue;
    // A refund's conversion may point at the payment that it refunds.
    for (const legs of [row.bank_id, parent, moment].map((key) => conversions.get(key ?? "") ?? [])) {
      const away = legs.findIndex(
        (leg) => leg.row.currency === row.currency && leg.row.amount_cents === -row.amount_cents,
      );
      const here = legs.findIndex((leg) => leg.row.currency === home && leg.row.amount_cents * row.amount_cents > 0);
      const cost = legs[here]?.row;
      if (away < 0 || !cost) continue;
      const fee = row.fee_cents ?? 0;
      Object.assign(cost, {
        flow: row.flow,
        description: row.description,
        foreign: { amount_cents: Math.abs(row.amount_cents + fee), currency: row.currency },
        ...(fee !== 0 && { fee_cents: Math.round((fee * cost.amount_cents) / row.amount_cents) }),
      });
      row.flow = "transfer";
      row.description = `${row.description} (converted)`;
      delete row.fee_cents;
      for (const used of [away, here].sort((a, b) => b - a)) legs.splice(used, 1);
      break;
    }
  }
}

/** One line of a wallet's table, and the row that it would be on a bank's. */
type Line = { wallet: Wallet; dialect: Dialect; entry: Entry; amounts: Amounts; read: StatementRow; home: string };

const cell = ({ wallet, entry }: Line, name: Field): string => oneLine(field(wallet, entry, name));
const size = ({ wallet, entry, dialect }: Line, name: Field): number => Math.abs(centsIn(wallet, entry, name, dialect));

function otherParty(line: Line): string {
  // Whoever asks for money is "From", though the other pays.
  const isAsked = line.wallet.service === "Venmo" && /^charge$/i.test(cell(line, "kind"));
  return cell(line, "name") || cell(line, line.amounts.net < 0 !== isAsked ? "payee" : "payer");
}

/** A row that names nobody names the wallet, as the bank's row for the same move does. */
function unnamed(line: Line): string {
  const said = cell(line, "description") || cell(line, "kind") || cell(line, "note") || "payment";
  const { service } = line.wallet;
  return service && !said.toLowerCase().includes(service.toLowerCase()) ? `${service} ${said}` : said;
}

function mainRow(line: Line): StatementRow {
  const { wallet, entry, amounts, read } = line;
  const party = otherParty(line);
  const flow = flowOf(wallet, kindOf(wallet, entry), amounts.net + amounts.fee, party !== "");
  const target = currencyCode(cell(line, "target_currency"));
  const foreign =
    target && target !== read.currency && size(line, "target") > 0
      ? { amount_cents: size(line, "target"), currency: target }
      : foreignIn(cell(line, "description"), read.currency ?? line.home);
  return {
    ...read,
    amount_cents: amounts.net,
    description: party || (flow === "deposit" && cell(line, "description")) || unnamed(line),
    check_number: null,
    flow,
    ...(amounts.fee !== 0 && { fee_cents: amounts.fee }),
    ...(foreign && flow !== "transfer" && { foreign }),
  };
}

/** A further row that one line stands for. */
const beside = ({ read }: Line, part: string, row: Partial<StatementRow>): StatementRow => ({
  ...read,
  check_number: null,
  bank_id: read.bank_id && `${read.bank_id}:${part}`,
  ...row,
});

/** A history of transfers gives both ends of each: who, how much, and in which currency. */
function transferRows(line: Line, row: StatementRow): StatementRow[] {
  const { foreign, ...plain } = row;
  const [direction, currency] = [cell(line, "direction").toLowerCase(), cell(line, "target_currency") || row.currency];
  if (direction === "neutral") {
    const conversion = { flow: "transfer", description: "Wise conversion" } as const;
    return [
      { ...plain, ...conversion },
      beside(line, "to", { ...conversion, amount_cents: size(line, "target"), currency }),
    ];
  }
  const own = direction === "in" ? { ...plain, currency } : row;
  if (cell(line, "payer") !== "" && cell(line, "payer").toLowerCase() === cell(line, "payee").toLowerCase()) {
    return [{ ...own, flow: "transfer", description: `Wise transfer ${row.description}` }];
  }
  const isRefund = direction === "in" && (/^card/i.test(cell(line, "id")) || /^refunded$/i.test(cell(line, "status")));
  return [isRefund ? { ...own, flow: "refund" } : own];
}

function rowsOf(line: Line, order: DateOrder, listsRefunds: boolean): StatementRow[] {
  const { wallet, entry, amounts, dialect } = line;
  const row = mainRow(line);
  if (wallet.service === "Wise" && wallet.at.direction.length > 0) return transferRows(line, row);
  const source = fundedBy(wallet, entry, amounts);
  if (source) {
    const description = `${wallet.service} funding from ${source}`;
    return [beside(line, "funding", { amount_cents: -amounts.net, description, flow: "transfer" }), row];
  }
  // A list of payments has no row for a refund. It marks the payment.
  const isMarked = !listsRefunds && /^refunded$/i.test(cell(line, "status"));
  const refunded = size(line, "refunded") || (isMarked ? amounts.net + amounts.fee : 0);
  if (refunded <= 0 || row.flow !== "deposit" || amounts.net < 0) return [row];
  const date = dialect.readDate(cell(line, "refunded_on"))?.readings[order] ?? row.date;
  const description = `Refund: ${row.description}`;
  return [row, beside(line, "refund", { date, amount_cents: -refunded, description, flow: "deposit" })];
}

/** A wallet's rows with what its columns say of each. `read` gives an entry's row as a bank's, and `amounts` are in step with them. */
export function walletRows(
  { wallet, dialect, order, home }: { wallet: Wallet; dialect: Dialect; order: DateOrder; home: string },
  read: (entry: Entry, at: number) => StatementRow,
  entries: Entry[],
  amounts: Amounts[],
): StatementRow[] {
  const isList = wallet.service === null || wallet.service === "Stripe";
  const listsRefunds = !isList || amounts.some(({ net }) => net < 0);
  const isConversion = (entry: Entry): boolean => CONVERSION.test(kindOf(wallet, entry));
  const converts = wallet.service === "PayPal" && entries.some(isConversion);
  const tied: Tied[] = [];
  const rows = entries.flatMap((entry, at) => {
    const line = { wallet, dialect, home, entry, amounts: amounts[at] as Amounts, read: read(entry, at) };
    const own = rowsOf(line, order, listsRefunds);
    // Most rows are payments at home, and a long file has no memory to spare for their ties.
    if (converts && (isConversion(entry) || line.read.currency !== home)) {
      const moment = `${line.read.date} ${cell(line, "time")}`;
      tied.push(
        ...own.map((row) => ({ row, isConversion: isConversion(entry), parent: cell(line, "parent"), moment })),
      );
    }
    return spent(entry, own);
  });
  countAtHome(tied, home);
  return rows;
}
