import { BANKING } from "./banking.ts";
import { BILLS } from "./bills.ts";
import { PURCHASES } from "./purchases.ts";
import { WALLETS } from "./wallets.ts";
import { World } from "./world.ts";

const FIRST_CHECK = 1041;

/** All that happened in the first `months` of one seed's year. In a busier one, each kind of thing happens so many `times` over. */
export function live(seed: number, months: number, times = 1): World {
  const world = new World(seed, months);
  for (const happen of [...PURCHASES, ...BILLS, ...WALLETS, ...BANKING]) {
    for (let time = 0; time < times; time++) happen(world);
  }
  world.rows.sort((a, b) => a.posted.localeCompare(b.posted));
  world.checks.sort((a, b) => a.date.localeCompare(b.date));
  for (const [at, check] of world.checks.entries()) {
    check.number = FIRST_CHECK + at;
    if (!check.row) continue;
    check.row.check = check.number;
    check.row.text = check.row.text.replace("{check}", String(check.number));
  }
  return world;
}
