import type { DateOrder } from "../core/time.ts";
import { type Issuer, issuerKey, type KnownOrders } from "./contracts/readings.ts";

/** One document's evidence of an order. */
export type Witness = Issuer & { shown: DateOrder; answered: boolean };

export interface OrderSources {
  known: KnownOrders | undefined;
  /** The answer that was given for a statement's layout. */
  remembered?: DateOrder | undefined;
  setting: DateOrder | null;
  rule: DateOrder | null;
}

const agreed = (witnesses: Witness[]): DateOrder | undefined =>
  witnesses.every(({ shown }) => shown === witnesses[0]?.shown) ? witnesses[0]?.shown : undefined;

/** Where a person has answered about an issuer whose documents differ, the latest word stands. */
const ofIssuer = (witnesses: Witness[]): DateOrder | undefined =>
  witnesses.some(({ answered }) => answered) ? witnesses.at(-1)?.shown : agreed(witnesses);

/** An answer about one vendor settles what the documents leave open, but does not overrule all of them. */
function ofBooks(witnesses: Witness[]): DateOrder | undefined {
  const answers = witnesses.filter(({ answered }) => answered);
  return agreed(agreed(witnesses.filter(({ answered }) => !answered)) ? witnesses : answers);
}

/** What the witnesses, oldest first, settle. A majority settles nothing. */
export function knownOrders(witnesses: Witness[]): KnownOrders {
  const settle = (groups: Map<string, Witness[]>, rule: typeof agreed): Record<string, DateOrder> =>
    Object.fromEntries([...groups].map(([key, own]) => [key, rule(own)]).filter(([, order]) => order));
  const named = witnesses.filter(({ source }) => source !== null);
  return {
    issuers: settle(Map.groupBy(named, issuerKey), ofIssuer),
    currencies: settle(
      Map.groupBy(witnesses, ({ currency }) => currency),
      ofBooks,
    ),
  };
}

/** The order for a document that shows none by itself, from the first source that has one. Null means: ask. */
export const booksOrder = (issuer: Issuer, { known, remembered, setting, rule }: OrderSources): DateOrder | null =>
  known?.issuers[issuerKey(issuer)] ?? remembered ?? setting ?? known?.currencies[issuer.currency] ?? rule;
