// Every table as it was at one moment, on a server that is never quiet.
//
// Each object copies its tables and then takes no call until D1 has copied its own. So the copies are what a crash at
// that instant would have left, and a restore takes up the owed work as a restart does. They are read at leisure.

import { Refusal } from "../core/refusal.ts";
import { D1, type Head, type MomentHeads, type Vault } from "./contracts/backup.ts";
import { copyName, quoted, type Shape } from "./shapes.ts";

/** The runtime resets an object that is held for 30 seconds. */
const HOLD_MS = 25_000;
/** A backup that was killed has left its copies behind. */
const ABANDONED_MS = 12 * 3_600_000;

export const COPIES = "select name from sqlite_master where type = 'table' and name glob '_moment_*'";

/** The columns have no type, so that no value is converted. */
export function copying(moment: number, { name, columns, key }: Shape): string[] {
  const [copy, names] = [quoted(copyName(moment, name)), [...columns.keys()].map(quoted).join()];
  return [
    `drop table if exists ${copy}`,
    `create table ${copy} (${names}, primary key (${key.map(quoted).join()})) without rowid`,
    `insert into ${copy} select ${names} from ${quoted(name)}`,
  ];
}

/** `copies` are the rows of `COPIES`. */
export const dropping = (moment: number, copies: unknown[][]): string[] =>
  copies.flat().flatMap((name) => {
    const made = Number(String(name).split("_")[2]);
    return made === moment || made < moment - ABANDONED_MS ? `drop table if exists ${quoted(String(name))}` : [];
  });

export async function keepMoment(vault: Vault, moment: number): Promise<MomentHeads> {
  const objects = await vault.objects();
  const released = Promise.withResolvers<void>();
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => late.reject(new Refusal(503, "The stores took too long to copy their tables.")),
    HOLD_MS,
  );
  const holds: Promise<void>[] = [];

  const hold = (store: string): Promise<[string, Head]> =>
    new Promise((resolve, reject) => {
      const held = (head: Head): Promise<void> => {
        resolve([store, head]);
        return released.promise;
      };
      const holding = vault.object(store).keep({ moment, held });
      holding.catch(reject);
      holds.push(holding);
    });

  async function copyAll(): Promise<MomentHeads> {
    const heads = await Promise.all(objects.map(hold));
    const evidence = await vault.evidence.keep(moment);
    if ((await vault.objects()).some((store) => !objects.includes(store))) {
      throw new Refusal(503, "An entity or an agent was added just then. Ask again.");
    }
    return Object.fromEntries([[D1, evidence], ...heads]);
  }

  try {
    return await Promise.race([copyAll(), late.promise]);
  } finally {
    clearTimeout(timer);
    released.resolve();
    // An object that was reset while it was held may have gone on before D1 was copied, so this must throw too.
    await Promise.all(holds);
  }
}

export async function dropMoment(vault: Vault, moment: number): Promise<void> {
  await vault.evidence.drop(moment);
  for (const store of await vault.objects()) await vault.object(store).drop(moment);
}
