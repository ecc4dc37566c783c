import { after, dayOf } from "../format.ts";
import { type Movement, sum } from "../model.ts";
import type { World } from "./world.ts";

type Wallet = "paypal" | "venmo" | "stripe";

const TERMS: Record<Wallet, { rate: number; flat: number; gift: string; payout: string }> = {
  paypal: { rate: 0.0199, flat: 49, gift: "Donation Payment", payout: "General Withdrawal" },
  venmo: { rate: 0.019, flat: 10, gift: "Payment", payout: "Standard Transfer" },
  stripe: { rate: 0.029, flat: 30, gift: "charge", payout: "payout" },
};

function gift(world: World, account: Wallet, date: string): Movement {
  const { rate, flat, gift: text } = TERMS[account];
  const [party, gross] = [world.pick(world.words.people), world.pick([20, 25, 50, 50, 75, 100, 100, 150, 250]) * 100];
  const fee = Math.round(gross * rate) + flat;
  const event = world.event("gift with a fee", party, date, fee, "donation_processing");
  return world.row(event, { account, date, cents: gross - fee, fee, text, party, flow: "deposit" });
}

function gifts(world: World, account: Wallet, month: number): Movement[] {
  return Array.from({ length: world.between(2, 3) }, () => gift(world, account, dayOf(month, world.between(1, 16))));
}

const balance = (world: World, account: Wallet): number =>
  sum(world.rows, (row) => (row.account === account ? row.cents : 0));

/** Empties the wallet into the bank. */
function payOut(world: World, account: Wallet, date: string): void {
  const [cents, [name, entry]] = [balance(world, account), world.words.wallets[account]];
  if (cents <= 0) return;
  const event = world.event("payout", account, date, 0);
  world.row(event, { account, date, cents: -cents, text: TERMS[account].payout, flow: "transfer" });
  world.banked(event, "achIn", date, cents, { name, entry, lag: 2 });
}

function hold(world: World, { event, date, cents, id: follows }: Movement): void {
  const common = { account: "paypal", flow: "transfer", follows } as const;
  event.kind = "held gift";
  world.row(event, { ...common, date, cents: -cents, text: "Payment Hold" });
  world.row(event, { ...common, date: after(date, 3), cents, text: "Payment Release" });
}

/** What the balance does not cover is drawn from the bank. */
function payByPayPal(world: World, date: string): void {
  const [{ name: party, category }, price] = [
    world.pick([...world.words.trades, world.words.online]),
    world.between(25_00, 120_00),
  ];
  const short = price - balance(world, "paypal");
  const event = world.event(short > 0 ? "funded wallet purchase" : "wallet purchase", party, date, price, category);
  const authorised = world.chance.happens(0.5);
  const common = { account: "paypal", date } as const;
  const { id } = world.row(event, {
    ...common,
    cents: -price,
    text: "Express Checkout Payment",
    party,
    authorised,
    flow: "purchase",
  });
  if (short <= 0) return;
  world.row(event, { ...common, cents: short, text: "Bank Deposit to PP Account", follows: id, flow: "transfer" });
  const [name, entry] = world.words.wallets.funding;
  const shown = `${entry} ${party.replace(/\W/g, "").slice(0, 11).toUpperCase()}`;
  world.banked(event, "achOut", date, -short, { name, entry: shown, lag: 1, flow: "transfer" });
}

function paypal(world: World): void {
  world.eachMonth((month) => {
    const [first] = gifts(world, "paypal", month);
    if (first && month % 6 === 2) hold(world, first);
    if (month % 3 === 1) payByPayPal(world, dayOf(month, 21));
    payOut(world, "paypal", dayOf(month, 23));
    if (month % 3 === 0) payByPayPal(world, dayOf(month, 25));
  });
}

function venmo(world: World): void {
  world.eachMonth((month) => {
    gifts(world, "venmo", month);
    const [party, date, price] = [world.pick(world.words.people), dayOf(month, 19), 45_00];
    if (month % 2 === 1 && balance(world, "venmo") >= price) {
      const event = world.event("wallet purchase", party, date, price, "repairs_and_maintenance");
      world.row(event, { account: "venmo", date, cents: -price, text: "Payment", party, flow: "purchase" });
    }
    payOut(world, "venmo", dayOf(month, world.between(21, 25)));
  });
}

function stripe(world: World): void {
  world.eachMonth((month) => {
    gifts(world, "stripe", month);
    payOut(world, "stripe", dayOf(month, 20));
  });
}

export const WALLETS: ((world: World) => void)[] = [paypal, venmo, stripe];
