/**
 * How a bank describes each kind of row. `{name}` is the other party in capitals and `{Name}` as it is written, `{org}`
 * the organisation, `{md}` and `{mmdd}` the day, `{entry}` an ACH entry's own word, `{#6}` six digits, `{check}` the
 * check's number, and `{checking}`, `{savings}`, `{card}` and `{debit}` the last four digits of each.
 */
export type Phrase =
  | "purchase"
  | "cashBack"
  | "refund"
  | "achOut"
  | "achIn"
  | "check"
  | "deposit"
  | "zelleIn"
  | "zelleOut"
  | "toSavings"
  | "fromChecking"
  | "toChecking"
  | "fromSavings"
  | "certificate"
  | "cardPayment"
  | "atm"
  | "bounced"
  | "bouncedFee"
  | "returned"
  | "returnedFee"
  | "serviceFee"
  | "interest";

export interface Bank {
  name: string;
  /** Sections of credits, checks and debits; or one table, with a column for each direction or with signs. */
  layout: "sections" | "columns" | "signed";
  download: "typed" | "bare" | "columns" | "ofx";
  products: { checking: string; savings: string };
  labels: { opening: string; closing: string; credits: string; debits: string; checks: string };
  phrases: Record<Phrase, string>;
}

export interface CardIssuer {
  name: string;
  closesOn: number;
  /** Its statement has sections and two dates, and its download shows purchases as positive. */
  sectioned: boolean;
  payment: string;
  foreignFee: string;
  /** Before or after the shop's own descriptor, `{name}`. */
  refund: string;
}

/** A name as its papers print it, and as a bank does. */
export interface Payee {
  name: string;
  descriptor: string;
  /** Of what is bought there, whatever its name suggests. */
  category: string;
}

/** What a check is for, and how the ledger may put it. */
export interface Purpose {
  memo: string;
  category: string;
}

export interface Shop extends Payee {
  goods: string[];
  /** What is bought there now and then for another purpose. */
  exception?: { category: string; goods: string[] };
}

export interface Biller extends Payee {
  service: string;
  /** Its word in an ACH entry. */
  entry: string;
  cents: number;
}

export interface Wordings {
  banks: Bank[];
  issuers: CardIssuer[];
  shops: Shop[];
  restaurants: Shop[];
  online: Shop;
  abroad: Shop & { address: string };
  subscriptions: (Payee & { cents: number })[];
  utilities: Biller[];
  trades: Biller[];
  insurer: Biller;
  payroll: { wages: [string, string]; taxes: [string, string]; fee: [string, string] };
  /** The ACH name and entry of each payout, and of PayPal's draw on the bank. */
  wallets: Record<"paypal" | "venmo" | "stripe" | "funding", [string, string]>;
  people: string[];
  /** What each of the people is paid for, in their order. */
  work: Purpose[];
  charities: (Purpose & { name: string })[];
  /** Those that are paid once or twice in a year. */
  rareShops: Shop[];
  rareFirms: (Payee & { service: string })[];
  receipt: { total: string; cashBack: string; giftCard: string; refund: string; tip: string };
  bill: { previous: string; paid: string; current: string; due: string; lateFee: string; late: string };
  terms: { net: string; halves: string; monthly: string };
}
