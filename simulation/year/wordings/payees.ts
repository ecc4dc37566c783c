import type { Wordings } from "./types.ts";

type Listed = [name: string, descriptor: string, category: string, bought: string];

/** The payees beside the usual ones, written a line each. Goods are separated by commas. */
export const seldomPaid = (lists: {
  shops: Listed[];
  firms: Listed[];
  work: [memo: string, category: string][];
  charities: [name: string, memo: string, category: string][];
}): Pick<Wordings, "rareShops" | "rareFirms" | "work" | "charities"> => ({
  rareShops: lists.shops.map(([name, descriptor, category, goods]) => ({
    name,
    descriptor,
    category,
    goods: goods.split(","),
  })),
  rareFirms: lists.firms.map(([name, descriptor, category, service]) => ({ name, descriptor, category, service })),
  work: lists.work.map(([memo, category]) => ({ memo, category })),
  charities: lists.charities.map(([name, memo, category]) => ({ name, memo, category })),
});
