import { createApi } from "../../src/cli/api.ts";
import { type Instance, startInstance } from "../../src/cli/local/instance.ts";
import type { Document } from "../../src/shared/contracts/documents.ts";
import { statementCsv } from "../statement.ts";
import { FLOOR, prepareFloor } from "./floor.ts";
import { settled, stopwatch } from "./load.ts";
import { floorRate, openBooks, receiptRates, receiptSets } from "./receipts.ts";

export const RECEIPTS = 2_000;
export const STATEMENT_ROWS = 10_000;
const WARM_UP = 500;
const FULL_BOOKS = 100_000;

/** Each a second. */
export type Rates = Record<"floor" | "acknowledged" | "posted" | "posted_on_full_books" | "rows", number>;

async function rowRate(instance: Instance, entity: string, rows: number): Promise<number> {
  const api = createApi({ ...instance, entity });
  const file = Buffer.from(statementCsv(rows, entity));
  const elapsed = stopwatch();
  const { body } = await api.postFile<{ id: string }>("/v1/documents", file, { name: "bank.csv" });
  await settled(api);
  const seconds = elapsed();
  const { status, reason, expense_ids } = await api.get<Document>(`/v1/documents/${body.id}`);
  if (expense_ids.length !== rows) throw new Error(`The statement is ${status}: ${reason}`);
  return rows / seconds;
}

/**
 * The floor and the product take turns on one runtime, so that a slow minute of the machine falls on both. The full
 * books' expenses are of the same year as the receipts, so each receipt has some 270 rows a day to be matched among.
 */
export async function measureRates(rounds: number): Promise<Rates[]> {
  const instance = await startInstance({ beside: [FLOOR] });
  try {
    await prepareFloor(instance);
    const [spare = [], ...sets] = receiptSets(1 + rounds, RECEIPTS);
    await openBooks(instance, "full");
    await rowRate(instance, "full", FULL_BOOKS);
    await floorRate(instance, spare.slice(0, WARM_UP));
    await receiptRates(instance, "full", spare.slice(0, WARM_UP));

    const measured: Rates[] = [];
    for (const [round, receipts] of sets.entries()) {
      await openBooks(instance, `empty-${round}`);
      const floor = await floorRate(instance, receipts);
      const onEmpty = await receiptRates(instance, `empty-${round}`, receipts);
      const onFull = await receiptRates(instance, "full", receipts);
      const rows = await rowRate(instance, `bank-${round}`, STATEMENT_ROWS);
      measured.push({ floor, ...onEmpty, posted_on_full_books: onFull.posted, rows });
    }
    return measured;
  } finally {
    await instance.close();
  }
}
