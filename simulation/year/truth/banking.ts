import { after, businessDay, dayOf } from "../format.ts";
import { sum } from "../model.ts";
import type { World } from "./world.ts";

function income(world: World): void {
  for (let monday = dayOf(1, 6); monday <= world.end; monday = after(monday, 7)) {
    world.banked(
      world.event("offering", "", monday, 0),
      "deposit",
      monday,
      world.between(1_500, 2_900) * 100 + world.pick([0, 0, 25, 50]),
    );
  }
  for (const date of world.days(18)) {
    const name = world.pick(world.words.people);
    world.banked(world.event("gift", name, date, 0), "zelleIn", date, world.between(1, 8) * 25_00, { name });
  }
  for (const date of world.days(1, 10)) {
    const [cents, fee] = [world.between(2, 8) * 50_00, 12_00];
    const event = world.event("bounced deposit", "", date, fee, "bank_fees");
    world.banked(event, "deposit", date, cents);
    world.banked(event, "bounced", date, -cents, { lag: 5 });
    world.banked(event, "bouncedFee", date, -fee, { lag: 5 });
  }
}

function payroll(world: World): void {
  const { wages, taxes, fee } = world.words.payroll;
  const net = world.between(1_300_00, 1_700_00);
  const draw = ([name, entry]: [string, string], date: string, cents: number, category = "payroll"): void =>
    void world.banked(world.event("payroll", name, date, cents, category), "achOut", date, -cents, { name, entry });
  world.eachMonth((month) => {
    for (const day of [12, 26]) draw(wages, dayOf(month, day), net);
    draw(taxes, dayOf(month, 14), Math.round(net * 0.52));
    draw(fee, dayOf(month, 3), 52_00, "professional_fees");
  });
}

function savings(world: World): void {
  const account = "savings";
  world.eachMonth((month) => {
    const [date, last] = [dayOf(month, 15), dayOf(month + 1, 0)];
    const event = world.event("move to savings", "", date, 0);
    world.banked(event, "toSavings", date, -500_00);
    world.banked(event, "fromChecking", date, 500_00, { account });
    // These two post on the statement's last day, even at a weekend.
    const closing = { date: last, posted: last };
    Object.assign(
      world.banked(world.event("interest", "", last, 0), "interest", last, world.between(3_00, 9_00), { account }),
      closing,
    );
    Object.assign(
      world.banked(world.event("bank fee", "", last, 10_00, "bank_fees"), "serviceFee", last, -10_00),
      closing,
    );
  });
  for (const date of world.days(2)) {
    const [event, cents] = [world.event("move from savings", "", date, 0), world.between(2, 6) * 500_00];
    world.banked(event, "toChecking", date, -cents, { account });
    world.banked(event, "fromSavings", date, cents);
  }
  for (const date of world.days(1)) {
    const from = world.pick(["checking", account] as const);
    world.banked(world.event("certificate", "", date, 0), "certificate", date, -10_000_00, { account: from });
  }
}

/** Each statement is paid in full, so this comes after everything that charges the card. */
function cardPayments(world: World): void {
  const { name, closesOn, payment } = world.issuer;
  for (let month = 0; month <= world.months; month++) {
    const closed = dayOf(month, closesOn);
    const date = businessDay(after(closed, 20));
    const owed =
      -world.openings.card - sum(world.rows, (row) => (row.account === "card" && row.posted <= closed ? row.cents : 0));
    if (date > world.end || owed <= 0) continue;
    const event = world.event("card payment", name, date, 0);
    world.row(event, { account: "card", date, cents: owed, text: payment, flow: "transfer" });
    world.banked(event, "cardPayment", date, -owed, { name, lag: 1 });
  }
}

export const BANKING: ((world: World) => void)[] = [income, payroll, savings, cardPayments];
