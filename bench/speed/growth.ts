// The same work at two sizes, by the runtime's CPU time and by the rows that the books read.
import { buffer } from "node:stream/consumers";
import { type Api, createApi } from "../../src/cli/api.ts";
import { type Instance, startInstance } from "../../src/cli/local/instance.ts";
import { columns } from "../../src/cli/output.ts";
import { addVendor } from "../../src/shared/books/operations/directory.ts";
import { getMonth } from "../../src/shared/books/operations/months.ts";
import { formatCents } from "../../src/shared/core/money.ts";
import * as ops from "../../src/shared/documents/operations/books.ts";
import { uploadDocument } from "../../src/shared/documents/operations/documents.ts";
import { cpuClock } from "../features/clock.ts";
import { merchantName, statementCsv } from "../statement.ts";
import { settled } from "./load.ts";
import { metered, takeCounts } from "./meter.ts";

/** Ten times the work may cost this many times as much: indexes deepen, and timings vary. */
const LINEAR = 12;
/** A short read is timed this often, to even out the noise. */
const READS = 5;
const MONTH_ROWS = 150;
const DOWNLOAD_ROWS = 30;

export type Cost = { ms: number; rows: number };
type Measure = (name: string, work: () => Promise<unknown>, times?: number) => Promise<void>;
export type Scenario = (api: Api, size: number, measure: Measure) => Promise<void>;

export const vendorName = (n: number): string => `${merchantName(n)} ${["SUPPLY", "CAFE", "HARDWARE"][n % 3]}`;
const table = (rows: string[], name = "Description"): Buffer =>
  Buffer.from([`Date,${name},Amount`, ...rows].join("\n"));
const dayIn = (month: string, day: number): string => `${month}-${String(1 + day).padStart(2, "0")}`;

async function send(api: Api, file: Buffer): Promise<void> {
  await api.upload(uploadDocument, { name: "bank.csv", account: "checking" }, file);
}

/** A statement with one row from each of so many payees. */
export async function payEach(api: Api, payees: number): Promise<void> {
  const row = (n: number): string =>
    `${dayIn("2025-02", n % 28)},POS PURCHASE ${vendorName(n)} #${1_000 + n},${formatCents(-2_000 - 113 * n)}`;
  await send(api, table(Array.from({ length: payees }, (_, n) => row(n))));
  await settled(api);
}

export const importingVendors: Scenario = async (api, size, measure) => {
  await payEach(api, size);
  const row = (n: number): string => `${dayIn("2025-06", n % 28)},${vendorName(n)},${formatCents(1_001 + 137 * n)}`;
  const rows = Array.from({ length: size }, (_, n) => row(n));
  await measure("New vendors in one table", () => api.upload(ops.importExpenses, {}, table(rows, "Vendor")));
};

export const addingVendors: Scenario = (api, size, measure) =>
  measure("New vendors, one at a time", async () => {
    for (let n = 0; n < size; n++) await api.call(addVendor, {}, { name: vendorName(n), category: "printing" });
  });

/** Each shows a fifth of one month, so ten times as many also show each row ten times as often. */
export const overlappingDownloads: Scenario = async (api, size, measure) => {
  const row = (n: number): string =>
    `${dayIn("2025-03", Math.floor((n * 30) / MONTH_ROWS))},${vendorName(n)},${formatCents(-2_000 - 113 * n)}`;
  await measure("Overlapping downloads, posted", async () => {
    for (let at = 0; at < size; at++) {
      const first = Math.floor((at * (MONTH_ROWS - DOWNLOAD_ROWS)) / size);
      await send(api, table(Array.from({ length: DOWNLOAD_ROWS }, (_, n) => row(first + n))));
    }
    await settled(api);
  });
  await measure("Their month, read", () => api.call(getMonth, { month: "2025-03" }), READS);
};

export const exporting: Scenario = async (api, size, measure) => {
  await send(api, Buffer.from(statementCsv(size, "growth")));
  await settled(api);
  await measure("Expenses as CSV", () => api.download(ops.exportCsv, {}).then(buffer), 2);
  await measure("Expenses as Beancount", () => api.download(ops.exportBeancount, {}).then(buffer), 2);
  await measure("Expenses in the year's ZIP", () => api.download(ops.exportYear, { year: 2025 }).then(buffer));
};

let opened = 0;

/** Runs a scenario on new books of an instance that is `metered`. */
export async function costsOf(instance: Instance, scenario: Scenario, size: number): Promise<Map<string, Cost>> {
  const entity = `growth-${++opened}`;
  const api = createApi({ ...instance, entity });
  await api.call(ops.putEntity, {}, { key: entity, name: entity });
  const costs = new Map<string, Cost>();
  await scenario(api, size, async (name, work, times = 1) => {
    await takeCounts(instance);
    const before = cpuClock();
    for (let time = 0; time < times; time++) await work();
    const ms = cpuClock() - before;
    costs.set(name, { ms: ms / times, rows: ((await takeCounts(instance))["Object rows read"] ?? 0) / times });
  });
  return costs;
}

const SMALLER: [Scenario, number][] = [
  [importingVendors, 100],
  [addingVendors, 100],
  [overlappingDownloads, 12],
  [exporting, 2_000],
];

export async function measureGrowth(verdict: (met: boolean) => string): Promise<string[]> {
  const instance = await startInstance({ rewire: metered });
  try {
    const lines = [["", "Sizes", "ms of CPU", "Ratio", "Rows read", "Ratio", `Linear: at most ${LINEAR}`]];
    for (const [scenario, size] of SMALLER) {
      // The first run also pays for compiling the code, which would flatter the ratio.
      await costsOf(instance, scenario, size);
      const [small, large] = [await costsOf(instance, scenario, size), await costsOf(instance, scenario, 10 * size)];
      for (const [name, few] of small) {
        const many = large.get(name) as Cost;
        const both = (of: keyof Cost): string[] => [
          `${few[of].toFixed(0)}, ${many[of].toFixed(0)}`,
          (many[of] / few[of]).toFixed(1),
        ];
        const isLinear = many.ms <= LINEAR * few.ms && many.rows <= LINEAR * few.rows;
        lines.push([name, `${size}, ${10 * size}`, ...both("ms"), ...both("rows"), verdict(isLinear)]);
      }
    }
    return columns(lines, [1, 2, 3, 4, 5]);
  } finally {
    await instance.close();
  }
}
