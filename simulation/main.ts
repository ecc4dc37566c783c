// Works the product under faults, and audits what is left: npm run simulate -- --seed 1 --faults 1000
// The Workers' clocks are moved on, so backoffs and leases keep their real lengths. The seed fixes the documents and the
// draws but not the processes' timing, so no two runs are quite alike.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { upTo } from "./options.ts";
import { type Result, simulate } from "./simulate.ts";

/** The paperwork of a longer run would be dated in the future. */
const MOST_FAULTS = 10_000;

const { seed, faults, minutes, keep } = new Command("simulate")
  .option("--seed <number>", "fixes the documents and the draws", upTo(1e9), 1)
  .option("--faults <count>", "at least this many, and at least one of each kind", upTo(MOST_FAULTS), 1_000)
  .option("--minutes <count>", "cause no more faults after this long, and audit what there is", upTo(1_440))
  .option("--keep", "keep the data, the log and the auditor's record, even with no finding")
  .parse()
  .opts<{ seed: number; faults: number; minutes?: number; keep?: true }>();

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

function table(head: string[], rows: [string, ...number[]][]): string {
  const total = ["All", ...head.slice(1).map((_, at) => sum(rows.map((row) => Number(row[at + 1]))))];
  return [head, head.map(() => "---"), ...rows, total].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

function report({ record: { journal, received, shown }, ...result }: Result): string[] {
  const operations = Object.entries(result.operations).map(
    ([name, { acknowledged, refused, unknown }]): [string, ...number[]] => [name, acknowledged, refused, unknown],
  );
  const repeats = received.webhooks.length - new Set(received.webhooks.map(({ webhook_id }) => webhook_id)).size;
  return [
    table(["Fault", "Times"], Object.entries(result.faults)),
    table(["Operation", "Acknowledged", "Refused", "No answer"], operations),
    `Seed ${seed}: ${result.minutes} simulated minutes in ${Math.round(process.uptime())} s.`,
    `The books: ${shown.documents.length} documents and ${shown.expenses.length + shown.chapter.expenses.length} expenses.`,
    `Rows that were seen in two accounts: ${journal.doubles.length}. Turns of the day: ${journal.nights.length}.`,
    `Received: ${received.model_calls.length} model calls, ${received.posts.length} Mattermost posts, ` +
      `${sum(received.quickbooks.map(({ updates }) => updates))} QuickBooks updates, ` +
      `${received.webhooks.length} webhooks (${repeats} of them repeats under the same id).`,
    `Caps reached: a model's ${result.caps_reached.model} times, the impact cap ${result.caps_reached.impact} times.`,
    `Dropped messages that the minutely sweep sent again, with no restart: ${result.swept}.`,
    `Shown as failed, and retried: ${result.retried.length}.`,
    ...result.retried.map((what) => `  ${what}`),
    ...result.lacking.map((what) => `Too few of: ${what}.`),
    `Findings: ${result.findings.length}.`,
    ...result.findings.map(({ check, detail }) => `  ${check}: ${detail}`),
  ];
}

const folder = mkdtempSync(join(tmpdir(), "mazda-simulation-"));
process.exitCode = 1;
console.error(`Working in ${folder}`);
try {
  const result = await simulate(seed, faults, folder, {
    signal: minutes ? AbortSignal.timeout(minutes * 60_000) : undefined,
    onProgress: (line) => console.error(`${Math.round(process.uptime())} s: ${line}`),
  });
  console.log(report(result).join("\n"));
  if (result.findings.length + result.lacking.length === 0) process.exitCode = 0;
} finally {
  if (keep || process.exitCode) console.log(`The data, the server's log and the auditor's record are in ${folder}`);
  else rmSync(folder, { recursive: true, force: true });
}
