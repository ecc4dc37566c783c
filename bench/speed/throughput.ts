import { createApi } from "../../src/cli/api.ts";
import { type Instance, startInstance } from "../../src/cli/local/instance.ts";
import { putEntity } from "../../src/shared/documents/operations/books.ts";
import { getDocument, uploadDocument } from "../../src/shared/documents/operations/documents.ts";
import { statementCsv } from "../statement.ts";
import { FLOOR, prepareFloor } from "./floor.ts";
import { settled, stopwatch } from "./load.ts";
import { floorRate, openBooks, receiptRates, receiptSets } from "./receipts.ts";

export const RECEIPTS = 2_000;
export const STATEMENT_ROWS = 10_000;
const WARM_UP = 500;
const FULL_BOOKS = 100_000;
const YEARS = 10;
/** The year of the receipts. */
const YEAR = 2025;

/** Each a second. */
export type Rates = Record<
  "floor" | "acknowledged" | "posted" | "reviewed" | "over_ten_years" | "in_one_year" | "rows",
  number
>;

async function rowRate(instance: Instance, entity: string, rows: number, year = YEAR): Promise<number> {
  const api = createApi({ ...instance, entity });
  await api.call(putEntity, {}, { key: entity, name: entity });
  const file = Buffer.from(statementCsv(rows, `${entity} ${year}`, year));
  const elapsed = stopwatch();
  const { body } = await api.upload(uploadDocument, { name: "bank.csv" }, file);
  await settled(api);
  const seconds = elapsed();
  const { status, reason, expense_ids } = await api.call(getDocument, { id: body.id });
  if (expense_ids.length !== rows) throw new Error(`The statement is ${status}: ${reason}`);
  return rows / seconds;
}

/**
 * The floor and the product take turns on one runtime, so that a slow minute of the machine falls on both. Full books
 * come in two shapes, since a receipt is matched among the rows of its own days: 27 a day, or 274.
 */
export async function measureRates(rounds: number): Promise<Rates[]> {
  const instance = await startInstance({ beside: [FLOOR] });
  try {
    await prepareFloor(instance);
    const [spare = [], ...sets] = receiptSets(1 + rounds, RECEIPTS);
    for (const entity of ["ten-years", "one-year"]) await openBooks(instance, entity);
    for (let ago = YEARS - 1; ago >= 0; ago--) await rowRate(instance, "ten-years", FULL_BOOKS / YEARS, YEAR - ago);
    await rowRate(instance, "one-year", FULL_BOOKS);
    await floorRate(instance, spare.slice(0, WARM_UP));
    await receiptRates(instance, "one-year", spare.slice(0, WARM_UP));

    const measured: Rates[] = [];
    for (const [round, receipts] of sets.entries()) {
      await openBooks(instance, `empty-${round}`);
      const floor = await floorRate(instance, receipts);
      const onEmpty = await receiptRates(instance, `empty-${round}`, receipts);
      const over_ten_years = (await receiptRates(instance, "ten-years", receipts)).posted;
      const in_one_year = (await receiptRates(instance, "one-year", receipts)).posted;
      const rows = await rowRate(instance, `bank-${round}`, STATEMENT_ROWS);
      measured.push({ floor, ...onEmpty, over_ten_years, in_one_year, rows });
    }
    return measured;
  } finally {
    await instance.close();
  }
}
