import { DAY_MS } from "../../../src/shared/core/time.ts";
import type { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import { type Chance, seeded } from "../../chance.ts";
import { after, businessDay, dayOf, monthDay } from "../format.ts";
import { type Account, ENDINGS, type Movement, ORGANISATION, type TrueEvent, type WrittenCheck } from "../model.ts";
import { EVEN_SEEDS } from "../wordings/even-seeds.ts";
import { ODD_SEEDS } from "../wordings/odd-seeds.ts";
import type { Bank, CardIssuer, Phrase, Wordings } from "../wordings/types.ts";

const FLOWS: Partial<Record<Phrase, Flow>> = {
  refund: "refund",
  returned: "refund",
  deposit: "deposit",
  zelleIn: "deposit",
  interest: "deposit",
  bounced: "deposit",
  achIn: "transfer",
  toSavings: "transfer",
  fromChecking: "transfer",
  toChecking: "transfer",
  fromSavings: "transfer",
  certificate: "transfer",
  cardPayment: "transfer",
  atm: "transfer",
};

type NewRow = Omit<Movement, "event" | "id" | "posted"> & { posted?: string };
type Wording = { name?: string; entry?: string; account?: Account; flow?: Flow; lag?: number; category?: string };

/** What has happened so far in one seed's year, and the means to add to it. */
export class World {
  readonly months: number;
  readonly end: string;
  readonly chance: Chance;
  /** Draws who was paid and what for, so that a change of payees moves no amount and no date. */
  readonly whim: Chance;
  readonly words: Wordings;
  readonly bank: Bank;
  readonly issuer: CardIssuer;
  readonly events: TrueEvent[] = [];
  readonly rows: Movement[] = [];
  readonly checks: WrittenCheck[] = [];
  readonly openings: Record<Account, number>;

  constructor(seed: number, months: number) {
    this.months = months;
    this.end = dayOf(months + 1, 0);
    this.chance = seeded(seed, "year");
    this.whim = seeded(seed, "payees");
    this.words = seed % 2 ? ODD_SEEDS : EVEN_SEEDS;
    this.bank = this.words.banks[Math.floor((seed - 1) / 2) % this.words.banks.length] as Bank;
    this.issuer = this.pick(this.words.issuers);
    const [checking, savings] = [this.between(30_000_00, 45_000_00), this.between(20_000_00, 40_000_00)];
    this.openings = { checking, savings, card: -this.between(300_00, 900_00), paypal: 0, venmo: 0, stripe: 0 };
  }

  between(least: number, most: number): number {
    return least + this.chance.below(most - least + 1);
  }

  pick<Item>(items: readonly Item[]): Item {
    return this.chance.pick(items) as Item;
  }

  digits(count: number): string {
    return Array.from({ length: count }, () => this.chance.below(10)).join("");
  }

  dayIn(month: number): string {
    return dayOf(month, this.between(1, Number(dayOf(month + 1, 0).slice(8))));
  }

  /** The days of something that happens so often in a year, and at least once in any run, with `room` days after it. */
  days(perYear: number, room = 0): string[] {
    const length = (Date.parse(this.end) - Date.parse(dayOf(1, 1))) / DAY_MS;
    const count = Math.max(1, Math.round((perYear * this.months) / 12));
    return Array.from({ length: count }, () => dayOf(1, this.between(2, Math.max(2, length - room))));
  }

  eachMonth(happen: (month: number) => void): void {
    for (let month = 1; month <= this.months; month++) happen(month);
  }

  event(kind: string, payee: string, date: string, spent: number, category: string | null = null): TrueEvent {
    const event: TrueEvent = { kind, payee, date, spent, category, rows: [], papers: [] };
    this.events.push(event);
    return event;
  }

  /** A row never posts after the last day: what no statement shows and no paper tells could not be known. */
  row(event: TrueEvent, row: NewRow): Movement {
    const within = (date: string): string => (date > this.end ? this.end : date);
    const made = { ...row, event, date: within(row.date), posted: within(row.posted ?? row.date), id: this.digits(17) };
    event.rows.push(made);
    this.rows.push(made);
    return made;
  }

  fill(template: string, date: string, { name = "", entry = "" }: Wording = {}): string {
    const md = monthDay(date);
    const org = ORGANISATION.toUpperCase();
    const numbered = (text: string): string => text.replace(/\{#(\d+)\}/g, (_, count) => this.digits(Number(count)));
    const Name = numbered(name);
    const values: Record<string, string> = {
      ...ENDINGS,
      Name,
      name: Name.toUpperCase(),
      entry,
      org,
      md,
      mmdd: md.replace("/", ""),
    };
    return numbered(template).replace(/\{(\w+)\}/g, (whole, key) => values[key] ?? whole);
  }

  /** A row at the bank, in the bank's words. It shows only the day that it posted. */
  banked(event: TrueEvent, phrase: Phrase, date: string, cents: number, wording: Wording = {}): Movement {
    const { account = "checking", flow = FLOWS[phrase] ?? "purchase", lag = 0, category } = wording;
    const text = this.fill(this.bank.phrases[phrase], date, wording);
    return this.row(event, { account, date: businessDay(after(date, lag)), cents, text, flow, category });
  }

  /** A purchase, or with a negative price a refund, on the credit card or on the checking account's debit card. */
  charged(event: TrueEvent, card: "card" | "debit", name: string, date: string, price: number): Movement {
    const flow = price < 0 ? "refund" : "purchase";
    const lag = this.between(0, 2);
    if (card === "debit") return this.banked(event, flow, date, -price, { name, lag });
    const text = this.fill(price < 0 ? this.issuer.refund : "{Name}", date, { name });
    return this.row(event, { account: "card", date, posted: businessDay(after(date, lag)), cents: -price, text, flow });
  }

  /** Enters a check in the ledger. One that has not `cleared` is outstanding. */
  check(
    event: TrueEvent,
    payee: string,
    date: string,
    cents: number,
    cleared: number | null = cents,
    memo?: string,
  ): void {
    const row = cleared === null ? null : this.banked(event, "check", date, -cleared, { lag: this.between(3, 16) });
    this.checks.push({ number: 0, date, payee, memo, cents, row });
  }
}
