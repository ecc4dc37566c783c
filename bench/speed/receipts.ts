import { inventReceipts } from "../../simulation/receipts/receipts.ts";
import { NEW_SHOPS, USUAL_SHOPS } from "../../simulation/receipts/shops.ts";
import { type Api, createApi } from "../../src/cli/api.ts";
import type { Instance } from "../../src/cli/local/instance.ts";
import { addVendor } from "../../src/shared/books/operations/directory.ts";
import { sleep } from "../../src/shared/core/time.ts";
import { changeSettings, putEntity } from "../../src/shared/documents/operations/books.ts";
import { listDocuments } from "../../src/shared/documents/operations/documents.ts";
import { FLOOR_PATH } from "./floor.ts";
import { postAll, settled, stopwatch } from "./load.ts";

const POLL_MS = 100;
const SHOPS = [...USUAL_SHOPS, ...NEW_SHOPS];
/** Invented receipts now and then look like each other's duplicates, and those are rightly held. */
const LEAST_POSTED = 0.99;

/** `sets` lots of `size` receipts, all different, with the shops mixed as in a shoebox. */
export function receiptSets(sets: number, size: number): string[][] {
  const each = Math.ceil((sets * size) / SHOPS.length);
  const byShop = inventReceipts(SHOPS, each);
  const mixed = byShop.map((_, at) => byShop[(at % SHOPS.length) * each + Math.floor(at / SHOPS.length)]?.text ?? "");
  return Array.from({ length: sets }, (_, set) => mixed.slice(set * size, (set + 1) * size));
}

/** Books that know ten of the seventeen shops. */
export async function openBooks(instance: Instance, entity: string): Promise<Api> {
  const api = createApi({ ...instance, entity });
  await api.call(putEntity, {}, { key: entity, name: entity });
  await api.call(changeSettings, {}, { date_order: "DMY" });
  for (const { name, trade } of USUAL_SHOPS) await api.call(addVendor, {}, { name, category: trade.category });
  return api;
}

export async function floorRate(instance: Instance, receipts: string[]): Promise<number> {
  const elapsed = stopwatch();
  await postAll(instance, FLOOR_PATH, receipts);
  return receipts.length / elapsed();
}

/** A document goes from queued to running, so asking in that order cannot miss one. */
async function allRead(api: Api): Promise<void> {
  for (const status of ["queued", "running"]) {
    while ((await api.call(listDocuments, { status, limit: "1" })).items.length > 0) await sleep(POLL_MS);
  }
}

/** Receipts a second. `reviewed` runs until nothing at all is pending, so it includes the Trainer's reviews. */
export async function receiptRates(
  instance: Instance,
  entity: string,
  receipts: string[],
): Promise<{ acknowledged: number; posted: number; reviewed: number }> {
  const api = createApi({ ...instance, entity });
  const count = async (): Promise<number> =>
    (await api.list(listDocuments, { status: "posted", kind: "receipt" })).length;
  const before = await count();
  const elapsed = stopwatch();
  await postAll(instance, `/v1/documents?name=receipt.txt&entity=${entity}`, receipts);
  const acknowledged = receipts.length / elapsed();
  await allRead(api);
  const seconds = elapsed();
  await settled(api);
  const withReviews = elapsed();
  const posted = (await count()) - before;
  if (posted < LEAST_POSTED * receipts.length) throw new Error(`Only ${posted} of ${receipts.length} were posted.`);
  return { acknowledged, posted: posted / seconds, reviewed: posted / withReviews };
}
