// Times a statement from upload to posted, then the books' part alone, on the real runtime: npm run bench:statement
// CPU time is that of the runtime's process, read from /proc where there is one.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Instance, startInstance } from "../src/cli/local/instance.ts";
import type { Books } from "../src/shared/contracts/books.ts";
import type { Document } from "../src/shared/contracts/documents.ts";
import type { StatementPosting, StatementRow } from "../src/shared/contracts/statement.ts";
import { formatCents } from "../src/shared/finance/money.ts";

type Shape = (at: number) => Pick<StatementRow, "amount_cents" | "description">;

const MS_PER_TICK = 10;
const POLL_MS = 50;
const SYLLABLES = ["lar", "quil", "tam", "oko", "vel", "mar", "bren", "dos", "fen", "wick", "zan", "pel"];

const merchant = (n: number): string =>
  [n, n / 12, n / 144]
    .map((place) => SYLLABLES[Math.floor(place) % 12])
    .join("")
    .toUpperCase();
const varied: Shape = (at) => ({
  amount_cents: -(100 + ((at * 7919) % 40_000)),
  description: `POS PURCHASE ${merchant(at % 1_500)} SUPPLY #${at} DAYTON OH`,
});
const alike: Shape = () => ({ amount_cents: -450, description: "QUILLON FERRIES" });

function statement(document_id: string, count: number, year: number, shape: Shape): StatementPosting {
  const blank = { posted_date: null, currency: null, bank_id: null, check_number: null, type: null, account: null };
  const rows = Array.from({ length: count }, (_, line) => {
    const date = new Date(Date.UTC(year, 0, 1 + Math.floor((line * 365) / count))).toISOString().slice(0, 10);
    return { ...blank, date, line, ...shape(line) };
  });
  const unprinted = { currency: null, period: null, opening_cents: null, closing_cents: null };
  return {
    document_id,
    kind: "statement",
    account: null,
    statement: { account: "4417", account_type: "bank", ...unprinted, rows },
  };
}

function runtimeCpuMs(): number {
  const children = `/proc/self/task/${process.pid}/children`;
  if (!existsSync(children)) return Number.NaN;
  const ticks = readFileSync(children, "utf8")
    .trim()
    .split(" ")
    .flatMap((pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15));
  return ticks.reduce((sum, each) => sum + Number(each), 0) * MS_PER_TICK;
}

async function time(label: string, work: () => Promise<unknown>): Promise<void> {
  const [start, cpu] = [performance.now(), runtimeCpuMs()];
  const outcome = JSON.stringify(await work());
  if (outcome.includes('"held"')) throw new Error(`${label}: ${outcome}`);
  console.log(`${label.padEnd(56)} ${Math.round(performance.now() - start)} ms, ${runtimeCpuMs() - cpu} ms of CPU`);
}

async function upload({ url, token }: Instance, entity: string, { statement }: StatementPosting): Promise<string> {
  const headers = { authorization: `Bearer ${token}` };
  const lines = statement.rows.map((row) => `${row.date},${row.description},${formatCents(row.amount_cents)}`);
  const body = ["Date,Description,Amount", ...lines].join("\n");
  const sent = await fetch(`${url}/v1/documents?name=bank.csv&entity=${entity}`, { method: "POST", headers, body });
  const { id } = (await sent.json()) as { id: string };
  const get = async <Reply>(path: string): Promise<Reply> => (await fetch(url + path, { headers })).json() as Reply;
  while ((await get<{ pending: number }>("/v1/status")).pending > 0) await sleep(POLL_MS);
  const { status, reason, expense_ids } = await get<Document>(`/v1/documents/${id}`);
  if (expense_ids.length !== lines.length) throw new Error(`The statement is ${status}: ${reason}`);
  return status;
}

const instance = await startInstance();
try {
  for (const entity of ["cold", "warm"]) {
    const posting = statement(entity, 10_000, 2023, varied);
    await time(`upload to posted: a CSV of 10,000 rows, ${entity}`, () => upload(instance, entity, posting));
  }
  const namespace = await instance.miniflare.getDurableObjectNamespace("BOOKS");
  for (const [name, shape] of Object.entries({ varied, alike })) {
    const books = (namespace as unknown as { getByName(name: string): Books }).getByName(name);
    const post = (label: string, id: string, count: number, year: number): Promise<void> => {
      const posting = statement(id, count, year, shape);
      return time(`${name}: ${label}`, () => books.postStatement(posting));
    };
    await books.settings();
    await post("10,000 rows on empty books", "first", 10_000, 2023);
    await post("the same 10,000 rows from another download", "again", 10_000, 2023);
    await post("100,000 rows", "large", 100_000, 2024);
    const receipts = Array.from({ length: 100 }, (_, at) => {
      const { amount_cents, description } = shape(at * 100);
      const date = new Date(Date.UTC(2025, 0, 1 + Math.floor(at * 3.65))).toISOString().slice(0, 10);
      const fields = {
        vendor: description,
        vendor_key: null,
        category: null,
        date,
        total_cents: -amount_cents,
        currency: "USD",
      };
      return {
        document_id: `r${at}`,
        kind: "receipt" as const,
        fields,
        marks: { numbers: [`receipt:${100_000 + 77 * at}`], times: [] },
      };
    });
    await time(`${name}: 50 receipts before their rows`, () => books.postPurchases(receipts.slice(0, 50)));
    await post("10,000 rows on 110,000 expenses", "last", 10_000, 2025);
    await time(`${name}: 50 receipts after their rows`, () => books.postPurchases(receipts.slice(50)));
  }
} finally {
  await instance.close();
}
