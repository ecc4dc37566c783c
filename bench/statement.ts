// Times statements from upload to posted, on the real runtime: npm run bench:statement
// CPU time is that of the runtime's process, read from /proc where there is one.

import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { seeded } from "../simulation/receipts/receipts.ts";
import { createApi } from "../src/cli/api.ts";
import { type Instance, startInstance } from "../src/cli/local/instance.ts";
import { columns, say } from "../src/cli/output.ts";
import { formatCents } from "../src/shared/core/money.ts";
import { utcDay } from "../src/shared/core/time.ts";
import { putEntity } from "../src/shared/documents/operations/books.ts";
import { getDocument, uploadDocument } from "../src/shared/documents/operations/documents.ts";
import type { Transaction } from "../src/shared/finance/contracts/statement.ts";

const MS_PER_TICK = 10;
const POLL_MS = 25;
const MERCHANTS = 1_500;
const SYLLABLES = ["LAR", "QUIL", "TAM", "OKO", "VEL", "MAR", "BREN", "DOS", "FEN", "WICK", "ZAN", "PEL"];
const TOWNS = ["DAYTON OH", "GRAND RAPIDS MI", "AUSTIN TX", "SALEM OR"];
const WORDINGS: ((merchant: string, number: number, town: string) => string)[] = [
  (merchant, number, town) => `POS PURCHASE ${merchant} SUPPLY #${number} ${town}`,
  (merchant, number, town) => `SQ *${merchant} CAFE ${town} ${number}`,
  (merchant, number) => `ACH DEBIT ${merchant} UTILITIES PPD ID: ${number}`,
  (merchant, number, town) => `CHECKCARD ${merchant} HARDWARE ${number} ${town}`,
];

const merchantName = (n: number): string => [n, n / 12, n / 144].map((at) => SYLLABLES[Math.floor(at) % 12]).join("");

/** Purchases spread over one year, in order, from 1,500 merchants. Hardly any two have the same text. */
export function statementRows(count: number, seed: string | number, year = 2025): Transaction[] {
  const random = seeded(String(seed));
  return Array.from({ length: count }, (_, at) => {
    const merchant = random(MERCHANTS);
    const wording = WORDINGS[merchant % WORDINGS.length] as (typeof WORDINGS)[number];
    return {
      date: utcDay(Date.UTC(year, 0, 1 + Math.floor((at * 365) / count))),
      amount_cents: -(100 + random(40_000)),
      description: wording(merchantName(merchant), 100_000 + random(900_000), TOWNS[merchant % TOWNS.length] ?? ""),
    };
  });
}

/** Those rows as a bank's download. Two of one year and one account are compared row by row, as overlapping downloads. */
export const statementCsv = (count: number, seed: string | number, year?: number): string =>
  [
    "Date,Description,Amount",
    ...statementRows(count, seed, year).map((row) => `${row.date},${row.description},${formatCents(row.amount_cents)}`),
    "",
  ].join("\n");

export function runtimeCpuMs(): number {
  const children = `/proc/self/task/${process.pid}/children`;
  if (!existsSync(children)) return Number.NaN;
  const ticks = readFileSync(children, "utf8")
    .trim()
    .split(" ")
    .flatMap((pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15));
  return ticks.reduce((sum, each) => sum + Number(each), 0) * MS_PER_TICK;
}

/** Each file is sent once the one before is posted. */
async function timeFiles(instance: Instance, entity: string, files: string[]): Promise<string[]> {
  const api = createApi({ ...instance, entity });
  await api.call(putEntity, {}, { key: entity, name: entity });
  const ids: string[] = [];
  const [start, cpuAtStart] = [performance.now(), runtimeCpuMs()];
  for (const file of files) {
    ids.push((await api.upload(uploadDocument, { name: "bank.csv" }, Buffer.from(file))).body.id);
    while ((await api.pending()) > 0) await sleep(POLL_MS);
  }
  const [ms, cpu] = [performance.now() - start, runtimeCpuMs() - cpuAtStart];
  let rows = 0;
  for (const id of ids) {
    const { status, reason, transactions, expense_ids } = await api.call(getDocument, { id });
    if (expense_ids.length !== transactions?.length) throw new Error(`The statement is ${status}: ${reason}`);
    rows += expense_ids.length;
  }
  return [ms / files.length, cpu / files.length, (1_000 * rows) / ms].map((figure) => figure.toFixed(0));
}

async function timeStatements(instance: Instance): Promise<string[][]> {
  const table: string[][] = [];
  const time = async (label: string, entity: string, files: string[]): Promise<void> => {
    table.push([label, ...(await timeFiles(instance, entity, files))]);
  };
  await time("10,000 rows, on a server just started", "cold", [statementCsv(10_000, "cold")]);
  await time("100,000 rows", "full", [statementCsv(100_000, "full", 2025)]);
  // Each has a year of its own, as the statements of one account follow one another.
  let year = 2025;
  for (const [books, entity] of [
    ["empty books", null],
    ["100,000 expenses", "full"],
  ]) {
    for (const [rows, times] of Object.entries({ 200: 10, 1000: 3, 10000: 1 })) {
      const files = Array.from({ length: times }, () => statementCsv(Number(rows), --year, year));
      await time(`${Number(rows).toLocaleString("en-US")} rows on ${books}`, entity ?? `empty-${rows}`, files);
    }
  }
  await time("1,000 rows among the days of 100,000", "full", [statementCsv(1_000, "among", 2025)]);
  await time("The same 10,000 rows from another download", "cold", [`${statementCsv(10_000, "cold")}\n`]);
  const alike = `Date,Description,Amount\n${"2025-03-14,QUILLON FERRIES,-4.50\n".repeat(10_000)}`;
  await time("10,000 rows that are all alike", "alike", [alike]);
  return table;
}

if (import.meta.main) {
  const instance = await startInstance();
  try {
    const heading = ["From upload to posted", "ms", "ms of CPU", "Rows a second"];
    say(...columns([heading, ...(await timeStatements(instance))], [1, 2, 3]));
  } finally {
    await instance.close();
  }
}
