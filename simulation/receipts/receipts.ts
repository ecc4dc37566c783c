import { hash } from "node:crypto";
import { DAY_MS, utcDay } from "../../src/shared/core/time.ts";
import { LAYOUTS, type Sale } from "./layouts.ts";
import type { Shop } from "./shops.ts";

const YEAR_START = Date.UTC(2025, 0, 1);
const TAX_RATE = 0.15;

export interface InventedReceipt {
  name: string;
  text: string;
  /** What the treasurer would say of it. */
  truth: { vendor: string; date: string; total_cents: number; category: string };
}

/** Gives whole numbers below a bound, the same ones for the same seed. */
export function seeded(seed: string): (below: number) => number {
  let drawn = 0;
  return (below) => hash("sha256", `${seed} ${drawn++}`, "buffer").readUInt32BE() % below;
}

function inventSale(shop: Shop, random: (below: number) => number): Sale {
  const items = Object.entries(shop.trade.goods)
    .filter((_, at) => at === 0 || random(2) === 0)
    .map(([name, price]) => {
      const quantity = 1 + random(4);
      return { name, quantity, cents: quantity * (price + 5 * random(12)) };
    });
  const subtotal = items.reduce((sum, { cents }) => sum + cents, 0);
  const tax = Math.round(subtotal * TAX_RATE);
  return {
    shop,
    number: 100_000 + random(900_000),
    date: utcDay(YEAR_START + random(365) * DAY_MS),
    time: `${10 + random(8)}:${String(random(60)).padStart(2, "0")}`,
    items,
    subtotal,
    tax,
    total: subtotal + tax,
  };
}

/** Receipts spread over a whole year, so that most dates settle their own order and the rest do not. */
export function inventReceipts(shops: Shop[], each: number): InventedReceipt[] {
  return shops.flatMap((shop, at) => {
    const random = seeded(shop.name);
    const layout = LAYOUTS[at % LAYOUTS.length] as (typeof LAYOUTS)[number];
    return Array.from({ length: each }, () => {
      const sale = inventSale(shop, random);
      return {
        name: `receipt-${sale.number}.txt`,
        text: `${layout(sale).join("\n")}\n`,
        truth: { vendor: shop.name, date: sale.date, total_cents: sale.total, category: shop.trade.category },
      };
    });
  });
}
