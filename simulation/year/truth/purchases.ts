import { after, dayOf, dollars, plain, shortYear, slashed, spelled } from "../format.ts";
import { ENDINGS, ORGANISATION, type PurchasePaper, sum, type TrueEvent } from "../model.ts";
import type { Shop } from "../wordings/types.ts";
import type { World } from "./world.ts";

type Lines = PurchasePaper["lines"];
type Card = "card" | "debit";

interface Basket {
  shop: Shop;
  items: [string, number][];
  tax: number;
  total: number;
}

const taxOn = (cents: number): number => Math.round(cents * 0.06);

function basketOf(shop: Shop, items: Basket["items"]): Basket {
  const goods = sum(items, ([, cents]) => cents);
  return { shop, items, tax: taxOn(goods), total: goods + taxOn(goods) };
}

function fillBasket(world: World, shop: Shop, least = 1): Basket {
  const goods = shop.goods.filter((_, at) => at < least || world.chance.happens(0.5));
  return basketOf(
    shop,
    goods.map((name) => [name, world.between(3_00, 42_00)]),
  );
}

const someBasket = (world: World, least = 1): Basket => fillBasket(world, world.pick(world.words.shops), least);

/** About three purchases of a month are made somewhere unusual, and one in twenty of the rest is an exception. */
function varied({ whim, words }: World, basket: Basket): Basket {
  const { exception } = basket.shop;
  const other = whim.happens(0.17) ? whim.pick(words.rareShops) : whim.happens(0.05) && exception;
  if (!other) return basket;
  const shop = { ...basket.shop, ...other };
  return basketOf(
    shop,
    basket.items.map(([, cents], at) => [shop.goods[at % shop.goods.length] ?? "", cents]),
  );
}

const someCard = (world: World): Card => (world.chance.happens(0.62) ? "card" : "debit");
const tender = (card: Card, cents: number): [string, string] => [
  `${card === "card" ? "VISA" : "DEBIT"} ************${ENDINGS[card]}`,
  plain(cents),
];

function keep(
  event: TrueEvent,
  vendor: string,
  date: string,
  total_cents: number,
  lines: Lines,
  { currency = "USD", category }: { currency?: string; category?: string } = {},
): void {
  event.papers.push({ kind: "receipt", reading: { vendor, date, total_cents, currency }, lines, category });
}

/** A till's receipt. `paid` follows the total, and `heading` the address. */
function receipt(
  world: World,
  event: TrueEvent,
  basket: Basket,
  date: string,
  paid: Lines,
  heading: Lines = [],
  tip = 0,
): void {
  const { shop, items, tax, total } = basket;
  const when = `${(shop.name.length % 2 ? slashed : shortYear)(date)} ${world.between(10, 19)}:${world.between(10, 59)}`;
  keep(
    event,
    shop.name,
    date,
    total + tip,
    [
      shop.name,
      `${shop.name.length * 37} Main St, Eastport, MI 49627`,
      `(231) 555-01${shop.name.length + 10}`,
      ...heading,
      when,
      ...items.map(([name, cents]): [string, string] => [name, plain(cents)]),
      ["Subtotal", plain(total - tax)],
      ["Tax 6%", plain(tax)],
      ...(tip ? [[world.words.receipt.tip, plain(tip)] as [string, string]] : []),
      [world.words.receipt.total, plain(total + tip)],
      ...paid,
      `Trans # ${world.digits(6)}`,
      "Thank you!",
    ],
    { category: shop.category },
  );
}

function buy(world: World, event: TrueEvent, basket: Basket, card: Card, kept: boolean): void {
  world.charged(event, card, basket.shop.descriptor, event.date, basket.total);
  if (kept) receipt(world, event, basket, event.date, [tender(card, basket.total)]);
}

function plainPurchases(world: World): void {
  for (const date of world.days(210)) {
    const basket = varied(world, someBasket(world));
    buy(
      world,
      world.event("purchase", basket.shop.name, date, basket.total, basket.shop.category),
      basket,
      someCard(world),
      world.chance.happens(0.45),
    );
  }
  for (const { name, descriptor, cents, category } of world.words.subscriptions) {
    const day = world.between(1, 26);
    world.eachMonth((month) => {
      const date = dayOf(month, day);
      world.charged(world.event("purchase", name, date, cents, category), "card", descriptor, date, cents);
    });
  }
}

function twins(world: World): void {
  for (const date of world.days(3)) {
    const [basket, card, kept] = [someBasket(world), someCard(world), world.between(0, 2)];
    const event = world.event("twins", basket.shop.name, date, 2 * basket.total, basket.shop.category);
    for (const twin of [0, 1]) buy(world, event, basket, card, twin < kept);
  }
}

function meals(world: World): void {
  for (const date of world.days(10)) {
    const [basket, card] = [fillBasket(world, world.pick(world.words.restaurants), 2), someCard(world)];
    const tip = Math.round((basket.total * world.between(15, 22)) / 100);
    const event = world.event("tip", basket.shop.name, date, basket.total + tip, basket.shop.category);
    world.charged(event, card, basket.shop.descriptor, date, event.spent);
    const table = [`Server: Kim   Table ${world.between(1, 20)}`];
    // The tip is mostly written by hand on the restaurant's own copy.
    if (world.chance.happens(0.3)) receipt(world, event, basket, date, [tender(card, event.spent)], table, tip);
    else
      receipt(world, event, basket, date, [tender(card, basket.total), `${world.words.receipt.tip}: ________`], table);
  }
}

function mixedTenders(world: World): void {
  const { cashBack, giftCard } = world.words.receipt;
  for (const date of world.days(2)) {
    const [basket, cash] = [someBasket(world), world.pick([20_00, 40_00])];
    const event = world.event("cash back", basket.shop.name, date, basket.total, basket.shop.category);
    world.banked(event, "cashBack", date, -basket.total - cash, { name: basket.shop.descriptor });
    receipt(world, event, basket, date, [tender("debit", basket.total + cash), [cashBack, plain(cash)]]);
  }
  // The gift card was a gift, so no row ever paid for it.
  for (const date of world.days(2)) {
    const basket = someBasket(world, 3);
    const gift = basket.total > 30_00 ? 25_00 : 5_00;
    const event = world.event("gift card", basket.shop.name, date, basket.total, basket.shop.category);
    world.charged(event, "card", basket.shop.descriptor, date, basket.total - gift);
    receipt(world, event, basket, date, [[giftCard, plain(gift)], tender("card", basket.total - gift)]);
  }
}

function pettyCash(world: World): void {
  for (const date of world.days(3))
    world.banked(world.event("cash drawn", "", date, 0), "atm", date, -world.pick([60_00, 100_00]));
  for (const date of world.days(7)) {
    const basket = someBasket(world);
    const handed = Math.ceil(basket.total / 10_00) * 10_00;
    const event = world.event("cash purchase", basket.shop.name, date, basket.total, basket.shop.category);
    receipt(world, event, basket, date, [
      ["CASH", plain(handed)],
      ["CHANGE", plain(handed - basket.total)],
    ]);
  }
}

function orders(world: World): void {
  const shop = world.words.online;
  for (const date of world.days(9, 6)) {
    const basket = fillBasket(world, shop, 2);
    const first = basketOf(shop, basket.items.slice(0, 1)).total;
    const parts = world.chance.happens(0.4) ? [first, basket.total - first] : [basket.total];
    const event = world.event(
      parts.length > 1 ? "order in parts" : "order",
      shop.name,
      date,
      basket.total,
      shop.category,
    );
    const rows = parts.map((cents, at) =>
      world.charged(event, "card", shop.descriptor, after(date, 1 + 3 * at), cents),
    );
    // An order that is printed at once cannot list its charges yet.
    const charges = world.chance.happens(0.6) ? rows : [];
    keep(event, shop.name, date, basket.total, [
      shop.name,
      `Order Placed: ${spelled(date)}`,
      `Order number: ${world.digits(3)}-${world.digits(7)}`,
      ...basket.items.map(([name, cents]): [string, string] => [`1 of: ${name}`, dollars(cents)]),
      ["Item(s) Subtotal:", dollars(basket.total - basket.tax)],
      ["Estimated tax:", dollars(basket.tax)],
      ["Grand Total:", dollars(basket.total)],
      `Payment Method: Visa ending in ${ENDINGS.card}`,
      ...charges.map((row) => `Visa ending in ${ENDINGS.card}: ${spelled(row.date)}: ${dollars(-row.cents)}`),
    ]);
  }
}

function foreignPurchases(world: World): void {
  const { name, descriptor, address, goods, category } = world.words.abroad;
  for (const date of world.days(1)) {
    const [euros, rate] = [world.between(60_00, 240_00), world.between(10_400, 11_700) / 10_000];
    const cents = Math.round(euros * rate);
    const fee = Math.round(cents * 0.03);
    const event = world.event("foreign purchase", name, date, cents + fee, category);
    const row = world.charged(event, "card", descriptor, date, cents);
    row.detail = `${plain(euros)} EUR X ${rate.toFixed(6)} (EXCHG RATE)`;
    world.row(event, {
      account: "card",
      date: row.posted,
      cents: -fee,
      text: world.issuer.foreignFee,
      category: "bank_fees",
      flow: "purchase",
    });
    const price = `€ ${plain(euros)}`;
    const head = [name, address, `Receipt ${world.digits(5)}`, `Date: ${date.split("-").reverse().join(".")}`];
    keep(event, name, date, euros, [...head, [goods.join(), price], ["Total", price], ["Paid by Visa", price]], {
      currency: "EUR",
    });
  }
}

function refunds(world: World): void {
  for (const [at, date] of [...world.days(3, 15), ...world.days(3, 15)].entries()) {
    const [basket, card, whole] = [someBasket(world, 2), someCard(world), at % 2 === 0];
    const items = whole ? basket.items : basket.items.slice(0, 1);
    const back = basketOf(basket.shop, items);
    const event = world.event(
      whole ? "whole refund" : "partial refund",
      basket.shop.name,
      date,
      basket.total - back.total,
      basket.shop.category,
    );
    buy(world, event, basket, card, world.chance.happens(0.6));
    const returned = after(date, world.between(2, 12));
    world.charged(event, card, basket.shop.descriptor, returned, -back.total);
    if (world.chance.happens(0.5)) continue;
    const negated: Basket = {
      ...back,
      items: items.map(([name, cents]) => [name, -cents]),
      tax: -back.tax,
      total: -back.total,
    };
    receipt(world, event, negated, returned, [tender(card, negated.total)], [world.words.receipt.refund]);
  }
}

function volunteers(world: World): void {
  for (const date of world.days(4, 40)) {
    const [person, ownCard] = [world.pick(world.words.people), world.digits(4)];
    const baskets = Array.from({ length: world.between(2, 4) }, () => someBasket(world));
    const event = world.event(
      "volunteer repaid",
      person,
      date,
      sum(baskets, ({ total }) => total),
      baskets.toSorted((a, b) => b.total - a.total)[0]?.shop.category,
    );
    for (const basket of baskets) {
      receipt(world, event, basket, after(date, world.between(0, 14)), [
        [`MASTERCARD ************${ownCard}`, plain(basket.total)],
      ]);
    }
    const asked = after(date, 16);
    if (world.chance.happens(0.7))
      world.check(event, person, after(asked, 3), event.spent, event.spent, "reimbursement");
    else world.banked(event, "zelleOut", after(asked, 3), -event.spent, { name: person });
    if (world.chance.happens(0.6)) continue;
    keep(event, person, asked, event.spent, [
      ORGANISATION,
      "Expense Reimbursement Request",
      `Name: ${person}`,
      `Date: ${slashed(asked)}`,
      ...baskets.map(({ shop, total }): [string, string] => [shop.name, plain(total)]),
      ["Total", dollars(event.spent)],
      "Approved by: Treasurer",
    ]);
  }
}

export const PURCHASES: ((world: World) => void)[] = [
  plainPurchases,
  twins,
  meals,
  mixedTenders,
  pettyCash,
  orders,
  foreignPurchases,
  refunds,
  volunteers,
];
