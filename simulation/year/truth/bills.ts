import { after, dayOf, dollars, slashed } from "../format.ts";
import { ADDRESS, ORGANISATION, type PurchasePaper, type TrueEvent } from "../model.ts";
import type { Biller, Purpose } from "../wordings/types.ts";
import type { World } from "./world.ts";

type Lines = PurchasePaper["lines"];

const LATE_FEE = 10_00;

function bill(event: TrueEvent, { name }: Biller, date: string, total_cents: number, head: Lines, body: Lines): void {
  const lines = [
    name,
    `PO Box ${name.length * 53}, Alden, MI 49612`,
    ...head,
    `Bill To: ${ORGANISATION}`,
    ...ADDRESS,
    ...body,
  ];
  const reading = { vendor: name, date, total_cents, currency: "USD" };
  event.papers.push({ kind: "invoice", reading, lines, pdf: name.length % 2 === 0 });
}

/** What would be paid after the last day stays owed, and a check written too late to clear stays outstanding. */
function pay(world: World, event: TrueEvent, biller: Biller, by: "check" | "ach", date: string, cents: number): void {
  if (date > world.end) return;
  if (by === "check") world.check(event, biller.name, date, cents, after(date, 8) > world.end ? null : cents);
  else world.banked(event, "achOut", date, -cents, { name: biller.descriptor, entry: biller.entry });
}

/** The first utility is once paid with the next month's bill, the second once paid late, and the third's once returned. */
function utility(world: World, biller: Biller, position: number): void {
  const words = world.words.bill;
  const [day, number, mishap] = [
    world.between(2, 16),
    world.digits(10),
    world.between(1, Math.max(1, world.months - 2)),
  ];
  const by = position === 1 ? "check" : "ach";
  const draw = (): number => Math.round((biller.cents * world.between(700, 1300)) / 1000);
  let previous = draw();
  let unpaid: TrueEvent | null = null;
  world.eachMonth((month) => {
    const [date, due, charges] = [dayOf(month, day), dayOf(month, day + 21), draw()];
    const [arrears, fee] = unpaid ? [previous, world.pick([0, LATE_FEE])] : [0, 0];
    const event = unpaid ?? world.event("bill", biller.name, date, 0, biller.category);
    const owed = arrears + fee + charges;
    event.spent += fee + charges;
    bill(
      event,
      biller,
      date,
      fee + charges,
      [`Account Number ${number}`, `Bill Date ${slashed(date)}`, `Due Date ${slashed(due)}`],
      [
        [words.previous, dollars(previous)],
        [words.paid, dollars(arrears - previous)],
        ...(fee ? [[words.lateFee, dollars(fee)] as [string, string]] : []),
        [biller.service, dollars(charges)],
        [words.current, dollars(fee + charges)],
        [words.due, dollars(owed)],
        ...(position === 1 ? [[`${words.late} ${slashed(due)}`, dollars(owed + LATE_FEE)] as [string, string]] : []),
      ],
    );
    [previous, unpaid] = [owed, null];
    const paid = after(due, -world.between(1, 6));
    if (month !== mishap || after(due, 14) > world.end) pay(world, event, biller, by, paid, owed);
    else if (position === 0) unpaid = Object.assign(event, { kind: "arrears" });
    else if (position === 1) {
      Object.assign(event, { kind: "late fee", spent: owed + LATE_FEE });
      pay(world, event, biller, by, after(due, 3), event.spent);
    } else {
      const returnedFee = 30_00;
      Object.assign(event, { kind: "returned payment", spent: owed + returnedFee });
      const wording = { name: biller.descriptor, entry: biller.entry };
      const taken = world.banked(event, "achOut", paid, -owed, wording).posted;
      world.banked(event, "returned", taken, owed, { ...wording, lag: 1 });
      world.banked(event, "returnedFee", taken, -returnedFee, { lag: 1, category: "bank_fees" });
      pay(world, event, biller, by, after(taken, 6), owed);
    }
  });
}

function utilities(world: World): void {
  for (const [position, biller] of world.words.utilities.entries()) utility(world, biller, position);
}

function invoice(world: World, kind: string, biller: Biller, date: string, cents: number, terms: string): TrueEvent {
  const event = world.event(kind, biller.name, date, cents, biller.category);
  const head = ["INVOICE", `Invoice No. ${world.digits(5)}`, `Invoice Date: ${slashed(date)}`];
  bill(event, biller, date, cents, head, [[biller.service, dollars(cents)], ["Total", dollars(cents)], terms]);
  return event;
}

function trades(world: World): void {
  const { trades: all, terms } = world.words;
  const job = (kind: string, date: string): [TrueEvent, Biller] => {
    const biller = { ...world.pick(all), ...(world.whim.happens(0.35) && world.whim.pick(world.words.rareFirms)) };
    const cents = Math.round((biller.cents * world.between(50, 150)) / 50_000) * 5_00;
    return [invoice(world, kind, biller, date, cents, terms.net), biller];
  };
  for (const date of world.days(12)) {
    const [event, biller] = job("invoice", date);
    pay(
      world,
      event,
      biller,
      world.chance.happens(0.75) ? "check" : "ach",
      after(date, world.between(3, 28)),
      event.spent,
    );
  }
  job("unpaid invoice", after(world.end, -world.between(2, 12)));
  const [outstanding, { name }] = job("outstanding check", after(world.end, -15));
  world.check(outstanding, name, after(world.end, -3), outstanding.spent, null);
  for (const date of world.days(1, 55)) {
    const [biller, half] = [all[0] as Biller, world.between(15, 45) * 100_00];
    const event = invoice(world, "invoice in halves", biller, date, 2 * half, terms.halves);
    for (const wait of [2, world.between(20, 40)]) pay(world, event, biller, "check", after(date, wait), half);
  }
}

/** The year's premium is bought at once. The instalments that fall after the last day are owed. */
function insurance(world: World): void {
  const { insurer, terms } = world.words;
  const [each, first] = [insurer.cents + 25 * world.between(0, 200), world.between(1, Math.min(2, world.months))];
  const event = invoice(world, "instalments", insurer, dayOf(first, 3), 12 * each, `${terms.monthly} ${dollars(each)}`);
  for (let month = first; month < first + 12; month++) pay(world, event, insurer, "ach", dayOf(month, 20), each);
}

/** Checks with no bill, of which only the ledger knows the payee. Two in three have a memo. */
function plainChecks(world: World): void {
  type Paid = Purpose & { name: string };
  const { work, charities } = world.words;
  const people = world.words.people.map((name, at): Paid => ({ name, ...(work[at] as Purpose) }));
  function write(kind: string, { name, memo, category }: Paid, date: string, cents: number, cleared = cents): void {
    const event = world.event(kind, name, date, cleared, category);
    world.check(event, name, date, cents, cleared, world.whim.happens(2 / 3) ? memo : undefined);
  }
  world.eachMonth((month) => {
    write("check", people[0] as Paid, dayOf(month, 5), 150_00);
    write("check", charities[0] as Paid, dayOf(month, 10), 250_00);
  });
  for (const date of world.days(10, 10))
    write("check", world.pick([...people, ...charities]), date, world.between(2, 16) * 25_00);
  for (const date of world.days(1, 10)) write("check for another amount", world.pick(people), date, 168_00, 186_00);
}

export const BILLS: ((world: World) => void)[] = [utilities, trades, insurance, plainChecks];
