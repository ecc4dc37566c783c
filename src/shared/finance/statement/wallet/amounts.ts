// What each of a wallet's rows did to its balance, and what the wallet kept of it.

import { bestChain } from "../arithmetic/running-balance.ts";
import { readAmount } from "../cell-amount.ts";
import type { Dialect, Entry, Sorted } from "../entries.ts";
import { kindOf } from "./kinds.ts";
import { type Field, field, type Wallet } from "./layout.ts";
import { takenByHand } from "./sift.ts";

export type Amounts = { net: number; fee: number };

export const centsIn = (wallet: Wallet, entry: Entry, name: Field, { decimal }: Dialect): number =>
  wallet.at[name].reduce((sum, column) => sum + (readAmount(entry.cells[column] ?? "", decimal)?.cents ?? 0), 0);

/** The bank account or the card that paid, where the wallet's balance did not. */
export function fundedBy(wallet: Wallet, entry: Entry, { net }: Amounts): string | null {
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
